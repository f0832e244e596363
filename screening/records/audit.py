"""The one way into the audit trail. Called explicitly, since signals miss bulk writes."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from screening.records import bulk
from screening.records.actions import Action
from screening.records.models import Account, AuditEvent, Person


class About(NamedTuple):
    """A person, or one of their records, where only the ids are at hand."""

    person_id: UUID | None
    record_id: object = None


def identify(subject: Any) -> About:
    if isinstance(subject, About):
        return About(subject.person_id, subject.record_id or subject.person_id)
    if isinstance(subject, Person):
        return About(subject.pk, subject.pk)
    return About(getattr(subject, "person_id", None), getattr(subject, "pk", subject))


def entries(
    actor: Account | None, action: Action, *subjects: object, detail: str = ""
) -> list[AuditEvent]:
    """Unsaved, one for each subject: a row, an `About` or an id. Only ids are kept."""
    shared = {
        "at": timezone.now(),
        "actor_id": actor.pk if actor else None,
        "kind": action.kind.value,
        "action": action.value,
        "detail": detail,
    }
    return [
        AuditEvent(person_id=person_id, subject=str(record_id), **shared)
        for person_id, record_id in map(identify, subjects or [""])
    ]


def save(events: Sequence[AuditEvent]) -> None:
    bulk.insert(events)


def save_values(values: Iterable[tuple[datetime, int | None, Action, str, str, UUID]]) -> None:
    """For many at once. Each is its time, actor's id, action, detail, subject and person's id."""
    names = ["at", "actor_id", "action", "detail", "subject", "person_id", "kind"]
    bulk.insert_values(AuditEvent, names, ((*each, each[2].kind) for each in values))


def log(actor: Account | None, action: Action, *subjects: object, detail: str = "") -> None:
    save(entries(actor, action, *subjects, detail=detail))


def about(person_id: UUID) -> Q:
    """
    Matches a person's entries, with those of every record that was merged with theirs and of every
    screening that was moved to or from them. It reads the trail alone, so erasure changes nothing.
    """

    def subjects(action: Action, people: set[UUID]) -> set[str]:
        events = AuditEvent.objects.filter(person_id__in=people, action=action)
        return set(events.values_list("subject", flat=True))

    same, found = set(), {person_id}
    while found:
        same |= found
        found = set(map(UUID, subjects(Action.MERGE, found))) - same
    return Q(person_id__in=same) | Q(subject__in=subjects(Action.MOVE_SCREENING, same))
