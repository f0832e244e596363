import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.risk.predictor import DIRECTIONS
from questionnaires.validation import check
from screening.instruments.assess import assess
from screening.instruments.risk.wording import shares_in_100
from screening.results.base_rates import base_rate
from tests.support.answers import future_answers, risk_answers

CONDITIONS = ["depression", "anxiety", "insomnia", "rem_sleep_disorder", "stent"]
VALUES = {
    "education_years": st.integers(0, 25),
    "bmi": st.floats(12, 60).map(lambda bmi: round(bmi, 1)),
    "systolic_bp": st.integers(70, 240),
    "medications": st.integers(0, 25),
    **dict.fromkeys(CONDITIONS, st.integers(0, 1)),
}
PROFILES = st.fixed_dictionaries(
    {
        "age": st.integers(60, 104),
        "sex": st.sampled_from(["female", "male", "other"]),
        "country": st.sampled_from(["GB", "US", "IN", None]),
        **{name: st.none() | values for name, values in VALUES.items()},
    }
)


def result(form, answers):
    return assess(form, check(form, answers))


@pytest.mark.parametrize(
    ("country", "age", "sex", "percent"),
    [
        ("GB", 82, "female", 9.5),
        ("GB", 82, None, 10.05),
        ("GB", 61, "male", 0.6),
        ("GB", 101, "female", 35),
        ("US", 69.5, "male", 4.159),
        ("IN", 60, "male", 2.9),
        ("FR", 77, "male", 9.467),
    ],
)
def test_base_rates(country, age, sex, percent):
    assert 100 * base_rate(country, age, sex) == pytest.approx(percent, abs=1e-3)


def test_age_and_sex_alone_give_the_base_rate():
    scored = result("risk", {"age": 82, "sex": "female", "country": "GB"})
    assert scored.probability == scored.base_rate == pytest.approx(0.095)
    assert (scored.likelihood_ratio, scored.advice) == (1, None)


@pytest.mark.parametrize("name", ["age", *DIRECTIONS])
@given(profile=PROFILES, data=st.data())
def test_each_field_moves_the_risk_one_way(name, profile, data):
    values = VALUES.get(name, st.integers(60, 110))
    less, more = (
        result("risk", profile | {name: value}).probability
        for value in sorted(data.draw(st.tuples(values, values)))
    )
    assert DIRECTIONS.get(name, 1) * (more - less) >= -1e-12


@given(PROFILES)
def test_risk_is_limited_never_reassures_and_its_bars_add_up(profile):
    scored = result("risk", profile)
    assert 0.5 - 1e-9 <= scored.likelihood_ratio <= 5 + 1e-9
    raised = scored.likelihood_ratio >= 2 or scored.probability >= 0.2
    assert scored.advice == ("follow_up" if raised else None)
    total = 100 * scored.base_rate + sum(shares_in_100(scored).values())
    assert total == pytest.approx(100 * scored.probability, abs=1e-6)


def test_a_pressure_in_cmhg_is_scored_as_mmhg_with_a_message():
    scored = result("risk", risk_answers(systolic_bp=13, depression=1))
    same = result("risk", risk_answers(systolic_bp=130, depression=1))
    assert scored.probability == same.probability
    assert "systolic_bp: 13 looks like cmHg" in scored.message


def test_risk_has_no_number_under_60():
    scored = result("risk", risk_answers(age=59))
    assert (scored.status, scored.probability) == ("insufficient", None)


@pytest.mark.parametrize(("apoe4", "percent"), [(None, 2.8592), (0, 1.9284)])
def test_the_ukbdrs_authors_example(apoe4, percent):
    assert round(100 * result("future", future_answers(apoe4=apoe4)).probability, 4) == percent


@pytest.mark.parametrize(("age", "covered"), [(49, False), (50, True), (73, True), (74, False)])
def test_future_risk_is_only_for_50_to_73(age, covered):
    scored = result("future", future_answers(age=age))
    assert (scored.probability is not None) == covered
    assert scored.probability_low is scored.probability_high is None
    assert covered or "ages 50 to 73" in scored.message


def test_unknown_answers_give_only_the_range_from_all_no_to_all_yes():
    def with_both(answer):
        return result("future", future_answers(stroke=answer, lives_alone=answer))

    unknown = with_both(None)
    assert unknown.probability is None
    assert unknown.probability_low == with_both(0).probability
    assert unknown.probability_high == with_both(1).probability
