"""Age-matched controls, diagnoses cut at a lag, Fisher's test and class-weighted CatBoost."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from modeling.studies import matching, splits
from modeling.studies.columns import key
from modeling.studies.estimators.classifiers import EarlyStoppedCatBoost, Tuned
from modeling.studies.estimators.encoding import add_apoe, flag_diagnoses
from modeling.studies.estimators.selectors import SIGNIFICANT, FisherFdr
from modeling.studies.options import StudyError
from modeling.studies.papers import catboost_variants
from modeling.studies.sample import DIAGNOSIS_PREFIX, FEWEST_PEOPLE, Sample
from modeling.studies.study import (
    Findings,
    Paper,
    Study,
    Table,
    fit_after,
    fit_steps,
    pool,
    predict,
    predict_each,
    shap_importance,
)

PAPER = Paper(
    title="Age-matched controls and CatBoost",
    citation="Integrative machine learning approach to risk prediction for dementia and "
    "Alzheimer's disease. doi:10.1007/s11357-025-01828-x",
    cohort="UK Biobank",
    model="CatBoost",
    measure="auc",
    claim=0.773,
    differences=(
        ("The figure compared", "everyone's model", "its best model; everyone's had 0.761"),
        ("Blanks", "the median, so that a gap cannot predict", "not stated"),
        ("Text columns", "a 0/1 column for each level", "CatBoost's own encoding"),
        ("Splits tried in a number", "32", "CatBoost's default"),
    ),
)
FISHER = "Fisher's test"
Row = dict[str, object]


@dataclass(frozen=True)
class Trial:
    """One seed's matching, split and fit."""

    matched: Sample
    training: Sample
    test: Sample
    pipeline: Pipeline


def _has_lag(study: Study) -> bool:
    return bool(study.intake.dated_diagnoses) and "onset" in study.intake.roles


def _trial(study: Study, sample: Sample, seed: int) -> Trial:
    options = study.options
    if "age" in sample.about:
        sample = matching.match_on_age(sample, options["ratio"], seed)
    if not sample.is_large_enough():
        raise StudyError(
            f"Too few cases: fewer than {FEWEST_PEOPLE} have a control of their own age."
        )
    train, test = splits.holdout(sample.predictors, sample.y, 0.2, seed)
    dated = [name for name in study.intake.dated_diagnoses if name in sample.predictors]
    if _has_lag(study) and dated:
        sample = matching.cut_at_lag(sample, sample.take(train), dated, options["lag"])
    encode, fill, scale = study.preparation()
    steps = [
        ("diagnoses", FunctionTransformer(flag_diagnoses, kw_args={"dated": dated})),
        ("apoe", FunctionTransformer(add_apoe)),
        encode,
        fill,
        (FISHER, FisherFdr(DIAGNOSIS_PREFIX)),
        scale,
        # 15% of the 80% is the paper's 12%.
        ("classify", EarlyStoppedCatBoost(options["trees"], validation=0.15, random_state=seed)),
    ]
    training = sample.take(train)
    return Trial(sample, training, sample.take(test), fit_steps(steps, training))


def run(study: Study) -> Findings:
    sample, options = study.intake.sample, study.options
    _report_skipped_steps(study)
    if _has_lag(study):
        sample = matching.read_times(sample, study.intake.dated_diagnoses)
    variants = [
        *catboost_variants.by_subgroup(study, sample),
        *catboost_variants.by_feature_group(study, sample),
        *catboost_variants.by_subtype(study, sample),
    ]
    runs = []
    for seed in study.track(range(options.seed, options.seed + options["seeds"]), "Seeds"):
        trial = _trial(study, sample, seed)
        linear = Tuned(LogisticRegression(class_weight="balanced", max_iter=300), random_state=seed)
        models = {
            "CatBoost": trial.pipeline,
            "Logistic regression": fit_after(
                trial.pipeline[:-1], ("classify", linear), trial.training
            ),
        }
        runs.append(predict_each(models, trial.test, seed))
        if seed == options.seed:
            first, pipelines = trial, models
    tables = [_seeds_table(runs), _fisher_table(first.pipeline), _variants_table(study, variants)]
    if "age" in sample.about:
        study.count("Matched on age, first seed", first.matched)
        tables.insert(0, _matching_table(sample, first.matched))
    study.count("Training and validation, first seed", first.training)
    study.count("Test, first seed", first.test)
    features = first.pipeline[:-1].transform(first.test.predictors)
    shap_values = first.pipeline[-1].shap_values(features.to_numpy())
    return Findings(
        sample=first.matched,
        pipelines=pipelines,
        predictions=pool(runs),
        chosen="CatBoost",
        design=(
            f"CatBoost was fixed beforehand. Each of {len(runs)} seeds drew its own 68/12/20 split "
            "and, where there are ages, its own controls; the figures are means over the test "
            "sets. Risks are on the scale of the sample as matched. The saved pipeline is the "
            "first seed's."
        ),
        plotted=list(pipelines),
        importance=shap_importance("CatBoost", features, shap_values),
        tables=tables,
    )


