import re

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

from modeling import parallel
from modeling.catalogue import bundled, load
from modeling.memory import fitting, training
from screening.batch.cohorts import read_cohort
from tests.support.cohorts import as_lasi_dad, memory_people, risk_people
from tests.support.districts import answered, district_file

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    monkeypatch.setattr(parallel, "MOST_PROCESSES", 1)


@pytest.fixture
def train(run, tmp_path, monkeypatch):
    """Trains on a simulated table, with few refits."""
    monkeypatch.setattr(fitting, "RESAMPLES", 3)
    monkeypatch.setattr(training, "REPEATS", 1)

    def train(form, people, **saving):
        people.to_csv(tmp_path / "people.csv", index=False, **saving)
        return run("train", form, "--data", tmp_path / "people.csv", "--out", tmp_path)

    return train


def assert_same_parameters(model, other):
    def numbers(document):
        flat = pd.json_normalize(document | {"cohort": ""}).iloc[0]
        return {key: np.ravel(value) for key, value in flat.items() if not isinstance(value, str)}

    expected = numbers(other.document)
    for key, values in numbers(model.document).items():
        np.testing.assert_allclose(values, expected[key], atol=0.02, err_msg=key)


def test_the_memory_model_on_the_276(run, cohorts, tmp_path):
    data = cohorts / "lasi-dad/readi_dem_276.csv"
    assert run("train", "memory", "--data", data, "--out", tmp_path).status == 0
    model = load("memory", tmp_path)
    assert model.figures["accuracy"] >= 0.90
    assert model.figures["auc"] >= 0.955
    assert model.figures["brier"] <= 0.078
    assert_same_parameters(model, bundled("memory"))
    card = (tmp_path / "card.md").read_text()
    found, cleared = re.search(r"`see_doctor` \| ([\d.]+) .*? \| ([\d.]+) ", card).groups()
    assert float(found) >= 0.97 and float(cleared) >= 0.78


def test_the_whole_shipped_risk_path_on_nhanes(run, cohorts, tmp_path):
    ran = run("train", "risk", "--data", cohorts / "nhanes", "--cycles=DEFGHI", "--out", tmp_path)
    model = load("risk", tmp_path)
    assert (model.figures["people"], model.figures["cases"]) == (11_310, 226)
    assert model.figures["auc"] >= 0.815
    assert model.figures["auc_later_cycles"] >= 0.80
    assert model.figures["probability_over_base_rate"] == pytest.approx(1, abs=0.25)
    for words in ["*treated* dementia", "Proxies", "age alone", "logistic", "tested on H, I"]:
        assert words in ran.out
    assert_same_parameters(model, bundled("risk"))


def test_model_json_equals_the_fitted_pipeline(train, tmp_path):
    assert train("memory", memory_people()).status == 0
    people = read_cohort("memory", tmp_path / "people.csv").people
    features = people[["errors", "iqcode"]]
    fitted = joblib.load(tmp_path / "pipeline.joblib").predict_proba(features)[:, 1]
    ours = [load("memory", tmp_path).log_lr(*row, 0).value for row in features.to_numpy()]
    np.testing.assert_allclose(ours, logit(fitted) - logit(people["dementia"].mean()), atol=1e-6)


def test_the_same_people_give_the_same_model_however_they_are_saved(train, tmp_path):
    versions = []
    for people, saving in [
        (memory_people(), {}),
        (as_lasi_dad(memory_people()).rename(columns=str.upper), {"sep": ";", "decimal": ","}),
    ]:
        assert train("memory", people, **saving).status == 0
        versions.append(load("memory", tmp_path).version)
    assert versions[0] == versions[1]


@pytest.mark.parametrize(
    ("form", "people"), [("memory", memory_people(300)), ("risk", risk_people())]
)
def test_shuffled_outcomes_score_no_better_than_chance(train, tmp_path, form, people):
    shuffled = np.random.default_rng(0).permutation(people["dementia"])
    assert train(form, people.assign(dementia=shuffled)).status == 0
    assert load(form, tmp_path).figures["auc"] < 0.57


def test_a_risk_table_may_lack_whole_fields(train, tmp_path):
    ran = train("risk", risk_people()[["age", "depression", "dementia"]])
    assert "no column for: sex" in ran.out
    [explanation] = load("risk", tmp_path).explain([{"depression": 1, "bmi": 18}])
    assert explanation.contributions["depression"] > 0.5
    assert explanation.contributions["bmi"] == 0


def test_a_file_of_only_the_referred_is_said_to_be_so(train):
    _people, results = answered(1000)
    referred = district_file(1000, shares=(1, 1))[results["advice"] == "see_doctor"]
    for people in (referred, district_file(1000, shares=(1, 0))):
        ran = train("memory", people)
        assert (ran.status, "only the referred" in ran.err) == (0, True)
        assert "only the referred" in " ".join(ran.out.split())
    assert "use `calibrate`" in train("memory", district_file(1000)).err
    assert "referred" not in train("memory", memory_people()).err


def test_a_reversed_outcome_is_warned_of(train):
    ran = train("memory", memory_people().eval("dementia = 1 - dementia"))
    assert "a worse answer lowers its result (errors, iqcode)" in ran.err


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda people: people.drop(columns="dementia"), "column called dementia"),
        (lambda people: people.drop(columns="iqcode_3"), "lacks: iqcode_3"),
        (lambda people: people.assign(dementia=2), "Row 2, dementia: Answer 1"),
        (lambda people: people.assign(iqcode_3=7), "Row 2, iqcode_3: Choose"),
        (lambda people: people.assign(id="same"), "Row 3, id: Row 2 has it too"),
        (lambda people: people.head(30), "at least 20 with dementia"),
        (lambda people: people.head(0), "no rows"),
    ],
)
def test_an_unusable_cohort_gets_its_cause_and_no_model(train, tmp_path, change, cause):
    ran = train("memory", change(memory_people()))
    assert (ran.status, cause in ran.err) == (2, True), ran.err
    assert not (tmp_path / "model.json").exists()
