"""Whether two names, or two phone numbers, are one written in two ways. It stores nothing."""

from typing import Any

from screening.matching import spellings
from screening.matching.names import in_latin, name_key, search_text
from screening.matching.phones import LONGEST_NATIONAL, numbers_in

# Those that a phone can spell: Latin beyond ASCII, and Devanagari to Malayalam.
SCRIPTS = [range(0xDF, 0x180), range(0x900, 0xD80)]


def id_key(outside_id: str) -> str:
    """Marked at both ends, since only the whole of an id finds someone."""
    return f"#{in_latin(outside_id)}#"


def keys_of(name: str, phone: str, outside_id: str = "") -> dict[str, str]:
    """What is stored with a person, to find them by. A change to either takes a migration."""
    numbers = numbers_in(phone) if phone else []
    ids = [id_key(outside_id)] if outside_id else []
    return {
        "name_key": name_key(name),
        "search_text": " ".join([search_text(name), *numbers, *ids]),
    }


def as_data() -> dict[str, Any]:
    """For static/field/names.js."""
    rules = {name: value for name, value in vars(spellings).items() if name.isupper()}
    letters = [[codes.start, [in_latin(chr(code)) for code in codes]] for codes in SCRIPTS]
    return rules | {"LETTERS": letters, "LONGEST_NATIONAL": LONGEST_NATIONAL}
