"""Saying a probability: whole numbers in 100, always with a picture and the typical figure."""

import math

from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from screening.results import charts
from screening.results.base_rates import PERCENT_WITH_DEMENTIA, SOURCES
from screening.results.entry import Entry
from screening.results.result import Result
from screening.results.section import Finding

# Above this, the models cannot tell one figure from another.
HIGHEST_SAID = 90
WORDS = {
    "about": _("about %s"),
    "fewer": _("fewer than %s"),
    "more": _("more than %s"),
    "in_100": _("%s in 100"),
    "has": _("With these answers"),
    "typical": _("Everyone of this age"),
    "sentence": _("%s in 100 people with these answers have dementia."),
    "range": _("It could be from %(low)s to %(high)s in 100 (the black line)."),
    "as_high": _("It could be as high as %(high)s in 100 (the black line)."),
    "as_low": _("It could be as low as %(low)s in 100 (the black line)."),
    "other_country": _(
        "There is no survey of this country here, so the typical figure is the average of India, "
        "the UK and the US."
    ),
    "rates": _("Base rates: %s."),
    "calibrated": _("The model is adjusted to what local doctors found."),
}


def in_100(probability: float) -> int:
    return math.floor(100 * probability + 0.5)


def said(probability: float, *, about: bool = True) -> str:
    """Such as "about 41"."""
    count = in_100(probability)
    if count < 1:
        return WORDS["fewer"] % 1
    if count > HIGHEST_SAID:
        return WORDS["more"] % HIGHEST_SAID
    return WORDS["about"] % count if about else str(count)


def range_in_words(result: Result) -> str:
    """An end that is past what can be said is left open."""
    if result.probability_low is None or result.probability_high is None:
        return ""
    low, high = in_100(result.probability_low), in_100(result.probability_high)
    has_low, has_high = (1 <= end <= HIGHEST_SAID for end in (low, high))
    if low == high or not (has_low or has_high):
        return ""
    sentence = "range" if has_low and has_high else "as_low" if has_low else "as_high"
    return WORDS[sentence] % {"low": low, "high": high}


def probability_chart(entry: Entry) -> charts.Chart | None:
    """Those without dementia are the rest of each bar, and get no shape of their own."""
    result = entry.result
    chance, typical = result.probability, result.base_rate
    if chance is None or typical is None:
        return None
    sentences = [capfirst(WORDS["sentence"] % said(chance)), range_in_words(result)]
    if entry.answers["country"] not in PERCENT_WITH_DEMENTIA and "rates" not in result.detail:
        sentences.append(str(WORDS["other_country"]))
    span = None
    if result.probability_low is not None and result.probability_high is not None:
        span = (100 * result.probability_low, 100 * result.probability_high)

    def bar(label: str, value: float, colour: str) -> charts.Bar:
        return charts.Bar(str(WORDS[label]), 100 * value, WORDS["in_100"] % said(value), colour)

    bars = [
        bar("has", chance, charts.HAS)._replace(range=span),
        bar("typical", typical, charts.TYPICAL),
    ]
    return charts.Chart(" ".join(filter(None, sentences)), bars, axis=(0, 100))


def basis(entry: Entry) -> str:
    """Which base rates a result rests on, and whether its model is a local one."""
    detail, sentences = entry.result.detail, []
    if entry.result.base_rate is not None:
        published = SOURCES.get(entry.answers["country"]) or ", ".join(SOURCES.values())
        sentences.append(WORDS["rates"] % detail.get("rates", published).rstrip("."))
    if detail.get("is_calibrated"):
        sentences.append(str(WORDS["calibrated"]))
    return " ".join(sentences)


def estimate_for_doctor(result: Result) -> list[Finding]:
    if result.probability is None or result.base_rate is None:
        return []
    finding = _(
        "%(chance)s in 100, from a base rate of %(base).1f%% and a likelihood ratio of %(lr).2f"
    )
    figures = {
        "chance": said(result.probability),
        "base": 100 * result.base_rate,
        "lr": result.likelihood_ratio,
    }
    return [Finding(_("Dementia now"), finding % figures)]
