"""Training and evaluating the risk form's model on a cohort."""

from functools import partial

import pandas as pd

from modeling import cards
from modeling.cohorts import nacc, nhanes
from modeling.cohorts.cohort import Cohort
from questionnaires.models.risk import RiskForm
from screening.instruments.cohort_results import shipped_results

# The reader of a research export, and the columns by which one is recognised.
read_export, EXPORT_COLUMNS = nacc.read, {"naccid", "naccudsd"}
read_folder = nhanes.read
# Columns that `score` requires but a cohort may lack.
OPTIONAL_COLUMNS = [name for name in RiskForm.answer_fields() if name != "age"]
STAND_INS: dict[str, tuple[object, str]] = {}
features = RiskForm.features


def with_items(people: pd.DataFrame) -> pd.DataFrame:
    return people


def train(cohort: Cohort) -> cards.Trained:
    from modeling.risk import training

    return training.train(cohort, partial(shipped_results, RiskForm.slug))
