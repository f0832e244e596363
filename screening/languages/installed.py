"""The languages that this process has: those that are bundled, and those that were published."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from babel import Locale
from django.conf import settings
from django.conf.locale import LANG_INFO
from django.utils import translation

from screening import assets
from screening.languages import catalogue
from screening.languages.catalogue import Catalogue, locale_of
from screening.languages.places import Readers

ENGLISH = "en"
P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Language:
    code: str
    # As its speakers write it.
    name: str
    # The last of the readers to whom it is offered.
    reach: int = Readers.STAFF
    is_right_to_left: bool = False
    # Of the wording that comes with MemoryCheck, as far as any of that is still shown.
    has_our_translation: bool = False
    ours_is_by_model: bool = False
    # Of the wording that was uploaded. The edition is empty if there is none.
    edition: str = ""
    reviewed_by: str = ""
    upload_is_by_model: bool = False
    has_our_english: bool = False

    @property
    def direction(self) -> str:
        return "rtl" if self.is_right_to_left else "ltr"

    @property
    def locale(self) -> Locale:
        return locale_of(self.code) or Locale(ENGLISH)


def own_name(code: str) -> str:
    locale = locale_of(code)
    name = LANG_INFO.get(code, {}).get("name_local") or (locale and locale.display_name) or ""
    return name[:1].upper() + name[1:]


@cache
def bundled() -> dict[str, Language]:
    """A catalogue's header says whom it is whole for, and the tests hold it to that."""
    languages = {ENGLISH: Language(ENGLISH, "English")}
    for code, path in assets.catalogues().items():
        header = dict(re.findall(r'^"([\w-]+): (.*)\\n"$', path.read_text("utf-8")[:2000], re.M))
        locale = locale_of(code)
        languages[code] = Language(
            code,
            own_name(code) or code,
            Readers[header.get("X-Whole-For", "staff").upper()],
            is_right_to_left=bool(locale and locale.text_direction == "rtl"),
            has_our_translation=True,
            ours_is_by_model=header.get("Last-Translator", "").startswith("model-translated"),
        )
    return languages


def beneath(code: str) -> Language | None:
    """The bundled language that fills its gaps: Spanish does for Mexican Spanish."""
    return bundled().get(code) or bundled().get(code.partition("-")[0])


_known: Mapping[str, Language] = {}
_drafts: dict[str, Language] = {}


def known() -> Mapping[str, Language]:
    """Whether or not anyone is offered them."""
    return _known


def offered_to(readers: Readers) -> dict[str, Language]:
    return {code: each for code, each in _known.items() if each.reach >= readers}


def offered_or_english(code: str | None, readers: Readers) -> str:
    return code if code and code in offered_to(readers) else ENGLISH


def active() -> Language:
    tag = translation.get_language()
    return _known.get(tag) or _drafts.get(tag) or _known[ENGLISH]


def as_dialled(number: str) -> str:
    """In right-to-left text, the groups of a telephone number would change places."""
    if not active().is_right_to_left:
        return number
    return f"\N{LEFT-TO-RIGHT EMBEDDING}{number}\N{POP DIRECTIONAL FORMATTING}"


def editions() -> str:
    """Changes whenever any language is published or withdrawn."""
    return "-".join(["1", *(each.edition[:8] for each in _known.values() if each.edition)])


def install(published: Iterable[tuple[Language, Catalogue]] = ()) -> None:
    """From now on these are the languages, with the bundled ones that they do not replace."""
    global _known
    languages = dict(bundled())
    for language, wording in published:
        catalogue.put(wording)
        languages[language.code] = language
    for code, language in languages.items():
        catalogue.keep_decimal_point(code)
        english_name = (locale := locale_of(code)) and locale.english_name
        names = {"name": english_name or language.name, "name_local": language.name}
        LANG_INFO.setdefault(code, {"code": code, "bidi": language.is_right_to_left, **names})
    for code, before in _known.items():
        if before.edition and not (code in languages and languages[code].edition):
            catalogue.drop(code)
    _known = languages
    # For what cannot import this: Django's admin, and the reader of labels in questionnaires.
    settings.LANGUAGES = [(code, each.name) for code, each in languages.items()]
    turned = (code for code, each in languages.items() if each.is_right_to_left)
    settings.LANGUAGES_BIDI = list({*settings.LANGUAGES_BIDI, *turned})


@contextmanager
def trying_out(language: Language, wording: Mapping[str, str]) -> Iterator[None]:
    """Makes a draft the active language, for this thread alone."""
    tag = f"{language.code}-x-{language.edition[:8]}"
    _drafts[tag] = language
    catalogue.put(Catalogue(language.code, wording, tag))
    with translation.override(tag):
        yield


def cached_in_language(function: Callable[P, T]) -> Callable[P, T]:
    """Remembers its result for the active language, until that language is reworded."""

    @lru_cache(maxsize=64)
    def remembered(_wording: object, *args: Any, **kwargs: Any) -> T:
        return function(*args, **kwargs)

    @wraps(function)
    def in_active_language(*args: Any, **kwargs: Any) -> T:
        return remembered(catalogue.in_use(), *args, **kwargs)

    return in_active_language
