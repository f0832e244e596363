"""The four studies with their default options. This part takes several minutes."""

from collections.abc import Iterator

from modeling.studies.options import KNOBS
from scripts.benchmarks.figure import Figure
from scripts.benchmarks.studies import time_study


def measure() -> Iterator[Figure]:
    """Each study once on 11,000 rows: see `time_study`."""
    for name in KNOBS:
        yield Figure(f"`study {name}`, 11,000 rows", time_study(name, 11_000)[0], "s", 64)
