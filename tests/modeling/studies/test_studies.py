"""The four studies from end to end."""

import io
import json
import re
import subprocess
import sys
from types import SimpleNamespace

import joblib
import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.management import CommandError, call_command

from modeling.studies import splits
from modeling.studies.options import KNOBS, Options, flag
from modeling.studies.runner import METHODS
from modeling.studies.sample import take_in
from modeling.studies.study import Study
from screening.management.commands.study import RESEARCH_MODULES
from tests.modeling.studies.simulation import PLANTED, cohort, with_records

pytestmark = pytest.mark.slow
HOSTILE = "<script>alert('[x]')</script>"
SMALL = ["--quick", "--bootstraps", "50"]


def study(name, table, folder, *options, suffix=".csv"):
    data = table if not isinstance(table, pd.DataFrame) else folder / f"table{suffix}"
    if data is not table:
        savers = {".csv": table.to_csv, ".xlsx": table.to_excel, ".dta": table.to_stata}
        savers[suffix](data, **{"write_index" if suffix == ".dta" else "index": False})
    out, printed = folder / "out", io.StringIO()
    arguments = ["--data", data, "--outcome", "dementia", "--out", out, "-v0", *options]
    call_command("study", name, *map(str, arguments), stdout=printed)
    return SimpleNamespace(
        name=name,
        data=data,
        out=out,
        printed=printed.getvalue(),
        metrics=json.loads((out / "metrics.json").read_text()),
        report=(out / "report.html").read_text(),
    )


def least_work(name):
    return [*SMALL, "--trees", "10", *(["--folds", "2"] if "folds" in KNOBS[name] else [])]


@pytest.fixture(scope="module")
def planted_runs(tmp_path_factory):
    """Each study on an untidy table with planted predictors."""
    table = with_records(cohort(1000))
    rng = np.random.default_rng(1)
    table = table.rename(columns={"noise_1": HOSTILE}).assign(
        dementia=table["dementia"].map({0: "No", 1: "Yes"}).mask(table.index < 10),
        region=rng.choice(["North", "<b>South</b>", "East", "West", None], 1000),
        visit="2020-01-31",
        constant=1,
        mostly_blank=table["signal_up"].where(table.index % 2 == 0),
        stroke=rng.choice(["yes", "no"], 1000),
    )
    extras = {
        "boruta-svm": ["--control-outcome", "stroke", "--folds", "2"],
        "matched-catboost": ["--group", "Planted=signal_*", "--trees", "40"],
    }
    return {
        name: study(name, table, tmp_path_factory.mktemp(name), *SMALL, *extras.get(name, []))
        for name in KNOBS
    }


@pytest.fixture(params=KNOBS)
def planted(request, planted_runs):
    return planted_runs[request.param]


def test_each_study_finds_the_planted_predictors(planted):
    assert planted.metrics["auc"] > 0.8
    assert set(PLANTED) <= set(planted.metrics["features"])
    assert set(PLANTED) <= set(list(planted.metrics["importance"])[:6])
    assert not {"id", "onset", "dx_late", "mostly_blank"} & set(planted.metrics["features"])
    assert planted.metrics["included"][0]["Rows"] == 990


def test_the_saved_pipeline_predicts_from_raw_rows(planted):
    pipeline, rows = joblib.load(planted.out / "pipeline.joblib"), pd.read_csv(planted.data)
    risk = pipeline.predict_proba(rows)[:, 1]
    assert risk[rows["dementia"] == "Yes"].mean() > 2 * risk[rows["dementia"] == "No"].mean()
    one = rows.drop(columns=["dementia", "onset"]).iloc[[17], ::-1]
    assert pipeline.predict_proba(one)[0, 1] == pytest.approx(risk[17])


def test_the_report_is_whole_offline_and_names_no_one(planted):
    for part in ("Who was included", "Table 1", "Selected features", "Every metric", "Importance"):
        assert f"<h2>{part}" in planted.report
    for chart in ("ROC", "Precision-recall", "Calibration", "Decision curve"):
        assert f"<b>{chart}.</b>" in planted.report
    assert f"{planted.metrics['auc']:.3f}" in planted.report
    assert "&lt;script&gt;" in planted.report
    assert "&lt;b&gt;south" in planted.report
    assert not re.search(r"(?i)<script|src=|href=|http:|https:|p\d{6}|\bnan\b", planted.report)
    assert planted.report.count("<circle") <= 10


