"""Tells which kind of cohort a path holds, and reads a table in the forms' own field names."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from modeling.cohorts.cohort import OUTCOME, Cohort
from modeling.tables import Table, TableError, open_table
from modeling.tables.limits import COHORT_LIMITS
from questionnaires.fields import YesNo
from questionnaires.models import QUESTIONNAIRES, Answers
from questionnaires.validation import judge
from screening.batch.scoring import checked_rows
from screening.instruments import TRAINED
from screening.instruments.cohort_results import BATCH_ROWS
from screening.reading.columns import require_columns
from screening.reading.dates import column_readings
from screening.reading.headings import Headings
from screening.results.result import Status

MARKS = (OUTCOME, "referred")
# What is read of the site's own export, beside the answers and the MARKS.
EXPORTED = (
    "person_id",
    "taken_on",
    "taken_month",
    "source",
    "review_state",
    "status",
    "advice",
    "model",
)
DAYS = ("taken_on", "taken_month")
NOT_COUNTED = [
    ("source", ["family"], "as made by a family, who chose to and cannot be drawn"),
    ("review_state", ["rejected"], "as rejected or withdrawn"),
    ("status", [Status.URGENT, Status.INSUFFICIENT], "as urgent or insufficient"),
]


def read_cohort(form: str, path: Path, cycles: Collection[str] = ()) -> Cohort:
    training = TRAINED[form].training()
    if path.is_dir() and training.read_folder:
        return training.read_folder(path, cycles)
    if cycles:
        raise TableError("--cycles applies only to a folder of NHANES files.")
    signature = training.EXPORT_COLUMNS
    if path.suffix.lower() != ".dta":
        headings = Headings.of_form(form, ["id", *MARKS, *EXPORTED, *signature])
        with open_table(path, headings, COHORT_LIMITS) as table:
            if signature.isdisjoint(table.columns):
                return _own_table(form, table, path.name)
    return training.read_export(path)


def _own_table(form: str, table: Table, name: str) -> Cohort:
    """Answers are checked and read exactly as `score` reads them."""
    if any(OUTCOME not in columns for columns in table.sheets.values()):
        raise TableError(
            f"The file needs a column called {OUTCOME}: 1, 0, or blank for those not examined."
        )
    training = TRAINED[form].training()
    require_columns(form, table, training.OPTIONAL_COLUMNS)
    people = frame_of(form, _rows(form, table))
    if people.empty:
        raise TableError("The file has no rows below its header.")
    needed = QUESTIONNAIRES[form].missing_columns(set(table.columns))
    notes = [f"The file has no column for: {', '.join(needed)}."] if needed else []
    printable_name = "".join(filter(str.isprintable, name))[:200]
    return _one_screening_each(Cohort(printable_name, people, notes))


def frame_of(form: str, rows: Iterable[tuple[Answers, dict[str, Any]]]) -> pd.DataFrame:
    """From each person's checked answers, and what else is known of them."""
    features = TRAINED[form].training().features
    people = ({**answers, **features(answers), **others} for answers, others in rows)
    frames = []
    while batch := list(islice(people, BATCH_ROWS)):
        frames.append(pd.DataFrame(batch, dtype=object))
    frame = pd.concat(frames, ignore_index=True).infer_objects() if frames else pd.DataFrame()
    return frame.astype(dict.fromkeys(frame.columns[frame.isna().all()], float))


def _rows(form: str, table: Table) -> Iterator[tuple[Answers, dict[str, Any]]]:
    marks = {name: cache(partial(judge, YesNo(name))) for name in MARKS if name in table.columns}
    texts = [name for name in EXPORTED if name in table.columns]
    rows_by_id: dict[str, object] = {}
    for number, cells, (answers, errors, *_) in checked_rows(form, table):
        others = {name: cells[name].strip() for name in texts}
        if answers["urgent_signs"] and "row" not in errors:
            errors.clear()  # The check stopped there, and is left out.
        if "age" not in cells:
            errors.pop("age", None)
        for name, verdict_on in marks.items():
            others[name], error, _query = verdict_on(cells[name])
            if error:
                errors[name] = error
        if (key := cells.get("id", "").strip()) and rows_by_id.setdefault(key, number) != number:
            errors["id"] = f"Row {rows_by_id[key]} has it too. Keep one row for each person."
        for field, cause in errors.items():
            raise TableError(f"Row {number}, {field}: {cause}")
        yield answers, others


def _one_screening_each(cohort: Cohort) -> Cohort:
    """A person's first, since a later one may have been made because of how they turned out."""
    for column, values, reason in NOT_COUNTED:
        if column in cohort.people:
            cohort = cohort.keeping(~cohort.people[column].isin(values), reason)
    if "person_id" not in cohort.people:
        return cohort
    persons = cohort.people["person_id"]
    repeated = cohort.people[persons.duplicated(keep=False) & (persons != "")]
    is_later = persons.index.isin(_later_screenings(repeated))
    return cohort.keeping(
        pd.Series(~is_later, persons.index), "as a later screening of the same person"
    )


def _later_screenings(rows: pd.DataFrame) -> frozenset[Hashable]:
    """Dates that can be read in two ways will do, if both pick the same rows."""

    def later(in_order: pd.DataFrame) -> frozenset[Hashable]:
        return frozenset(in_order.index[in_order["person_id"].duplicated()])

    column = next((name for name in DAYS if name in rows and (rows[name] != "").any()), None)
    if column is None:
        return later(rows)
    picks = {
        later(rows.loc[rows[column].map(days).sort_values(kind="stable").index])
        for days in column_readings(set(rows[column]) - {""})
    }
    if len(picks) != 1:
        example = next(filter(None, rows[column]))
        raise TableError(
            f"The dates in {column}, such as “{example}”, do not tell which of a person's "
            "screenings came first. Write each as 2026-06-25, or each month as 2026-06."
        )
    return picks.pop()
