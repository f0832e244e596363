"""What a doctor reads about a memory check, the worst first."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext_lazy as _

from questionnaires.memory_scores import (
    IQCODE_ITEMS,
    ORIENTATION_ITEMS,
    score_informant,
    score_orientation,
)
from questionnaires.models import Answers
from screening.instruments.memory import rules
from screening.instruments.memory.wording import DOUBTS
from screening.results.entry import Entry
from screening.results.numbers import estimate_for_doctor
from screening.results.result import DECIMALS, Advice
from screening.results.section import Finding, ForDoctor

MENTION = _("The check shows no clear signs, but misses early problems. Please hear the family.")
REQUESTS = {
    "see_doctor_soon": _(
        "Please assess within days: decline over weeks. Rule out delirium and treatable causes."
    ),
    "see_doctor": _("Please assess for dementia, and for treatable causes of decline."),
    "follow_up": _("Please review these changes, and look for treatable causes."),
    "incomplete": _("The check was incomplete and rules nothing out. Please ask about cognition."),
    "no_signs_noticed": MENTION,
    "no_signs": MENTION,
}
LOOKALIKES = _(
    "Delirium, depression, hearing or sight loss, sedative or anticholinergic medicines, alcohol, "
    "sleep apnoea; thyroid, B12, folate, calcium."
)
METHOD = _(
    "Linear SVM on the two scores. The adjustment for 5 or more years of schooling "
    "rests on published cut-offs, not on person-level data; the model's accuracy was "
    "measured without it. IQCODE: A. F. Jorm, 1994."
)
LEVELS = (Advice.FOLLOW_UP, Advice.SEE_DOCTOR)


def errors_in_words(answers: Answers) -> Any:
    orientation = score_orientation(answers)
    if not orientation.asked:
        return _("Not asked")
    return _("%(wrong)s wrong of %(asked)s asked") % orientation._asdict()


def iqcode_in_words(answers: Answers) -> Any:
    informant = score_informant(answers)
    if informant.rated:
        mean = {"mean": informant.published, "rated": informant.rated}
        return _("%(mean).2f, from %(rated)s of 16 items") % mean
    was_asked = any(answers[name] is not None for name in IQCODE_ITEMS)
    return _("Asked, but no item could be rated") if was_asked else _("Not asked")


def items_answered(entry: Entry, names: list[str], answer: object) -> str:
    return "; ".join(str(entry.fields[n].short) for n in names if entry.answers[n] == answer)


def abnormal(entry: Entry) -> list[Finding]:
    """Marked twice if it is among the reasons for seeing a doctor."""
    answers, fields, result = entry.answers, entry.fields, entry.stronger or entry.result
    decisive = result.detail["reasons"] if result.advice == Advice.SEE_DOCTOR else []

    def finding(heading: Any, text: Any, *reasons: str) -> Finding:
        return Finding(heading, text, 2 if set(reasons).intersection(decisive) else 1)

    def answer(name: str, *reasons: str) -> Finding:
        shown = answers.get(name) and fields[name].display(answers[name])
        return finding(name in fields and fields[name].short, shown, *reasons)

    is_rapid = "rapid_decline" in decisive
    has_no_words = answers.get("words_recalled") == 0
    rated_worse = ("iqcode", "informant_ratio", "likelihood_ratio")
    found = [
        finding(_("Onset"), is_rapid and _("Decline over weeks"), "rapid_decline"),
        answer("warning_signs", "warning_signs"),
        finding(
            _("Much worse"), items_answered(entry, IQCODE_ITEMS, 5), "much_worse", *rated_worse
        ),
        finding(
            _("Did not know"),
            items_answered(entry, ORIENTATION_ITEMS, 0),
            *("own_city", "errors", "likelihood_ratio"),
        ),
        finding(_("Words recalled"), has_no_words and _("None of the three"), "no_words"),
        answer("history", "hallucinations"),
        finding(_("A bit worse"), items_answered(entry, IQCODE_ITEMS, 4)),
    ]
    return sorted((each for each in found if each.text), key=lambda each: -each.gravity)


def scores(entry: Entry) -> Iterator[Finding]:
    """Each beside the cut-offs for this person's schooling."""
    answers, schooling = entry.answers, rules.schooling_of(entry.answers)
    orientation, informant = score_orientation(answers), score_informant(answers)

    def against_cut_offs(measure: str, value: float | None) -> tuple[dict[str, float], int]:
        watch, refer = (rules.cut_off(measure, level, schooling) for level in LEVELS)
        reached = sum(round(value or 0, DECIMALS) >= cut_off for cut_off in (watch, refer))
        return {"watch": watch, "refer": refer}, reached

    cut_offs, gravity = against_cut_offs("errors", orientation.errors)
    text = [f"{errors_in_words(answers)}."]
    if orientation.wrong and orientation.asked < len(ORIENTATION_ITEMS):
        text.append(_("That counts as %.1f of 11.") % orientation.errors)
    text.append(
        _("Cut-offs at their schooling: watch from %(watch)s, refer from %(refer)s.") % cut_offs
    )
    yield Finding(_("Orientation"), " ".join(text), gravity)

    measure = "iqcode" if informant.doubts else "sound_iqcode"
    cut_offs, gravity = against_cut_offs(measure, informant.iqcode)
    text = [f"{iqcode_in_words(answers)}."]
    if informant.improved:
        text.append(_("With “improved” taken as no change, %.2f.") % informant.iqcode)
    if cut_offs["watch"] == rules.ABOVE_JORMS:
        limits = _("Cut-offs at their schooling: watch above %(watch).1f, refer from %(refer).1f.")
    else:
        limits = _("Cut-offs at their schooling: watch from %(watch).1f, refer from %(refer).1f.")
    yield Finding(_("Short IQCODE"), " ".join([*text, limits % cut_offs]), gravity)

    if answers.get("words_recalled"):
        field = entry.fields["words_recalled"]
        yield Finding(field.short, field.display(answers["words_recalled"]))
    yield from estimate_for_doctor(entry.result)


