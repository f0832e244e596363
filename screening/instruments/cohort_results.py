"""Puts a cohort's people through the same validation and scoring as a visitor."""

import pandas as pd

from modeling.catalogue import Model
from questionnaires.validation import Validator
from screening.instruments.assess import assess_many

MEASURES = ["probability", "base_rate", "likelihood_ratio"]


def shipped_results(form: str, model: Model, people: pd.DataFrame) -> pd.DataFrame:
    """Each person's advice and MEASURES, which are NaN where the site would give none."""
    validator = Validator(form)
    answers = people.filter(list(validator.fields))
    rows = answers.astype(object).where(answers.notna(), None).to_dict("records")
    results = assess_many(form, [validator.check(row) for row in rows], model)
    frame = pd.DataFrame([result.public() for result in results], index=people.index)
    return frame[MEASURES].astype(float).assign(advice=frame["advice"])
