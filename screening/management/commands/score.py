import os
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from modeling.catalogue import Model
from modeling.tables import Table, open_table
from screening.batch import scoring
from screening.batch.command import FileCommand, add_model_option
from screening.instruments import SCORED

LISTED_ROWS = 20


class Command(FileCommand):
    help = (
        "Scores a CSV or XLSX file and prints CSV. Stores nothing. "
        "Exits with 1 if a row was invalid, and 2 if the file cannot be used."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("form", choices=list(SCORED))
        parser.add_argument("file", type=Path)
        add_model_option(parser)

    def handle(self, *args: Any, form: str, file: Path, model: Path | None, **_: Any) -> None:
        predictor = self.chosen_model(form, model)
        known = scoring.known_columns(form)
        with open_table(file, known) as table:
            if ignored := [name for name in table.columns if name not in known]:
                self.stderr.write(f"Ignored columns: {', '.join(ignored)}.")
            scoring.require_columns(form, table.columns)
            try:
                self.print_results(form, table, predictor)
            except BrokenPipeError:  # As under `| head`. Python's own last flush must not fail too.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def print_results(self, form: str, table: Table, model: Model) -> None:
        rows = invalid = 0
        for batch in scoring.scored_batches(form, table, model):
            self.stdout.write(scoring.as_csv(batch, with_header=not rows))
            rows += len(batch)
            for row, result in batch:
                if row.checked.errors:
                    invalid += 1
                    if invalid <= LISTED_ROWS:
                        self.stderr.write(f"Row {row.number}: {result.message}")
        if not rows:
            self.stdout.write(scoring.as_csv([], with_header=True))
            self.stderr.write("The file has no rows below its header.")
        if invalid:
            raise CommandError(f"Invalid rows: {invalid:,} of {rows:,}. The others are scored.")
