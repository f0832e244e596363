"""NHANES, as the US National Center for Health Statistics publishes it, in the risk form's fields.

A file or variable that a cycle lacks leaves its field unknown.
"""

from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from modeling.cohorts import drugs
from modeling.cohorts.cohort import OUTCOME, RISK_FIELDS, SEXES, YOUNGEST, Cohort
from modeling.cohorts.xport import Survey
from modeling.tables import TableError

SCHOOLING_YEARS = {1: 6, 2: 10, 3: 12, 4: 14, 5: 16}
YES_NO = {1: 1.0, 2: 0.0}
PHQ9_ITEMS = [f"DPQ0{item}0" for item in range(1, 10)]
PHQ9_DEPRESSED = 10
EARLY_DRUG_COLUMNS = {"RXD030": "RXDUSE", "RXD240B": "RXDDRUG", "RXD295": "RXDCOUNT"}
NOTES = [
    "The outcome is *treated* dementia: a prescription for donepezil, memantine, rivastigmine or "
    "galantamine. Most people with dementia have none, so its rate is not the prevalence.",
    "Proxies: `depression` is a PHQ-9 of 10 or more, or an antidepressant; `anxiety` is an "
    "anxiolytic; `insomnia` is having told a doctor of trouble sleeping; `stent` is coronary "
    "disease, angina or a heart attack; `medications` counts prescriptions only, less the "
    "dementia drugs; `education_years` comes from five levels.",
    "Ages stop at 80 (85 until 2006), people in care homes are not surveyed, and survey weights "
    "are not used.",
]


def read(folder: Path, cycles: Collection[str] = ()) -> Cohort:
    """Everyone aged 60 or more in the given cycles, or in all that can be used, by SEQN."""
    survey = Survey(folder)
    if not survey.cycles:
        raise TableError(f"{folder} holds no NHANES files, such as DEMO_H.xpt and RXQ_RX_H.xpt.")
    if absent := sorted(set(cycles) - set(survey.cycles)):
        raise TableError(f"{folder} holds no files of cycle {', '.join(absent)}.")
    usable, left_out = {}, []
    for cycle in survey.cycles:
        if cycle in cycles or not cycles:
            try:
                usable[cycle] = read_cycle(survey, cycle)
            except UnusableCycleError as error:
                left_out.append(f"Cycle {cycle} is left out: {error}.")
    if {"J", "P"} <= usable.keys():
        del usable["J"]
        left_out.append("Cycle J is left out: cycle P holds the same people.")
    if not usable:
        raise TableError(" ".join(["No NHANES cycle can be used.", *left_out]))
    name = f"NHANES cycle{'s' * (len(usable) > 1)} {', '.join(usable)}, ages {YOUNGEST} and over"
    return Cohort(name, pd.concat(usable.values()), [*NOTES, *left_out])


class UnusableCycleError(TableError):
    """The cycle lacks what says who its people are or who has the outcome."""


def read_cycle(survey: Survey, cycle: str) -> pd.DataFrame:
    demographics = survey.read("DEMO", cycle)
    if "RIDAGEYR" not in demographics:
        raise UnusableCycleError("it has no DEMO file with ages")
    index = demographics.index[demographics["RIDAGEYR"] >= YOUNGEST]

    def answers(component: str, *variables: str) -> pd.DataFrame:
        frame = demographics if component == "DEMO" else survey.read(component, cycle)
        return frame.reindex(index=index, columns=list(variables))

    basics = answers("DEMO", "RIDAGEYR", "RIAGENDR", "DMDEDUC2")
    people = _prescriptions(survey, cycle).reindex(index)
    cuff = answers("BPX", *(f"BPXSY{reading}" for reading in range(1, 5)))
    automatic = answers("BPXO", *(f"BPXOSY{reading}" for reading in range(1, 4)))
    phq9 = answers("DPQ", *PHQ9_ITEMS)
    heart = answers("MCQ", "MCQ160C", "MCQ160D", "MCQ160E")
    people = people.assign(
        age=basics["RIDAGEYR"],
        sex=basics["RIAGENDR"].map(SEXES),
        education_years=basics["DMDEDUC2"].map(SCHOOLING_YEARS),
        bmi=answers("BMX", "BMXBMI")["BMXBMI"],
        systolic_bp=cuff[cuff > 0].mean(axis=1).fillna(automatic.mean(axis=1)),
        # People with dementia often could not take the PHQ-9. Were that "unknown" rather than
        # "no", it would give the outcome away.
        depression=people["antidepressant"].mask(
            phq9[phq9 <= 3].sum(axis=1) >= PHQ9_DEPRESSED, 1.0
        ),
        insomnia=answers("SLQ", "SLQ050")["SLQ050"].map(YES_NO),
        rem_sleep_disorder=np.nan,
        stent=heart.apply(lambda column: column.map(YES_NO)).max(axis=1),
        country="US",
        cycle=cycle,
    )
    return people.dropna(subset=OUTCOME)[[*RISK_FIELDS, OUTCOME, "country", "cycle"]]


def _prescriptions(survey: Survey, cycle: str) -> pd.DataFrame:
    """One row a person, from the file's one row a drug. Those who would not say are left out."""
    rows = survey.read("RXQ_RX", cycle).rename(columns=EARLY_DRUG_COLUMNS)
    if "RXDDRUG" not in rows:
        raise UnusableCycleError("it has no RXQ_RX file that names the drugs, hence no outcome")
    if "RXDUSE" in rows:
        rows = rows[rows["RXDUSE"].isin(list(YES_NO))]
    # As categories, each drug's name is matched once.
    names = rows["RXDDRUG"].fillna("").astype(str).str.strip().astype("category")

    def taken(pattern: str) -> pd.Series:
        return names.str.contains(pattern, case=False).groupby("SEQN").sum()

    count = rows["RXDCOUNT"].groupby("SEQN").max() if "RXDCOUNT" in rows else taken(".")
    for_dementia = taken(drugs.DEMENTIA)
    return pd.DataFrame(
        {
            OUTCOME: for_dementia > 0,
            "medications": (count.fillna(taken(".")) - for_dementia).clip(lower=0),
            "antidepressant": taken(drugs.ANTIDEPRESSANT) > 0,
            "anxiety": taken(drugs.ANXIOLYTIC) > 0,
        },
        dtype=float,
    )
