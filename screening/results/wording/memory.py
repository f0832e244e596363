"""What is said about a memory check."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from questionnaires.fields import UNSPECIFIED_SIGN
from questionnaires.memory_scores import score_informant, score_orientation
from questionnaires.models import Answers
from questionnaires.models.memory import IQCODE_ITEMS, ORIENTATION_ITEMS, MemoryCheck
from screening.results.base_rates import YOUNGEST
from screening.results.memory import HIGH_PROBABILITY
from screening.results.result import Advice, Result, Status
from screening.results.section import Entry, Section
from screening.results.wording.numbers import estimate_for_doctor, probability_chart

# Under this age dementia is rare enough that the advice and the number seem to disagree.
UNUSUAL_BEFORE_AGE = 70

# A headline and its one action, by `verdict`.
VERDICTS = {
    "see_doctor": (
        _("These answers show changes that a doctor should look at."),
        _("Book a doctor's visit in the next few weeks, and take this report."),
    ),
    "see_doctor_soon": (
        _("Changes that come on within weeks need a doctor soon."),
        _("See a doctor in the next few days, and take this report."),
    ),
    "follow_up": (
        _("These answers show some changes."),
        _("Tell a doctor or health worker about them, and check again in 6 months."),
    ),
    "incomplete": (
        _("These answers are not enough to rule out a problem."),
        _("Complete the check, or tell a doctor or health worker what you have noticed."),
    ),
    "no_signs": (
        _("These answers show no signs of dementia."),
        _("If you are still worried, see a doctor anyway."),
    ),
}
WARNING_ADVICE = {
    "got_lost": _(
        "Getting lost: have them carry a card with a phone number, and go out with them."
    ),
    "fire": _("Gas or fire: be there when they cook, and fit a smoke alarm."),
    "driving": _("Driving: they should not drive until a doctor has seen them."),
    "medicines": _("Medicines: have one person hand them out, and ask a pharmacist to check them."),
    "personality": _("Personality or speech: tell the doctor, even if their memory seems fine."),
    UNSPECIFIED_SIGN: _("Tell the doctor about the warning sign, and keep them safe until then."),
}
# Why the advice was given, by the code of its floor.
REASONS = {
    "rapid_decline": _("The changes came on within weeks."),
    "warning_signs": _("A warning sign was reported."),
    "hallucinations": _("They see things that are not there."),
    "much_worse": _("Compared with 10 years ago, something is much worse."),
    "iqcode": _("Taken together, the changes over 10 years are more than is usual with age."),
    "own_city": _("They could not name their own city or village."),
    "errors": _("They missed more questions than is usual with their schooling."),
    "no_words": _("They recalled none of the three words."),
    "informant_ratio": _("The changes reported are, by themselves, like those seen in dementia."),
    "likelihood_ratio": _("The answers as a whole do not rule out a memory problem."),
    "probability": _("At their age, dementia is fairly common in people with these answers."),
    "needs_help": _("They now need help with everyday tasks."),
    "low_mood": _("They have been low, or lost interest, for two weeks or more."),
    "history": _("Something in their recent health was marked, but not named."),
    "whereabouts": _("They could not say what this place is, or give their address."),
    "year_or_month": _("They did not know the year or the month."),
    "doubtful": _("Half of the check is missing, or cannot be relied on."),
}
# What weakened a half, and how to mend it.
DOUBTS = {
    "few_asked": (
        _("Fewer than 8 of the 11 orientation questions were asked."),
        _("Ask them the 11 questions when they are rested and willing."),
    ),
    "few_rated": (
        _("Fewer than 10 of the 16 questions about change were rated."),
        _("Have someone who knows them well answer the 16 questions about change."),
    ),
    "many_dont_knows": (
        _("Four or more questions about change were answered “Don't know”."),
        _("Ask someone who sees them more often about the answers that were not known."),
    ),
    "read_backwards": (
        _("Three or more things were rated “improved”: the scale may have been read backwards."),
        _("Look again at the answers that say “improved”. They mean better than 10 years ago."),
    ),
    "short_acquaintance": (
        _("The person who answered has known them for less than 10 years."),
        _("Have someone who knew them 10 years ago answer the questions about change."),
    ),
}
WORDS = {
    "orientation_alone": _("From their own answers alone"),
    "informant_alone": _("From the answers about them alone"),
    "unusual_at_this_age": _(
        "Changes like these are unusual at this age, and often have another cause that can be "
        "treated. So see a doctor even though the number is low."
    ),
    "low_number": _("See a doctor whatever the number says: it does not weigh every danger."),
    "too_young": _("There is no number for people under 60, in whom dementia is rare."),
    "no_schooling": _("There is no number, because their years of schooling are not known."),
    "not_a_diagnosis": _(
        "This is not a diagnosis. The check can miss early or mild problems, and cannot tell "
        "one cause from another."
    ),
}
LOOKALIKES = _(
    "Delirium, depression, hearing or sight loss, sedative or anticholinergic medicines, alcohol, "
    "sleep apnoea; thyroid, B12, folate, calcium."
)


def verdict(result: Result) -> str:
    reasons = result.detail["reasons"]
    if "rapid_decline" in reasons:
        return "see_doctor_soon"
    if result.status == Status.INSUFFICIENT or (
        result.advice == Advice.FOLLOW_UP and reasons in ([], ["doubtful"])
    ):
        return "incomplete"
    return str(result.advice)


def before_number(entry: Entry) -> list[Any]:
    answers, result = entry.answers, entry.result
    lines = []
    is_low = (result.probability or 0) < HIGH_PROBABILITY
    if result.advice == Advice.SEE_DOCTOR and is_low and result.probability is not None:
        is_young = answers["age"] < UNUSUAL_BEFORE_AGE
        lines.append(WORDS["unusual_at_this_age" if is_young else "low_number"])
    if answers["age"] < YOUNGEST:
        lines.append(WORDS["too_young"])
    elif answers["education_years"] is None:
        lines.append(WORDS["no_schooling"])
    return lines


def drivers(answers: Answers) -> list[Any]:
    fields = MemoryCheck.answer_fields()
    orientation, informant = score_orientation(answers), score_informant(answers)

    def named(items: list[str], answer: int) -> str:
        return "; ".join(str(fields[name].short) for name in items if answers[name] == answer)

    lines: list[Any] = []
    if orientation.wrong:
        lines.append(
            _("They missed %(wrong)s of %(asked)s questions: %(items)s.")
            % {**orientation._asdict(), "items": named(ORIENTATION_ITEMS, 0)}
        )
    elif orientation.asked:
        lines.append(_("They got every question right (%s asked).") % orientation.asked)
    for rating, sentence in (
        (5, _("Much worse than 10 years ago: %s.")),
        (4, _("A bit worse than 10 years ago: %s.")),
    ):
        if items := named(IQCODE_ITEMS, rating):
            lines.append(sentence % items)
    if informant.rated and not informant.points_worse:
        lines.append(_("Nothing was rated worse than 10 years ago."))
    return lines


def scores(answers: Answers) -> tuple[str, str]:
    """The orientation errors and the published IQCODE, in words."""
    orientation, informant = score_orientation(answers), score_informant(answers)
    errors = _("%(wrong)s wrong of %(asked)s asked") % orientation._asdict()
    iqcode = _("%(mean).2f, from %(rated)s of 16 items")
    return (
        errors if orientation.asked else str(_("Not asked")),
        iqcode % {"mean": informant.published, "rated": informant.rated}
        if informant.rated
        else str(_("Not asked")),
    )


def findings(entry: Entry) -> list[tuple[Any, Any]]:
    answers, fields = entry.answers, MemoryCheck.answer_fields()
    errors, iqcode = scores(answers)
    weakened = [str(DOUBTS[doubt][0]) for doubt in entry.result.detail["doubts"]]
    if answers["hindrances"]:
        weakened.append(fields["hindrances"].display(answers["hindrances"]) + ".")
    return [
        (_("Orientation"), _("%s. Cut-off: 5 wrong, or 2 with 8+ years of schooling.") % errors),
        (_("Short IQCODE"), _("%s. Cut-off: above 3.3, on a scale of 1 to 5.") % iqcode),
        *estimate_for_doctor(entry),
        *(
            (fields[name].short, fields[name].display(answers[name]))
            for name in ("rapid_decline", "warning_signs")
        ),
        (_("What weakened the answers"), " ".join(weakened) or _("Nothing was recorded.")),
        (_("What else can look like this"), LOOKALIKES),
        (
            _("Method"),
            _(
                "Linear SVM on the two scores. The adjustment for 5 or more years of schooling "
                "rests on published cut-offs, not on person-level data; the model's accuracy was "
                "measured without it. IQCODE: A. F. Jorm, 1994."
            ),
        ),
    ]


def describe(entry: Entry) -> Section:
    answers, result = entry.answers, entry.result
    asked, rated = score_orientation(answers).asked, score_informant(answers).rated
    alone = "orientation_alone" if asked else "informant_alone"
    headline, action = VERDICTS[verdict(result)]
    return Section(
        entry,
        headline,
        action,
        label=WORDS[alone] if bool(asked) != bool(rated) else "",
        steps=[
            *(WARNING_ADVICE[sign] for sign in answers["warning_signs"] or ()),
            *(DOUBTS[doubt][1] for doubt in result.detail["doubts"]),
        ],
        before_number=before_number(entry),
        chart=probability_chart(entry),
        drivers=[*(REASONS[code] for code in result.detail["reasons"]), *drivers(answers)],
        notes=[WORDS["not_a_diagnosis"]],
        findings=findings(entry),
    )
