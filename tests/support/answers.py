"""Invented answers with a known score."""

from questionnaires.memory_scores import IQCODE_ITEMS, ORIENTATION_ITEMS

UK_WOMAN = {"age": 82, "sex": "female", "country": "GB", "education_years": 12}

# Schooling, errors, IQCODE points above "not much change"; then the expected LR, in 100, advice.
WORKED_CASES = [
    (12, 0, 0, 0.09, 1, "no_signs"),
    (12, 2, 0, 0.29, 3, "follow_up"),
    (12, 3, 13, 6.6, 41, "see_doctor"),
    (12, 0, 32, 47, 83, "see_doctor"),
    (0, 7, 20, 9.9, 51, "see_doctor"),
]


def memory_answers(errors=0, points_worse=0, **changes):
    """`points_worse` is spread evenly over the 16 items: 16 gives an IQCODE of 4."""
    each, extra = divmod(points_worse, len(IQCODE_ITEMS))
    return {
        **UK_WOMAN,
        **{name: int(place >= errors) for place, name in enumerate(ORIENTATION_ITEMS)},
        **{name: 3 + each + (place < extra) for place, name in enumerate(IQCODE_ITEMS)},
        **changes,
    }


def risk_answers(**changes):
    conditions = ["depression", "anxiety", "insomnia", "rem_sleep_disorder", "stent"]
    measures = {"bmi": 26, "systolic_bp": 135, "medications": 3}
    return {**UK_WOMAN, **measures, **dict.fromkeys(conditions, 0), **changes}


def future_answers(**changes):
    """The UKBDRS authors' example."""
    absent = ["parent_dementia", "deprived", "stroke", "high_cholesterol", "lives_alone"]
    return {
        **UK_WOMAN,
        "age": 60,
        "education_years": 14,
        **dict.fromkeys(absent, 0),
        **dict.fromkeys(["diabetes", "depression", "hypertension"], 1),
        "apoe4": None,
        **changes,
    }
