"""Finds reasons to doubt a screening."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date
from itertools import chain, groupby, islice
from operator import itemgetter
from uuid import UUID

from screening.instruments import INSTRUMENTS
from screening.matching.names import same_name
from screening.records import bulk
from screening.records.history import load_facts
from screening.records.models import Flag, Person, Screening
from screening.records.pathway.standing import standing

SECONDS_AN_ITEM = 3
IDENTICAL_IN_A_ROW = 5
YEARS_APART = 3
NOBODY = (Person.Status.MERGED, Person.Status.MISTAKE)


def doubts_about(
    screenings: Sequence[Screening], people: Iterable[Person]
) -> Iterator[tuple[UUID, str]]:
    """For screenings that were just stored or corrected, and their people."""
    duplicates = likely_duplicates(people)
    for screening in screenings:
        if is_too_quick(screening):
            yield screening.pk, Flag.Kind.TOO_QUICK
        if INSTRUMENTS[screening.form].is_read_backwards(screening.answers):
            yield screening.pk, Flag.Kind.READ_BACKWARDS
        if screening.person_id in duplicates:
            yield screening.pk, Flag.Kind.DUPLICATE
    for pk in repeating_answers(screenings):
        yield pk, Flag.Kind.SAME_ANSWERS


def is_too_quick(screening: Screening) -> bool:
    if not (screening.started_at and screening.finished_at):
        return False
    items = len(screening.pattern.replace("-", ""))
    seconds = (screening.finished_at - screening.started_at).total_seconds()
    return 0 <= seconds < SECONDS_AN_ITEM * items


def repeating_answers(screenings: Sequence[Screening]) -> Iterator[UUID]:
    """Those that end a run of identical checks by one worker. One query for each worker."""
    new_by_worker = defaultdict(set)
    for screening in screenings:
        if screening.worker_id and screening.pattern:
            new_by_worker[screening.worker_id].add(screening.pk)
    for worker, new in new_by_worker.items():
        latest = bulk.rows(
            "SELECT id, pattern FROM records_screening WHERE worker_id = %s AND pattern != ''"
            " ORDER BY received_at DESC, finished_at DESC LIMIT %s",
            [worker, len(new) + IDENTICAL_IN_A_ROW - 1],
        )
        for _pattern, run in groupby(reversed(latest), key=itemgetter(1)):
            ends = (bulk.as_uuid(pk) for pk, _ in islice(run, IDENTICAL_IN_A_ROW - 1, None))
            yield from new.intersection(ends)


def could_be_one(first: Person, second: Person) -> bool:
    """Of two namesakes."""
    if first.status in NOBODY or second.status in NOBODY:
        return False
    if first.sex and second.sex and first.sex != second.sex:
        return False
    age, other_age = first.age_on(date.today()), second.age_on(date.today())
    return age is None or other_age is None or abs(age - other_age) <= YEARS_APART


def kept_apart(person_ids: Collection[UUID]) -> set[frozenset[UUID]]:
    return {
        frozenset((pk, UUID(fact["other"])))
        for pk, facts in load_facts(person_ids).items()
        for fact in standing([each.flat for each in facts])
        if fact["kind"] == "kept_apart"
    }


def namesakes_of(people: Sequence[Person]) -> Iterator[tuple[Person, Person]]:
    """Each with each of the others of their village who have a like name."""
    by_key = defaultdict(list)
    for person in people:
        by_key[person.village_id, person.name_key].append(person)
    alike = defaultdict(list)
    for batch in bulk.batches(by_key, bulk.MOST_VALUES // 2):
        pairs = ", ".join(["(%s, %s)"] * len(batch))
        for pk, name, village, key in bulk.rows(
            f"SELECT id, name, village_id, name_key FROM (VALUES {pairs}) AS wanted"
            " JOIN records_person ON village_id = column1 AND name_key = column2",
            [*chain.from_iterable(batch)],
        ):
            for person in by_key[village, key]:
                if same_name(person.name, name) and person.pk != (found := bulk.as_uuid(pk)):
                    alike[found].append(person)
    for other in bulk.select(Person, "id", alike):
        yield from ((person, other) for person in alike[other.pk])


def likely_duplicates(people: Iterable[Person]) -> dict[UUID, list[Person]]:
    """For each who has any: the others of that village with a like name, sex and age."""
    named = [person for person in people if person.village_id and person.name_key]
    pairs = [pair for pair in namesakes_of(named) if could_be_one(*pair)]
    apart = kept_apart({person.pk for pair in pairs for person in pair})
    duplicates = defaultdict(list)
    for person, other in pairs:
        if {person.pk, other.pk} not in apart:
            duplicates[person.pk].append(other)
    return dict(duplicates)
