"""Corrected accuracy and calibration, on seeded simulated districts with a known truth."""

from collections.abc import Iterator

from modeling.catalogue import bundled
from modeling.cohorts.cohort import Cohort
from questionnaires.validation import Validator
from screening.batch.calibration import calibrate
from screening.batch.cohorts import frame_of
from scripts.benchmarks.figure import Figure
from tests.support import districts

DISTRICTS = 200


def measure() -> Iterator[Figure]:
    """80% of the referred are examined, and 10% of the others."""
    for screened in (1_500, 5_000):
        where = f"{DISTRICTS} districts of {screened:,}"
        found = 100 * districts.accuracy_in_districts(DISTRICTS, screened, shift=0)
        error, raw_error, coverage = found.loc["sensitivity"]
        yield Figure(f"{where}: mean error of corrected sensitivity", abs(error), "points", 2)
        yield Figure(f"{where}: mean error of raw sensitivity", abs(raw_error), "points")
        yield Figure(f"{where}: its interval holds the truth", coverage, "%", 92, True)
        yield Figure(f"{where}: least of five intervals", found["coverage"].min(), "%", 92, True)
        for shift, truth, most in ((0, "is right", 10), (1, "runs low by 1", None)):
            offered = 100 * districts.share_offered_a_calibration(DISTRICTS, screened, shift)
            yield Figure(f"{where}: calibration offered if the model {truth}", offered, "%", most)

    validator, plain = Validator("memory"), bundled("memory")
    rows = districts.district_file(20_000, shift=1).to_dict("records")
    people = frame_of(
        "memory", ((validator.check(row).answers, {"dementia": row["dementia"]}) for row in rows)
    )
    local = calibrate("memory", plain, Cohort("simulated", people)).model
    left = districts.mean_error(local, shift=1) / districts.mean_error(plain, shift=1)
    yield Figure("error of the probability left by calibrating on 20,000", 100 * left, "%", 25)
