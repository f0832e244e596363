"""Finds the few people who are worth comparing with a row."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from uuid import UUID

from screening.imports.entries import Entry, id_clue, plain
from screening.matching.names import name_key
from screening.matching.phones import SHORTEST, numbers_in
from screening.records.flags import YEARS_APART

# Each begins with a name's key or the end of a phone number.
Clue = tuple[Any, ...]
# With their name's key.
Known = tuple[UUID, Entry, str]


@lru_cache(maxsize=1024)
def phone_ends(phone: str) -> list[str]:
    return [number[-SHORTEST:] for number in numbers_in(phone)]


def clues(entry: Entry, key: str) -> Iterator[Clue]:
    """What someone must share with a row, to be compared with it though born in other years."""
    if entry.household:
        yield key, name_key(entry.household)
    for end in phone_ends(entry.phone):
        yield key, end
        # The name itself may have been mended.
        yield end, entry.birth_year, entry.sex, plain(entry.household)


class Index:
    def __init__(self) -> None:
        self.people: dict[Clue, list[UUID]] = defaultdict(list)
        # By their name's key, and then their year of birth.
        self.namesakes: dict[str, dict[int, list[UUID]]] = defaultdict(dict)
        # Those whose clues are not worked out yet, by what the clues begin with.
        self.waiting: dict[str, list[Known]] = defaultdict(list)
        self.with_phones: list[Known] = []
        self.with_ids: list[Known] = []
        # The first to have each health id, so that one that many share cannot slow a file.
        self.holders: dict[str, UUID] = {}

    def add(self, pk: UUID, entry: Entry, key: str) -> None:
        self.namesakes[key].setdefault(entry.birth_year, []).append(pk)
        for clue in clues(entry, key):
            self.people[clue].append(pk)
        if entry.outside_id:
            self.with_ids.append((pk, entry, key))

    def add_stored(self, pk: UUID, entry: Entry, key: str) -> None:
        """Most of a site is like no row of a file, so their clues wait until asked for."""
        self.waiting[key].append(known := (pk, entry, key))
        if entry.phone:
            self.with_phones.append(known)
        if entry.outside_id:
            self.with_ids.append(known)

    def holder_of(self, outside_id: str) -> UUID | None:
        for pk, entry, _key in self.with_ids:
            if clue := id_clue(entry.outside_id):
                self.holders.setdefault(clue, pk)
        self.with_ids.clear()
        return self.holders.get(id_clue(outside_id))

    def born_about(self, year: int, key: str) -> list[UUID]:
        """Those of a like name, with any whose year is not known."""
        self.catch_up(key)
        by_year = self.namesakes.get(key, {})
        years = by_year.keys() & (*range(year - YEARS_APART, year + YEARS_APART + 1), 0)
        return [pk for each in years for pk in by_year[each]]

    def linked_to(self, entry: Entry, key: str) -> set[UUID]:
        while entry.phone and self.with_phones:
            known = self.with_phones.pop()
            for end in phone_ends(known[1].phone):
                self.waiting[end].append(known)
        linked: set[UUID] = set()
        for clue in clues(entry, key):
            self.catch_up(clue[0])
            linked.update(self.people.get(clue, ()))
        return linked

    def catch_up(self, start: str) -> None:
        for pk, entry, key in self.waiting.pop(start, ()):
            if key == start:
                self.namesakes[key].setdefault(entry.birth_year, []).append(pk)
            for clue in clues(entry, key):
                if clue[0] == start:
                    self.people[clue].append(pk)
