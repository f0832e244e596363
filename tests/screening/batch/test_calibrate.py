import csv
import io

import pytest

from modeling.catalogue import bundled, load
from tests.support.districts import (
    answered,
    district_file,
    mean_error,
    share_offered_a_calibration,
)


@pytest.fixture
def calibrate(run, tmp_path):
    def calibrate(people, *options, out="local"):
        people.to_csv(tmp_path / "people.csv", index=False)
        data = ["--data", tmp_path / "people.csv", "--out", tmp_path / out]
        return run("calibrate", "memory", *data, *options)

    return calibrate


@pytest.mark.slow
def test_a_model_that_runs_low_is_mended(calibrate, tmp_path):
    assert calibrate(district_file(20_000, shift=1)).status == 0
    local = load("memory", tmp_path / "local")
    assert mean_error(local, shift=1) < mean_error(bundled("memory"), shift=1) / 4


@pytest.mark.slow
def test_a_model_that_is_right_is_seldom_replaced():
    assert share_offered_a_calibration(30, 2000, shift=0) <= 0.1


def test_what_it_writes_scores_a_file_as_its_card_says(run, calibrate, tmp_path):
    ran = calibrate(district_file(2000, shift=1.5))
    folder = tmp_path / "local"
    assert {path.name for path in folder.iterdir()} == {"model.json", "card.md"}
    scored = run("score", "memory", tmp_path / "people.csv", "--model", folder)
    results = list(csv.DictReader(io.StringIO(scored.out)))
    assert {result["model"] for result in results} == {load("memory", folder).version}
    before = (answered(2000)[1]["advice"] == "see_doctor").sum()
    after = sum(result["advice"] == "see_doctor" for result in results)
    assert after > before
    assert f"| see_doctor | {before} | {after} |" in ran.out


@pytest.mark.slow
def test_a_second_calibration_replaces_the_first(calibrate, tmp_path):
    calibrate(district_file(2000, shift=1.5))
    again = calibrate(district_file(2000, shift=1.5), "--model", tmp_path / "local", out="same")
    assert (again.status, "Nothing is gained" in again.err) == (2, True)
    elsewhere = district_file(2000, shift=-1.5)
    calibrate(elsewhere, "--model", tmp_path / "local", out="second")
    calibrate(elsewhere, out="fresh")
    assert load("memory", tmp_path / "second").version == load("memory", tmp_path / "fresh").version


@pytest.mark.parametrize(
    ("people", "cause"),
    [
        (lambda: district_file(2000), "Nothing is gained"),
        (lambda: district_file(300, shift=2), "Still needed: "),
        (lambda: district_file(2000, shares=(0.8, 0)), "30 more with no_signs"),
        (lambda: district_file(2000, shares=(0, 0)), "30 more with see_doctor"),
        (lambda: district_file(2000, shares=(1, 0)).dropna(), "only the referred"),
        (lambda: district_file(100, shares=(1, 1)), "at least 20 with dementia"),
        (lambda: district_file(2000).assign(education_years=None, age=55), "Too few"),
        (lambda: district_file(2000).eval("dementia = 1 - dementia"), "how `dementia`"),
    ],
)
def test_data_that_give_no_better_model_get_the_cause_and_no_model(
    calibrate, tmp_path, people, cause
):
    ran = calibrate(people())
    assert (ran.status, cause in ran.err) == (2, True), ran.err
    assert not (tmp_path / "local").exists()
