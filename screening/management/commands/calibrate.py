from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from screening.batch.calibration import calibrate
from screening.batch.cohorts import read_cohort
from screening.batch.command import FileCommand, add_model_option
from screening.instruments import CALIBRATED


class Command(FileCommand):
    help = (
        "Fits a model to a programme's own findings and writes model.json and card.md. "
        "Exits with 2 if the data are too few or nothing is gained."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("form", choices=list(CALIBRATED))
        parser.add_argument(
            "--data",
            type=Path,
            required=True,
            metavar="PATH",
            help="everyone who was screened, with `dementia` blank for those not examined",
        )
        parser.add_argument("--out", type=Path, required=True, metavar="DIR")
        add_model_option(parser)

    def handle(
        self, *args: Any, form: str, data: Path, out: Path, model: Path | None, **_: Any
    ) -> None:
        self.save(calibrate(form, self.chosen_model(form, model), read_cohort(form, data)), out)
        self.stderr.write(f"Wrote model.json and card.md to {out}.", style_func=str)
