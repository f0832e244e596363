"""Runs every module of this package that has a `measure` function, and prints one table."""

import argparse
import importlib
import os
import pkgutil
import sys
from pathlib import Path

import django

from scripts.benchmarks.figure import Figure, seconds


def amount(value: float, unit: str) -> str:
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def table_row(figure: Figure) -> str:
    budget = "" if figure.budget is None else amount(figure.budget, figure.unit)
    verdict = " **missed**" if figure.missed else ""
    return f"| {figure.what} | {amount(figure.value, figure.unit)}{verdict} | {budget} |"


def pace(part: str) -> Figure:
    """A virtual machine's speed comes and goes, and this tells that from a change in the code."""
    taken = seconds(lambda: sum(number * number for number in range(10_000_000)))
    return Figure(f"a fixed loop, before `{part}`", taken, "s")


def main() -> int:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    names = [found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)])]
    modules = {
        name: importlib.import_module(f"{__package__}.{name}")
        for name in names
        if name != "__main__"
    }
    parts = {name: module.measure for name, module in modules.items() if hasattr(module, "measure")}
    parser = argparse.ArgumentParser(prog="scripts/bench", description="Exits 1 on a miss.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(parts)}")
    chosen = parser.parse_args().parts or list(parts)
    if unknown := set(chosen) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")

    print("| what | measured | budget |\n|---|---|---|")
    missed = False
    for name in chosen:
        print(table_row(pace(name)), flush=True)
        for figure in parts[name]():
            print(table_row(figure), flush=True)
            missed |= figure.missed
    return int(missed)


sys.exit(main())
