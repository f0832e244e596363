from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from screening.batch.cohorts import read_cohort
from screening.batch.command import FileCommand, add_cohort_arguments
from screening.batch.samples import for_training
from screening.instruments import TRAINED


class Command(FileCommand):
    help = "Trains a model and writes model.json, card.md and pipeline.joblib. Prints the card."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_cohort_arguments(parser)
        parser.add_argument("--out", type=Path, required=True, metavar="DIR")

    def handle(
        self, *args: Any, form: str, data: Path, cycles: set[str], out: Path, **_: Any
    ) -> None:
        cohort, bias = for_training(form, read_cohort(form, data, cycles))
        if bias:
            self.stderr.write(bias)
        trained = TRAINED[form].training().train(cohort)
        if warning := trained.model.warning():
            self.stderr.write(warning)
        self.save(trained, out)
        self.stderr.write(
            f"Wrote model.json, card.md and pipeline.joblib to {out}. "
            "pipeline.joblib may hold rows of the cohort: share only the other two.",
            style_func=str,
        )
