"""The `train` command, on the real cohorts."""

import os
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from scripts.benchmarks.figure import Figure, seconds
from tests.support.server import Server

RUNS = {"memory": ("lasi-dad/readi_dem_276.csv", 12), "risk": ("nhanes", 7)}


def measure() -> Iterator[Figure]:
    """The whole command's wall time: start-up, reading, cross-validation, fitting and the card."""
    if not (cohorts := os.environ.get("COHORTS_DIR")):
        print("train is not measured: set COHORTS_DIR", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory() as folder:
        manage = Server(folder).manage
        for form, (data, budget) in RUNS.items():
            train = partial(manage, "train", form, "--data", Path(cohorts, data), "--out", folder)
            yield Figure(f"train {form}", seconds(train), "s", budget)
