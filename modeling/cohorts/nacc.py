"""A NACC Uniform Data Set export, in the risk form's fields."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from modeling.cohorts.cohort import OUTCOME, SEXES, YOUNGEST, Cohort, require_columns
from modeling.tables import numbers, read_frame

# Each measure's range. Outside it lie the codes for unknown: -4, 8, 9, 99, 777, 888 and 888.8.
MEASURES = {
    "age": ("naccage", 0, 120),
    "education_years": ("educ", 0, 36),
    "bmi": ("naccbmi", 10, 100),
    "systolic_bp": ("bpsys", 40, 300),
    "medications": ("naccamd", 0, 40),
    "depression": ("dep", 0, 1),
    "anxiety": ("anxiet", 0, 1),
    "insomnia": ("hyposom", 0, 1),
    "rem_sleep_disorder": ("remdis", 0, 1),
    "stent": ("angiopci", 0, 1),
}
REQUIRED = ["naccid", "naccage", "sex", "naccudsd", "naccalzd"]
ARMS = ["naccbpsysl", "naccbpsysr"]
VISIT_ORDER = ["naccvnum", "visityr", "visitmo", "naccage"]
COLUMNS = [*REQUIRED, *ARMS, *VISIT_ORDER, "naccadmd", "naccsex"]
NORMAL, DEMENTIA = 1, 4
NOTES = [
    "The outcome is dementia attributed to Alzheimer's disease, against normal cognition. People "
    "with mild impairment or another dementia are left out, which makes the task easier than life.",
    "Each person counts once, at their first visit that qualifies. NACC's participants are "
    "volunteers and clinic patients, not a sample of the population.",
]


def read(path: Path, more: Mapping[str, tuple[str, int, int]] = {}) -> Cohort:
    """Cases and controls aged 60 or more, by NACCID. `more` adds to MEASURES."""
    measures = {**MEASURES, **more}
    columns = list(dict.fromkeys([*COLUMNS, *(column for column, _, _ in measures.values())]))
    frame = read_frame(path, columns)
    if "naccsex" in frame:  # It takes the place of SEX from version 4 on.
        frame["sex"] = frame["naccsex"]
    require_columns([name.upper() for name in REQUIRED if name not in frame], "A NACC export")
    visits = frame.drop(columns="naccid").apply(numbers).reindex(columns=columns)
    visits = visits.assign(naccid=frame["naccid"]).sort_values(VISIT_ORDER, kind="stable")
    visits[OUTCOME] = (visits["naccudsd"] == DEMENTIA) & (visits["naccalzd"] == 1)
    qualifies = visits[OUTCOME] | (visits["naccudsd"] == NORMAL)
    visits = visits[qualifies & visits["naccage"].between(YOUNGEST, MEASURES["age"][2])]
    visits = visits.dropna(subset="naccid").drop_duplicates("naccid").set_index("naccid")

    def measure(column: str, low: float, high: float) -> pd.Series:
        return visits[column].where(visits[column].between(low, high))

    people = pd.DataFrame({name: measure(*source) for name, source in measures.items()})
    arms = pd.concat([measure(arm, *MEASURES["systolic_bp"][1:]) for arm in ARMS], axis=1)
    people = people.assign(
        sex=visits["sex"].map(SEXES),
        systolic_bp=people["systolic_bp"].fillna(arms.mean(axis=1)),
        # A medicine for Alzheimer's disease would give the outcome away.
        medications=(people["medications"] - (visits["naccadmd"] == 1)).clip(lower=0),
        dementia=visits[OUTCOME].astype(float),
        country="US",
    )
    absent = [
        f"{name} ({MEASURES[name][0].upper()})" for name in MEASURES if people[name].isna().all()
    ]
    notes = [f"The export has no value for: {', '.join(absent)}."] if absent else []
    return Cohort(f"NACC Uniform Data Set, ages {YOUNGEST} and over", people, NOTES + notes)