@pytest.mark.browser
def test_the_report_fits_a_phone_and_is_accessible(planted_runs, new_page):
    page = new_page(viewport={"width": 360, "height": 700}, bypass_csp=True)
    page.goto((planted_runs["matched-catboost"].out / "report.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.get_by_role("rowheader", name=HOSTILE).is_visible()
    found = Axe().run(page)
    assert not found.violations_count, found.generate_report()


def test_boruta_svm_compares_nine_and_misses_an_unrelated_disease(planted_runs):
    metrics = planted_runs["boruta-svm"].metrics
    assert len(metrics["models"].keys() - {"SVM, without PCA"}) == 9
    (stroke,) = metrics["tables"]["Control outcomes"]
    assert stroke["AUC"]["value"] == pytest.approx(0.5, abs=0.07)


def test_the_vote_stands_beside_its_rivals_and_always_saying_no(planted_runs):
    metrics = planted_runs["fscore-voting"].metrics
    assert sum(name.endswith(" alone") for name in metrics["models"]) == 5
    assert sum(name.startswith("Vote after") for name in metrics["models"]) == 4
    assert metrics["always_no_accuracy"] == metrics["included"][0]["Controls"] / 990


def test_the_matched_study_takes_every_step_when_it_has_the_columns(planted_runs):
    metrics = planted_runs["matched-catboost"].metrics
    before, after = metrics["tables"]["Age matching"]
    assert after["KS statistic"] < before["KS statistic"] / 2
    assert [name for name in metrics["features"] if name.startswith("dx_")] == ["dx_early"]
    assert "apoe_e4" in metrics["features"]
    variants = metrics["tables"]["Models by subgroup, feature group and subtype"]
    aucs = {row["Model"]: row["AUC"]["value"] for row in variants}
    assert aucs.keys() >= {"Sex: male", "Education: under 12 years", "APOE e4: 1", "Subtype: mixed"}
    assert aucs["Gene scores only"] < aucs["Diagnoses only"] < aucs["Planted"]


@pytest.mark.parametrize("name", KNOBS)
def test_many_columns_of_noise_and_repeated_people_score_chance(name, tmp_path):
    people = cohort(500, noise=100, strength=0, intercept=-0.6).filter(regex="id|noise|dementia")
    run = study(name, pd.concat([people] * 2), tmp_path, *least_work(name), "--max-missing", "5")
    assert run.metrics["auc"] == pytest.approx(0.5, abs=0.1)
    if name == "matched-catboost":
        assert "Age matching and its KS check: no age column" in run.report
        assert "Skipped. Models by Sex" in run.printed


@pytest.mark.parametrize("name", ["boruta-svm", "lasso-xgboost", "matched-catboost"])
def test_the_test_people_change_neither_the_choice_nor_the_fit(name):
    table = cohort(300, noise=3).drop(columns="age")
    knobs = {"matched-catboost": {"seeds": 1}}.get(name, {"folds": 2, "trees": 10})
    options = Options(name, "dementia", quick=True, knobs=knobs)
    share = 0.3 if name == "lasso-xgboost" else 0.2
    _, test = splits.holdout(table, table["dementia"], share, options.seed)
    spoiled = table.copy()
    spoiled.loc[test, ["signal_up", "noise_0"]] = 100.0 * table.loc[test, ["dementia"] * 2].values
    first, second = (
        METHODS[name][1](Study(take_in(t, options), options)) for t in (table, spoiled)
    )
    assert sorted(first.predictions[first.chosen]["row"]) == sorted(test)
    assert first.chosen == second.chosen
    for model, pipeline in first.pipelines.items():
        assert (pipeline.predict_proba(table) == second.pipelines[model].predict_proba(table)).all()


def test_the_leaky_order_finds_signal_in_noise(tmp_path):
    table = cohort(1000, strength=0, intercept=-2.2)
    run = study("matched-catboost", table, tmp_path, *SMALL, "--leak-check")
    aucs = {arm: found["value"] for arm, found in run.metrics["leak_check"].items()}
    assert max(aucs["honest"], aucs["shuffled"]) < 0.62
    assert min(aucs["leaky"], aucs["leaky_shuffled"]) > 0.85
    assert "<h2>Leak check" in run.report


def test_a_seed_gives_one_result_from_csv_xlsx_and_stata(tmp_path):
    table, options = cohort(120, noise=2), ("matched-catboost", *SMALL, "--trees", "10")
    aucs = [
        study(options[0], table, tmp_path, *options[1:], "--seed", seed, suffix=suffix).metrics[
            "auc"
        ]
        for suffix, seed in ((".csv", 1), (".xlsx", 1), (".dta", 1), (".csv", 7))
    ]
    assert aucs[0] == aucs[1] == aucs[2] != aucs[3]


@pytest.mark.parametrize("name", ["fscore-voting", "matched-catboost"])
def test_several_processes_give_what_one_does(name, tmp_path):
    table = cohort(120, noise=2).assign(sex=[0] * 110 + [1] * 10)
    least = {"trees": 5, "bootstraps": 20, "folds": 2, "sizes": 1, "seeds": 1}
    knobs = [f"{flag(k)}={least.get(k, knob.quick)}" for k, knob in KNOBS[name].items()]
    in_one, in_several = (study(name, table, tmp_path, *knobs, *way) for way in (["--quick"], []))
    assert in_one.metrics == in_several.metrics


@pytest.mark.parametrize("name", KNOBS)
def test_the_smallest_table_with_one_predictor_runs(name, tmp_path):
    table = pd.DataFrame({"dementia": [0, 1] * 20, "flag": [0, 1] * 16 + [1, 0] * 4})
    run = study(name, table, tmp_path, *least_work(name), "--leak-check")
    assert run.metrics["features"] == ["flag"]
    risk = joblib.load(run.out / "pipeline.joblib").predict_proba(table.head(2))[:, 1]
    assert risk[0] < risk[1]


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({}, ["--outcome", "dementa"], "no column 'dementa'. Did you mean 'dementia'"),
        ({}, ["--age", "years"], "--age: the table has no column 'years'"),
        ({"dementia": 0}, [], "one class only"),
        ({"dementia": [1] * 5 + [0] * 195}, [], "Too few cases.* 5 people with"),
        ({}, ["--folds", "1"], "--folds must be at least 2"),
        ({}, ["--ratio", "5"], "lasso-xgboost has no option --ratio"),
        ({}, ["--data", "absent.csv"], "Cannot read absent.csv"),
        (
            dict.fromkeys(["age", "sex", "education_years", *PLANTED], 1),
            [],
            "No column can predict",
        ),
    ],
)
def test_what_cannot_be_studied_gets_a_plain_message(change, options, message, tmp_path):
    with pytest.raises(CommandError, match=message) as error:
        study("lasso-xgboost", cohort(200, noise=0).assign(**change), tmp_path, *options)
    assert error.value.returncode == 2


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ({"SVM": {}}, "no model 'SVM'"),
        ({"XGBoost": {"depth": [1]}}, "XGBoost has no setting depth"),
        ({"Logistic regression": {"C": [-1]}}, "'C' parameter"),
        ({"XGBoost": {"max_depth": 3}}, "needs to be a list"),
    ],
)
def test_a_wrong_grid_is_refused_before_any_fit(grid, message, tmp_path):
    (tmp_path / "grid.json").write_text(json.dumps(grid))
    with pytest.raises(CommandError, match=message):
        study("lasso-xgboost", cohort(200), tmp_path, "--grid", tmp_path / "grid.json")


