"""Gives every stored row the facts that would have made it, and every person their next step."""

from collections import defaultdict
from datetime import UTC, date, datetime, time
from typing import Any
from uuid import UUID, uuid4
from zoneinfo import ZoneInfo

from django.db import migrations
from django.db.models import OuterRef, Subquery
from django.utils import timezone

from screening.records import bulk, summaries
from screening.records.history import History
from screening.records.models.facts import MILLISECOND, Fact
from screening.records.models.people import new_stamp

BATCH = 2000
DETAILS = (
    *("name", "household", "phone", "sex", "education_years"),
    *("stated_age", "consent", "consent_version"),
)
FACT_COLUMNS = (
    *("id", "person_id", "kind", "data", "author_id", "role"),
    *("happened_at", "day", "arrived_at", "seen", "held"),
)
STEP_COLUMNS = (
    *("name_key", "next_step", "next_due", "need", "need_due"),
    *("is_urgent", "awaits_referral", "finding"),
)


def grade(form: str, result: dict[str, Any]) -> str:
    """The row of the table for a result that release 0.1.0 gave."""
    advice, reasons = result["advice"], result["detail"].get("reasons", ())
    if advice == "see_doctor" and "rapid_decline" in reasons:
        return "see_doctor_soon"
    if advice in ("urgent", "see_doctor"):
        return advice
    if form != "memory":
        return "other"
    is_incomplete = result["status"] == "insufficient" or (advice == "follow_up" and not reasons)
    return "incomplete" if is_incomplete else advice


def grouped(rows: Any, key: str) -> dict[Any, list[Any]]:
    groups = defaultdict(list)
    for row in rows:
        groups[getattr(row, key)].append(row)
    return groups


