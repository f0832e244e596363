"""What every model.json holds, and what every model made from one offers."""

import hashlib
import json
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

FORMAT = 1
# The same with LOCAL_PARTS, which a release that knows only the first must refuse and not ignore.
LOCAL_FORMAT = 2
LOCAL_PARTS = ("calibration", "base_rates")
AGE_BANDS = ("60-64", "65-69", "70-74", "75-79", "80-84", "85-89", "90+")
PERCENT_LIMITS = (0.1, 80)
PRINTABLE = r"^[^\x00-\x1f]*$"

# No fitted weight or log ratio comes near this bound, and within it nothing overflows.
Weight = Annotated[float, Field(ge=-50, le=50)]


class ModelError(Exception):
    """A model cannot be loaded or trained. The message says why."""


class Part(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False, frozen=True)


Percent = Annotated[float, Field(ge=PERCENT_LIMITS[0], le=PERCENT_LIMITS[1])]
ByAge = Annotated[
    tuple[Percent | None, ...],
    Field(min_length=len(AGE_BANDS), max_length=len(AGE_BANDS), strict=False),
]


class BaseRates(Part):
    """The percentage with dementia in each of AGE_BANDS, from a survey of one place."""

    source: str = Field(min_length=1, max_length=200, pattern=PRINTABLE)
    female: ByAge
    male: ByAge

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not (any(self.female) and any(self.male)):
            raise ValueError("each sex needs at least one rate")
        return self

    @property
    def key(self) -> str:
        return _digest(self.model_dump(mode="json"))


class Document(Part):
    format: Literal[1, 2]
    form: str
    cohort: str = Field(min_length=1, max_length=300, pattern=PRINTABLE)
    figures: dict[Annotated[str, Field(pattern=r"^\w{1,60}$")], float] = Field(max_length=50)


class RatioDocument(Document):
    """Of a model whose likelihood ratio multiplies a base rate: its own, or else the country's."""

    base_rates: BaseRates | None = None


def _digest(parameters: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(parameters, sort_keys=True).encode()).hexdigest()[:8]


def without_rates(version: str) -> str:
    """A version is FORM-PARAMETERS, then +RATES if the model has rates of its own."""
    return version.partition("+")[0]


def rates_key(version: str) -> str | None:
    return version.partition("+")[2] or None


class Predictor:
    def __init__(self, document: Document) -> None:
        absent = {name for name in LOCAL_PARTS if getattr(document, name, None) is None}
        self.document: dict[str, Any] = document.model_dump(mode="json", exclude=absent)
        self.is_calibrated = "calibration" not in absent
        self.document["format"] = LOCAL_FORMAT if len(absent) < len(LOCAL_PARTS) else FORMAT
        self.base_rates: BaseRates | None = getattr(document, "base_rates", None)
        self.cohort = document.cohort
        self.figures = document.figures
        parameters = document.model_dump(
            mode="json", exclude={"cohort", "figures", "base_rates", *absent}
        )
        self.version = f"{document.form}-{_digest(parameters | {'format': FORMAT})}"
        if self.base_rates:
            self.version += f"+{self.base_rates.key}"
        # What a result keeps of it, so as to say what it rests on wherever it is shown.
        local = {
            "is_calibrated": self.is_calibrated,
            "rates": self.base_rates and self.base_rates.source,
        }
        self.local_detail = {name: value for name, value in local.items() if value}

    def wrong_way(self) -> list[str]:
        """The features on which a worse answer lowers the result; empty for a sound model."""
        raise NotImplementedError

    def warning(self) -> str:
        if not (features := self.wrong_way()):
            return ""
        return (
            "Do not use this model for care: a worse answer lowers its result "
            f"({', '.join(features)}). Check how its cohort codes the answers and the outcome."
        )
