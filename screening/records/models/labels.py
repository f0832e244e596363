"""For the fields that long lists show."""

from collections.abc import Callable
from functools import cache
from typing import Any


@cache
def labels_of(field: Any) -> dict[Any, Any]:
    return dict(field.flatchoices)


def display_of(name: str) -> Callable[[Any], str]:
    """As Django's `get_NAME_display`, which translates every choice each time to show one."""

    def display(row: Any) -> str:
        value = getattr(row, name)
        return str(labels_of(row._meta.get_field(name)).get(value, value))

    return display
