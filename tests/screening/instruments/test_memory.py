import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from questionnaires.memory_scores import IQCODE_ITEMS, ORIENTATION_ITEMS
from questionnaires.models.memory import HISTORY, WARNING_SIGNS
from questionnaires.validation import check
from screening.instruments.assess import assess
from screening.results.result import Advice
from tests.support.answers import WORKED_CASES, memory_answers
from tests.support.reports import section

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
        "words_recalled": draw(st.sampled_from([None, 3, 3, 2, 1, 0])),
        "onset": draw(st.sampled_from([None, None, None, "years", "months"])),
        "history": draw(st.sampled_from([[], [], [], [], ["falls"], ["low_mood"]])),
        "warning_signs": [],
        **{name: draw(marks) for name in ORIENTATION_ITEMS},
        **{name: draw(ratings) for name in IQCODE_ITEMS},
        # One item at a time too, since a total can hide it.
        **draw(st.dictionaries(st.sampled_from(ORIENTATION_ITEMS), st.just(0), max_size=1)),
        **draw(st.dictionaries(st.sampled_from(IQCODE_ITEMS), st.sampled_from([2, 5]), max_size=3)),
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


@pytest.mark.slow
@settings(max_examples=300)
@given(any_answers())
def test_a_worse_answer_never_lowers_the_probability_or_softens_the_advice(answers):
    before = result(answers)
    for name in ORIENTATION_ITEMS:
        if answers[name] == 1:
            assert_no_softer(before, result(answers | {name: 0}))
    for name in IQCODE_ITEMS:
        if answers[name] in (1, 2, 3, 4):
            after = result(answers | {name: answers[name] + 1})
            if after.detail["doubts"] == before.detail["doubts"]:
                assert_no_softer(before, after)
    worse = [
        {"words_recalled": max((answers["words_recalled"] or 1) - 1, 0)},
        {"onset": "weeks"},
        *({"history": [*answers["history"], code]} for code, _label in HISTORY),
        *({"warning_signs": [code]} for code, _label in WARNING_SIGNS),
    ]
    for change in worse:
        after = result(answers | change)
        assert Advice.values.index(after.advice) >= Advice.values.index(before.advice)
        assert before.probability in (None, after.probability)


@pytest.mark.slow
@settings(max_examples=400)
@given(any_answers())
def test_adding_their_half_never_softens_a_see_doctor_from_a_sound_informant(answers):
    alone = result(answers | NO_ORIENTATION | {"words_recalled": None})
    is_sound = alone.detail["doubts"] == ["few_asked"]
    if is_sound and alone.advice == "see_doctor" and alone.detail["reasons"] != ["probability"]:
        assert result(answers).advice == Advice.SEE_DOCTOR


@settings(max_examples=300)
@given(any_answers())
def test_no_headline_contradicts_what_is_below_it(answers):
    shown = section("memory", answers)
    concern, headline, action = (str(each) for each in shown.verdict[:3])
    found = {str(label) for topic in shown.topics for label, _items in topic.lines}
    assert "small" not in f"{headline} {shown.verdict.say}"
    if concern == "no_signs":
        assert not shown.reasons and "Much worse" not in found
        if "A bit worse" in found or answers["onset"] or answers["history"]:
            assert "tell a doctor" in action
    else:
        assert shown.reasons
    if "changes" in headline:
        assert found or answers["history"]


@pytest.mark.parametrize("missing", [NO_ORIENTATION, NO_INFORMANT])
@pytest.mark.parametrize("schooling", [0, 10, 16])
def test_one_faultless_half_is_not_enough_to_rule_out_and_is_no_change(missing, schooling):
    shown = section("memory", memory_answers(education_years=schooling, **missing))
    assert "not enough to rule out" in str(shown.verdict.headline)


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
        (8, {"words_recalled": 0}, "see_doctor", "no_words"),
        (7, {"words_recalled": 0}, "follow_up", "no_words"),
        (0, {"onset": "weeks"}, "see_doctor", "rapid_decline"),
        (0, {"onset": "weeks", "rapid_decline": 0}, "see_doctor", "rapid_decline"),
        (0, {"history": "falls;hallucinations"}, "see_doctor", "hallucinations"),
        (0, {"history": "low_mood"}, "follow_up", "low_mood"),
        (0, {"history": "needs_help"}, "follow_up", "needs_help"),
        (0, {"history": "yes"}, "follow_up", "history"),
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
