"""The UK Biobank Dementia Risk Score (Anatürk et al. 2023): a competing-risks model."""

import math
from collections.abc import Mapping
from typing import Literal

from pydantic import Field

from modeling.documents import Document, Part, Predictor, Weight

Term = Literal[
    "age",
    "education_years",
    "male",
    "parent_dementia",
    "deprived",
    "diabetes",
    "depression",
    "stroke",
    "hypertension",
    "high_cholesterol",
    "lives_alone",
    "apoe4",
]


class Equation(Part):
    baseline_survival: float = Field(gt=0, lt=1)
    weights: dict[Term, Weight]


class FutureDocument(Document):
    years: int = Field(gt=0)
    centres: dict[Term, float]
    apoe_unknown: Equation
    apoe_known: Equation


class FutureModel(Predictor):
    def __init__(self, document: FutureDocument) -> None:
        super().__init__(document)
        self._spec = document

    def risk(self, values: Mapping[str, float | None]) -> float:
        """The chance of dementia within 14 years. Only apoe4 may be None, for not tested."""
        spec = self._spec
        equation = spec.apoe_unknown if values.get("apoe4") is None else spec.apoe_known
        total = 0.0
        for term, weight in equation.weights.items():
            value = values[term]
            if value is None:
                raise ValueError(f"{term} must be known")
            total += weight * (value - spec.centres.get(term, 0.0))
        return 1 - equation.baseline_survival ** math.exp(total)

    def wrong_way(self) -> list[str]:
        return sorted(
            {
                term
                for equation in (self._spec.apoe_unknown, self._spec.apoe_known)
                for term, weight in equation.weights.items()
                if (weight > 0 if term == "education_years" else weight < 0)
            }
        )
