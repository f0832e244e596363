"""What must hold whatever has happened. The first two are judged without the next-step table."""

import copy
from collections import Counter, defaultdict
from dataclasses import asdict

from django.db import transaction

from screening.accuracy.study import Study
from screening.records import lists, summaries
from screening.records.history import history_of
from screening.records.models import Attempt, Fact, Flag, Person, Referral, Revision, Screening
from screening.records.verification import verifications_of
from tests.support.sync_client import screening_id

PERSON = (
    *("name", "household", "village", "worker", "status", "merged_into", "finding"),
    *("next_step", "next_due", "need", "need_due", "is_urgent", "awaits_referral", "has_conflict"),
)
SCREENING = ("person", "advice", "pattern", "taken_on", "review_state", "is_withdrawn")
REFERRAL = ("person", "screening", "facility", "due_on", "state", "diagnosis", "step_due")


def where_everyone_stands(district):
    def rows(model, fields, **filters):
        return {
            pk: rest for pk, *rest in model.objects.filter(**filters).values_list("pk", *fields)
        }

    theirs = {"person__site": district.site}
    return {
        **{("person", pk): row for pk, row in rows(Person, PERSON, site=district.site).items()},
        **{("check", pk): row for pk, row in rows(Screening, SCREENING, **theirs).items()},
        **{("referral", pk): row for pk, row in rows(Referral, REFERRAL, **theirs).items()},
        **{("call", pk): row for pk, row in rows(Attempt, ["person"], **theirs).items()},
    }


def assert_same(first, second):
    differing = {
        key: (first.get(key), second.get(key))
        for key in {*first, *second}
        if first.get(key) != second.get(key)
    }
    assert not differing, differing


def needs_end_only_for_a_reason(district):
    facts, undos = defaultdict(list), defaultdict(list)
    for fact in Fact.objects.filter(person__site=district.site).select_related("person"):
        facts[fact.person.merged_into_id or fact.person_id].append(fact)
        if fact.kind == "undone" and fact.held != "change":
            undos[fact.data["fact"]].append(fact)

    def stands(fact):
        return not any(map(stands, undos[str(fact.pk)]))

    calling = Screening.objects.filter(
        person__site=district.site,
        person__status="active",
        is_withdrawn=False,
        advice__in=["see_doctor", "urgent"],
    )
    for screening in calling.select_related("person"):
        person = screening.person
        own = (f for f in facts[person.pk] if f.data.get("screening") == str(screening.pk))
        arose = min(fact.happened_at for fact in own if fact.kind == "screened")
        since = [fact for fact in facts[person.pk] if fact.happened_at >= arose and stands(fact)]
        if not any(fact.kind in ("finding", "need_ended") for fact in since):
            assert person.need, f"{screening.pk} calls for a doctor, and {person.pk} has no need"
            if screening.advice == "urgent" and not any(
                f.data.get("value") == "attended" for f in since
            ):
                assert person.is_urgent, f"{screening.pk} is urgent, and {person.pk} is not"
            district.counts["needs checked"] += 1


def everyone_is_on_one_list(district):
    places = [*map(lists.list_of, district.workers), lists.without_worker(district.people)]
    places += [lists.unreachable(district.people)]
    listed = Counter(pk for people in places for pk in people.values_list("pk", flat=True))
    for person in district.people.filter(status="active").select_related("journey"):
        is_family = hasattr(person, "journey")
        assert person.next_step or is_family or not person.facts.filter(kind="registered").exists()
        assert listed[person.pk] == (1 if person.need or not is_family else 0), person.pk


def order_of_arrival_changes_nothing(district):
    """The queues, in turn; and then interleaved, with repeats, and the new apps' shuffled."""

    def after(deliveries):
        with transaction.atomic():
            for phone, records in deliveries:
                phone.send(records, synced_at=phone.synced_at)
            standing = where_everyone_stands(district)
            transaction.set_rollback(True)
        return standing

    random, queues = district.random, {phone: list(phone.waiting) for phone in district.phones}
    in_turn = after([(phone, records[:100]) for phone, records in queues.items()])
    turns = [phone for phone, records in queues.items() for _ in records[:100]]
    random.shuffle(turns)
    for phone, records in queues.items():
        if phone.FORMAT > 1:
            random.shuffle(records)
    mixed = [(phone, [queues[phone].pop(0)]) for phone in turns]
    assert_same(in_turn, after(mixed + mixed[::3]))
    district.counts["records reordered"] += len(turns)


