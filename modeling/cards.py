"""Markdown for model cards and evaluations, and the folder that training leaves."""

import json
import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import joblib
from numpy.typing import ArrayLike

from modeling.catalogue import Model
from modeling.metrics import Bin, Interval, calibration_bins

if TYPE_CHECKING:
    from sklearn.pipeline import Pipeline

NOT_VALIDATED = "The model has had no clinical validation or approval, and gives no diagnosis."


@dataclass(frozen=True)
class Trained:
    model: Model
    # A calibration has none.
    pipeline: "Pipeline | None"
    card: str

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        document = json.dumps(self.model.document, ensure_ascii=False, separators=(",", ":"))
        (folder / "model.json").write_text(document + "\n", encoding="utf-8")
        (folder / "card.md").write_text(self.card, encoding="utf-8")
        if self.pipeline is None:
            return
        # A pickled SVM holds rows of the cohort.
        (folder / "pipeline.joblib").touch(mode=0o600)
        joblib.dump(self.pipeline, folder / "pipeline.joblib")


def page(*blocks: str) -> str:
    """Joins the blocks that are not empty, and wraps those that are paragraphs."""
    wrapped = (block if block[0] in "#|-" else _wrap(block) for block in blocks if block)
    return "\n\n".join(wrapped) + "\n"


def bullets(items: Iterable[str]) -> str:
    return "\n".join(_wrap(f"- {item}", indent="  ") for item in items if item)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *([_cell(value) for value in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def calibration_table(outcomes: ArrayLike, probabilities: ArrayLike) -> str:
    return bins_table(calibration_bins(outcomes, probabilities))


def bins_table(bins: Iterable[Bin]) -> str:
    return table(["people", "mean probability", "share with dementia"], bins)


def _cell(value: object) -> str:
    number = value.value if isinstance(value, Interval) else value
    if isinstance(number, float) and math.isnan(number):
        return "too few"
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def _wrap(text: str, indent: str = "") -> str:
    return textwrap.fill(text, 100, subsequent_indent=indent, break_on_hyphens=False)
