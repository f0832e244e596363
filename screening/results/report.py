"""All that one person's page or PDF shows. Its words are in whichever language is active."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, NamedTuple

import segno
from babel.languages import get_official_languages
from django.utils.safestring import SafeString, mark_safe

from screening.results import urgent
from screening.results.corrections import describe_changes, describe_diagnosis
from screening.results.entry import Entry
from screening.results.help_lines import Directory, Row, installed_directory
from screening.results.next_steps import Route, message_to_doctor, route_in
from screening.results.numbers import basis
from screening.results.result import Advice, Status
from screening.results.section import Section
from screening.results.urgent import Call

LETTER_COUNTRIES = {"US", "CA", "MX", "PH"}


def paper_in(country: str | None) -> str:
    return "letter" if country in LETTER_COUNTRIES else "a4"


def precedence(entry: Entry) -> tuple[bool, int]:
    """Only the first section gives an action, so another form's call for a doctor comes first."""
    calls = entry.result.advice == Advice.SEE_DOCTOR and not entry.instrument.is_main
    return not calls, entry.instrument.rank


class Slip(NamedTuple):
    """All that a household is shown of a referral."""

    place: str
    day: date
    code: str
    # Where a clinician looks it up, if the site has a public address.
    address: str = ""
    # The doctor's sheet keeps the result back.
    is_blind: bool = False

    @property
    def qr_code(self) -> SafeString:
        text = f"{self.address}#{self.code}" if self.address else self.code
        return mark_safe(segno.make(text, micro=False).svg_inline(omitsize=True))


@dataclass
class Report:
    """At most one entry for each form."""

    entries: list[Entry]
    name: str = ""
    directory: Directory = field(default_factory=installed_directory)
    # A guess, for as long as they have not said where they live.
    likely_country: str | None = None
    slips: list[Slip] = field(default_factory=list)
    # Draws what the family's sheet says before any result.
    caveats: Callable[[], str] = str
    # When a doctor found dementia, if these results could be read as denying it.
    diagnosed_on: date | None = None

    def entry(self, form: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.form == form), None)

    @property
    def main(self) -> Entry | None:
        return next((entry for entry in self.entries if entry.instrument.is_main), None)

    def answer(self, name: str) -> Any:
        newest_first = sorted(self.entries, key=lambda entry: entry.taken_on, reverse=True)
        return next((entry.given[name] for entry in newest_first if name in entry.given), None)

    @property
    def urgent(self) -> Entry | None:
        return next((e for e in self.entries if e.result.status == Status.URGENT), None)

    @property
    def call(self) -> Call | None:
        if not self.urgent:
            return None
        return urgent.whom_to_call(self.directory, self.answer("country"), self.likely_country)

    def sections(self) -> list[Section]:
        """The first gives the report's one action."""
        if self.urgent and self.call:
            return [urgent.describe(self.urgent, self.call)]
        ranked = sorted(self.entries, key=precedence)
        sections = [self.section(entry) for entry in ranked]
        if self.diagnosed_on:
            sections[0].changes.insert(0, describe_diagnosis(self.diagnosed_on))
        return sections

    def section(self, entry: Entry) -> Section:
        is_beside_main = self.main is not None and entry is not self.main
        section = entry.instrument.describe(entry, is_beside_main=is_beside_main)
        section.changes, section.basis = describe_changes(entry), basis(entry)
        if entry.stronger:
            section.stronger = entry.instrument.describe(replace(entry, result=entry.stronger))
        return section

    @property
    def date(self) -> date:
        return max(entry.latest_day for entry in self.entries)

    @property
    def examples(self) -> str:
        return self.answer("examples") or ""

    @property
    def paper(self) -> str:
        return paper_in(self.answer("country"))

    @property
    def doctors_read_english(self) -> bool:
        country = self.answer("country") or self.likely_country or ""
        return "en" in get_official_languages(country, de_facto=True)

    @property
    def leads_to_a_visit(self) -> bool:
        advice = self.main and (self.main.stronger or self.main.result).advice
        return advice in (Advice.FOLLOW_UP, Advice.SEE_DOCTOR)

    @property
    def mentions_a_doctor(self) -> bool:
        """Whoever came because they noticed changes is told to mention them, whatever the score."""
        is_worried = bool(self.main and self.answer("noticed_changes"))
        return not self.urgent and (self.leads_to_a_visit or is_worried)

    @property
    def route(self) -> Route:
        return route_in(self.answer("country"))

    def message_to_doctor(self) -> list[str]:
        if not self.main:
            return []
        return message_to_doctor(self.section(self.main), self.name, self.examples)

    def help_lines(self) -> list[Row]:
        return self.directory.rows(self.answer("country"), self.likely_country)