class Story:
    """One person's facts."""

    def __init__(self, person: Any, zone: ZoneInfo, roles: dict[int, str]) -> None:
        self.person, self.zone, self.roles = person, zone, roles
        self.now = timezone.now()
        self.facts: list[Fact] = []

    def at(self, day: date, clock: time) -> datetime:
        return datetime.combine(day, clock, self.zone).astimezone(UTC)

    def add(
        self,
        kind: str,
        at: datetime,
        data: dict[str, Any],
        *,
        after: Fact | None = None,
        day: date | None = None,
        by: int | None = None,
        role: str = "system",
        pk: UUID | None = None,
    ) -> Fact:
        at = min(at, self.now).replace(microsecond=at.microsecond // 1000 * 1000)
        at = max(at, after.happened_at + MILLISECOND) if after else at
        # Each row was written over the last, so no two of these are in conflict.
        fact = Fact(
            id=pk or uuid4(),
            person_id=self.person.pk,
            kind=kind,
            data=data,
            author_id=by,
            role=self.roles[by] if by else role,
            happened_at=at,
            day=day or at.astimezone(self.zone).date(),
            arrived_at=at,
            seen=at,
        )
        self.facts.append(fact)
        return fact

    def last(self) -> Fact | None:
        return max(self.facts, key=lambda fact: fact.happened_at, default=None)

    def register(self, is_family: bool) -> None:
        person = self.person
        if is_family:
            if person.name:
                self.add("details_changed", person.created_at, {"name": person.name}, role="family")
            return
        data = {name: getattr(person, name) for name in DETAILS}
        data |= {name: getattr(person, f"{name}_id") for name in ("village", "site", "worker")}
        for name in ("birth_date", "stated_age_on"):
            data[name] = getattr(person, name) and str(getattr(person, name))
        self.add("registered", person.created_at, data)

    def screen(self, screening: Any, revisions: list[Any]) -> Fact:
        moments = (screening.finished_at, screening.received_at)
        on_the_day = (
            m for m in moments if m and m.astimezone(self.zone).date() == screening.taken_on
        )
        made_at = next(on_the_day, self.at(screening.taken_on, time.max))
        versions: list[Fact] = []
        for revision in revisions:
            advice = revision.result["advice"]
            is_family = screening.source == "family" and not revision.author_id
            by = revision.author_id or (
                screening.worker_id if screening.source == "field" else None
            )
            told = advice if is_family or (by and by == screening.worker_id) else None
            data = {
                "screening": str(screening.id),
                "form": screening.form,
                "revision": revision.number,
                "advice": advice,
                "value": grade(screening.form, revision.result),
                "told": told if versions else screening.told_advice or told,
            }
            when = {"after": versions[-1]} if versions else {"day": screening.taken_on}
            at = revision.created_at if versions else made_at
            versions.append(
                self.add(
                    "screened", at, data, by=by, role="family" if is_family else "system", **when
                )
            )
        if screening.review_state != "new" or screening.reviewed_by_id or screening.review_note:
            data = {"screening": str(screening.id), "of": str(versions[-1].pk)}
            data |= {"value": screening.review_state, "note": screening.review_note}
            self.add(
                "reviewed",
                screening.received_at,
                data,
                after=versions[-1],
                by=screening.reviewed_by_id,
            )
        return versions[0]

    def refer(self, referral: Any, screened: Fact) -> None:
        about = {"referral": str(referral.id)}
        slip = {
            "facility": referral.facility_id,
            "code": referral.code,
            "due_on": str(referral.due_on),
        }
        slip |= {"screening": str(referral.screening_id), "reason": ""}
        made = self.add(
            "referred", referral.created_at, about | slip, after=screened, pk=referral.id
        )
        if referral.diagnosis or referral.state in ("attended", "declined"):
            kind = "finding" if referral.diagnosis else "followed_up"
            data, day = about | {"value": referral.diagnosis or referral.state}, referral.closed_on
            self.add(kind, self.at(day, time.min), data, after=made, day=day)


class Converter:
    def __init__(self, apps: Any) -> None:
        self.model = lambda name: apps.get_model("records", name)
        sites = self.model("Site").objects.values_list("pk", "time_zone")
        self.zones = {
            None: timezone.get_default_timezone(),
            **{pk: ZoneInfo(zone) for pk, zone in sites},
        }
        self.roles = dict(self.model("Account").objects.values_list("pk", "role"))

    def rows(self, name: str, columns: str, **filters: Any) -> Any:
        return self.model(name).objects.filter(**filters).values_list(*columns.split(), named=True)

    def stories(self, ids: list[UUID]) -> tuple[dict[UUID, Story], dict[UUID, Any]]:
        """Of these people and whoever is merged into them, and their referrals by screening."""
        people = [*bulk.select(self.model("Person"), "id", ids)]
        merged = grouped(bulk.select(self.model("Person"), "merged_into_id", ids), "merged_into_id")
        theirs = {"person__gte": ids[0], "person__lte": ids[-1]}
        families = {row.person_id for row in self.rows("Journey", "person_id", **theirs)}
        columns = "id person_id form source worker_id taken_on received_at finished_at told_advice review_state review_note reviewed_by_id"
        screenings = grouped(self.rows("Screening", columns, **theirs), "person_id")
        through = {f"screening__{name}": value for name, value in theirs.items()}
        columns = "screening_id number result author_id created_at"
        revisions = grouped(
            self.rows("Revision", columns, **through).order_by("number"), "screening_id"
        )
        columns = "id screening_id facility_id code due_on state diagnosis closed_on created_at"
        referrals = {row.screening_id: row for row in self.rows("Referral", columns, **theirs)}
        attempts = grouped(
            self.rows("Attempt", "id person_id worker_id outcome made_on", **theirs), "person_id"
        )
        stories = {}
        for person in people:
            story = stories[person.pk] = Story(person, self.zones[person.site_id], self.roles)
            story.register(person.pk in families)
            left_on = None
            for screening in screenings[person.pk]:
                screened = story.screen(screening, revisions[screening.id])
                if referral := referrals.get(screening.id):
                    story.refer(referral, screened)
                    left_on = referral.closed_on if referral.state == person.status else left_on
            for call in attempts[person.pk]:
                at, data = story.at(call.made_on, time.min), {"value": call.outcome}
                story.add("not_seen", at, data, day=call.made_on, by=call.worker_id, pk=call.id)
            for other in merged[person.pk]:
                stories[other.pk] = Story(other, story.zone, self.roles)
                stories[other.pk].register(is_family=False)
                story.add("merged", other.changed_at, {"other": str(other.pk)})
            if person.status != "active":
                story.add(
                    "left",
                    person.changed_at,
                    {"value": person.status},
                    after=story.last(),
                    day=left_on,
                )
        return stories, referrals

    def convert(self, ids: list[UUID]) -> None:
        stories, referrals = self.stories(ids)
        facts = {pk: story.facts for pk, story in stories.items()}
        old_states = {referral.id: referral.state for referral in referrals.values()}
        people: dict[UUID, dict[str, Any]] = {}
        slips: dict[UUID, dict[str, Any]] = {}
        for pk, story in stories.items():
            changed_at = max([story.person.changed_at, *(fact.arrived_at for fact in story.facts)])
            people[pk] = {"changed_at": changed_at, "stamp": new_stamp()}
            if story.person.merged_into_id:
                continue
            history = History(pk, facts)
            columns = summaries.person_of(history)
            people[pk] |= {name: columns[name] for name in STEP_COLUMNS}
            for referral, row in summaries.referrals_of(history, None).items():
                slips[referral] = {name: row[name] for name in ("step_due", "is_urgent")}
                # It was closed when they were marked as gone, and stayed so when that was mended.
                if old_states[referral] in ("moved", "died") and row["state"] == "open":
                    slips[referral] |= {"state": "open", "closed_on": None}
        values = (
            [getattr(fact, name) for name in FACT_COLUMNS]
            for each in facts.values()
            for fact in each
        )
        bulk.insert_values(self.model("Fact"), FACT_COLUMNS, values)
        bulk.update(self.model("Person"), people)
        bulk.update(self.model("Referral"), slips)


def rows_into_facts(apps: Any, schema_editor: Any) -> None:
    converter = Converter(apps)
    screenings = converter.model("Screening").objects
    theirs = screenings.filter(pk=OuterRef("screening"))
    converter.model("Referral").objects.update(
        person=Subquery(theirs.values("person")),
        site=Subquery(theirs.values("site")),
        counted_on=Subquery(theirs.values("taken_on")),
    )
    screenings.filter(attention=5).exclude(source="family").update(attention=6)
    kept = converter.model("Person").objects.filter(merged_into=None).order_by("pk")
    with bulk.larger_cache(megabytes=200):
        for ids in bulk.batches(list(kept.values_list("pk", flat=True)), BATCH):
            converter.convert(ids)
    # PostgreSQL alters no table while checks on its rows are pending.
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("records", "0003_facts")]

    operations = [migrations.RunPython(rows_into_facts)]
