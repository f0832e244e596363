"""Matching of names, on model-labelled pairs that no rule was tuned to."""

from collections.abc import Iterator

from screening.matching.names import same_name
from scripts.benchmarks.figure import Figure
from tests.support.server import ROOT

PAIRS = ROOT / "tests/screening/matching/held_out_names.txt"


def measure() -> Iterator[Figure]:
    lines = [line for line in PAIRS.read_text().splitlines() if not line.startswith("#")]
    for sign, what, aim in [(" = ", "true pairs found", 90), (" / ", "false pairs raised", 2)]:
        matches = [same_name(*line.split(sign)) for line in lines if sign in line]
        share = 100 * sum(matches) / len(matches)
        title = f"names: {what}, of {len(matches)}"
        yield Figure(title, share, "%", aim, higher_is_better=sign == " = ")
