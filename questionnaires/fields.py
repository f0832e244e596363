"""Model fields that read an answer as people type it, and say in plain words what is wrong."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from string import ascii_lowercase
from typing import Any

from babel import Locale
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from questionnaires.spelling import (
    as_word,
    country_names,
    label_key,
    locales,
    meanings,
    read_number,
    unit_names,
)

OTHER_COUNTRY = "ZZ"  # ISO 3166 leaves this code to its users.
UNSPECIFIED_SIGN = "unspecified"

UNKNOWN_WORDS = frozenset(
    {"", "dk", "don't know", "don’t know", "dont know", "unknown", "?", "no sabe"}
)
# What clerks, spreadsheets and statistics programs write in an empty cell.
EMPTY_WORDS = frozenset(
    {"na", "n/a", "n.a.", "nan", "null", "<na>", ".", "-", "--", "–", "—"}
    | {f".{letter}" for letter in ascii_lowercase}  # Stata's and SAS's reasons for a blank
)
ZERO_WORDS = frozenset({"nil", "none", "zero", "ninguna", "ninguno", "कोई नहीं"})
YES_NO_WORDS = {
    **dict.fromkeys(["1", "yes", "y", "true", "checked", "✓", "✔", "√", "☑", "हाँ", "हां"], 1),
    **dict.fromkeys(["0", "no", "n", "false", "unchecked", "nil", "✗", "✘", "☐", "नहीं"], 0),
    **{"✅": 1, "❌": 0, "नही": 0, "verdadero": 1, "falso": 0},
}
YES_NO = [(1, gettext_lazy("Yes")), (0, gettext_lazy("No"))]
NOT_KNOWN = [gettext_lazy("Don't know"), gettext_lazy("Not given"), gettext_lazy("Not asked")]
NONE_OF_THESE = gettext_lazy("None of these")
YEARS = "duration-year"
# Everyday names for units, which Babel does not have.
OTHER_UNIT_NAMES = {YEARS: {"साल", "yearsold"}, "mass-kilogram": {"kgs"}, "mass-pound": {"lbs"}}

# As in "4 - A bit worse", and in "A bit worse (4)".
CODE_THEN_LABEL = re.compile(r"\(?(?P<code>\w+) ?[-–=:,.) ] ?(?P<label>.+)")
LABEL_THEN_CODE = re.compile(r"(?P<label>.+) ?\((?P<code>\w+)\)")
ROUGHLY = re.compile(r"^(about|approx\.?|~|लगभग) ?(?=\d)")
AMOUNT = re.compile(r"(?P<number>[\d.,]+) ?(?P<unit>\D+)")


def yes_or_no(word: str) -> int | None:
    if word in YES_NO_WORDS:
        return YES_NO_WORDS[word]
    return meanings((label, value) for value, label in YES_NO).get(label_key(word))


class Answer(models.Field):
    """One answer. `None` is "don't know" or "not asked"."""

    def __init__(
        self,
        question: Any,
        *,
        short: Any = "",
        options: Sequence[tuple[Any, Any]] = (),
        unknown: Any = "",
        column: bool = True,
        spellings: Mapping[str, Any] = {},
        **kwargs: Any,
    ) -> None:
        """
        short: the name in a table of answers.
        options: what a page offers; a file may allow more.
        unknown: the label of the "don't know" option, if a page offers one.
        column: whether a file must have this column, so that a misspelt header is noticed.
        spellings: other words for its values, beside their labels.
        """
        kwargs.setdefault("blank", True)
        super().__init__(question, null=True, **kwargs)
        self.short = short or question
        self.options = list(options)
        self.unknown = unknown
        self.needs_column = column
        self.spellings = dict(spellings)

    def clone(self) -> Any:
        # Only the migration framework clones fields, and a questionnaire has no table.
        return models.Field(null=True)

    def to_python(self, value: Any) -> Any:
        word = as_word(value)
        if self.means_unknown(word):
            return None
        try:
            return self.read(word)
        except ValidationError:
            if label_key(word) in meanings((each, None) for each in (self.unknown, *NOT_KNOWN)):
                return None
            raise

    def means_unknown(self, word: str) -> bool:
        return word in UNKNOWN_WORDS or word in EMPTY_WORDS

    def read(self, word: str) -> Any:
        raise NotImplementedError

    def query_spelling(self, typed: Any) -> str:
        """How a spelling was read that could mean something else."""
        return ""

    def query(self, value: Any) -> str:
        """Why an answer that is possible still deserves a second look, if it does."""
        return ""

    def display(self, value: Any) -> str:
        if value is None:
            return str(self.unknown or _("Not given"))
        return str(dict(self.options).get(value, value))


class Number(Answer):
    def __init__(
        self,
        question: Any,
        *,
        possible: tuple[float, float],
        usual: tuple[float, float] | None = None,
        whole: bool = False,
        unit: str = "",
        since_age: int | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(question, **kwargs)
        self.possible = possible
        self.usual = usual or possible
        self.whole = whole
        self.unit = unit
        # For a count of years: the age before which it cannot have begun.
        self.since_age = since_age

    def number_in(self, word: str) -> int | float | None:
        """Only its own unit may follow the number: 65 months are not 65 years."""
        if (number := read_number(word := ROUGHLY.sub("", word))) is not None:
            return number
        if self.unit and (amount := AMOUNT.fullmatch(word)):
            names = {name for each in locales() for name in unit_names(self.unit, each)}
            names |= OTHER_UNIT_NAMES.get(self.unit, set())
            return read_number(amount["number"]) if label_key(amount["unit"]) in names else None
        return 0 if word in ZERO_WORDS else None

    def read(self, word: str) -> int | float:
        number = self.number_in(word)
        low, high = self.possible
        if number is None or not low <= number <= high:
            raise ValidationError(
                _("Enter a number from %(low)s to %(high)s.") % {"low": low, "high": high}
            )
        if self.whole and not isinstance(number, int):
            raise ValidationError(_("Enter a whole number."))
        return number

    def query(self, value: Any) -> str:
        low, high = self.usual
        if value is None or low <= value <= high:
            return ""
        return _("%(value)s is unusual: most are from %(low)s to %(high)s.") % {
            "value": self.display(value),
            "low": low,
            "high": high,
        }

    def display(self, value: Any) -> str:
        return super().display(None) if value is None else f"{round(value, 1):g}"


class Schooling(Number):
    """A register gives the last class that was passed, or a word for it."""

    # The years are those that the question's own hint gives.
    LEVELS = {
        **dict.fromkeys(["illiterate", "no", "noschooling", "uneducated"], 0),
        **dict.fromkeys(["निरक्षर", "अनपढ", "अशिक्षित", "analfabeta", "analfabeto"], 0),
        **{"primary": 5, "secondary": 11, "degree": 15, "graduate": 15},
    }
    CLASS = re.compile(
        r"(?:class|std|standard|grade|कक्षा)?[ .-]*(\d{1,2}) ?(?:st|nd|rd|th|वीं|वी)?"
        r" ?(?:class|std|standard|grade)?\.? ?(?:pass|passed|पास)?"
    )

    def number_in(self, word: str) -> int | float | None:
        if (number := super().number_in(word)) is not None:
            return number
        passed = self.CLASS.fullmatch(word)
        return int(passed[1]) if passed else self.LEVELS.get(label_key(word))


class Choice(Answer):
    def __init__(self, question: Any, **kwargs: Any) -> None:
        super().__init__(question, **kwargs)
        self.values = {str(value): value for value, _label in self.options}
        self.spellings |= self.values

    def means_unknown(self, word: str) -> bool:
        return word not in self.spellings and super().means_unknown(word)

    def labels(self) -> list[tuple[Any, Any]]:
        return [(label, value) for value, label in self.options]

    def read(self, word: str) -> Any:
        if word in self.spellings:
            return self.spellings[word]
        labelled = meanings([*self.spellings.items(), *self.labels()])
        # Without its punctuation, -1 would pass for 1.
        if (key := label_key(word)) in labelled and not key.isdecimal():
            return labelled[key]
        for shape in (CODE_THEN_LABEL, LABEL_THEN_CODE):
            if (both := shape.fullmatch(word)) and both["code"] in self.values:
                value = self.values[both["code"]]
                if labelled.get(label_key(both["label"])) == value:
                    return value
        raise ValidationError(self.how_to_answer())

    def how_to_answer(self) -> str:
        return _("Choose one of: %s.") % ", ".join(self.values)


class Rating(Choice):
    """`na` is an answer here. R writes NA for no answer, which must not pass for one."""

    def to_python(self, value: Any) -> Any:
        return None if self.query_spelling(value) else super().to_python(value)

    def query_spelling(self, typed: Any) -> str:
        if isinstance(typed, str) and typed.strip() == "NA":
            return _("NA is read as “don't know”. For “never did this”, write na.")
        return ""


class YesNo(Choice):
    def __init__(self, question: Any, *, spellings: Mapping[str, int] = {}, **kwargs: Any) -> None:
        kwargs.setdefault("options", YES_NO)
        kwargs.setdefault("unknown", gettext_lazy("Don't know"))
        super().__init__(question, spellings={**YES_NO_WORDS, **spellings}, **kwargs)

    def labels(self) -> list[tuple[Any, Any]]:
        return [*super().labels(), *((label, value) for value, label in YES_NO)]

    def how_to_answer(self) -> str:
        return _("Answer 1 or yes, or 0 or no.")


class Signs(Answer):
    """Any number of named signs. A plain "yes" is a sign that was not named."""

    def to_python(self, value: Any) -> list[str] | None:
        if isinstance(value, list):
            return self.in_order([sign for each in value for sign in self.named(as_word(each))])
        return super().to_python(value)

    def read(self, word: str) -> list[str]:
        if word in ZERO_WORDS:
            return []
        if (answer := yes_or_no(word)) is not None:
            return [UNSPECIFIED_SIGN] if answer else []
        return self.in_order(self.named(word))

    @property
    def codes(self) -> list[str]:
        return [*dict(self.options), UNSPECIFIED_SIGN]

    def in_order(self, signs: list[str]) -> list[str]:
        return [code for code in self.codes if code in signs]

    def labelled(self) -> dict[str, str]:
        """The sign that each code or label stands for. "None of these" stands for ""."""
        codes = [(code, code) for code in self.codes]
        labels = [(label, code) for code, label in self.options]
        nothing = [(label, "") for label in (NONE_OF_THESE, "none", "none of the above")]
        return meanings([*codes, *labels, *nothing])

    def named(self, word: str) -> list[str]:
        if word in self.codes:
            return [word]
        # Labels hold commas and spaces, and exports join them with those. So they are cut out.
        labelled, text = self.labelled(), label_key(word)
        keys = re.findall("|".join(sorted(labelled, key=len, reverse=True)), text)
        if not text or "".join(keys) != text:
            names = ", ".join(dict(self.options))
            raise ValidationError(_("Answer yes or no, or name any of: %s.") % names)
        return [labelled[key] for key in keys]

    def display(self, value: Any) -> str:
        if value is None:
            return _("Not asked")
        labels = dict(self.options)
        return "; ".join(str(labels.get(sign, _("Yes"))) for sign in value) or str(NONE_OF_THESE)


@cache
def country_codes() -> dict[str, str]:
    names = {code: name for code, name in Locale("en").territories.items() if code.isalpha()}
    return {
        **{name.casefold(): code for code, name in names.items()},
        **{code.casefold(): code for code in names},
        **{"uk": "GB", "gbr": "GB", "usa": "US", "ind": "IN", "other": OTHER_COUNTRY},
    }


class Country(Answer):
    def read(self, word: str) -> str:
        if word in country_codes():
            return country_codes()[word]
        key, offered = label_key(word), meanings((label, code) for code, label in self.options)
        for codes in (country_codes(), offered, *map(country_names, locales())):
            if key in codes:
                return codes[key]
        raise ValidationError(_("Give a two-letter country code, such as IN, GB or US."))


class Text(Answer):
    """The family's own words, kept as typed."""

    def to_python(self, value: Any) -> str | None:
        text = "" if value is None else str(value).replace("\r\n", "\n").strip()
        controls = (c for c in text if unicodedata.category(c) in ("Cc", "Cs"))
        if not text.isprintable() and not all(map(str.isspace, controls)):
            raise ValidationError(_("Remove the characters that are not text."))
        if self.max_length and len(text) > self.max_length:
            raise ValidationError(_("Use %s characters or fewer.") % self.max_length)
        return text or None
