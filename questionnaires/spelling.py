"""One spelling for each thing that people type, and our own labels in every language."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Any, Literal, TypeVar

from babel import Locale, UnknownLocaleError
from babel.units import format_unit
from django.conf import settings
from django.utils import translation

T = TypeVar("T")

NUMBER = re.compile(r"[+-]?(\d{1,12}([.,]\d{0,20})?|[.,]\d{1,20})(e[+-]?\d{1,2})?")
# "As in the row above."
DITTO = re.compile(
    r"[-– ]*(do|ditto|same|same as above|तदैव|वही|[ií]dem|\"|''|,,|”|〃)[-–. ]*", re.IGNORECASE
)
_NUMBER_SIGNS = str.maketrans("\N{ARABIC DECIMAL SEPARATOR}\N{MINUS SIGN}", ".-")
_ASCII_WORD = re.compile("[a-z0-9]+")
# A phone's keyboard puts the last after a tick.
_INVISIBLE = dict.fromkeys(
    map(ord, "\N{BYTE ORDER MARK}\N{ZERO WIDTH SPACE}\N{VARIATION SELECTOR-16}")
)
# Marks that typists put in or leave out as they please: Latin accents and the nukta.
_OPTIONAL_MARKS = {
    **dict.fromkeys([*range(0x300, 0x370), ord("\N{DEVANAGARI SIGN NUKTA}")]),
    ord("\N{DEVANAGARI SIGN CANDRABINDU}"): "\N{DEVANAGARI SIGN ANUSVARA}",
}


def read_number(text: str) -> int | float | None:
    """A number in any script's digits, with a decimal point or comma. None if it is not one."""
    if text[:1].isalpha() or not NUMBER.fullmatch(text := text.translate(_NUMBER_SIGNS)):
        return None
    number = float(text.replace(",", "."))
    return int(number) if number.is_integer() else number


def as_word(value: object) -> str:
    """One spelling for each answer: " Yes" is "yes", and 3.0 and "३" are "3"."""
    if not (text := "" if value is None else str(value)).isascii():
        text = unicodedata.normalize("NFKC", text).translate(_INVISIBLE)
    text = " ".join(text.split()).casefold()
    number = read_number(text)
    return text if number is None else str(number)


def words_of(label: object) -> list[str]:
    """Its words, without case, accents or punctuation."""
    if (text := str(label)).isascii():
        return _ASCII_WORD.findall(text.lower())
    text = unicodedata.normalize("NFKD", text).casefold().translate(_OPTIONAL_MARKS)
    kinds = ((sign, unicodedata.category(sign)) for sign in text)
    return "".join(s if kind[0] in "LMN" else " " for s, kind in kinds if kind != "Cf").split()


def label_key(label: object) -> str:
    """The same for "Don't know", "dont know" and "DONT_KNOW"."""
    return "".join(words_of(label))


# For our own labels, which are few, and are asked for again with each value that is not a code.
_own_key = lru_cache(maxsize=8192)(label_key)


def in_every_language(labels: Callable[[], Iterable[T]]) -> list[T]:
    """Asked afresh each time, since a language can be added or reworded while the site runs."""
    found: list[T] = []
    for code, _name in settings.LANGUAGES:
        with translation.override(code):
            found += labels()
    return found


def meanings(labels: Iterable[tuple[Any, T]]) -> dict[str, T]:
    """What each label stands for, in any language. One that could mean two things means neither."""
    labels = list(labels)
    keyed = in_every_language(lambda: [(_own_key(str(label)), value) for label, value in labels])
    found = dict(keyed)
    unclear = {key for key, value in keyed if found[key] != value} | {""}
    return {key: value for key, value in found.items() if key not in unclear}


@cache
def _locale(code: str) -> Locale:
    try:
        return Locale.parse(code, sep="-")
    except (UnknownLocaleError, ValueError):
        return Locale("en")  # A language can have our wording, though Babel has no names for it.


def locales() -> list[Locale]:
    return [_locale(code) for code, _name in settings.LANGUAGES]


@cache
def unit_names(unit: str, locale: Locale) -> set[str]:
    """For "duration-year" in English: year, years, yr, yrs and y."""
    lengths: list[Literal["long", "short", "narrow"]] = ["long", "short", "narrow"]
    amounts = (format_unit(n, unit, length, locale=locale) for length in lengths for n in (1, 5))
    return {label_key(re.sub(r"\d", "", amount)) for amount in amounts} - {""}


@cache
def country_names(locale: Locale) -> dict[str, str]:
    return {label_key(name): code for code, name in locale.territories.items() if code.isalpha()}
