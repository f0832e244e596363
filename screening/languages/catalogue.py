"""An uploaded wording, laid over the catalogues on disk.

Django has no public way to change a catalogue while it runs. All that we use of its insides is
in this file.
"""

import gettext
from collections.abc import Mapping
from functools import cache
from typing import Any

from babel import Locale, UnknownLocaleError
from babel.messages.plurals import get_plural
from django.utils import formats
from django.utils.translation import trans_real

from screening.languages.text import as_text

_django: Any = trans_real


@cache
def locale_of(code: str) -> Locale | None:
    """Babel's names and rules for it, or for the language of which it is a variety."""
    try:
        return Locale.parse(code, sep="-")
    except (UnknownLocaleError, ValueError):
        return locale_of(code.rpartition("-")[0]) if "-" in code else None


def form_key(key: str, form: int) -> str:
    """Under which one plural form of a line is kept."""
    return f"{key}\x1f{form}"


class Catalogue(_django.DjangoTranslation):
    """`tag` is what `get_language()` gives: a draft has its own, so that no cache mixes them."""

    def __init__(self, code: str, wording: Mapping[str, str], tag: str = "") -> None:
        super().__init__(code)
        self.tag = tag or code
        self.wording = {key: as_text(text) for key, text in wording.items()}
        plurals = get_plural(locale_of(code) or "en")
        self.form_count, self.form_of = plurals.num_plurals, gettext.c2py(plurals.plural_expr)

    def to_language(self) -> str:
        return self.tag

    def gettext(self, message: str) -> str:
        return self.wording.get(message) or super().gettext(message)

    def ngettext(self, singular: str, plural: str, number: int) -> str:
        own = self.wording.get(form_key(singular, self.form_of(number)))
        return own or super().ngettext(singular, plural, number)

    def examples(self, form: int) -> list[int]:
        return [number for number in range(200) if self.form_of(number) == form][:4]

    def on_disk(self, key: str, number: int | None = None) -> str:
        """Empty where it would fall back to English."""
        try:
            return self._catalog[key] if number is None else self._catalog.plural(key, number)
        except KeyError:
            return ""


def put(catalogue: Catalogue) -> None:
    _django._translations[catalogue.tag] = catalogue
    _django._default = None
    keep_decimal_point(catalogue.tag)


def drop(tag: str) -> None:
    """Django reads it from disk again, when it is next asked for."""
    _django._translations.pop(tag, None)
    _django._default = None


def in_use() -> object:
    """Another object whenever the active language, or its wording, is another."""
    return _django.catalog()


def keep_decimal_point(tag: str) -> None:
    """Templates write numbers into styles and drawings too, where 12,5 would lose a chart's bar."""
    known = formats._format_cache  # type: ignore[attr-defined]
    if formats.get_format("THOUSAND_SEPARATOR", tag) == ".":
        known["THOUSAND_SEPARATOR", tag] = "\N{NO-BREAK SPACE}"
    known["DECIMAL_SEPARATOR", tag] = "."