def context(entry: Entry) -> Iterator[Finding]:
    answers, fields = entry.answers, entry.fields

    def shown(name: str) -> str:
        return fields[name].display(answers[name])

    for name in ("onset", "rapid_decline"):
        if answers.get(name) is not None:
            yield Finding(fields[name].short, shown(name))
    if clear := [
        str(fields[n].short) for n in ("warning_signs", "history") if answers.get(n) == []
    ]:
        yield Finding(_("Asked, and none reported"), "; ".join(clear))
    about = [name for name in ("informant", "informant_years") if answers[name] is not None]
    if about:
        said = (f"{fields[n].short}: {shown(n)}" if n != "informant" else shown(n) for n in about)
        yield Finding(fields["informant"].short, " · ".join(said))
    weakened = [str(DOUBTS[doubt][0]) for doubt in entry.result.detail["doubts"]]
    weakened += [
        f"{fields[name].short}: {shown(name)}."
        for name in ("agreed", "words_repeated")
        if answers.get(name) == 0
    ]
    weakened += [f"{shown('hindrances')}."] if answers["hindrances"] else []
    yield Finding(_("What weakened the answers"), " ".join(weakened) or _("Nothing was recorded."))
    yield Finding(_("What else can look like this"), LOOKALIKES)


def other_answers(entry: Entry) -> Iterator[Finding]:
    """Gathered under each answer, so that the pattern shows. A half never begun is left out."""
    for names, others in (
        (ORIENTATION_ITEMS, (1, None)),
        (IQCODE_ITEMS, (3, 2, 1, "na", "dk", None)),
    ):
        if any(entry.answers[name] is not None for name in names):
            for answer in others:
                if items := items_answered(entry, names, answer):
                    yield Finding(entry.fields[names[0]].display(answer), items)


def describe(entry: Entry, verdict: str) -> ForDoctor:
    return ForDoctor(
        REQUESTS[verdict],
        abnormal(entry),
        list(scores(entry)),
        list(context(entry)),
        list(other_answers(entry)),
        METHOD,
    )
