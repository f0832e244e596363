import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import brier_score_loss, roc_auc_score

from modeling.accuracy import figures
from modeling.accuracy.sample import Sample
from modeling.evaluation import sample_of
from tests.support.districts import accuracy_in_districts, districts


def sample(*groups):
    """Each group is its advice, whether referred, and how many screened, examined and found."""
    rows = [
        (advice, referred, float(place < cases) if place < examined else math.nan, 0.1, 1)
        for advice, referred, screened, examined, cases in groups
        for place in range(screened)
    ]
    return Sample(*map(np.array, zip(*rows, strict=True)))


def corrected(*groups):
    people = sample(*groups)
    return figures.corrected_accuracy(people, people.positive)


SENT = ("see_doctor", True, 200, 100, 50)


def test_begg_and_greenes_worked_example():
    people = sample(("see_doctor", True, 429, 263, 231), ("no_signs", False, 221, 81, 27))
    found = [
        round(estimate.value, 3)
        for accuracy in (figures.corrected_accuracy, figures.raw_accuracy)
        for estimate in accuracy(people, people.positive)[:2]
    ]
    assert found == [0.836, 0.738, 0.895, 0.628]


def test_those_whom_a_worker_referred_stand_only_for_each_other():
    found = corrected(SENT, ("no_signs", True, 40, 20, 10), ("no_signs", False, 1000, 100, 1))
    assert found.sensitivity.value == pytest.approx(100 / (100 + 20 + 10))


def test_those_never_referred_on_see_doctor_are_taken_to_be_like_those_who_were():
    found = corrected(SENT, ("see_doctor", False, 100, 0, 0), ("no_signs", False, 500, 50, 5))
    assert found.sensitivity.value == pytest.approx(150 / (150 + 50))


def test_finding_no_missed_case_does_not_prove_that_there_is_none():
    value, low, high = corrected(SENT, ("no_signs", False, 3000, 30, 0)).sensitivity
    assert (value, high) == (1, 1)
    assert low < 0.4


@pytest.mark.parametrize(
    ("others", "needed"),
    [
        ([("no_signs", False, 900, 29, 1)], [("no_signs", 1, 0)]),
        ([("no_signs", False, 900, 90, 1), ("follow_up", False, 3, 3, 0)], [("follow_up", 27, 12)]),
        ([("no_signs", False, 900, 0, 0), ("no_signs", True, 50, 40, 9)], [("no_signs", 15, 15)]),
    ],
)
def test_too_few_give_no_figure_and_say_what_is_needed(others, needed):
    people = sample(SENT, *others)
    assert [(each.advice, *each[3:]) for each in people.shortfall] == needed
    assert np.isnan([*corrected(SENT, *others), figures.auc(people)]).all()
    assert math.isnan(figures.brier(people))
    assert figures.calibration_bands(people) == []


def test_the_weighted_auc_and_brier_score_are_scikit_learns():
    (people,) = districts(1, 3000, shift=0)
    people["probability"] = people["probability"].round(2)  # With ties.
    shares = people["dementia"].notna().groupby(people["advice"]).transform("mean")
    seen = people.assign(weight=1 / shares).dropna(subset="dementia")
    arguments = {"y_true": seen["dementia"], "sample_weight": seen["weight"]}
    area = figures.auc(sample_of(people))
    assert area.value == pytest.approx(roc_auc_score(y_score=seen["probability"], **arguments))
    assert area.low < area.value < area.high
    assert figures.brier(sample_of(people)) == pytest.approx(
        brier_score_loss(y_proba=seen["probability"], **arguments)
    )


GROUP = st.tuples(st.integers(30, 60), st.integers(0, 500), st.floats(0, 1))


@settings(max_examples=40, deadline=None)
@given(GROUP, GROUP, GROUP)
def test_the_weights_add_up_to_the_screened_and_each_interval_holds_its_figure(sent, some, none):
    groups = {"see_doctor": sent, "follow_up": some, "no_signs": none}
    people = sample(
        *(
            (advice, False, examined + others, examined, round(share * examined))
            for advice, (examined, others, share) in groups.items()
        )
    )
    assert people.weights.sum() == pytest.approx(people.screened)
    for value, low, high in figures.corrected_accuracy(people, people.positive):
        assert math.isnan(value) or 0 <= low <= value + 1e-12 <= high + 2e-12 <= 1 + 2e-12


def test_in_simulated_districts_the_corrected_figures_are_right_and_the_raw_ones_wrong():
    found = accuracy_in_districts(100, 3000, shift=0)
    assert (found["error"].abs() < 0.02).all()
    assert (found["coverage"] >= 0.92).all()
    assert found["raw_error"]["sensitivity"] > 0.05
    assert found["raw_error"]["specificity"] < -0.3
