"""The memory check's own arithmetic: two scores, and whether each half can be trusted."""

from collections.abc import Mapping
from operator import itemgetter
from typing import Any, NamedTuple

ORIENTATION_ITEMS = [
    *("knows_year", "knows_season", "knows_month", "knows_date", "knows_weekday", "knows_state"),
    *("knows_city", "knows_district", "knows_place", "knows_address", "knows_leader"),
]
IQCODE_ITEMS = [f"iqcode_{number}" for number in range(1, 17)]
NO_CHANGE = 3
SOUND_HALF = {"asked": 8, "rated": 10, "dont_knows": 3, "improved": 2, "years_known": 10}

orientation_marks = itemgetter(*ORIENTATION_ITEMS)
iqcode_ratings = itemgetter(*IQCODE_ITEMS)


class Orientation(NamedTuple):
    asked: int
    wrong: int

    @property
    def errors(self) -> float | None:
        """Out of 11, had the unasked questions gone as the asked ones did."""
        return len(ORIENTATION_ITEMS) * self.wrong / self.asked if self.asked else None

    @property
    def doubts(self) -> list[str]:
        return ["few_asked"] if self.asked < SOUND_HALF["asked"] else []


class Informant(NamedTuple):
    rated: int
    never_did: int
    improved: int
    points_better: int
    points_worse: int
    much_worse: int
    years_known: float | None

    @property
    def published(self) -> float | None:
        """Jorm's score: the mean of the rated items."""
        change = self.points_worse - self.points_better
        return NO_CHANGE + change / self.rated if self.rated else None

    @property
    def iqcode(self) -> float | None:
        """The mean with "improved" counted as no change, so that it cannot cancel a "worse"."""
        return NO_CHANGE + self.points_worse / self.rated if self.rated else None

    @property
    def iqcode_if_rest_unchanged(self) -> float:
        return NO_CHANGE + self.points_worse / len(IQCODE_ITEMS)

    @property
    def doubts(self) -> list[str]:
        doubts = []
        if self.rated < SOUND_HALF["rated"]:
            doubts.append("few_rated")
        elif len(IQCODE_ITEMS) - self.rated - self.never_did > SOUND_HALF["dont_knows"]:
            doubts.append("many_dont_knows")
        if self.improved > SOUND_HALF["improved"]:
            doubts.append("read_backwards")
        if self.years_known is not None and self.years_known < SOUND_HALF["years_known"]:
            doubts.append("short_acquaintance")
        return doubts


def score_orientation(answers: Mapping[str, Any]) -> Orientation:
    marks = orientation_marks(answers)
    wrong = marks.count(0)
    return Orientation(asked=marks.count(1) + wrong, wrong=wrong)


def score_informant(answers: Mapping[str, Any]) -> Informant:
    ratings = iqcode_ratings(answers)
    much_better, better, same, worse, much_worse = map(ratings.count, (1, 2, 3, 4, 5))
    return Informant(
        rated=much_better + better + same + worse + much_worse,
        never_did=ratings.count("na"),
        improved=much_better + better,
        points_better=2 * much_better + better,
        points_worse=2 * much_worse + worse,
        much_worse=much_worse,
        years_known=answers["informant_years"],
    )