def _report_skipped_steps(study: Study) -> None:
    intake, predictors = study.intake, study.intake.sample.predictors
    has_diagnoses = any(key(name).startswith(DIAGNOSIS_PREFIX) for name in predictors)
    has_snps = "apoe_e2" in add_apoe(predictors.head(1))
    for possible, message in (
        ("age" in intake.roles, "Age matching and its KS check: no age column (--age)."),
        (_has_lag(study), "The lag: it needs an onset (--onset) and dx_ columns of ages or dates."),
        (has_diagnoses, "Fisher's test: no column's name begins with dx_."),
        (has_snps, "APOE: no rs429358 and rs7412 columns."),
    ):
        if not possible:
            study.skipped.append(message)


def _matching_table(before: Sample, after: Sample) -> Table:
    return Table(
        "Age matching",
        "The Kolmogorov-Smirnov test of cases' ages against controls'. After matching, p should "
        "be well above 0.05.",
        [
            {"Sample": name, **matching.age_balance(sample)}
            for name, sample in (("Before", before), ("After, first seed", after))
        ],
    )


def _seeds_table(runs: list[dict[str, pd.DataFrame]]) -> Table:
    return Table(
        "Seeds",
        "The AUC in each seed's test set.",
        [
            {"Seed": str(run["CatBoost"]["run"].iloc[0])}
            | {name: roc_auc_score(rows["y"], rows["risk"]) for name, rows in run.items()}
            for run in runs
        ],
    )


def _fisher_table(pipeline: Pipeline) -> Table:
    tests = pipeline[FISHER].tests_.sort_values("fdr")
    passed = int((tests["fdr"] < SIGNIFICANT).sum())
    return Table(
        "Diagnoses by Fisher's test",
        f"In the first seed's training people, {passed} of {len(tests)} have an FDR below 0.05. "
        "The strongest are shown.",
        [
            {"Diagnosis": name, "Odds ratio": odds_ratio, "FDR": fdr}
            for name, odds_ratio, fdr in tests.head(max(passed, 10)).itertuples()
        ],
    )


def _variant_row(study: Study, name: str, make_sample: Callable[[], Sample]) -> Row | str:
    """Or why it is skipped."""
    sample = make_sample()
    if not sample.is_large_enough():
        return f"Model '{name}': under {FEWEST_PEOPLE} cases or controls."
    seeds = study.options.seed + np.arange(study.options["variant_seeds"])
    try:
        trials = [_trial(study, sample, seed) for seed in seeds.tolist()]
    except StudyError as error:
        return f"Model '{name}': {error}"
    predictions = pd.concat(predict(t.pipeline, t.test, run) for run, t in enumerate(trials))
    cases, controls = trials[0].matched.people()
    auc = study.estimate(predictions)["auc"]
    return {"Model": name, "Cases": cases, "Controls": controls, "AUC": auc}


def _variants_table(study: Study, variants: list[catboost_variants.Variant]) -> Table:
    found = study.side_by_side(_variant_row, variants, "Further models")
    study.skipped += [each for each in found if isinstance(each, str)]
    return Table(
        "Models by subgroup, feature group and subtype",
        "Each is matched, selected, trained and tested on its own.",
        [each for each in found if not isinstance(each, str)],
    )
