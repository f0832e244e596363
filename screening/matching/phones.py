"""Phone numbers, with or without spaces, noughts and a country's code."""

import re
import unicodedata
from contextlib import suppress

import phonenumbers

# Fewer digits than this could be the end of anyone's number.
SHORTEST, LONGEST_NATIONAL = 7, 10


def national_digits(text: str) -> str:
    """The number as it is within its country, where the text shows which part that is."""
    plain = text.strip()
    if not plain.isascii():
        plain = "".join(str(unicodedata.digit(sign, sign)) for sign in plain)
    if plain.startswith(("+", "00")):
        with suppress(phonenumbers.NumberParseException):
            return str(phonenumbers.parse(re.sub("^00", "+", plain)).national_number)
    # A spreadsheet drops the noughts at the start.
    return re.sub("[^0-9]", "", plain).lstrip("0")


def numbers_in(text: str) -> list[str]:
    """A register's cell may hold two."""
    if len(parts := re.split("[,;/]", text)) > 1:
        whole = [digits for digits in map(national_digits, parts) if len(digits) >= SHORTEST]
        if len(whole) > 1:
            return whole
    return [*filter(None, [national_digits(text)])]


def same_phone(first: str, second: str) -> bool:
    """One may have its country's code with no plus, as a spreadsheet leaves it."""
    pairs = (sorted((a, b), key=len) for a in numbers_in(first) for b in numbers_in(second))
    return any(
        short == long or (len(short) >= SHORTEST and long.endswith(short)) for short, long in pairs
    )


def search_digits(query: str) -> str:
    """What to look for among `numbers_in`. Nothing, unless the query is part of a number."""
    is_number = not any(map(str.isalpha, query))
    return national_digits(query)[-LONGEST_NATIONAL:] if is_number else ""
