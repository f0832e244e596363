import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from modeling.tables import Table, open_table
from questionnaires.spelling import label_key
from screening.batch import scoring
from screening.batch.command import FileCommand, add_model_option
from screening.instruments import SCORED
from screening.reading.columns import require_columns
from screening.reading.headings import Headings

LISTED_ROWS = 20


class Command(FileCommand):
    help = (
        "Scores a CSV or a workbook and prints CSV. Stores nothing. "
        "Exits with 1 if a row was invalid, and 2 if the file cannot be used."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("form", choices=list(SCORED))
        parser.add_argument("file", type=Path)
        add_model_option(parser)
        parser.add_argument(
            "--ignore",
            action="append",
            default=[],
            metavar="HEADING",
            help="a column that only looks like one of the form's (may be repeated)",
        )

    def handle(
        self, *args: Any, form: str, file: Path, model: Path | None, ignore: list[str], **_: Any
    ) -> None:
        predictor = self.chosen_model(form, model)
        ignored = dict.fromkeys(map(label_key, ignore), "")
        with open_table(file, Headings.of_form(form, ["id"], ignored)) as table:
            self.say_how_it_is_read(table)
            require_columns(form, table, ignored=ignored)
            try:
                self.print_results(scoring.scored_batches(form, table, predictor, ignored))
            except BrokenPipeError:  # As under `| head`. Python's own last flush must not fail too.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def say_how_it_is_read(self, table: Table) -> None:
        guessed = [
            f"“{heading}” as {name}"
            for name, heading in table.headings.items()
            if name not in table.unknown and label_key(name) not in label_key(heading)
        ]
        lists = {
            "Sheets read": list(table.sheets) if len(table.sheets) > 1 else [],
            "Sheets left out": [sheet.name for sheet in table.left_out],
            "Read": guessed,
            "Ignored columns": table.unknown,
        }
        for title, items in lists.items():
            if items:
                self.stderr.write(f"{title}: {', '.join(items)}.")

    def print_results(self, batches: Iterable[scoring.Scored]) -> None:
        rows = invalid = 0
        self.stdout.write(scoring.HEADER)
        for batch in batches:
            self.stdout.write(batch.csv)
            self.stdout.flush()  # Or a forked process would write it again.
            for number, message in batch.faults[: max(LISTED_ROWS - invalid, 0)]:
                self.stderr.write(f"Row {number}: {message}")
            rows, invalid = rows + batch.rows, invalid + len(batch.faults)
        if not rows:
            self.stderr.write("The file has no rows below its header.")
        if invalid:
            raise CommandError(f"Invalid rows: {invalid:,} of {rows:,}. The others are scored.")
