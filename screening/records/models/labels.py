"""For the fields that long lists show."""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.db import models


@cache
def labels_of(model: type[models.Model], name: str) -> dict[Any, Any]:
    field: Any = model._meta.get_field(name)
    return dict(field.flatchoices)


def display_of(name: str) -> Callable[[Any], str]:
    """As Django's `get_NAME_display`, which translates every choice each time to show one."""

    def display(row: Any) -> str:
        value = getattr(row, name)
        return str(labels_of(type(row), name).get(value, value))

    return display
