"""The four studies with --quick, through the command, start-up included."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from modeling.studies.options import KNOBS
from scripts.benchmarks.figure import Figure
from tests.modeling.studies.simulation import cohort, with_records

MANAGE = Path(__file__).parents[2] / "manage.py"


def time_study(name: str, rows: int, *options: str) -> tuple[float, float]:
    """Wall seconds and peak megabytes of one `manage.py study`.

    The table is simulated, with SNAC's 75 predictors, blanks, and about 12% cases. For
    matched-catboost it also has dated diagnoses, genes and subtypes, so that no step is skipped.
    """
    table = cohort(rows, noise=69, intercept=-3.3, seed=rows)
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "table.csv")
        (with_records(table) if name == "matched-catboost" else table).to_csv(data, index=False)
        command = [sys.executable, str(MANAGE), "study", name, "--data", str(data), "-v0"]
        command += ["--outcome", "dementia", "--out", folder, *options]
        started = time.perf_counter()
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, env=os.environ | {"DATA_DIR": folder}
        )
        _, status, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return elapsed, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def measure() -> Iterator[Figure]:
    """Each study once on 4,300, 11,000 and 43,000 rows: see `time_study`."""
    for name in KNOBS:
        (small, _), (middle, _), (large, memory) = (
            time_study(name, rows, "--quick") for rows in (4_300, 11_000, 43_000)
        )
        yield Figure(f"`study {name} --quick`, 11,000 rows", middle, "s", 20)
        yield Figure(f"`study {name} --quick`, 43,000 rows over 4,300", large / small, "times", 12)
        yield Figure(f"`study {name} --quick`, 43,000 rows, memory", memory, "MB", 2000)
