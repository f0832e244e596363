import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from questionnaires.memory_scores import IQCODE_ITEMS, ORIENTATION_ITEMS
from questionnaires.validation import check
from screening.instruments.assess import assess
from screening.results.result import Advice
from tests.support.answers import WORKED_CASES, memory_answers

NO_ORIENTATION = dict.fromkeys(ORIENTATION_ITEMS)
NO_INFORMANT = dict.fromkeys(IQCODE_ITEMS)


def result(answers):
    return assess("memory", check("memory", answers))


@st.composite
def any_answers(draw):
    # Drawing the mix first gives sound halves as often as doubtful ones.
    marks = st.sampled_from(draw(st.sampled_from([[1], [1, 1, 1, 0], [1, 0, None]])))
    mixes = [[3], [3, 3, 3, 4], [3, 4, 5], [1, 2, 3, 4, 5, "na", "dk", None]]
    ratings = st.sampled_from(draw(st.sampled_from(mixes)))
    return {
        "age": draw(st.integers(50, 100)),
        "sex": draw(st.sampled_from(["female", "male", None])),
        "country": draw(st.sampled_from(["GB", "US", "IN", "FR"])),
        "education_years": draw(st.none() | st.integers(0, 18)),
        "informant_years": draw(st.sampled_from([None, None, 3])),
        **{name: draw(marks) for name in ORIENTATION_ITEMS},
        **{name: draw(ratings) for name in IQCODE_ITEMS},
    }


def assert_no_softer(before, after):
    assert Advice.values.index(after.advice) >= Advice.values.index(before.advice)
    if before.probability is not None:
        assert after.probability >= before.probability


@pytest.mark.parametrize(("schooling", "errors", "worse", "lr", "in_100", "advice"), WORKED_CASES)
def test_worked_cases(schooling, errors, worse, lr, in_100, advice):
    scored = result(memory_answers(errors, worse, education_years=schooling))
    assert scored.likelihood_ratio == pytest.approx(lr, rel=0.05)
    assert (round(100 * scored.probability), scored.advice) == (in_100, advice)
    assert scored.probability_low < scored.probability < scored.probability_high


@settings(max_examples=300)
@given(any_answers())
def test_a_worse_answer_never_lowers_the_probability_or_softens_the_advice(answers):
    before = result(answers)
    for name in ORIENTATION_ITEMS:
        if answers[name] == 1:
            assert_no_softer(before, result(answers | {name: 0}))
    for name in IQCODE_ITEMS:
        if answers[name] in (3, 4):
            assert_no_softer(before, result(answers | {name: answers[name] + 1}))


@given(
    any_answers(),
    st.sampled_from(
        [
            dict.fromkeys(ORIENTATION_ITEMS[:4]),
            dict.fromkeys(IQCODE_ITEMS[:7], "na"),
            dict.fromkeys(IQCODE_ITEMS[:4], "dk"),
            dict.fromkeys(IQCODE_ITEMS[:4]),
            dict.fromkeys(IQCODE_ITEMS[:3], 2),
            {"informant_years": 9},
        ]
    ),
)
def test_a_doubtful_half_never_gives_no_signs(answers, doubt):
    assert result(answers | doubt).advice in (Advice.FOLLOW_UP, Advice.SEE_DOCTOR)


@pytest.mark.parametrize(
    "sound_enough",
    [
        dict.fromkeys(ORIENTATION_ITEMS[:3]),
        dict.fromkeys(IQCODE_ITEMS[:6], "na"),
        dict.fromkeys(IQCODE_ITEMS[:3], "dk"),
        dict.fromkeys(IQCODE_ITEMS[:2], 1),
        {"informant_years": 10},
    ],
)
def test_a_half_just_inside_each_limit_is_sound(sound_enough):
    assert result(memory_answers(**sound_enough)).advice == Advice.NO_SIGNS


@given(any_answers())
def test_unknown_schooling_never_gives_softer_advice(answers):
    unknown = result(answers | {"education_years": None})
    assert (unknown.probability, bool(unknown.message)) == (None, True)
    assert Advice.values.index(unknown.advice) >= Advice.values.index(result(answers).advice)


def test_a_new_carer_who_sees_no_change_does_not_hide_the_errors():
    answers = memory_answers(errors=8, education_years=0)
    alone = result(answers | NO_INFORMANT)
    assert result(answers | {"informant_years": 1}).probability == alone.probability
    assert alone.advice == Advice.SEE_DOCTOR
    assert result(answers).probability < alone.probability


