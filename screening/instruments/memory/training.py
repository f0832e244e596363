"""Training and evaluating the memory check's model on a cohort."""

import numpy as np
import pandas as pd

from modeling import cards
from modeling.cohorts import lasi_dad
from modeling.cohorts.cohort import Cohort
from modeling.memory import training
from modeling.parallel import on_all_cores
from questionnaires.memory_scores import IQCODE_ITEMS, NO_CHANGE, score_informant, score_orientation
from questionnaires.models import Answers
from screening.instruments.memory.rules import FLOORS
from screening.results.base_rates import updated
from screening.results.floors import advise
from screening.results.result import DECIMALS, Advice

# The reader of a research export, and the columns by which one is recognised.
read_export, EXPORT_COLUMNS = lasi_dad.read, {"r1yr", lasi_dad.IQCODE}
read_folder = None
# Columns that `score` requires but a cohort may lack.
OPTIONAL_COLUMNS = ["age", "sex", "country", "education_years"]
# What stands in for such a column, and the note that says so.
STAND_INS = {
    "education_years": (0, "The cohort gives no schooling, so the schooling shift is off.")
}


def features(answers: Answers) -> Answers:
    orientation, informant = score_orientation(answers), score_informant(answers)
    return {
        "errors": None if orientation.doubts else orientation.errors,
        "iqcode": None if informant.doubts else informant.iqcode,
        "iqcode_published": informant.published,
    }


def with_items(people: pd.DataFrame) -> pd.DataFrame:
    """For a cohort that kept only the mean: 16 ratings that come to it, within 1/32."""
    if IQCODE_ITEMS[0] in people:
        return people
    count = len(IQCODE_ITEMS)
    points = ((people["iqcode"] - NO_CHANGE) * count).round()
    return people.assign(
        **{item: NO_CHANGE + (points + place) // count for place, item in enumerate(IQCODE_ITEMS)}
    )


def moved_by_calibration(people: pd.DataFrame) -> pd.Series:
    """All but those whose one sound half is the informant's."""
    return people["errors"].notna() | people["iqcode"].isna()


def advice_for(
    people: list[Answers], base_rate: float, both: np.ndarray, informant: np.ndarray
) -> list[str]:
    """As for unschooled people with two sound halves, from each one's ln LR."""
    given: list[str] = []
    for person, log_lr, alone in zip(people, both, informant, strict=True):
        figures = {
            **{name: person[name] for name in ("errors", "iqcode")},
            "sound_iqcode": person["iqcode"],
            "much_worse": [person.get(name) for name in IQCODE_ITEMS].count(5),
            "likelihood_ratio": np.exp(log_lr),
            "informant_ratio": np.exp(alone),
            "probability": updated(base_rate, log_lr),
        }
        measures = {name: round(value, DECIMALS) for name, value in figures.items()}
        given.append(advise(FLOORS, person | measures)[0] or Advice.NO_SIGNS)
    return given


def train(cohort: Cohort) -> cards.Trained:
    with on_all_cores():
        return training.train(cohort, advice_for)
