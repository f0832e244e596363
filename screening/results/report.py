"""All that one person's page or PDF shows. Its words are in whichever language is active."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from screening.results import urgent
from screening.results.corrections import describe_correction
from screening.results.entry import Entry
from screening.results.help_lines import HelpLine, help_lines, lines_for_anywhere
from screening.results.result import Advice, Status
from screening.results.section import Section

LETTER_COUNTRIES = {"US", "CA", "MX", "PH"}


@dataclass
class Report:
    """At most one entry for each form."""

    entries: list[Entry]
    name: str = ""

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

    def sections(self) -> list[Section]:
        """The first gives the report's one action."""
        if self.urgent:
            return [urgent.describe(self.urgent)]
        ranked = sorted(self.entries, key=lambda entry: entry.instrument.rank)
        return [self.section(entry) for entry in ranked]

    def section(self, entry: Entry) -> Section:
        is_beside_main = self.main is not None and entry is not self.main
        section = entry.instrument.describe(entry, is_beside_main=is_beside_main)
        section.changes = describe_correction(entry)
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
        return "letter" if self.answer("country") in LETTER_COUNTRIES else "a4"

    @property
    def leads_to_a_visit(self) -> bool:
        advice = self.main and (self.main.stronger or self.main.result).advice
        return advice in (Advice.FOLLOW_UP, Advice.SEE_DOCTOR)

    def help_lines(self) -> list[HelpLine]:
        return help_lines(self.answer("country")) or lines_for_anywhere()
