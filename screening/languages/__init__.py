"""Which languages there are, who is offered each, and their wording. Stores nothing."""

from screening.languages.dates import written_day
from screening.languages.installed import (
    Language,
    active,
    as_dialled,
    cached_in_language,
    editions,
    known,
    offered_or_english,
    offered_to,
)
from screening.languages.places import Readers

__all__ = [
    "Language",
    "Readers",
    "active",
    "as_dialled",
    "cached_in_language",
    "editions",
    "known",
    "offered_or_english",
    "offered_to",
    "written_day",
]
