"""The `score` command and the score API, on random valid rows."""

import csv
import http.client
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

import openpyxl
import psutil

from scripts.benchmarks.figure import Figure, p95, seconds
from tests.support.answers import future_answers, memory_answers, risk_answers
from tests.support.server import ROOT, Server

FORMS = {"memory": memory_answers, "risk": risk_answers, "future": future_answers}
# With fewer rows, the noise in start-up time would swamp the rest.
SMALL, LARGE = 100_000, 1_000_000
REQUESTS = 500
BUDGETS = {"csv": 40_000, "xlsx": 20_000}


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        for form in FORMS:
            yield from score_command(form, Path(folder))
        with Server(Path(folder) / "server") as server:
            for form in FORMS:
                yield score_api(form, server)


def score_command(form: str, folder: Path) -> Iterator[Figure]:
    """Rows over the command's wall time, less its time on one row; and its peak resident memory."""
    start_up, _ = run_score(form, write(folder / "rows.csv", random_rows(form, 1)))
    for kind, count in [("csv", SMALL), ("csv", LARGE), ("xlsx", SMALL)]:
        taken, megabytes = run_score(form, write(folder / f"rows.{kind}", random_rows(form, count)))
        what = f"score {form}, {count:,} rows of {kind.upper()}"
        yield Figure(
            what, count / (taken - start_up), "rows/s", BUDGETS[kind], higher_is_better=True
        )
        yield Figure(f"{what}: memory", megabytes, "MB")


def score_api(form: str, server: Server) -> Figure:
    """One client sends 500 different rows in turn, each on a new connection, after 20 to warm."""

    def post(row: dict[str, Any]) -> None:
        with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
            headers = {"Content-Type": "application/json"}
            connection.request("POST", f"/api/v1/score/{form}", json.dumps(row), headers)
            if json.load(connection.getresponse())["status"] != "scored":
                raise RuntimeError(f"The API did not score {row}")

    times = [seconds(partial(post, row)) for row in random_rows(form, 20 + REQUESTS)]
    return Figure(f"one {form} score through the API, p95", 1000 * p95(times[20:]), "ms", 5)


def random_rows(form: str, count: int) -> Iterator[dict[str, Any]]:
    """Every answer is drawn afresh, so that rows do not repeat."""
    choices: dict[str, list[Any]] = {
        "age": list(range(50, 74) if form == "future" else range(60, 100)),
        "sex": ["female", "male"],
        "country": ["GB", "US", "IN"],
        "education_years": list(range(21)),
        "bmi": [tenths / 10 for tenths in range(160, 420)],
        "systolic_bp": list(range(95, 190)),
        "medications": list(range(12)),
    }
    ratings, yes_no = [2, "na", "dk", *[3, 3, 4, 5] * 8], [None, *[0, 1] * 15]
    drawn = {
        name: choices.get(name, ratings if name.startswith("iqcode") else yes_no)
        for name in FORMS[form]()
    }
    choose = random.Random(count).choice
    for number in range(count):
        row = {name: choose(values) for name, values in drawn.items()}
        yield {"id": f"P{number}", **row}


def write(path: Path, rows: Iterable[dict[str, Any]]) -> Path:
    def lines() -> Iterator[list[Any]]:
        for number, row in enumerate(rows):
            yield from [list(row)] if number == 0 else []
            yield list(row.values())

    if path.suffix == ".csv":
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(lines())
    else:
        workbook = openpyxl.Workbook(write_only=True)
        sheet = workbook.create_sheet()
        for line in lines():
            sheet.append(line)
        workbook.save(path)
    return path


def run_score(form: str, path: Path) -> tuple[float, float]:
    """Seconds taken, and the most megabytes resident in any sample."""
    command = [sys.executable, ROOT / "manage.py", "score", form, path]
    environment = {**os.environ, "DATA_DIR": str(path.parent / "data")}
    started, peak = time.perf_counter(), 0
    with (
        psutil.Popen(command, stdout=subprocess.DEVNULL, env=environment) as process,
        ThreadPoolExecutor(1) as pool,
    ):
        ended = pool.submit(lambda: (process.communicate(), time.perf_counter())[1])
        # Seldom, since the command needs both cores.
        while not wait([ended], timeout=0.1).done:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
    if process.returncode:
        raise RuntimeError(f"score {form} ended with status {process.returncode}")
    return ended.result() - started, peak / 1e6