def a_mistake_can_be_undone(district):
    """One that the reviewer makes, and one that a worker makes, each undone by its maker."""
    before, known = where_everyone_stands(district), set(Fact.objects.values_list("pk", flat=True))
    name = district.in_console()
    made = list(Fact.objects.exclude(pk__in=known))
    is_unmerge = (
        name == "console undo"
        and made
        and Fact.objects.filter(pk=made[0].data["fact"], kind="merged").exists()
    )
    if made and not is_unmerge:  # That is undone by merging again.
        for fact in made:
            district.console.post(f"/staff/history/{fact.pk}/undo/")
        assert_same(before, where_everyone_stands(district))
        district.note(f"undone: {name}")

    phone = district.pick(phone for phone in district.phones if phone.FORMAT > 1).sync()
    before = where_everyone_stands(district)
    name = district.visit(phone)
    record = phone.waiting[-1]
    if phone.sync() and Fact.objects.filter(pk=record["id"], held="").exists():
        district.tick()
        phone.undo(record)
        phone.sync()
        # A withdrawn check or registration stays, marked as a mistake.
        after = where_everyone_stands(district)
        assert all(
            "mistake" in row or row[-1] is True for key, row in after.items() if key not in before
        )
        assert_same(before, {key: after[key] for key in after if key in before})
        district.note(f"undone: {name}")


def looking_and_resending_change_nothing(district):
    def everything():
        models = (Person, Fact, Screening, Revision, Flag, Referral)
        site = {Person: "site", Revision: "screening__site", Flag: "screening__site"}
        return [
            list(
                model.objects.filter(**{site.get(model, "person__site"): district.site})
                .order_by("pk")
                .values()
            )
            for model in models
        ]

    before = everything()
    for phone in district.phones:
        phone.send(copy.deepcopy(phone.sent[-100:]), synced_at=phone.synced_at, fetch={})
    if person := district.pick(district.people):
        pages = [f"people/{person.pk}/", f"people/{person.pk}/refer/"]
        pages += [f"screenings/{pk}/" for pk in person.screenings.values_list("pk", flat=True)[:2]]
        pages += [f"history/{pk}/undo/" for pk in person.facts.values_list("pk", flat=True)[:1]]
        for page in pages:
            assert district.console.get(f"/staff/{page}", follow=True).status_code == 200, page
    assert everything() == before


def phones_name_the_same_steps(district, cases):
    for phone in district.phones:
        hers = {str(person.pk): person for person in lists.list_of(district.owners[phone])}
        assert hers.keys() == {
            pk for pk, each in phone.people.items() if each["status"] == "active"
        }
        for pk, person in hers.items() if phone.FORMAT > 1 else ():
            steps = phone.steps(pk)
            assert steps == history_of(person).steps
            leading = (steps[0].step, steps[0].due) if steps else ("", "None")
            assert leading == (person.next_step, str(person.next_due))
            cases[pk, person.stamp] = [phone.people[pk]["facts"], list(map(asdict, steps))]


def a_changed_result_is_told(district):
    """Unless she has since said that she told them, her phone says to, and who changed it."""
    for phone in (phone for phone in district.phones if phone.FORMAT > 1):
        for pk, person in phone.people.items():
            facts = {fact["id"]: fact for fact in person["facts"]}
            to_tell = {step.screening: step.fact for step in phone.steps(pk) if step.step == "tell"}
            for check in person["screenings"] if person["status"] == "active" else ():
                own = [fact for fact in facts.values() if fact.get("screening") == check["id"]]
                heard = {
                    fact["value"] if fact["kind"] == "told" else fact.get("told") for fact in own
                }
                if (
                    check["told_advice"]
                    and check["result"]["advice"] not in heard
                    and not check["is_withdrawn"]
                ):
                    change = facts[to_tell[check["id"]]]
                    assert change.get("mine") or change["by"]
                    district.counts["changes to tell"] += 1


def no_visit_is_lost(district):
    stored = {
        str(pk) for pk in Screening.objects.filter(site=district.site).values_list("pk", flat=True)
    }
    for phone in district.phones:
        assert not phone.rejected, phone.receipts[phone.rejected[0]["id"]]
        assert {screening_id(each) for each in phone.sent if "answers" in each} <= stored


def a_study_takes_each_persons_first_check(site):
    """From whichever day it starts."""
    days = Study(site).checks.values_list("taken_on", flat=True)
    for start in {None, *days}:
        study, first = Study(site, start), {}
        for check in study.checks.filter(status="scored").order_by("taken_on", "received_at", "pk"):
            first.setdefault(check.person_id, check)
        assert set(study.firsts) == set(first.values())
        assert study.sample.screened == len(first)


def rows_match_their_facts(people):
    for person in people.filter(merged_into=None):
        history = history_of(person)
        made = [(Person.objects.filter(pk=person.pk), {person.pk: summaries.person_of(history)})]
        made += [(person.screenings, summaries.screenings_of(history, person.site_id))]
        made += [(person.screenings, verifications_of(history, person.education_years))]
        made += [(person.referrals, summaries.referrals_of(history, person.site_id))]
        for stored, expected in made:
            assert {row.pk for row in stored.all()} == expected.keys()
            for row in stored.all():
                assert_same(
                    {name: getattr(row, name) for name in expected[row.pk]}, expected[row.pk]
                )
