"""A study's figures, in the words and shapes that its page and its report share."""

import math
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from modeling.accuracy import figures
from modeling.accuracy.sample import FEWEST_EXAMINED, Sample
from modeling.metrics import Bin, Interval
from screening.accuracy.study import Study
from screening.results.result import Advice

MEASURES = {
    "sensitivity": (_("Sensitivity"), _("Of those with dementia, the share sent to a doctor")),
    "specificity": (_("Specificity"), _("Of those without it, the share not sent")),
    "ppv": (_("Positive predictive value"), _("Of those sent, the share with dementia")),
    "npv": (_("Negative predictive value"), _("Of those not sent, the share without it")),
    "prevalence": (_("Prevalence"), _("Of those screened, the share with dementia")),
}
# The plot's square, in its own units. Its scale is the square root, which spreads the low bands.
PLOT_LEFT, PLOT_TOP, PLOT_SIZE = 40, 10, 240
TICKS = (0, 5, 20, 50, 100)


class Figure(NamedTuple):
    value: str
    interval: str = ""


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def shown(estimate: Interval) -> Figure:
    if math.isnan(estimate.value):
        return Figure("–")
    return Figure(percent(estimate.value), f"{100 * estimate.low:.1f}–{100 * estimate.high:.1f}")


def still_needed(sample: Sample) -> list[dict[str, Any]]:
    return [
        level._asdict() | {"label": Advice(level.advice).label} for level in sample.shortfall[::-1]
    ]


def measures(sample: Sample) -> list[dict[str, Any]]:
    corrected = figures.corrected_accuracy(sample, sample.positive)._asdict()
    raw = figures.raw_accuracy(sample, sample.positive)._asdict()
    return [
        {
            "name": name,
            "meaning": meaning,
            "corrected": shown(corrected[key]),
            "raw": shown(raw[key]),
        }
        for key, (name, meaning) in MEASURES.items()
    ]


def group_row(name: str, sample: Sample) -> dict[str, Any]:
    row: dict[str, Any] = {"name": name, "screened": sample.screened}
    row["examined"] = int(sample.examined.sum())
    if sample.shortfall or len(sample.levels) < 2:
        return row | {"needed": sum(level.needed for level in sample.levels) or FEWEST_EXAMINED}
    found = figures.corrected_accuracy(sample, sample.positive)
    return row | {"figures": [shown(found.sensitivity), shown(found.specificity)]}


def plotted(bands: list[Bin]) -> dict[str, Any]:
    """Coordinates are text, so that no locale gives them a decimal comma."""

    def x(share: float) -> str:
        return f"{PLOT_LEFT + PLOT_SIZE * math.sqrt(share):.1f}"

    def y(share: float) -> str:
        return f"{PLOT_TOP + PLOT_SIZE * (1 - math.sqrt(share)):.1f}"

    return {
        "ticks": [{"label": tick, "x": x(tick / 100), "y": y(tick / 100)} for tick in TICKS],
        "bands": [
            {
                "people": band.people,
                "predicted": percent(band.predicted),
                "observed": shown(band.observed),
                "x": x(band.predicted),
                **{name: y(value) for name, value in band.observed._asdict().items()},
            }
            for band in bands
        ],
    }


def probabilities(sample: Sample) -> dict[str, Any]:
    if not (bands := figures.calibration_bands(sample)):
        return {}
    area = figures.auc(sample)
    auc = Figure(f"{area.value:.2f}", f"{area.low:.2f}–{area.high:.2f}")
    return {
        **plotted(bands),
        "auc": Figure("–") if math.isnan(area.value) else auc,
        "brier": f"{figures.brier(sample):.3f}",
    }


def results(study: Study) -> dict[str, Any]:
    sample = study.sample
    found = {
        "study": study,
        "site": study.site,
        "intake": study.intake(),
        "branches": study.branches(),
        "examined": int(sample.examined.sum()),
        "blind": sample.count(study.column("is_blind", bool)),
        "fewest": FEWEST_EXAMINED,
    }
    if not study.is_enough:
        return found | {"needed": still_needed(sample)}
    return found | {
        "measures": measures(sample),
        "probabilities": probabilities(sample.with_a_probability),
        "groups": [group_row(name, sample.among(members)) for name, members in study.groups()],
    }
