import csv
import io
import json

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from tests.support.cohorts import as_lasi_dad, memory_people, risk_people
from tests.support.districts import answered, district_file


@pytest.fixture
def evaluate(run, tmp_path):
    def evaluate(form, people, *options):
        people.to_csv(tmp_path / "people.csv", index=False)
        return run("evaluate", form, "--data", tmp_path / "people.csv", *options)

    return evaluate


def groups(report):
    """People, cases and AUC for each group in the report's main table."""
    rows = [line.strip("| ").split(" | ") for line in report.splitlines() if line.count("|") == 9]
    return {name: cells[:3] for name, *cells in rows[2:]}


@pytest.mark.parametrize(("form", "people"), [("memory", memory_people()), ("risk", risk_people())])
def test_the_figures_are_those_of_what_score_gives(run, evaluate, tmp_path, form, people):
    people = people.assign(country="GB")
    found = groups(evaluate(form, people).out)
    results = csv.DictReader(io.StringIO(run("score", form, tmp_path / "people.csv").out))
    people["probability"] = [float(result["probability"]) for result in results]
    for name, members in {
        "everyone": people,
        "age 70 to 79": people.query("70 <= age < 80"),
        "female": people.query("sex == 'female'"),
        "schooling under 5 years": people.query("education_years < 5"),
    }.items():
        area = roc_auc_score(members["dementia"], members["probability"])
        assert found[name][:2] == [f"{len(members):,}", str(members["dementia"].sum())]
        assert found[name][2].startswith(f"{area:.3f} (")


def test_a_cohort_with_only_the_iqcodes_mean_gives_the_same_figures(evaluate):
    people = memory_people().assign(country="IN")
    from_mean, from_items = evaluate("memory", as_lasi_dad(people)), evaluate("memory", people)
    # All but the advice, which has floors on single items.
    assert from_mean.out.split("## ")[1:-1] == from_items.out.split("## ")[1:-1] != []
    assert "flatter" in from_mean.out
    assert "flatter" not in from_items.out


def test_what_the_cohort_lacks_is_said(evaluate):
    ran = evaluate("memory", memory_people().drop(columns=["age", "sex", "education_years"]))
    assert list(groups(ran.out)) == ["everyone"]
    assert "no ages" in ran.out
    assert "schooling shift is off" in ran.out


def test_people_without_a_probability_are_counted_not_hidden(evaluate):
    people = risk_people()
    people.loc[:9, "age"] = 55
    assert ": 10 of 1,500." in " ".join(evaluate("risk", people).out.split())


def test_the_bundled_risk_model_on_cycles_it_never_saw(run, cohorts):
    ran = run("evaluate", "risk", "--data", cohorts / "nhanes", "--cycles", "b,c")
    people, cases, area = groups(ran.out)["everyone"]
    assert (people, cases) == ("3,759", "61")
    assert float(area.split()[0]) >= 0.79


def test_the_unexamined_are_allowed_for(evaluate):
    people, results = district_file(3000), answered(3000)[1]
    rates = people["dementia"].astype(float).groupby(results["advice"]).mean()
    cases = rates * results["advice"].value_counts()
    found = json.loads(evaluate("memory", people, "--json").out)
    assert found["sensitivity"] == pytest.approx(cases["see_doctor"] / cases.sum())
    assert found["raw"]["sensitivity"] > found["sensitivity"] + 0.03
    assert (found["screened"], found["examined"]) == (3000, people["dementia"].count())
    assert f"| see_doctor | {found['sensitivity']:.3f} (" in evaluate("memory", people).out


@pytest.mark.parametrize("shares", [(0.8, 0), (0.8, 0.01), (0, 0)])
def test_what_cannot_be_told_is_null(evaluate, shares):
    ran = evaluate("memory", district_file(1000, shares=shares), "--json")
    found = json.loads(ran.out)
    assert [found[name] for name in ("auc", "brier", "sensitivity", "specificity")] == [None] * 4
    assert "Still needed" in found["notes"][-1]


def test_a_file_of_only_the_referred_gives_no_sensitivity(evaluate):
    people = district_file(1000, shares=(1, 0)).dropna()
    found = json.loads(evaluate("memory", people, "--json").out)
    assert (found["sensitivity"], found["specificity"]) == (None, None)
    assert "only the referred" in found["notes"][-1]


def test_a_form_that_never_says_see_doctor_has_no_sensitivity(evaluate):
    found = json.loads(evaluate("risk", risk_people(), "--json").out)
    assert (found["auc"] > 0.6, found["sensitivity"]) == (True, None)


def test_each_person_counts_once_by_their_first_sound_screening(evaluate):
    first = district_file(2000).assign(taken_on="2026-02-01", review_state="new", status="scored")
    first["person_id"] = first.index
    others = [
        first.assign(taken_on="2026-09-01", dementia=1),
        first.assign(taken_on="2026-01-01", dementia=1, review_state="rejected"),
        first.assign(taken_on="2026-01-01", status="urgent", urgent_signs="yes", country="?"),
    ]
    alone, among = (
        json.loads(evaluate("memory", people, "--json").out) | {"notes": []}
        for people in (first, pd.concat([*others, first]))
    )
    assert among == alone
    respelt = [first.assign(taken_on="20/02/2026"), others[0].assign(taken_on="01/09/2026")]
    assert json.loads(evaluate("memory", pd.concat(respelt), "--json").out) | {"notes": []} == alone


def test_the_advice_on_the_cohort_that_the_bundled_model_was_trained_on(run, cohorts):
    ran = run("evaluate", "memory", "--data", cohorts / "lasi-dad/readi_dem_276.csv", "--json")
    found = json.loads(ran.out)
    assert (round(found["sensitivity"], 2), round(found["specificity"], 2)) == (0.98, 0.80)
    assert "flatter the model" in found["notes"][-1]


def twice_screened(evaluate, later, earlier):
    """The later screenings stand first, and only they have dementia."""
    people = memory_people().head(4).assign(person_id=range(4))
    both = [people.assign(taken_on=later, dementia=1), people.assign(taken_on=earlier, dementia=0)]
    return evaluate("memory", pd.concat(both), "--json")


@pytest.mark.parametrize(
    "days", [("01/09/2026", "20/02/2026"), ("2/20/26 9:30", "9/1/25 9:30"), ("Feb-26", "Sep-25")]
)
def test_the_first_screening_is_found_by_dates_that_a_spreadsheet_respelt(evaluate, days):
    assert json.loads(twice_screened(evaluate, *days).out)["cases"] == 0


@pytest.mark.parametrize("days", [("01/09/2026", "02/03/2026"), ("46200", "46100")])
def test_dates_that_leave_the_first_screening_in_doubt_are_refused(evaluate, days):
    ran = twice_screened(evaluate, *days)
    assert ran.status == 2 and f"taken_on, such as “{days[0]}”" in ran.err
