"""Tells which kind of cohort a path holds, and reads a table in the forms' own field names."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from modeling.cohorts.cohort import OUTCOME, Cohort
from modeling.tables import Table, TableError, open_table
from modeling.tables.limits import COHORT_LIMITS
from questionnaires.fields import YesNo
from questionnaires.models import QUESTIONNAIRES
from questionnaires.validation import judge
from screening.batch.scoring import checked_rows
from screening.instruments import TRAINED
from screening.reading.columns import require_columns
from screening.reading.headings import Headings


def read_cohort(form: str, path: Path, cycles: Collection[str] = ()) -> Cohort:
    training = TRAINED[form].training()
    if path.is_dir() and training.read_folder:
        return training.read_folder(path, cycles)
    if cycles:
        raise TableError("--cycles applies only to a folder of NHANES files.")
    signature = training.EXPORT_COLUMNS
    if path.suffix.lower() != ".dta":
        headings = Headings.of_form(form, ["id", OUTCOME, *signature])
        with open_table(path, headings, COHORT_LIMITS) as table:
            if signature.isdisjoint(table.columns):
                return _own_table(form, table, path.name)
    return training.read_export(path)


def _own_table(form: str, table: Table, name: str) -> Cohort:
    """Answers are checked and read exactly as `score` reads them."""
    if any(OUTCOME not in columns for columns in table.sheets.values()):
        raise TableError(f"The file needs a column called {OUTCOME}, holding 1 or 0.")
    training = TRAINED[form].training()
    require_columns(form, table, training.OPTIONAL_COLUMNS)
    outcome_field = YesNo(OUTCOME)
    rows_by_id: dict[str, object] = {}
    people = {}
    for number, cells, (answers, errors, *_) in checked_rows(form, table):
        outcome = judge(outcome_field, cells[OUTCOME])
        if "age" not in cells:
            errors.pop("age", None)
        if outcome.error:
            errors[OUTCOME] = outcome.error
        if (key := cells.get("id", "").strip()) and rows_by_id.setdefault(key, number) != number:
            errors["id"] = f"Row {rows_by_id[key]} has it too. Keep one row for each person."
        for field, cause in errors.items():
            raise TableError(f"Row {number}, {field}: {cause}")
        people[number] = {**answers, **training.features(answers), OUTCOME: outcome.value}
    if not people:
        raise TableError("The file has no rows below its header.")

    frame = pd.DataFrame.from_dict(people, orient="index")
    frame = frame.astype(dict.fromkeys(frame.columns[frame.isna().all()], float))
    needed = QUESTIONNAIRES[form].missing_columns(set(table.columns))
    notes = [f"The file has no column for: {', '.join(needed)}."] if needed else []
    printable_name = "".join(filter(str.isprintable, name))[:200]
    return Cohort(printable_name, frame, notes).keeping(frame[OUTCOME].notna(), "with no outcome")
