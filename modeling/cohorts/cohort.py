"""People and their outcomes, in the product's own field names."""

from dataclasses import dataclass, field, replace
from typing import Self

import pandas as pd

from modeling.documents import ModelError
from modeling.risk.predictor import DIRECTIONS
from modeling.tables import TableError

OUTCOME = "dementia"
RISK_FIELDS = ("age", "sex", *DIRECTIONS)
YOUNGEST = 60
SEXES = {1: "male", 2: "female"}  # As all three surveys code it.


@dataclass(frozen=True)
class Cohort:
    """One row a person. `dementia` is 1 or 0, sex is female or male, and unknown is NaN.

    Those with no outcome were screened but not examined.

    `notes` say what a reader of its figures must know: the outcome, proxies, who was left out.
    """

    name: str
    people: pd.DataFrame
    notes: list[str] = field(default_factory=list)

    @property
    def cases(self) -> int:
        return int(self.people[OUTCOME].sum())

    @property
    def examined(self) -> int:
        return int(self.people[OUTCOME].count())

    def keeping(self, kept: pd.Series, reason: str) -> Self:
        """The people marked in `kept`, with a note of how many others were left out, and why."""
        if kept.all():
            return self
        note = f"Left out {reason}: {(~kept).sum():,} of {len(kept):,}."
        return replace(self, people=self.people[kept], notes=[*self.notes, note])

    def require(self, each: int, purpose: str) -> None:
        if min(self.cases, self.examined - self.cases) < each:
            need = f"{purpose} needs at least {each} with dementia and {each} without."
            raise ModelError(" ".join([f"{self}.", need, *self.notes]))

    def __str__(self) -> str:
        examined = f" {self.examined:,} examined," if self.examined < len(self.people) else ""
        return f"{self.name}: {len(self.people):,} people,{examined} {self.cases:,} with dementia"


def require_columns(missing: list[str], source: str) -> None:
    if missing:
        raise TableError(
            f"{source} needs these columns, which the file lacks: {', '.join(missing)}."
        )
