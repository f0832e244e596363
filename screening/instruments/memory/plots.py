"""What the bars cannot show: where a result lies among all scores, and its course."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from modeling.memory.predictor import EXTREMES
from questionnaires.memory_scores import score_informant, score_orientation
from screening.instruments.memory.rules import schooling_of
from screening.instruments.memory.scoring import Reading
from screening.results import charts
from screening.results.base_rates import updated
from screening.results.entry import Entry
from screening.results.numbers import HIGHEST_SAID, WORDS, said

POINTS_A_CURVE = {"errors": 11, "iqcode": 8}


def point(x: float | str, probability: float) -> charts.Point:
    return charts.Point(
        x, min(100 * probability, HIGHEST_SAID), WORDS["in_100"] % said(probability)
    )


def among_all_scores(entry: Entry) -> Iterator[charts.Plot]:
    """A curve for each sound half, with the other half held as it was answered."""
    chance, typical = entry.result.probability, entry.result.base_rate
    if not (entry.model and typical) or chance is None:
        return
    reading = Reading.of(score_orientation(entry.answers), score_informant(entry.answers))
    schooling = schooling_of(entry.answers)
    halves = {
        "errors": (
            reading.errors_are_sound,
            _("If they had missed more or fewer questions"),
            _("Questions missed, of 11"),
        ),
        "iqcode": (
            reading.iqcode_is_sound,
            _("If more or less had changed"),
            _("3 is no change; 5 is all much worse"),
        ),
    }
    for name, (is_sound, title, axis) in halves.items():
        if not is_sound:
            continue
        (low, high), count = EXTREMES[name], POINTS_A_CURVE[name]
        own = getattr(reading, name)
        scores = sorted({own, *(low + (high - low) * step / count for step in range(count + 1))})
        ratios = [reading._replace(**{name: x}).log_lr(entry.model, schooling) for x in scores]  # type: ignore[arg-type]
        curve = [point(x, updated(typical, at.value)) for x, at in zip(scores, ratios, strict=True)]
        yield charts.Plot(title, axis, curve, point(own, chance))


def plots(entry: Entry) -> list[charts.Plot]:
    course = [
        point(check.taken_on.isoformat(), check.result.probability)
        for check in [*entry.earlier, entry]
        if check.result.probability is not None
    ]
    found = list(among_all_scores(entry))
    if len(course) > 1 and entry.result.probability is not None:
        found.insert(0, charts.Plot(_("From check to check"), _("Date"), course, course[-1]))
    return found