def test_improved_cannot_cancel_worse():
    answers = memory_answers(iqcode_1=5, iqcode_2=5)
    cancelled = answers | {"iqcode_3": 1, "iqcode_4": 1}
    assert result(cancelled).probability == result(answers).probability


def test_two_doubtful_halves_give_no_number_unless_they_call_for_a_doctor():
    empty = result(memory_answers(**NO_ORIENTATION, **NO_INFORMANT))
    assert (empty.status, empty.probability) == ("insufficient", None)
    worrying = result(memory_answers(points_worse=32, informant_years=2, **NO_ORIENTATION))
    assert (worrying.status, worrying.advice) == ("scored", Advice.SEE_DOCTOR)


@pytest.mark.parametrize("sign", [{"warning_signs": "fire"}, {"rapid_decline": "yes"}])
def test_a_warning_sign_changes_the_advice_and_not_the_probability(sign):
    warned = result(memory_answers(**sign))
    assert warned.advice == Advice.SEE_DOCTOR
    assert warned.probability == result(memory_answers()).probability


@pytest.mark.parametrize(
    ("schooling", "errors", "worse", "advice"),
    [
        (0, 4, 0, "no_signs"),
        (0, 5, 0, "follow_up"),
        (0, 0, 7, "no_signs"),
        (0, 0, 8, "follow_up"),
        (0, 0, 16, "see_doctor"),
        (7, 2, 0, "no_signs"),
        (8, 2, 0, "follow_up"),
        (8, 3, 0, "see_doctor"),
        (8, 0, 4, "no_signs"),
        (8, 0, 5, "follow_up"),
    ],
)
def test_each_threshold_on_the_scores(schooling, errors, worse, advice):
    lesser = ["knows_season", "knows_date", "knows_weekday", "knows_state", "knows_leader"]
    missed = dict.fromkeys(lesser[:errors], 0)
    assert result(memory_answers(0, worse, education_years=schooling, **missed)).advice == advice


def test_under_60_there_is_advice_but_no_probability():
    young = result(memory_answers(3, 13, age=59))
    assert (young.advice, young.probability, young.base_rate) == (Advice.SEE_DOCTOR, None, None)


def test_an_urgent_sign_gives_no_score_even_when_another_answer_is_wrong():
    urgent = result(memory_answers(urgent_signs=1, age=""))
    assert (urgent.status, urgent.advice, urgent.probability) == ("urgent", "urgent", None)
    assert "age:" in urgent.message


@pytest.mark.parametrize(
    ("schooling", "changes", "advice", "reason"),
    [
        (16, {"iqcode_2": 5, "iqcode_3": 5}, "see_doctor", "much_worse"),
        (16, {"iqcode_13": 5, "iqcode_14": 5}, "see_doctor", "much_worse"),
        (None, {"iqcode_13": 5, "iqcode_14": 5}, "see_doctor", "much_worse"),
        (16, {"knows_year": 0}, "follow_up", "year_or_month"),
        (8, {"knows_month": 0}, "follow_up", "year_or_month"),
        (0, {"iqcode_2": 5}, "follow_up", "much_worse"),
        (0, dict.fromkeys(IQCODE_ITEMS[:3], 5), "follow_up", "much_worse"),
        (0, dict.fromkeys(IQCODE_ITEMS[:4], 5), "see_doctor", "much_worse"),
        (0, dict.fromkeys(IQCODE_ITEMS[:11], 5), "see_doctor", "much_worse"),
        (0, {"knows_place": 0}, "follow_up", "whereabouts"),
        (0, {"knows_address": 0}, "follow_up", "whereabouts"),
        (
            0,
            dict.fromkeys(["knows_city", "knows_address", "knows_place", "knows_weekday"], 0),
            "see_doctor",
            "own_city",
        ),
        (0, dict.fromkeys(set(ORIENTATION_ITEMS[:9]) - {"knows_city"}, 0), "see_doctor", "errors"),
    ],
)
def test_what_was_reported_is_never_argued_away(schooling, changes, advice, reason):
    scored = result(memory_answers(education_years=schooling, **changes))
    assert scored.advice == advice
    assert reason in scored.detail["reasons"]


def test_their_own_half_does_not_soften_what_the_informant_reported():
    answers = memory_answers(points_worse=8, knows_date=0)
    assert result(answers | NO_ORIENTATION).advice == Advice.SEE_DOCTOR
    assert result(answers).advice == Advice.SEE_DOCTOR
    assert result(answers).likelihood_ratio < 1
