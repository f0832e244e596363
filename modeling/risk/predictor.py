"""The likelihood ratio of a risk form, as the sum of its answers' TreeSHAP values.

Each tree is grown on one field, so a field's TreeSHAP value depends on that field alone and the
tables of all its trees add up to one table of steps. An unknown answer therefore changes no other
answer's contribution, and a direction that holds in a table holds for the sum.
"""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from modeling.documents import Part, Predictor, RatioDocument, Weight

# 1: more never lowers the result. -1: more never raises it. Late in life, weight and pressure
# often fall with dementia; left free, their trees also single out the filled-in median.
DIRECTIONS = {
    "education_years": -1,
    "bmi": -1,
    "systolic_bp": -1,
    "medications": 1,
    "depression": 1,
    "anxiety": 1,
    "insomnia": 1,
    "rem_sleep_disorder": 1,
    "stent": 1,
}


class Explanation(NamedTuple):
    log_lr: float
    contributions: dict[str, float]


class Steps(Part):
    """An answer contributes values[n], where n counts the thresholds at or below it."""

    thresholds: list[float] = Field(max_length=1000)
    values: list[Weight]
    source: Literal["fitted", "published", "absent"]

    @model_validator(mode="after")
    def _well_formed(self) -> Self:
        if len(self.values) != len(self.thresholds) + 1:
            raise ValueError("there must be one more value than there are thresholds")
        if any(lower >= upper for lower, upper in pairwise(self.thresholds)):
            raise ValueError("the thresholds must rise")
        return self


class RatioLimit(Part):
    low: float = Field(ge=0.001, le=1)
    high: float = Field(ge=1, le=1000)


class RiskDocument(RatioDocument):
    limit: RatioLimit
    fields: dict[str, Steps]

    @model_validator(mode="after")
    def _has_the_forms_fields(self) -> Self:
        if self.fields.keys() != DIRECTIONS.keys():
            raise ValueError(f"the fields must be {', '.join(DIRECTIONS)}")
        return self


class RiskModel(Predictor):
    def __init__(self, document: RiskDocument) -> None:
        super().__init__(document)
        fields = {name: document.fields[name] for name in DIRECTIONS}
        self.published_fields = [name for name in fields if fields[name].source == "published"]
        self._tables = [(name, steps.thresholds, steps.values) for name, steps in fields.items()]
        self._lowest, self._highest = math.log(document.limit.low), math.log(document.limit.high)

    def explain(self, rows: Sequence[Mapping[str, Any]]) -> list[Explanation]:
        """For each row, ln LR and the parts that add up to it. Age and sex have no part."""
        return [self._explain(row) for row in rows]

    def wrong_way(self) -> list[str]:
        return [
            name
            for name, _, values in self._tables
            if any(DIRECTIONS[name] * (after - before) < 0 for before, after in pairwise(values))
        ]

    def _explain(self, row: Mapping[str, Any]) -> Explanation:
        contributions = {
            name: values[bisect_right(thresholds, answer)]
            for name, thresholds, values in self._tables
            if (answer := row.get(name)) is not None
        }
        total = sum(contributions.values(), 0.0)
        held = min(max(total, self._lowest), self._highest)
        if held != total:
            contributions["limit"] = held - total
        return Explanation(held, contributions)
