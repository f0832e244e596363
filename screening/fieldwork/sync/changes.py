"""
What a phone lacks. A cursor finds what changed. A checksum catches what no cursor can: people who
left her list, and a change that was committed late.
"""

import hashlib
import json
import zlib
from collections import defaultdict
from datetime import date, datetime
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import Count, F, Q, QuerySet

from screening.fieldwork.sync import wire
from screening.records import audit
from screening.records.actions import Action
from screening.records.model_versions import active_models
from screening.records.models import (
    Account,
    Attempt,
    Erasure,
    Facility,
    Person,
    Referral,
    Revision,
    Screening,
    Village,
)
from screening.records.models.phones import Holding
from screening.records.scope import people_of

PERSON_FIELDS = (
    *("id", "name", "household", "village", "phone", "sex", "education_years"),
    *("birth_date", "stated_age", "stated_age_on", "consent", "consent_version"),
)
SCREENING_FIELDS = ("id", "form", "taken_on", "told_advice", "review_state", "review_note")
REFERRAL_FIELDS = ("facility", "code", "due_on", "state", "diagnosis")


def her_list(worker: Account) -> QuerySet[Person]:
    return people_of(worker).filter(status=Person.Status.ACTIVE)


def stamp(position: str) -> int:
    return zlib.crc32(position.encode())


def screenings_by_person(ids: list[UUID]) -> dict[UUID, list[dict[str, Any]]]:
    referrals = Referral.objects.filter(screening__person__in=ids)
    slips = {row.pop("screening"): row for row in referrals.values("screening", *REFERRAL_FIELDS)}
    latest = Revision.objects.filter(
        screening__person__in=ids,
        screening__form__in=wire.FORMS,
        number=F("screening__revision_number"),
    ).order_by("screening__taken_on", "screening__finished_at", "screening__received_at")
    columns = [f"screening__{name}" for name in SCREENING_FIELDS]
    found = defaultdict(list)
    for person, number, answers, result, *values in latest.values_list(
        "screening__person", "number", "answers", "result", *columns
    ):
        row = dict(zip(SCREENING_FIELDS, values, strict=True))
        row |= {"revision": number, "answers": answers, "result": result}
        row["referral"] = slips.get(row["id"])
        if row["referral"] or row["review_state"] != Screening.Review.REJECTED:
            found[person].append(row)
    return found


def people_for_phone(worker: Account, positions: dict[UUID, str]) -> list[dict[str, Any]]:
    if not positions:
        return []
    people: list[Any] = list(her_list(worker).filter(pk__in=positions).values(*PERSON_FIELDS))
    ids = [person["id"] for person in people]
    screenings = screenings_by_person(ids)
    attempts = Attempt.objects.filter(person__in=ids).order_by("made_on")
    last_attempt = {row["person"]: row for row in attempts.values("person", "outcome", "made_on")}
    for person in people:
        pk = person["id"]
        person |= {"screenings": screenings[pk], "attempt": last_attempt.get(pk)}
        person["stamp"] = stamp(positions[pk])
    held = Holding.objects.filter(worker=worker, person__in=ids).values_list("person", flat=True)
    if new := set(ids) - set(held):
        holdings = [Holding(worker=worker, person_id=pk) for pk in new]
        Holding.objects.bulk_create(holdings, ignore_conflicts=True)
        audit.log(worker, Action.SYNC_FETCH, *map(audit.About, new))
    return people


def setup_for(worker: Account) -> dict[str, Any]:
    """Her places, and the models that score."""
    sites = list(worker.sites.values("id", "country", "time_zone"))
    in_sites = Q(site__in=[site["id"] for site in sites])
    models = active_models(*wire.FORMS)
    setup = {
        "sites": sites,
        "villages": list(Village.objects.filter(in_sites).values("id", "name", "site")),
        "facilities": list(Facility.objects.filter(in_sites).values("id", "name", "site")),
        "model_versions": {form: model.version for form, model in models.items()},
    }
    version = hashlib.sha256(json.dumps(setup).encode()).hexdigest()[:16]
    return {**setup, "version": version, "models": {f: m.document for f, m in models.items()}}


def tally(worker: Account, month: date) -> dict[str, Any]:
    """Counted here, since people who have left her list still count."""
    screenings = Screening.objects.filter(worker=worker, taken_on__gte=month)
    attempts = Attempt.objects.filter(worker=worker, made_on__gte=month)
    return {
        "month": f"{month:%Y-%m}",
        **screenings.aggregate(screening=Count("pk"), referred=Count("referral")),
        **dict(attempts.values_list("outcome").annotate(Count("pk"))),
    }


def changes_for(worker: Account, fetch: wire.Fetch, now: datetime) -> wire.Changes:
    rows = her_list(worker).values_list("pk", "changed_at")
    positions = {pk: f"{changed_at:%Y%m%d%H%M%S%f} {pk}" for pk, changed_at in rows}
    cursor, gone = fetch.cursor, []
    if fetch.holding is not None:
        gone = [pk for pk in fetch.holding if pk not in positions]
        stale = [at for pk, at in positions.items() if fetch.holding.get(pk) != stamp(at)]
        # Without its last character, a position sorts just before itself.
        cursor = min(stale)[:-1] if stale else cursor
    due = sorted((at, pk) for pk, at in positions.items() if at > cursor)
    page = due[: wire.PEOPLE_A_PAGE]
    setup = setup_for(worker)
    zone = ZoneInfo(setup["sites"][0]["time_zone"]) if setup["sites"] else None
    erased = Erasure.objects.filter(pk__in={*gone, *fetch.others} - positions.keys())
    return wire.Changes(
        people=people_for_phone(worker, {pk: at for at, pk in page}),
        gone=gone,
        erased=list(erased.values_list("pk", flat=True)),
        cursor=page[-1][0] if page else cursor,
        more=len(due) > len(page),
        checksum=sum(map(stamp, positions.values())),
        tally=tally(worker, now.astimezone(zone).date().replace(day=1)),
        setup=None if setup["version"] == fetch.setup else setup,
    )
