"""What is said about the risk form."""

import math
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any

from django.utils.translation import gettext_lazy as _

from screening.results import charts
from screening.results.entry import Entry
from screening.results.numbers import estimate_for_doctor, probability_chart
from screening.results.result import Advice, Result
from screening.results.section import (
    Concern,
    Finding,
    ForDoctor,
    Section,
    Verdict,
    answers_for_doctor,
)

NOT_RAISED = Verdict(
    Concern.UNKNOWN,
    _("Their age and health raise no strong concern, but cannot show that all is well."),
    _("If anything has changed, take the memory check."),
    _("These questions alone cannot show how their memory is. Have you noticed any change?"),
    _("If anything has changed, do the memory check."),
)
VERDICTS = {
    "follow_up": Verdict(
        Concern.FOLLOW_UP,
        _("Their age and health go with a raised chance of dementia."),
        _("Take the memory check. It looks for signs in this person."),
        _(
            "Memory problems are fairly common at this age and health. That does not mean there "
            "is one. A few more questions will tell us more."
        ),
        _("Do the memory check."),
    ),
    "not_raised": NOT_RAISED,
    "too_young": NOT_RAISED._replace(
        headline=_("This form is for people aged 60 or more, so there is no number.")
    ),
}
BESIDE_MAIN = Verdict(
    None, _("This is background for the doctor. It does not change the advice."), ""
)
REASONS = {
    "likelihood_ratio": _("Dementia is at least twice as common in people with this health."),
    "probability": _("At this age and health, 20 in 100 people or more have dementia."),
}
WORDS = {
    "associations": _(
        "These things go together with dementia; they need not cause it. Low weight and low "
        "blood pressure often follow it. Change no medicine because of this chart."
    ),
    "no_range": _("The number is rough: it comes from a US survey of people treated for dementia."),
    "limit": _("Kept within bounds"),
    "why_limit": _(
        "Health alone says only so much about dementia, so the last bar keeps the total within "
        "what it can show."
    ),
    "caption": _(
        "Start from the typical %(start).1f in 100. Bars to the right raise it and bars to the "
        "left lower it, to %(end).1f in 100."
    ),
}


def verdict(result: Result) -> str:
    if result.probability is None:
        return "too_young"
    return "follow_up" if result.advice == Advice.FOLLOW_UP else "not_raised"


def shares_in_100(result: Result) -> dict[str, float]:
    """The gap between the typical figure and the result, shared in step with the SHAP values."""
    assert result.probability is not None and result.base_rate is not None
    contributions = result.detail["contributions"]
    total = sum(contributions.values())
    if math.isclose(total, 0, abs_tol=1e-9):
        scale = result.base_rate * (1 - result.base_rate)
    else:
        scale = (result.probability - result.base_rate) / total
    # Sorted here because PostgreSQL does not keep the order of JSON keys.
    ordered = sorted(contributions, key=lambda name: (name == "limit", -contributions[name], name))
    return {name: 100 * scale * contributions[name] for name in ordered}


def contributions_chart(entry: Entry, *, with_figures: bool) -> charts.Chart | None:
    """Beside a memory check it has no figures, which would add up to a second probability."""
    result, fields = entry.result, entry.fields
    if result.base_rate is None or not result.detail["contributions"]:
        return None
    shares = shares_in_100(result)
    # Rounding the running total keeps the printed figures adding up too.
    totals = [round(total, 1) for total in accumulate([100 * result.base_rate, *shares.values()])]

    def text(step: float) -> str:
        if with_figures:
            return f"{step:+.1f}".replace("-", "−") if step else "0"
        return str(_("raises") if step > 0 else _("lowers") if step else _("no effect"))

    bars = [
        charts.Bar(
            str(WORDS["limit"])
            if name == "limit"
            else f"{fields[name].short}: {fields[name].display(entry.answers[name])}",
            share,
            text(after - before),
            charts.HAS if share > 0 else charts.HAS_NOT,
        )
        for (name, share), (before, after) in zip(shares.items(), pairwise(totals), strict=True)
    ]
    if with_figures:
        caption = WORDS["caption"] % {"start": totals[0], "end": totals[-1]}
    else:
        caption = str(_("Bars to the right go with more dementia, and bars to the left with less."))
    if "limit" in shares:
        caption += f" {WORDS['why_limit']}"
    reach = max(*map(abs, shares.values()), 1)
    return charts.Chart(caption, bars, axis=(-reach, reach))


def notes(entry: Entry) -> Iterator[Any]:
    fields, detail = entry.fields, entry.result.detail
    yield WORDS["associations"]
    for names, sentence in (
        (
            [name for name in fields if detail["contributions"].get(name) == 0],
            _("These made next to no difference in the people studied: %s."),
        ),
        (
            [name for name in detail["published"] if name in detail["contributions"]],
            _("This figure is from a published table, not adjusted for the others: %s."),
        ),
    ):
        if names:
            yield sentence % "; ".join(str(fields[name].short) for name in names)


def describe(entry: Entry, *, is_beside_main: bool) -> Section:
    result = entry.result
    doctor = ForDoctor(other_answers=answers_for_doctor(entry, in_brief=is_beside_main))
    section = Section(
        entry, BESIDE_MAIN if is_beside_main else VERDICTS[verdict(result)], doctor=doctor
    )
    if result.probability is None:
        return section
    section.drivers_chart = contributions_chart(entry, with_figures=not is_beside_main)
    section.notes = list(notes(entry))
    if not is_beside_main:
        section.chart = probability_chart(entry)
        section.reasons = [REASONS[code] for code in result.detail.get("reasons", ())]
        section.notes.append(WORDS["no_range"])
        doctor.request = _("This is a health history only. No test of cognition was done.")
        doctor.scores = estimate_for_doctor(result)
    queried = ((field.short, field.query(entry.answers[n])) for n, field in entry.fields.items())
    doctor.context = [Finding(name, query) for name, query in queried if query]
    doctor.method = _("XGBoost on health history, held to a likelihood ratio of 0.5 to 5.")
    return section
