"""How much of a language is there, and so who may be offered it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from screening.languages import text
from screening.languages.catalogue import Catalogue, form_key
from screening.languages.installed import ENGLISH, Language, beneath
from screening.languages.lines import Line, all_lines
from screening.languages.places import Readers

# Staff can work with some English. A family or a worker may not be able to.
ENOUGH_FOR_STAFF = 0.5


class Entry(NamedTuple):
    """A row of the spreadsheet: a line, or one plural form of it."""

    line: Line
    code: str
    key: str
    english: str
    # The counts for which this form is used.
    examples: list[int]
    ours: str
    theirs: str


class Tally(NamedTuple):
    readers: Readers
    total: int
    missing: int
    uploaded: int

    @property
    def done(self) -> int:
        return self.total - self.missing

    @property
    def is_enough(self) -> bool:
        if self.readers == Readers.STAFF:
            return self.done >= self.total * ENOUGH_FOR_STAFF
        return not self.missing


@dataclass
class Coverage:
    code: str
    wording: Mapping[str, str]

    def __post_init__(self) -> None:
        self.catalogue, self.base = Catalogue(self.code, self.wording), beneath(self.code)
        self.entries = [entry for line in all_lines() for entry in self.entries_of(line)]

    def entries_of(self, line: Line) -> list[Entry]:
        if not line.plural:
            return [self.entry(line, line.code, line.key, [])]
        return [
            self.entry(line, f"{line.code}-{form}", form_key(line.key, form), examples)
            for form in range(self.catalogue.form_count)
            if (examples := self.catalogue.examples(form))
        ]

    def entry(self, line: Line, code: str, key: str, examples: list[int]) -> Entry:
        english = line.english if examples in ([], [1]) else line.plural
        ours = ""
        if self.base and self.base.code == ENGLISH:
            ours = english
        # Django's word for one of our lines was written for another use, and nobody reviewed it.
        elif self.base or line.is_a_month:
            ours = self.catalogue.on_disk(line.key, examples[0] if examples else None)
        return Entry(line, code, key, english, examples, ours, self.wording.get(key, ""))

    def tallies(self) -> list[Tally]:
        groups = {each: [e for e in self.entries if e.line.readers == each] for each in Readers}
        return [
            Tally(
                readers,
                total=len(group),
                missing=sum(not (entry.theirs or entry.ours) for entry in group),
                uploaded=sum(bool(entry.theirs) for entry in group),
            )
            for readers, group in groups.items()
        ]

    def reach(self) -> int:
        short = next((tally for tally in self.tallies() if not tally.is_enough), None)
        return max(
            short.readers - 1 if short else Readers.STAFF, self.base.reach if self.base else 0
        )

    def language(self, name: str, edition: str, reviewed_by: str, is_by_model: bool) -> Language:
        base, reach = self.base, self.reach()
        shown = (e for e in self.entries if e.line.readers <= min(reach, Readers.WORKERS))
        keeps_ours = any(not e.theirs and not e.line.is_a_month for e in shown)
        read_first = " ".join(entry.theirs or entry.ours for entry in self.entries[:200])
        return Language(
            self.code,
            name,
            reach,
            is_right_to_left=text.is_right_to_left(read_first),
            has_our_translation=bool(base and base.has_our_translation and keeps_ours),
            ours_is_by_model=bool(base and base.ours_is_by_model),
            has_our_english=bool(base and base.code == ENGLISH and keeps_ours),
            edition=edition,
            reviewed_by=reviewed_by,
            upload_is_by_model=is_by_model,
        )
