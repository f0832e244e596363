"""
What a phone lacks. A cursor finds what changed. A checksum catches what no cursor can: people who
left her list, and a change that was committed late.
"""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db import transaction

from screening.fieldwork.sync import format_1, wire
from screening.fieldwork.sync.workplace import Workplace
from screening.records import audit, bulk
from screening.records.actions import Action
from screening.records.history import History, histories_of
from screening.records.models import Account, Erasure, Person, Revision, Screening
from screening.records.models.facts import EPOCH
from screening.records.models.phones import Holding
from screening.records.services import locks

PERSON_FIELDS = (
    *("id", "stamp", "seen", "status", "name", "household", "phone", "sex", "education_years"),
    *("birth_date", "stated_age", "stated_age_on", "consent", "consent_version", "outside_id"),
)
SCREENING_FIELDS = (
    *("id", "form", "taken_on", "told_advice"),
    *("review_state", "review_note", "is_withdrawn"),
)
# The table reads none of these, and the person's fields already show what they did.
KEPT_BACK = ("details_changed", "merged", "kept_apart", "chosen", "accepted")
# For so long she can still undo a death, a move or a registration.
UNDO_DAYS = 90
CURSOR = "%Y%m%d%H%M%S%f"


def on_her_phone(workplace: Workplace, wire_format: int, now: datetime) -> tuple[str, list[Any]]:
    """As SQL, since every sync asks it twice: her list, and those who have lately left it."""
    sites, shown = workplace.site_ids or [0], "status = 'active'"
    values: list[Any] = [workplace.worker.pk, *sites]
    if wire_format > 1:
        shown = f"({shown} OR status != 'merged' AND changed_at > %s)"
        values.append(
            stored("changed_at", datetime.combine(now.date() - timedelta(UNDO_DAYS), time.min, UTC))
        )
    return f"worker_id = %s AND site_id IN ({bulk.marks(sites)}) AND {shown}", values


def stored(field: str, value: Any) -> Any:
    return bulk.prepared(bulk.fields_of(Person)[field], [value])[0]


def screenings_by_person(ids: list[UUID]) -> dict[UUID, list[dict[str, Any]]]:
    screenings = [
        each for each in bulk.select(Screening, "person_id", ids) if each.form in wire.FORMS
    ]
    revisions = bulk.select(Revision, "screening_id", [each.pk for each in screenings])
    by_number = {(each.screening_id, each.number): each for each in revisions}
    found = defaultdict(list)
    for each in sorted(screenings, key=lambda s: (s.taken_on, s.finished_at or s.received_at)):
        if revision := by_number.get((each.pk, each.revision_number)):
            row = {name: getattr(each, name) for name in SCREENING_FIELDS}
            row |= {"revision": revision.number, "form_version": revision.form_version}
            found[each.person_id].append(
                row | {"answers": revision.answers, "result": revision.result}
            )
    return found


def facts_for_phone(
    history: History, worker: Account, names: dict[Any, str]
) -> list[dict[str, Any]]:
    sent = []
    for fact, flat in zip(history.facts, history.flat, strict=True):
        # The table reads an assignment only in the place of a registration.
        if fact.kind in KEPT_BACK or (fact.kind == "assigned" and history.was_registered):
            continue
        if fact.kind in ("registered", "assigned"):
            flat = {
                key: flat[key] for key in ("id", "kind", "at", "on", "set_aside") if key in flat
            }
        is_hers = fact.author_id == worker.pk and not fact.is_by_staff
        sent.append(flat | ({"mine": True} if is_hers else {"by": names.get(fact.author_id, "")}))
    return sent


def people_for_phone(
    worker: Account, people: list[Person], wire_format: int
) -> list[dict[str, Any]]:
    ids = [person.pk for person in people]
    screenings = screenings_by_person(ids)
    sent: list[dict[str, Any]] = [
        {name: getattr(person, name) for name in PERSON_FIELDS}
        | {"village": person.village_id, "screenings": screenings[person.pk]}
        # A phone tells the site from the village, which a family may not have found in the list.
        | ({} if person.village_id else {"site": person.site_id})
        for person in people
    ]
    if wire_format == 1:
        format_1.add_referrals_and_attempts(sent)
        return sent
    histories = histories_of(ids)
    authors = {fact.author_id for history in histories.values() for fact in history.facts}
    others = bulk.select(Account, "id", authors - {None, worker.pk})
    names = {account.pk: str(account) for account in others}
    return [
        each | {"facts": facts_for_phone(histories[each["id"]], worker, names)} for each in sent
    ]


