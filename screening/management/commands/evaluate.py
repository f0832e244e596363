import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from screening.batch.cohorts import read_cohort
from screening.batch.command import FileCommand, add_cohort_arguments, add_model_option
from screening.batch.evaluation import headline_figures, report


class Command(FileCommand):
    help = "Prints a model's discrimination and calibration on a cohort, overall and by group."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_cohort_arguments(parser)
        add_model_option(parser)
        parser.add_argument(
            "--json", action="store_true", dest="as_json", help="print the figures as JSON"
        )

    def handle(
        self,
        *args: Any,
        form: str,
        data: Path,
        cycles: set[str],
        model: Path | None,
        as_json: bool,
        **_: Any,
    ) -> None:
        predictor = self.chosen_model(form, model)
        cohort = read_cohort(form, data, cycles)
        if as_json:
            self.stdout.write(json.dumps(headline_figures(form, predictor, cohort), indent=2))
        else:
            self.stdout.write(report(form, predictor, cohort))
