"""What a calibration and a site's own base rates may move, and what they may not."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.catalogue import ModelError, bundled, parse
from questionnaires.memory_scores import IQCODE_ITEMS, ORIENTATION_ITEMS
from questionnaires.validation import check
from screening.instruments.assess import assess
from screening.results.result import is_stronger
from tests.screening.instruments.test_memory import NO_ORIENTATION, any_answers, assert_no_softer
from tests.support.answers import memory_answers, risk_answers
from tests.support.local_models import RATES, local_model

MODELS = st.sampled_from(
    [
        local_model(intercept, slope, rates)
        for intercept in (-5, -1, 2)
        for slope in (0.1, 1, 4)
        for rates in (None, RATES, RATES | {"female": [0.1] * 7, "male": [0.1] * 7})
    ]
)


def result(answers, model=None, form="memory"):
    return assess(form, check(form, answers), model)


def test_released_models_keep_their_versions_and_their_format():
    model = bundled("memory")
    assert (model.version, model.document["format"]) == ("memory-efa6d93d", 1)
    assert {"calibration", "base_rates"}.isdisjoint(model.document)


def test_a_local_model_is_in_a_format_that_the_first_release_refuses():
    models = [local_model(1), local_model(rates=RATES), local_model(1, rates=RATES)]
    assert {model.document["format"] for model in models} == {2}
    assert len({parse("memory", model.document).version for model in models}) == 3


@pytest.mark.parametrize("slope", [0, -1, 9])
def test_a_slope_that_could_turn_results_round_is_refused(slope):
    with pytest.raises(ModelError, match="slope must be"):
        local_model(0, slope)


def test_the_ratio_follows_the_line_and_the_range_widens():
    answers = memory_answers(3, 13)
    plain, local = result(answers), result(answers, local_model(-1, 0.8))
    expected = -1 + 0.8 * math.log(plain.likelihood_ratio)
    assert math.log(local.likelihood_ratio) == pytest.approx(expected)
    unmoved = result(answers, local_model(0, 1))
    assert unmoved.probability_low < plain.probability_low
    assert unmoved.probability_high > plain.probability_high


def test_the_informants_half_alone_is_read_uncalibrated():
    answers = memory_answers(0, 14, **NO_ORIENTATION)
    plain, local = result(answers), result(answers, local_model(-4))
    assert local.likelihood_ratio == plain.likelihood_ratio
    both = result(memory_answers(0, 8), local_model(-4))
    assert (both.advice, both.detail["reasons"]) == ("see_doctor", ["informant_ratio"])


@settings(max_examples=300)
@given(any_answers(), MODELS)
def test_no_floor_is_softened(answers, model):
    plain, local = result(answers), result(answers, model)
    if floors := set(plain.detail["reasons"]) - {"likelihood_ratio", "probability"}:
        assert not is_stronger(plain.advice, local.advice)
        assert local.advice != plain.advice or floors <= set(local.detail["reasons"])


@pytest.mark.slow
@settings(max_examples=150)
@given(any_answers(), MODELS)
def test_a_worse_answer_never_gives_a_softer_result(answers, model):
    before = result(answers, model)
    worse = [{name: 0} for name in ORIENTATION_ITEMS if answers[name] == 1]
    worse += [{name: answers[name] + 1} for name in IQCODE_ITEMS if answers[name] in (3, 4)]
    for change in worse:
        assert_no_softer(before, result(answers | change, model))


@pytest.mark.parametrize(("form", "answers"), [("memory", memory_answers), ("risk", risk_answers)])
def test_a_models_own_rates_stand_in_for_the_countrys(form, answers):
    model = parse(form, bundled(form).document | {"base_rates": RATES})
    assert result(answers(), model, form).base_rate == pytest.approx(RATES["female"][4] / 100)
    assert result(answers(sex=None), model, form).base_rate == pytest.approx(0.19)