def test_without_the_research_extra_the_site_runs_and_study_says_what_to_install():
    script = f"""
import sys
sys.modules.update(dict.fromkeys({RESEARCH_MODULES}))
import django
django.setup()
from django.core.management import call_command, execute_from_command_line
call_command("check")
assert not [name for name in sys.modules if name.startswith("modeling.stud")]
execute_from_command_line("memorycheck study boruta-svm --data a --outcome b --out c".split())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "no issues" in done.stdout, done.stderr
    assert done.returncode == 2
    assert "pip install '.[research]'" in done.stderr


def test_the_svm_reproduces_the_papers_accuracy_on_lasi_dad(cohorts, tmp_path):
    run = study("boruta-svm", cohorts / "lasi-dad/readi_dem_276.csv", tmp_path)
    assert run.metrics["paper"]["here"]["value"] == pytest.approx(0.897, abs=0.03)


def test_the_leaky_order_shows_a_false_gain_on_nhanes(cohorts, tmp_path):
    table = tmp_path / "nhanes.csv"
    call_command("cohort", "nhanes", "--data", cohorts / "nhanes", "--out", table)
    run = study("lasso-xgboost", table, tmp_path, *SMALL, "--folds", "2", "--leak-check")
    assert run.metrics["included"][0]["Rows"] == 11_310
    assert run.metrics["included"][0]["Cases"] == 226
    aucs = {arm: found["value"] for arm, found in run.metrics["leak_check"].items()}
    assert 0.78 < aucs["honest"] < 0.89
    assert aucs["leaky"] > 0.95
    assert aucs["shuffled"] == pytest.approx(0.5, abs=0.1)
