"""What is said about the next 14 years."""

from django.utils.translation import gettext_lazy as _

from screening.results import charts
from screening.results.entry import Entry
from screening.results.numbers import WORDS, in_100, said
from screening.results.section import Finding, ForDoctor, Section, Verdict, answers_for_doctor

# The score's authors give no figure above this.
HIGHEST_SAID = 45


def capped(probability: float, *, about: bool = True) -> str:
    if in_100(probability) >= HIGHEST_SAID:
        return _("%s or more") % HIGHEST_SAID
    return said(probability, about=about)


def describe(entry: Entry, *, is_beside_main: bool) -> Section:
    result = entry.result
    action = _("Use this to talk with a doctor about what can be prevented.")
    doctor = ForDoctor(
        other_answers=answers_for_doctor(entry, in_brief=is_beside_main),
        method=_("UK Biobank Dementia Risk Score (Anatürk and others, 2023)."),
    )
    if result.probability is not None:
        count = capped(result.probability)
        low = high = result.probability
    elif result.probability_low is not None and result.probability_high is not None:
        low, high = result.probability_low, result.probability_high
        ends = {"low": capped(low, about=False), "high": capped(high, about=False)}
        count = ends["low"] if len(set(ends.values())) == 1 else _("%(low)s to %(high)s") % ends
    else:
        headline = _("The 14-year risk is only known for ages 50 to 73, so there is no number.")
        return Section(entry, Verdict(None, headline, action), doctor=doctor)

    low, high = (min(100 * end, HIGHEST_SAID) for end in (low, high))
    text = WORDS["in_100"] % count
    bar = charts.Bar(str(_("May get dementia")), low, text, charts.HAS, range=(low, high))
    caption = _("This is about the future. It says nothing about whether they have dementia now.")
    section = Section(
        entry,
        Verdict(
            None,
            _("Of 100 people like this, %s may get dementia in the next 14 years.") % count,
            action,
        ),
        chart=charts.Chart(str(caption), [bar], axis=(0, 100)),
        notes=[
            _(
                "The score was built on volunteers in the UK and may not fit other people. Its "
                "authors ask for more testing before it is used in care."
            )
        ],
        doctor=doctor,
    )
    doctor.scores = [Finding(_("Dementia within 14 years"), text)]
    if result.probability is None:
        section.before_number = [_("Some answers were not known, so there is only a range.")]
    if is_beside_main:
        section.before_number.append(
            _("This figure leaves out the memory check, and does not change its advice.")
        )
    return section
