"""What a column of an arbitrary table holds: numbers, labels or dates."""

import re
import unicodedata

import numpy as np
import pandas as pd

from modeling.tables import column_name, number
from modeling.tables.frames import MISSING

YES_NO = {"yes": 1, "y": 1, "true": 1, "no": 0, "n": 0, "false": 0}
BLANKS = MISSING | {"-", "?"}
DATE = re.compile(r"(\d{4}-\d\d-\d\d|\d\d?[-/. ](\d\d?|[a-z]{3,9})[-/. ]\d{2,4}|\d{4}/\d\d?/\d\d?)")
NUMERIC_SHARE = 0.8
MOST_CODES = 10


def key(name: object) -> str:
    return column_name(str(name))


def _label(value: object) -> str | None:
    text = re.sub(r"(?<=\d)\.0+$", "", unicodedata.normalize("NFKC", str(value)).strip().casefold())
    return None if text in BLANKS else text


def as_labels(column: pd.Series) -> pd.Series:
    """Text in which `Yes` equals ` yes` and `3.0` equals `3`. Blanks are missing."""
    codes, values = pd.factorize(column)
    labels = np.array([*map(_label, values), None], dtype=object)
    return pd.Series(labels[codes], index=column.index, dtype=object)


def as_numbers(column: pd.Series) -> pd.Series:
    """Floats, with yes and no as 1 and 0. Anything else is missing."""
    if not pd.api.types.is_numeric_dtype(column):
        labels = as_labels(column)
        column = labels.map(
            {text: YES_NO.get(text, number(text)) for text in labels.dropna().unique()}
        )
    numbers = column.to_numpy(float, na_value=np.nan)
    # The trees work in single precision.
    fitting = np.where(np.abs(numbers) < np.finfo(np.float32).max, numbers, np.nan)
    return pd.Series(fitting, column.index, name=column.name)


def holds_numbers(column: pd.Series) -> bool:
    """True despite `refused` among many weights, but not with `3+` among 0, 1 and 2."""
    if pd.api.types.is_numeric_dtype(column):
        return True
    numbers = as_numbers(column)
    share = NUMERIC_SHARE if numbers.nunique() > MOST_CODES else 1
    return numbers.count() >= share * as_labels(column).count()


def holds_dates(column: pd.Series) -> bool:
    if pd.api.types.is_numeric_dtype(column):
        return False
    labels = as_labels(column.dropna().head(200)).dropna()
    return len(labels) > 0 and labels.str.match(DATE).mean() >= NUMERIC_SHARE
