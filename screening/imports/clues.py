"""Finds the few people who are worth comparing with a row."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from uuid import UUID

from screening.imports.entries import Entry, id_clue, plain
from screening.matching.names import name_key
from screening.matching.phones import SHORTEST, numbers_in

# Each begins with a name's key or the end of a phone number.
Clue = tuple[Any, ...]


def phone_ends(entry: Entry) -> list[str]:
    return [number[-SHORTEST:] for number in numbers_in(entry.phone)] if entry.phone else []


def clues(entry: Entry, key: str) -> Iterator[Clue]:
    """What someone must share with a row, to be compared with it though born in other years."""
    if entry.household:
        yield key, name_key(entry.household)
    for end in phone_ends(entry):
        yield key, end
        # The name itself may have been mended.
        yield end, entry.birth_year, entry.sex, plain(entry.household)


class Index:
    """Most of a site is like no row of a file, so clues are worked out only once asked for."""

    def __init__(self) -> None:
        self.people: dict[Clue, list[UUID]] = defaultdict(list)
        self.waiting: dict[str, list[tuple[UUID, Entry, str]]] = defaultdict(list)
        # The first to have each health id, so that one that many share cannot slow a file.
        self.with_id: dict[str, UUID] = {}

    def add(self, pk: UUID, entry: Entry, key: str) -> None:
        for start in (key, *phone_ends(entry)):
            self.waiting[start].append((pk, entry, key))
        if entry.outside_id and (clue := id_clue(entry.outside_id)):
            self.with_id.setdefault(clue, pk)

    def having(self, clue: Clue) -> list[UUID]:
        """A name's key with a year of birth is a clue too."""
        for pk, entry, key in self.waiting.pop(clue[0], ()):
            for each in ((key, entry.birth_year), *clues(entry, key)):
                if each[0] == clue[0]:
                    self.people[each].append(pk)
        return self.people.get(clue, [])
