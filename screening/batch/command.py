"""What the score, train, evaluate and calibrate commands share."""

import io
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import BaseCommand, CommandError

from modeling.catalogue import Model, ModelError, load
from modeling.tables import TableError
from screening.instruments import SCORED, TRAINED

if TYPE_CHECKING:
    from modeling.cards import Trained

UNUSABLE = 2


class FileCommand(BaseCommand):
    """Works on files alone, with no database. Input that cannot be used ends it with status 2."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")  # Whatever the system's locale.
        try:
            return super().execute(*args, **options)
        except (TableError, ModelError) as error:
            raise CommandError(error, returncode=UNUSABLE) from error

    def chosen_model(self, form: str, folder: Path | None) -> Model:
        model = load(form, folder) if folder else SCORED[form].bundled_model()
        if warning := model.warning():
            self.stderr.write(warning)
        return model

    def save(self, trained: "Trained", folder: Path) -> None:
        try:
            trained.save(folder)
        except OSError as error:
            raise ModelError(f"Cannot write to {folder}: {error.strerror}.") from error
        self.stdout.write(trained.card)


def add_model_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        type=Path,
        metavar="DIR",
        help="a folder from `train` or `calibrate` (default: the bundled model)",
    )


def add_cohort_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("form", choices=list(TRAINED))
    parser.add_argument(
        "--data",
        type=Path,
        required=True,
        metavar="PATH",
        help="a table in the form's field names with a column `dementia`, such as the site's own "
        "export; for memory, a LASI-DAD export; for risk, a NACC export or a folder of "
        "NHANES files",
    )
    parser.add_argument(
        "--cycles",
        type=lambda letters: set(filter(str.isalpha, letters.upper())),
        default=set(),
        metavar="LETTERS",
        help="the NHANES cycles to use, such as H,I (default: all in the folder)",
    )
