"""Puts a cohort's people through the same validation and scoring as a visitor."""

from operator import attrgetter

import pandas as pd

from modeling.catalogue import Model
from questionnaires.validation import Validator
from screening.instruments.assess import assess_many

MEASURES = ["probability", "base_rate", "likelihood_ratio"]
BATCH_ROWS = 5_000


def shipped_results(form: str, model: Model, people: pd.DataFrame) -> pd.DataFrame:
    """Each person's status, advice and MEASURES, which are NaN where the site would give none."""
    validator = Validator(form)
    answers = people.filter(list(validator.fields))
    results = []
    for start in range(0, len(answers), BATCH_ROWS):
        batch = answers.iloc[start : start + BATCH_ROWS]
        rows = batch.astype(object).where(batch.notna(), None).to_dict("records")
        results += assess_many(form, [validator.check(row) for row in rows], model)
    columns = ["status", "advice", *MEASURES]
    frame = pd.DataFrame(map(attrgetter(*columns), results), people.index, columns)
    return frame.astype(dict.fromkeys(MEASURES, float))