def note_holdings(worker: Account, fetched: Collection[UUID], gone: Collection[UUID]) -> None:
    held = {
        each.person_id
        for each in bulk.select(Holding, "person_id", fetched)
        if each.worker_id == worker.pk
    }
    if not (new := set(fetched) - held) and not gone:
        return
    with transaction.atomic():
        locks.lock_records()
        for batch in bulk.batches(gone, bulk.MOST_VALUES):
            Holding.objects.filter(worker=worker, person__in=batch).delete()
        unerased = Person.objects.filter(pk__in=new).values_list("pk", flat=True)
        Holding.objects.bulk_create(
            [Holding(worker=worker, person_id=pk) for pk in unerased], ignore_conflicts=True
        )
        if new:
            audit.log(worker, Action.SYNC_FETCH, *map(audit.About, new))


def tally(worker: Account, month: date) -> dict[str, Any]:
    """Counted here, since people who have left her list still count."""
    (screened, referred), *_none = bulk.rows(
        "SELECT COUNT(*), COUNT(referral.id) FROM records_screening screening"
        " LEFT JOIN records_referral referral ON referral.screening_id = screening.id"
        " WHERE worker_id = %s AND received_at >= %s AND taken_on >= %s AND NOT is_withdrawn",
        [worker.pk, str(month - timedelta(2)), str(month)],
    )
    attempts = bulk.rows(
        "SELECT outcome, COUNT(*) FROM records_attempt"
        " WHERE worker_id = %s AND made_on >= %s GROUP BY 1",
        [worker.pk, str(month)],
    )
    return {
        "month": f"{month:%Y-%m}",
        "screening": screened,
        "referred": referred,
        **dict(attempts),
    }


def position_of(cursor: str) -> tuple[datetime, UUID]:
    """One that cannot be read starts from the beginning, of time or of its moment."""
    moment, pk = EPOCH, UUID(int=0)
    with suppress(ValueError):
        moment = max(
            moment, datetime.fromisoformat(f"{cursor[:8]}T{cursor[8:14]}.{cursor[14:20]}Z")
        )
        pk = UUID(cursor[21:])
    return moment, pk


def changes_for(
    workplace: Workplace, request: wire.SyncRequest, fetch: wire.Fetch, now: datetime
) -> wire.Changes:
    worker, (hers, values) = workplace.worker, on_her_phone(workplace, request.format, now)
    cursor, gone = fetch.cursor, []
    if fetch.holding is not None:
        rows = bulk.rows(
            f"SELECT id, stamp FROM records_person WHERE {hers} ORDER BY changed_at", values
        )
        stamps = {bulk.as_uuid(pk): stamp for pk, stamp in rows}
        gone = [pk for pk in fetch.holding if pk not in stamps]
        stale = [
            pk
            for pk in stamps
            if pk.hex.startswith(fetch.group) and fetch.holding.get(pk) != stamps[pk]
        ]
        for oldest in bulk.select(Person, "id", stale[:1]):
            cursor = f"{oldest.changed_at:{CURSOR}}"
    moment, last = position_of(cursor)
    page = bulk.where(
        Person,
        f"{hers} AND (changed_at, id) > (%s, %s) ORDER BY changed_at, id LIMIT %s",
        [*values, stored("changed_at", moment), stored("id", last), wire.PEOPLE_A_PAGE + 1],
    )
    ((checksum,),) = bulk.rows(f"SELECT SUM(stamp) FROM records_person WHERE {hers}", values)
    page, more = page[: wire.PEOPLE_A_PAGE], len(page) > wire.PEOPLE_A_PAGE
    note_holdings(worker, [person.pk for person in page], gone)
    zone = ZoneInfo(workplace.sites[0]["time_zone"]) if workplace.sites else None
    return wire.Changes(
        people=people_for_phone(worker, page, request.format),
        gone=gone,
        erased=[
            each.pk
            for each in bulk.select(
                Erasure, "person_id", {*gone, *fetch.others} - {each.pk for each in page}
            )
        ],
        cursor=f"{page[-1].changed_at:{CURSOR}} {page[-1].pk}" if page else cursor,
        more=more,
        checksum=checksum or 0,
        tally=tally(worker, now.astimezone(zone).date().replace(day=1)),
        setup=workplace.setup(fetch.setup),
    )
