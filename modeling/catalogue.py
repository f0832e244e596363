"""Turns a model.json into its predictor. Nothing here loads a pickle or a training library."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from modeling.documents import FORMAT, LOCAL_FORMAT, ModelError
from modeling.future import FutureDocument, FutureModel
from modeling.memory.predictor import MemoryDocument, MemoryModel
from modeling.risk.predictor import RiskDocument, RiskModel

__all__ = ["BUNDLED", "MAX_BYTES", "Model", "ModelError", "bundled", "load", "parse"]

Model = MemoryModel | RiskModel | FutureModel

BUNDLED = Path(__file__).parent / "bundled"
MAX_BYTES = 1_000_000
_KINDS: dict[str, tuple[Any, Any]] = {
    "memory": (MemoryDocument, MemoryModel),
    "risk": (RiskDocument, RiskModel),
    "future": (FutureDocument, FutureModel),
}


@cache
def bundled(form: str) -> Model:
    return load(form, BUNDLED / form)


def load(form: str, directory: Path) -> Model:
    """The model in a folder that `train` or `calibrate` wrote, or in the model.json itself."""
    path = directory if directory.is_file() else directory / "model.json"
    try:
        with path.open("rb") as file:
            return parse(form, file.read(MAX_BYTES + 1))
    except OSError as error:
        raise ModelError(f"Cannot read {path}: {error.strerror}.") from error


def parse(form: str, document: bytes | str | dict[str, Any]) -> Model:
    if form not in _KINDS:
        raise ModelError(f"There is no form called {form}. Choose from {', '.join(_KINDS)}.")
    content = document if isinstance(document, dict) else _decoded(document)
    if not isinstance(content, dict) or not {"format", "form"} <= content.keys():
        raise ModelError("This is not a model.json written by the train command.")
    if content["format"] not in (FORMAT, LOCAL_FORMAT):
        raise ModelError(
            f"The model is in format {content['format']!r:.20}; "
            f"this release reads formats {FORMAT} and {LOCAL_FORMAT}."
        )
    if content["form"] != form:
        raise ModelError(f"The model is for the {content['form']!s:.20} form, not for {form}.")
    schema, predictor = _KINDS[form]
    try:
        return predictor(schema.model_validate(content))
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "its top level"
        cause = fault["msg"].removeprefix("Value error, ")
        raise ModelError(f"The model is damaged at {place:.80}: {cause}.") from error


def _decoded(document: bytes | str) -> object:
    if len(document) > MAX_BYTES:
        raise ModelError(f"A model.json is at most {MAX_BYTES:,} bytes, and this file is larger.")
    try:
        return json.loads(document)
    except (ValueError, RecursionError) as error:
        raise ModelError("This is not JSON. Use the model.json that train wrote.") from error
