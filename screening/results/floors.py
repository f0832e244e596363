"""Advice as a table. Each row is a floor: whatever else is true, the advice is no softer."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from questionnaires.conditions import Condition
from screening.results.result import Advice


class Floor(NamedTuple):
    advice: Advice
    # The code under which a result stores it, and by which its sentence is found.
    reason: str
    when: Condition
    # Whom it is for, if not for everyone.
    only_if: Condition | None = None

    def as_data(self) -> dict[str, Any]:
        conditions = [each.as_data() for each in (self.when, self.only_if) if each]
        return {"advice": self.advice.value, "reason": self.reason, "when": conditions}


def advise(floors: Iterable[Floor], values: Mapping[str, Any]) -> tuple[Advice | None, list[str]]:
    """The advice of the strongest floors that hold, and their reasons. Give the strongest first."""
    given, reasons = None, []
    for advice, reason, when, only_if in floors:
        if given and advice is not given:
            break
        if when.holds(values) and (not only_if or only_if.holds(values)) and reason not in reasons:
            given = advice
            reasons.append(reason)
    return given, reasons


ABSENT = object()
REMEMBERED = 4096


class Holding(dict[Any, int]):
    """For each value of one name, a bit for each condition on it that holds."""

    def __init__(self, name: str, bits: Mapping[Condition, int]) -> None:
        self.name = name
        self.bits = [(each.holds, bit) for each, bit in bits.items() if each.name == name]

    def __missing__(self, value: Any) -> int:
        given = list(value) if type(value) is tuple else value
        values, held = {} if value is ABSENT else {self.name: given}, 0
        for holds, bit in self.bits:
            if holds(values):
                held |= bit
        if len(self) < REMEMBERED:
            self[value] = held
        return held


class Adviser:
    """`advise` for many rows. Rows in which the same conditions hold get the same advice."""

    def __init__(self, floors: Sequence[Floor]) -> None:
        self.floors = floors
        conditions = {each for floor in floors for each in (floor.when, floor.only_if) if each}
        bits = {condition: 1 << place for place, condition in enumerate(conditions)}
        self.names = list({condition.name for condition in conditions})
        self.holding = [Holding(name, bits) for name in self.names]
        self.given: dict[int, tuple[Advice | None, list[str]]] = {}

    def __call__(self, values: Mapping[str, Any]) -> tuple[Advice | None, list[str]]:
        named = map(values.get, self.names, repeat(ABSENT))
        # A list of signs is remembered as a tuple.
        keys = [tuple(value) if type(value) is list else value for value in named]
        held = sum(map(dict.__getitem__, self.holding, keys))
        if not (given := self.given.get(held)):
            given = advise(self.floors, values)
            if len(self.given) < REMEMBERED:
                self.given[held] = given
        return given[0], given[1].copy()
