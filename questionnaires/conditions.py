"""Tests on named values, kept as data so that a phone can read them too."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Condition(NamedTuple):
    """Never holds of a name that is absent. None is a value: "don't know"."""

    name: str
    # The value, or for a list any of its members, is one of these.
    one_of: tuple[Any, ...] = ()
    at_least: float | None = None

    def holds(self, values: Mapping[str, Any]) -> bool:
        name, wanted, least = self
        if name not in values:
            return False
        value = values[name]
        if least is not None:
            return value is not None and value >= least
        if type(value) is list:
            return any(member in wanted for member in value)
        return value in wanted

    def as_data(self) -> dict[str, Any]:
        return self._asdict()


def one_of(name: str, *values: Any) -> Condition:
    return Condition(name, one_of=values)


def at_least(name: str, value: float) -> Condition:
    return Condition(name, at_least=value)
