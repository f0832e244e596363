"""The likelihood ratio of a memory check, from the lines in a model.json."""

import math
from functools import lru_cache
from itertools import product
from typing import Annotated, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from modeling.documents import Part, Predictor, RatioDocument

FEATURES = ("errors", "iqcode")
LINES = {"both": FEATURES, "orientation": ("errors",), "informant": ("iqcode",)}
EXTREMES = {"errors": (0, 11), "iqcode": (3, 5)}
MAX_LOG_RATIO = 700  # Beyond it, exp() overflows.
# A slope above 0 keeps the order of results, so a worse answer never lowers one.
CALIBRATION_LIMITS = {"intercept": (-5, 5), "slope": (0.1, 4)}

Coefficient = Annotated[float, Field(ge=-1e6, le=1e6)]


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class Line(Part):
    """ln LR = intercept + errors × the errors + iqcode × the IQCODE, before any shift."""

    intercept: Coefficient
    errors: Coefficient
    iqcode: Coefficient
    shift: float = Field(ge=0)
    resamples: list[Annotated[list[Coefficient], Field(min_length=3, max_length=3)]] = Field(
        min_length=2, max_length=2000
    )

    def at(self, errors: float, iqcode: float) -> float:
        return self.intercept + self.errors * errors + self.iqcode * iqcode

    @model_validator(mode="after")
    def _cannot_overflow(self) -> Self:
        for errors, iqcode in product(*EXTREMES.values()):
            if self.at(errors, iqcode) + self.shift > MAX_LOG_RATIO:
                raise ValueError("its weights give a likelihood ratio too large to compute")
        return self


class Lines(Part):
    both: Line
    orientation: Line
    informant: Line

    @model_validator(mode="after")
    def _one_feature_each(self) -> Self:
        if self.orientation.iqcode or self.informant.errors:
            raise ValueError("a line for one half must give the other half no weight")
        return self


class Schooling(Part):
    """The shift and the widening of the range grow from nothing to full between these years."""

    none_up_to: float = Field(ge=0)
    full_from: float
    widening: float = Field(ge=0, le=10)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.full_from <= self.none_up_to:
            raise ValueError("full_from must be above none_up_to")
        return self


class Calibration(Part):
    """ln LR' = intercept + slope × ln LR. Each margin is half of that term's 95% interval."""

    intercept: float
    slope: float
    intercept_margin: float = Field(ge=0, le=10)
    slope_margin: float = Field(ge=0, le=10)
    correlation: float = Field(ge=-1, le=1)

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        for name, (low, high) in CALIBRATION_LIMITS.items():
            if not low <= getattr(self, name) <= high:
                raise ValueError(f"its {name} must be from {low} to {high}")
        return self

    def applied_to(self, log_lr: Estimate) -> Estimate:
        """The range gains the calibration's own uncertainty, as an independent error."""
        value = min(self.intercept + self.slope * log_lr.value, MAX_LOG_RATIO)
        fixed, growing = self.intercept_margin, self.slope_margin * log_lr.value
        margin = math.sqrt(max(fixed**2 + 2 * self.correlation * fixed * growing + growing**2, 0))
        below, above = (math.hypot(self.slope * (end - log_lr.value), margin) for end in log_lr[1:])
        return Estimate(value, value - below, value + above)


class MemoryDocument(RatioDocument):
    calibration: Calibration | None = None
    schooling: Schooling
    range_tail: float = Field(gt=0, lt=0.5)
    lines: Lines


class MemoryModel(Predictor):
    def __init__(self, document: MemoryDocument) -> None:
        super().__init__(document)
        self._calibration = document.calibration
        self._schooling = document.schooling
        self._tails = np.array([document.range_tail, 1 - document.range_tail])
        self._lines: dict[str, Line] = dict(document.lines)
        self._resamples = {name: np.array(line.resamples) for name, line in self._lines.items()}
        self._unshifted = lru_cache(maxsize=16_384)(self._read_line)

    def log_lr(
        self, errors: float | None, iqcode: float | None, education_years: float
    ) -> Estimate:
        """The natural log of the likelihood ratio and its range. None leaves that half out.

        The informant's half by itself is never calibrated: what a family reports stands anywhere.
        """
        if errors is None and iqcode is None:
            raise ValueError("At least one half of the check is needed")
        name = "informant" if errors is None else "orientation" if iqcode is None else "both"
        value, low, high = self._unshifted(name, errors or 0.0, iqcode or 0.0)
        start, end = self._schooling.none_up_to, self._schooling.full_from
        share = min(max((education_years - start) / (end - start), 0.0), 1.0)
        shift = share * self._lines[name].shift
        widening = share * self._schooling.widening
        estimate = Estimate(value + shift, low + shift - widening, high + shift + widening)
        if self._calibration and name != "informant":
            return self._calibration.applied_to(estimate)
        return estimate

    def wrong_way(self) -> list[str]:
        return [
            feature
            for feature in FEATURES
            if any(getattr(line, feature) < 0 for line in self._lines.values())
        ]

    def _read_line(self, name: str, errors: float, iqcode: float) -> Estimate:
        value = self._lines[name].at(errors, iqcode)
        draws = np.sort(self._resamples[name] @ (1.0, errors, iqcode))
        # np.quantile's default rule, at a tenth of its cost.
        low, high = np.interp(self._tails * (len(draws) - 1), np.arange(len(draws)), draws).tolist()
        return Estimate(value, min(low, value), max(high, value))
