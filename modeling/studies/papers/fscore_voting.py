"""F-score selection and a hard vote, beside each voter alone and four rival selectors."""

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from modeling.studies import splits
from modeling.studies.estimators.classifiers import HardVote, RotatingEnsemble, Tuned, voters
from modeling.studies.estimators.selectors import FScoreThreshold, RivalSelector
from modeling.studies.sample import Sample
from modeling.studies.study import (
    Findings,
    Importance,
    Paper,
    Study,
    Table,
    directions,
    fit_after,
    fit_each_after,
    fit_steps,
    pool,
    predict_each,
)

PAPER = Paper(
    title="F-score selection and a hard vote",
    citation="Breaking barriers: a statistical and machine learning-based hybrid system for "
    "predicting dementia",
    cohort="SNAC",
    model="Vote",
    measure="accuracy",
    claim=0.9825,
    differences=(
        ("Threshold", "searched inside every fold, by AUC", "searched by accuracy"),
        ("Filling", "the median", "not stated"),
        ("Rival selectors", "as many features as the F-score kept", "number not stated"),
        ("Vote on balanced classes", "added, for rare outcomes", "not tried"),
    ),
)
BALANCED = "Vote on balanced classes"
ALWAYS_NO = 'Always "no"'


def _vote(study: Study) -> HardVote:
    return HardVote(study.options["trees"], study.options["max_rows"], study.options.seed)


def fit_vote(study: Study, training: Sample) -> Pipeline:
    options = study.options
    selector = FScoreThreshold(_vote(study), options["sizes"], options["max_rows"], options.seed)
    steps = [*study.preparation(), ("F-score", selector), ("classify", _vote(study))]
    return fit_steps(steps, training)


def fit_with_rivals(study: Study, training: Sample) -> dict[str, Pipeline]:
    max_rows, seed = study.options["max_rows"], study.options.seed
    vote = fit_vote(study, training)
    selected, prepared = vote[:-1], vote[:-2]
    balanced = RotatingEnsemble(_vote(study), rounds=1, max_rows=max_rows, random_state=seed)
    models = {"Vote": vote, BALANCED: fit_after(selected, ("classify", balanced), training)}
    baselines = voters(study.options["trees"], max_rows, seed)
    # An SVM has no probability until it is calibrated.
    baselines["SVM"] = Tuned(baselines["SVM"], folds=2, random_state=seed)
    alone = {f"{name} alone": ("classify", baseline) for name, baseline in baselines.items()}
    models |= fit_each_after(prepared, alone, training)
    for method in RivalSelector.METHODS:
        rival = RivalSelector(method, vote[-1].n_features_in_, max_rows, seed)
        front = fit_after(prepared, (method, rival), training)
        models[f"Vote after {method}"] = fit_after(front, ("classify", _vote(study)), training)
    return models


def _test_fold(
    study: Study, fold: int, train: np.ndarray, test: np.ndarray
) -> tuple[dict[str, pd.DataFrame], dict[str, object]]:
    sample = study.intake.sample
    models = fit_with_rivals(study, sample.take(train))
    predictions = predict_each(models, sample.take(test), fold)
    predictions[ALWAYS_NO] = predictions["Vote"].assign(risk=0.0, decision=0)
    return predictions, _threshold_row(f"Fold {fold + 1}", models["Vote"])


def run(study: Study) -> Findings:
    sample, options = study.intake.sample, study.options
    folds = splits.folds(sample.predictors, sample.y, options["folds"], options.seed)
    numbered = [(number, *fold) for number, fold in enumerate(folds)]
    tested = study.side_by_side(_test_fold, numbered, "Cross-validation")
    runs, thresholds = map(list, zip(*tested, strict=True))
    (final,) = [fit_vote(study, rows) for rows in study.track([sample], "Final model")]
    features = final[:-2].transform(sample.predictors)
    return Findings(
        sample=sample,
        pipelines={"Vote": final},
        predictions=pool(runs),
        chosen="Vote",
        design=(
            f"The paper's vote was fixed beforehand and tested by {len(folds)}-fold "
            "cross-validation, with the threshold searched anew in each fold. Each voter alone has "
            "every feature. The saved pipeline repeats the recipe on everyone."
        ),
        plotted=["Vote", BALANCED, "Logistic regression alone"],
        importance=Importance(
            "F-score, on everyone",
            pd.Series(final["F-score"].scores_, features.columns),
            directions(features, sample.y[:, None]),
        ),
        tables=[
            Table(
                "F-score thresholds",
                "The threshold that each search settled on.",
                [*thresholds, _threshold_row("Everyone", final)],
            )
        ],
    )


def _threshold_row(rows: str, vote: Pipeline) -> dict[str, object]:
    return {
        "Training set": rows,
        "Threshold": f"{vote['F-score'].threshold_:.3g}",
        "Features kept": vote[-1].n_features_in_,
    }
