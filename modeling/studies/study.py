"""What the four studies share: their context, their findings and their common moves."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.parallel import Parallel, delayed
from tqdm import tqdm

from modeling.metrics import Interval
from modeling.parallel import on_all_cores
from modeling.studies import performance
from modeling.studies.estimators.encoding import TableEncoder
from modeling.studies.options import Options
from modeling.studies.sample import Intake, Sample

Item = TypeVar("Item")
Step = tuple[str, BaseEstimator]


@dataclass(frozen=True)
class Paper:
    title: str
    citation: str
    cohort: str
    model: str
    measure: str
    claim: float
    # Each is a step, how it is done here, and how the paper did it.
    differences: tuple[tuple[str, str, str], ...]


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    rows: list[dict[str, Any]]


@dataclass(frozen=True)
class Importance:
    """`sizes` by feature; `directions` is above 0 where a higher value means a higher risk."""

    measure: str
    sizes: pd.Series
    directions: pd.Series


@dataclass(frozen=True)
class Findings:
    """`pipelines` and `predictions` are by model. `sample` is who was studied, after matching."""

    sample: Sample
    pipelines: dict[str, Pipeline]
    predictions: dict[str, pd.DataFrame]
    chosen: str
    design: str
    plotted: list[str]
    importance: Importance
    tables: list[Table]
    # Predictions to set beside the paper's claim, if not its model's in `predictions`.
    like_the_claim: pd.DataFrame | None = None


@dataclass
class Study:
    """One run: what was asked, on whom, and what it has to tell besides its findings."""

    intake: Intake
    options: Options
    show_progress: bool = False
    flow: list[dict[str, Any]] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    def track(self, items: Iterable[Item], label: str, total: int = 0) -> Iterator[Item]:
        yield from tqdm(
            items if total else list(items),
            total=total or None,
            desc=f"{label:<22}",
            disable=not self.show_progress,
            bar_format="{l_bar}{bar}| {n_fmt}/{total_fmt} [{elapsed}<{remaining}]",
        )

    def side_by_side(
        self, work: Callable[..., Item], parts: Sequence[Sequence[Any]], label: str
    ) -> list[Item]:
        """`work(study, *part)` for each part. What it notes on its copy of the study is lost."""
        # A quick study would be over before other processes had started.
        with nullcontext() if self.options.quick else on_all_cores():
            done = Parallel(return_as="generator")(delayed(work)(self, *part) for part in parts)
            return list(self.track(done, label, len(parts)))

    def count(self, stage: str, sample: Sample) -> None:
        cases, controls = sample.people()
        self.flow.append(
            {"Stage": stage, "Rows": len(sample.y), "Cases": cases, "Controls": controls}
        )

    def estimate(self, predictions: pd.DataFrame) -> dict[str, Interval]:
        return performance.estimate(predictions, self.options["bootstraps"], self.options.seed)

    def columns(self, predictions: pd.DataFrame, *metrics: str) -> dict[str, Interval]:
        """Some metrics under their headings, for a row of a table."""
        found = self.estimate(predictions)
        return {performance.LABELS[metric]: found[metric] for metric in metrics}

    def encoding(self) -> Step:
        return "encode", TableEncoder(self.options["max_missing"] / 100)

    def preparation(self) -> list[Step]:
        fill = SimpleImputer(strategy="median")
        return [self.encoding(), ("fill", fill), ("scale", StandardScaler())]


def fit_steps(steps: list[Step], training: Sample) -> Pipeline:
    return Pipeline(steps).set_output(transform="pandas").fit(training.predictors, training.y)


def fit_after(front: Pipeline, step: Step, training: Sample) -> Pipeline:
    return fit_each_after(front, {"only": step}, training)["only"]


def fit_each_after(
    front: Pipeline, steps: Mapping[str, Step], training: Sample
) -> dict[str, Pipeline]:
    """For each of `steps`, a pipeline of the fitted steps in `front`, shared, and then that one."""
    features = front.transform(training.predictors)
    pipelines = {}
    for model, step in steps.items():
        last = clone(Pipeline([step])).set_output(transform="pandas").fit(features, training.y)
        pipelines[model] = Pipeline([*front.steps, *last.steps])
    return pipelines


def predict(pipeline: Pipeline, unseen: Sample, run: int = 0) -> pd.DataFrame:
    risk, decision = pipeline[-1].assess(pipeline[:-1].transform(unseen.predictors))
    return unseen.about[["row"]].assign(run=run, y=unseen.y, risk=risk, decision=decision)


def predict_each(
    pipelines: Mapping[str, Pipeline], unseen: Sample, run: int = 0
) -> dict[str, pd.DataFrame]:
    return {name: predict(pipeline, unseen, run) for name, pipeline in pipelines.items()}


def pool(runs: list[dict[str, pd.DataFrame]]) -> dict[str, pd.DataFrame]:
    return {name: pd.concat([run[name] for run in runs]) for name in runs[0]}


def directions(features: pd.DataFrame, effects: np.ndarray) -> pd.Series:
    """The sign of each feature's covariance with its column of `effects`, or with a single one."""
    return np.sign(((features - features.mean()) * effects).mean())


def shap_importance(model: str, features: pd.DataFrame, shap_values: np.ndarray) -> Importance:
    return Importance(
        f"Mean absolute SHAP value of {model} on unseen people, in log odds",
        pd.Series(np.abs(shap_values).mean(axis=0), features.columns, dtype=float),
        directions(features, shap_values),
    )
