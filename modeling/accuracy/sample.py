"""The screened, the examined among them, and how many people each examined one stands for.

The weights are Begg and Greenes' (1983). They assume that those who were examined are like those
with the same advice and referral who were not.
"""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

POSITIVE = "see_doctor"
FEWEST_EXAMINED = 30
# Thirty whom a worker picked out say nothing of the thousands whom she did not.
FEWEST_NOT_REFERRED = 15
NEARLY_ALL = 0.98


class Level(NamedTuple):
    """Those who were given one advice."""

    advice: str
    screened: int
    examined: int
    # How many more must be examined, and how many of those from among the not referred.
    needed: int
    needed_not_referred: int


@dataclass(frozen=True, eq=False)
class Sample:
    """Arrays with a place for each examined person. The unexamined who are alike may share one."""

    # The advice that they were given, which with `referred` decided who was examined.
    advice: np.ndarray
    referred: np.ndarray
    # 1 or 0, and NaN for those who were not examined.
    outcome: np.ndarray
    # NaN for those who got none. Of the unexamined, no more than that is ever asked.
    probability: np.ndarray
    # How many the place holds.
    people: np.ndarray

    @property
    def screened(self) -> int:
        return int(self.people.sum())

    def count(self, members: np.ndarray) -> int:
        return int(self.people @ members)

    def among(self, members: np.ndarray) -> Self:
        """A group has weights of its own, since its people may come more or less readily."""
        return type(self)(*(getattr(self, each.name)[members] for each in fields(self)))

    @cached_property
    def examined(self) -> np.ndarray:
        return ~np.isnan(self.outcome)

    @cached_property
    def positive(self) -> np.ndarray:
        return self.advice == POSITIVE

    @cached_property
    def with_a_probability(self) -> "Sample":
        return self.among(~np.isnan(self.probability))

    @property
    def is_complete(self) -> bool:
        return bool(self.examined.all())

    @property
    def holds_only_the_referred(self) -> bool:
        """Of the examined."""
        is_sent = (self.referred | self.positive)[self.examined]
        return bool(is_sent.size and is_sent.mean() >= NEARLY_ALL)

    @cached_property
    def _levels(self) -> dict[str, np.ndarray]:
        return {str(advice): self.advice == advice for advice in sorted(set(self.advice.tolist()))}

    @cached_property
    def strata(self) -> np.ndarray:
        """A number for each advice and referral. One with nobody examined joins its advice."""
        strata = np.zeros(len(self.people), dtype=int)
        for number, members in enumerate(self._levels.values()):
            has_both = len(np.unique(self.referred[members & self.examined])) == 2
            strata[members] = 2 * number + (self.referred[members] & has_both)
        return strata

    @cached_property
    def weights(self) -> np.ndarray:
        """Of the examined, in their order."""
        of_examined = self.strata[self.examined]
        screened = np.bincount(self.strata, self.people)
        return screened[of_examined] / np.bincount(of_examined)[of_examined]

    @cached_property
    def levels(self) -> list[Level]:
        return [self._level(advice, members) for advice, members in self._levels.items()]

    @property
    def shortfall(self) -> list[Level]:
        return [level for level in self.levels if level.needed]

    def _level(self, advice: str, members: np.ndarray) -> Level:
        screened, examined = self.count(members), self.count(members & self.examined)
        others = members & ~self.referred
        of_others = 0
        if advice != POSITIVE and 2 * self.count(others) >= screened:
            of_others = max(FEWEST_NOT_REFERRED - self.count(others & self.examined), 0)
        needed = max(FEWEST_EXAMINED - examined, of_others)
        return Level(advice, screened, examined, needed, of_others)


def effective_size(weights: np.ndarray) -> float:
    """How many people of equal weight would tell as much (Kish, 1965)."""
    return float(weights.sum() ** 2 / (weights**2).sum())
