"""Hides small counts, and rounds the rest so that the hidden cannot be found by subtraction."""

from collections.abc import Sequence
from typing import NamedTuple

FIRST_STEP = 5


class Rounding(NamedTuple):
    """
    At a step of 5, counts up to 7 are hidden and the rest go to the nearest 5. Nought is hidden
    too, or a row with one person in it would show whether they have dementia.
    """

    step: int

    @property
    def most_hidden(self) -> int:
        return self.step + (self.step - 1) // 2

    def shown(self, count: int) -> int | None:
        if count <= self.most_hidden:
            return None
        return (count + self.step // 2) // self.step * self.step

    def bounds(self, count: int) -> tuple[int, int]:
        """All that a reader learns of a count from its own cell."""
        shown = self.shown(count)
        if shown is None:
            return 0, self.most_hidden
        return shown - self.step // 2, shown + (self.step - 1) // 2


class Column(NamedTuple):
    """One indicator: its total, and the several ways in which the report splits it."""

    total: int
    splits: Sequence[Sequence[int]]

    def gives_away(self, rounding: Rounding) -> bool:
        """Rounding alone can: if the rest all sit at the edge of their range, one value is left."""
        splits = [[rounding.bounds(count) for count in split] for split in self.splits]
        sums = [(sum(low for low, _ in split), sum(high for _, high in split)) for split in splits]
        totals = [rounding.bounds(self.total), *sums]
        least, most = max(low for low, _ in totals), min(high for _, high in totals)
        hidden = rounding.bounds(0)
        if totals[0] == hidden and least == most:
            return True
        return any(
            max(0, least - (high - rounding.most_hidden)) == min(rounding.most_hidden, most - low)
            for split, (low, high) in zip(splits, sums, strict=True)
            if hidden in split
        )


def safe_rounding(columns: Sequence[Column]) -> Rounding:
    """The finest at which no hidden count follows from the totals."""
    rounding = Rounding(FIRST_STEP)
    while any(column.gives_away(rounding) for column in columns):
        rounding = Rounding(2 * rounding.step)
    return rounding
