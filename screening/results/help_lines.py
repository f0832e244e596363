"""Who to call, by country: the bundled lines, under an operator's file and an admin's edits."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _
from pydantic import TypeAdapter

from screening import languages

EMERGENCY = "emergency"
KINDS = {
    EMERGENCY: _("Emergency"),
    "advice": _("Urgent medical advice"),
    "dementia": _("Dementia help line"),
    "crisis": _("In crisis or suicidal"),
    "abuse": _("Harm to an older person"),
}


def country_name(code: str) -> str:
    return languages.active().locale.territories.get(code, code)


def dialled(number: str) -> str:
    return "".join(sign for sign in number if sign.isdigit() or sign == "+")


class HelpLine(NamedTuple):
    country: str
    kind: str
    # Empty takes the line away.
    number: str
    organisation: str = ""

    @property
    def digits(self) -> str:
        return dialled(self.number)

    @property
    def shown(self) -> str:
        return languages.as_dialled(self.number)

    @property
    def country_name(self) -> str:
        return country_name(self.country)

    @property
    def run_by(self) -> str:
        return self.organisation and gettext(self.organisation)


class Row(NamedTuple):
    """A line as it is listed."""

    label: str
    line: HelpLine


BUNDLED = (
    HelpLine("IN", EMERGENCY, "112"),
    HelpLine("IN", "dementia", "8585 990 990", gettext_noop("Dementia India Alliance")),
    HelpLine("IN", "crisis", "14416", gettext_noop("Tele MANAS")),
    HelpLine("IN", "abuse", "14567", gettext_noop("Elderline")),
    HelpLine("GB", EMERGENCY, "999"),
    HelpLine("GB", "advice", "111", gettext_noop("NHS, not in Northern Ireland")),
    HelpLine("GB", "dementia", "0333 150 3456", gettext_noop("Alzheimer's Society")),
    HelpLine("GB", "crisis", "116 123", gettext_noop("Samaritans")),
    HelpLine("GB", "abuse", "0808 808 8141", gettext_noop("Hourglass")),
    HelpLine("US", EMERGENCY, "911"),
    HelpLine("US", "dementia", "1-800-272-3900", gettext_noop("Alzheimer's Association")),
    HelpLine("US", "crisis", "988", gettext_noop("Suicide & Crisis Lifeline")),
    HelpLine("US", "abuse", "1-800-677-1116", gettext_noop("Eldercare Locator")),
)


@dataclass(frozen=True)
class Directory:
    lines: tuple[HelpLine, ...]

    def changed_by(self, changes: Iterable[HelpLine]) -> "Directory":
        latest = {(line.country, line.kind): line for line in (*self.lines, *changes)}
        return Directory(tuple(line for line in latest.values() if line.number))

    @property
    def countries(self) -> list[str]:
        return list(dict.fromkeys(line.country for line in self.lines))

    def of_kind(self, kind: str) -> list[HelpLine]:
        return [line for line in self.lines if line.kind == kind]

    def line(self, country: str | None, kind: str) -> HelpLine | None:
        return next((line for line in self.of_kind(kind) if line.country == country), None)

    def rows(self, country: str | None, likely: str | None = None) -> list[Row]:
        """Without lines for `country`: each country's most urgent two, the likely one's first."""
        if country in self.countries:
            own = (self.line(country, kind) for kind in KINDS)
            return [Row(str(KINDS[line.kind]), line) for line in own if line]
        lines = self.of_kind(EMERGENCY) + self.of_kind("crisis")
        lines.sort(key=lambda line: (line.country != likely, line.country))
        return [Row(f"{KINDS[line.kind]}: {line.country_name}", line) for line in lines]


@cache
def installed_directory() -> Directory:
    """Before any edit in the console."""
    if not settings.HELP_LINES_FILE:
        return Directory(BUNDLED)
    try:
        content = json.loads(Path(settings.HELP_LINES_FILE).read_bytes())
        given = TypeAdapter(dict[str, dict[str, str]]).validate_python(content)
    except (OSError, ValueError) as error:
        raise ImproperlyConfigured(f"HELP_LINES_FILE cannot be used: {error}") from error
    if unknown := {kind for numbers in given.values() for kind in numbers} - set(KINDS):
        raise ImproperlyConfigured(f"HELP_LINES_FILE: {min(unknown)} is none of {', '.join(KINDS)}")
    # Another number may be another organisation's, so it does not inherit the bundled name.
    return Directory(BUNDLED).changed_by(
        HelpLine(country.upper(), kind, number)
        for country, numbers in given.items()
        for kind, number in numbers.items()
    )
