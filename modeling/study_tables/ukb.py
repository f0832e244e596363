"""A UK Biobank export as a study table: the first visit's answers, and diagnoses by age."""

from pathlib import Path

import numpy as np
import pandas as pd

from modeling.study_tables.ukb_export import Export
from modeling.tables import TableError

SEX, AGE, AGE_AT_VISIT, VISIT_DATE, QUALIFICATIONS = 31, 21022, 21003, 53, 6138
ICD10, ICD10_DATES = 41270, 41280
# Negative values of these are codes for no answer.
MEASURES = {
    "bmi": 21001,
    "systolic_bp": 4080,
    "diastolic_bp": 4079,
    "medications": 137,
    "seen_gp_for_mood": 2090,
    "seen_psychiatrist": 2100,
    "insomnia": 1200,
    "sleep_hours": 1160,
    "smoking": 20116,
    "pack_years": 20161,
    "alcohol_rarity": 1558,
    "walking_days": 864,
    "activity_days": 884,
    "activity_minutes": 894,
    "diabetes": 2443,
    "hearing_difficulty": 2247,
    "computer_games": 2237,
    "ldl": 30780,
    "cholesterol": 30690,
    "living_environment": 26417,
    "lonely": 2020,
    "household_size": 709,
}
TOWNSEND = 22189
PARENTS_ILLNESSES, PARENT_DEMENTIA = (20107, 20110), 10
# "Do not know" and "prefer not to answer", of the group of illnesses that has dementia.
PARENT_UNKNOWN = (-11, -13)
# Each kind's fields of first report, and its ICD-10 categories.
KINDS = {
    "alzheimers": ((42020, 130836, 131036), ("F00", "G30")),
    "vascular": ((42022, 130838), ("F01",)),
    "other": ((130840, 130842), ("F02", "F03")),
    "any": ((42018,), ()),
}
EDUCATION = {1: "degree", **dict.fromkeys((2, 3, 4, 5, 6), "school"), -7: "none"}
FIELDS = {
    *(SEX, AGE, AGE_AT_VISIT, VISIT_DATE, QUALIFICATIONS, ICD10, ICD10_DATES, TOWNSEND),
    *MEASURES.values(),
    *PARENTS_ILLNESSES,
    *(field for fields, _ in KINDS.values() for field in fields),
}
# Rarer diagnoses would make the table thousands of columns wide.
LEAST_SHARE = 0.002


def all_dementia(path: Path) -> pd.DataFrame:
    """The outcome `dementia`, of any kind, with each case's `subtype`."""
    export = Export(path, FIELDS)
    if not (export.names.keys() & {AGE, AGE_AT_VISIT} and export.names.keys() >= {SEX, VISIT_DATE}):
        raise TableError(
            f"A UK Biobank export needs the fields {SEX} (sex), {AGE} (age) and {VISIT_DATE} "
            "(date of the first visit)."
        )
    people = _baseline(export)
    visit = export.dates(VISIT_DATE).droplevel("item")

    def age_on(dates: pd.Series) -> pd.Series:
        rows = dates.index.get_level_values("row")
        years = (dates - visit.reindex(rows).to_numpy()).dt.days / 365.25
        return (years + people["age"].reindex(rows).to_numpy()).round(2)

    codes = export.items(ICD10).astype(str).str.strip().str[:3].str.upper()
    ages = age_on(export.dates(ICD10_DATES)).reindex(codes.index)
    reports = {
        kind: pd.concat([ages[codes.isin(icd)], *(age_on(export.dates(field)) for field in fields)])
        for kind, (fields, icd) in KINDS.items()
    }
    every_report = pd.concat(reports.values())
    if every_report.empty:
        raise TableError(f"Nobody has dementia. Include the fields 42018 or {ICD10} in the export.")
    has = {
        kind: people.index.isin(found.index.get_level_values("row"))
        for kind, found in reports.items()
    }
    is_case = people.index.isin(every_report.index.get_level_values("row"))
    people = people.join(_dated_diagnoses(codes, ages, len(people))).assign(
        onset=every_report.groupby("row").min(),
        subtype=_subtypes(pd.DataFrame(has, people.index)).where(is_case),
        dementia=is_case.astype(int),
    )
    people.index = export.ids.rename("id")
    # Answers given with dementia are its effects, not its predictors.
    # A diagnosis that has a code in place of its date may have come before them too.
    is_left_out = (people["onset"] <= people["age"]) | _has_undated_dementia(export, codes)
    return people[~is_left_out].dropna(axis="columns", how="all")


def _has_undated_dementia(export: Export, codes: pd.Series) -> np.ndarray:
    in_hospital = export.dates(ICD10_DATES)
    dementia = codes.isin([code for _, icd in KINDS.values() for code in icd])
    dates = pd.concat(
        [
            in_hospital[in_hospital.index.isin(codes.index[dementia])],
            *(export.dates(field) for fields, _ in KINDS.values() for field in fields),
        ]
    )
    return export.frame.index.isin(dates.index[dates.isna()].get_level_values("row"))


def alzheimers(path: Path) -> pd.DataFrame:
    """The outcome `alzheimers`, against people with no dementia of any kind."""
    people = all_dementia(path)
    kept = (people["dementia"] == 0) | people["subtype"].str.contains("alzheimers", na=False)
    return people[kept].drop(columns="subtype").rename(columns={"dementia": "alzheimers"})


def _baseline(export: Export) -> pd.DataFrame:
    qualifications = export.codes(QUALIFICATIONS)
    # Among the positive codes 1 is the highest, and -7, none of them, stands alone.
    highest = qualifications[qualifications.isin(EDUCATION)].groupby("row").min()
    parents = pd.concat(export.codes(field) for field in PARENTS_ILLNESSES)
    had_dementia = (parents == PARENT_DEMENTIA).groupby("row").max()
    is_known = had_dementia | ~parents.isin(PARENT_UNKNOWN).groupby("row").max()
    columns = {
        "age": export.mean(AGE).fillna(export.mean(AGE_AT_VISIT)),
        "sex": export.mean(SEX).map({0: "female", 1: "male"}),
        "education": highest.map(EDUCATION),
        **{name: export.mean(field) for name, field in MEASURES.items()},
        "townsend": export.mean(TOWNSEND, signed=True),
        "parent_dementia": had_dementia.astype(float).where(is_known),
    }
    people = pd.DataFrame(columns, export.frame.index)
    # 99 is completely deaf.
    people["hearing_difficulty"] = people["hearing_difficulty"].clip(upper=1)
    return people.join(export.genetics)


def _dated_diagnoses(codes: pd.Series, ages: pd.Series, people: int) -> pd.DataFrame:
    """The age at each common ICD-10 category's first diagnosis, other than dementia's own."""
    first = ages.groupby([codes.index.get_level_values("row"), codes.to_numpy()]).min().dropna()
    category = first.index.get_level_values(1)
    counts = category.value_counts()
    dementia = [code for _, icd in KINDS.values() for code in icd]
    common = counts.index[counts >= LEAST_SHARE * people].difference(dementia)
    return first[category.isin(common)].unstack().rename(columns=lambda code: f"dx_{code.lower()}")


def _subtypes(has: pd.DataFrame) -> pd.Series:
    """The paper's overlapping groups, joined by semicolons."""
    groups = pd.DataFrame(
        {
            "alzheimers": has["alzheimers"],
            "vascular": has["vascular"],
            "vascular only": has["vascular"] & ~has["alzheimers"] & ~has["other"],
            "not vascular": ~has["vascular"],
        }
    )
    return pd.Series([";".join(groups.columns[row]) for row in groups.to_numpy()], has.index)
