"""Advice as a table. Each row is a floor: whatever else is true, the advice is no softer."""

from collections.abc import Iterable, Mapping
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
