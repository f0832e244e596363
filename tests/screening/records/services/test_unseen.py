"""What is done in ignorance of something, on a phone or at the clinic, does not end it."""

import time
from datetime import timedelta

import pytest
from django.utils import timezone

from questionnaires.validation import check
from screening.records import services
from screening.records.history import history_of
from screening.records.models import Person, Referral, Screening
from tests.support.answers import memory_answers
from tests.support.clinic import DEMENTIA, Clinician
from tests.support.factories import PersonFactory
from tests.support.sync_client import SyncClient

pytestmark = pytest.mark.pathway
WORRYING = memory_answers(errors=3, points_worse=13)
URGENT = memory_answers(urgent_signs=["danger"])


def in_turn(*acts):
    """Facts are ordered to the millisecond."""
    for act in acts:
        time.sleep(0.002)
        act()


def steps(phone):
    """As both the server and the phone name them, with a mark on an urgent one."""
    phone.sync()
    person = Person.objects.get(merged_into=None)
    found = history_of(person).steps
    assert found == phone.steps(person.pk)
    return [step.step + "!" * step.urgent for step in found]


@pytest.fixture
def visit(phone):
    visit = phone.visit("Sita", WORRYING)
    phone.sync()
    return visit


@pytest.fixture
def person(visit):
    return Person.objects.get()


@pytest.fixture
def clinician(site):
    return Clinician(site.facility_set.get())


def ask(person, **details):
    services.ask_for_contact(person=person, details=details | {"consent": "own"})


def report_emergency(person):
    checked, day = check("memory", URGENT, 1), person.site.today()
    source = Screening.Source.FAMILY
    services.screen(
        person=person, form="memory", checked=checked, source=source, day=day, actor=None
    )


@pytest.mark.parametrize("she_is_first", [True, False])
def test_a_call_made_offline_does_not_answer_a_new_request(phone, person, she_is_first):
    ask(person, phone="111")
    phone.sync()
    acts = [lambda: phone.queue("called", person.pk), lambda: ask(person, phone="222")]
    in_turn(*(acts if she_is_first else reversed(acts)))
    assert steps(phone) == ["refer", "call"]
    phone.queue("called", person.pk)
    assert steps(phone) == ["refer"]


def test_asking_again_later_is_a_new_request_but_a_second_tap_is_not(person, monkeypatch):
    requests = person.facts.filter(kind="call_requested")
    in_turn(*[lambda: ask(person, phone="111")] * 2)
    assert requests.count() == 1
    later = timezone.now() + timedelta(hours=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    ask(person, phone="111")
    assert requests.count() == 2


def test_a_refusal_does_not_put_off_a_request_that_she_had_not_seen(phone, person, site):
    in_turn(lambda: ask(person), lambda: phone.call(person.pk, "refused"), phone.sync)
    assert (phone.steps(person.pk)[0].step, Person.objects.get().next_due) == ("call", site.today())


@pytest.mark.parametrize(
    ("has_seen", "expected"), [(False, ["get_help!", "repeat"]), (True, ["repeat"])]
)
def test_a_referral_answers_only_an_emergency_that_she_knew_of(
    phone, visit, person, has_seen, expected
):
    in_turn(
        lambda: report_emergency(person),
        *[phone.sync] * has_seen,
        lambda: phone.refer(visit),
        lambda: phone.close_referral(visit, "attended"),
        lambda: phone.close_referral(visit, diagnosis="none"),
    )
    assert steps(phone) == expected


def test_a_referral_answers_the_emergency_that_it_names_whatever_she_had_fetched(phone, person):
    report_emergency(person)
    urgent = {"screening": str(Screening.objects.get(advice="urgent").pk), "person_id": person.pk}
    in_turn(lambda: phone.refer(urgent, seen=None))
    assert steps(phone) == ["chase!"]


def test_her_reason_ends_no_referral_that_a_correction_has_made_urgent(phone, visit, reviewer):
    slip = phone.refer(visit)
    corrected = {"screening": Screening.objects.get(), "checked": check("memory", URGENT, 1)}
    in_turn(
        phone.sync,
        lambda: services.correct(**corrected, actor=reviewer),
        lambda: phone.queue("need_ended", slip["person_id"], reason="Well", facts=[slip["id"]]),
    )
    assert steps(phone)[0] == "chase!"


@pytest.mark.parametrize(
    ("heard", "expected"), [("none", ["find_out", "repeat"]), ("specialist", ["find_out"])]
)
def test_word_of_mouth_ends_no_referral_onward_that_she_had_not_seen(
    phone, visit, clinician, heard, expected
):
    phone.refer(visit)
    phone.sync()
    slip = {"person": Person.objects.get(), "referral": Referral.objects.get()}
    in_turn(
        lambda: services.record_finding(
            **slip, finding="specialist", signed=True, actor=clinician.account
        ),
        lambda: phone.close_referral(visit, "attended"),
        lambda: phone.close_referral(visit, diagnosis=heard),
    )
    assert steps(phone) == expected
    phone.close_referral(visit, diagnosis="none")
    assert steps(phone) == ["repeat"]


def test_a_refusal_does_not_put_off_care_that_she_had_not_heard_of(phone, visit, clinician, site):
    code = phone.refer(visit)["code"]
    in_turn(
        phone.sync,
        lambda: clinician.sign(clinician.look_up(code), **DEMENTIA),
        lambda: phone.call(visit["person_id"], "refused"),
    )
    assert steps(phone) == ["care_visit"]
    assert Person.objects.get().next_due == site.today() + timedelta(14)


@pytest.mark.parametrize(
    ("was_sent", "expected"), [(False, ["get_help!", "care_visit"]), (True, ["care_visit"])]
)
def test_a_clinician_ends_no_emergency_that_was_still_on_a_phone(
    phone, visit, clinician, was_sent, expected
):
    code, pages = phone.refer(visit)["code"], []
    in_turn(
        phone.sync,
        lambda: phone.screen(visit["person_id"], URGENT),
        *[phone.sync] * was_sent,
        lambda: pages.append(clinician.sign(clinician.look_up(code), **DEMENTIA)),
    )
    assert steps(phone) == expected
    clinician.correct(pages[0], severity="moderate")
    assert Referral.objects.get().signed_finding["severity"] == "moderate"
    assert steps(phone) == expected


def test_an_emergency_that_reached_the_clinic_before_her_sync_is_ended(phone, site, clinician):
    code = phone.refer(phone.visit("Sita", URGENT))["code"]
    bearer = {"age": 82, "sex": "female", "village": phone.setup["villages"][0]["id"]}
    in_turn(lambda: clinician.sign(clinician.look_up(code, **bearer), **DEMENTIA))
    assert steps(phone) == ["care_visit"]


@pytest.mark.parametrize("undo_is_first", [True, False], ids=["undo, visit", "visit, undo"])
@pytest.mark.parametrize("undo_arrives_first", [True, False])
def test_striking_someone_off_loses_no_visit_on_her_other_phone(
    phone, worker, undo_is_first, undo_arrives_first
):
    registration = phone.register("Sita")
    phone.sync()
    other = SyncClient.in_process(worker)
    acts = [
        lambda: phone.undo(registration),
        lambda: other.screen(registration["person_id"], WORRYING),
    ]
    syncs = [phone.sync, other.sync]
    in_turn(*acts[:: 1 if undo_is_first else -1], *syncs[:: 1 if undo_arrives_first else -1])
    assert steps(phone) == ["refer"]
    assert not Screening.objects.get().is_withdrawn
    phone.undo(registration)
    assert steps(phone) == []


@pytest.mark.parametrize("move_is_first", [True, False])
def test_a_move_waits_for_an_emergency_that_she_had_not_seen(phone, person, move_is_first):
    acts = [lambda: phone.leave(person.pk, "moved"), lambda: report_emergency(person)]
    in_turn(*acts[:: 1 if move_is_first else -1])
    assert steps(phone) == ["get_help!", "refer"]
    assert Person.objects.get().is_urgent
    emergency = phone.steps(person.pk)[0].fact
    phone.queue("need_ended", person.pk, reason="In hospital there", facts=[emergency])
    assert (steps(phone), Person.objects.get().status) == ([], "moved")


def test_a_move_that_waited_lapses_once_they_are_seen_here(phone, visit, person):
    in_turn(
        lambda: phone.leave(person.pk, "moved"),
        lambda: report_emergency(person),
        phone.sync,
        lambda: phone.refer(visit),
        lambda: phone.close_referral(visit, diagnosis="dementia"),
    )
    assert steps(phone) == ["care_visit"]


def test_a_move_stands_once_she_has_seen_the_emergency(phone, person):
    def move():
        phone.leave(person.pk, "moved")

    in_turn(lambda: report_emergency(person), move, phone.sync, move)
    assert (steps(phone), Person.objects.get().status) == ([], "moved")


def test_a_death_stands_whatever_she_had_seen(phone, person):
    in_turn(lambda: report_emergency(person), lambda: phone.leave(person.pk, "died"))
    assert (steps(phone), Person.objects.get().status) == ([], "died")


@pytest.mark.parametrize(
    ("act", "has_seen", "expected"),
    [
        ("refer", False, ["get_help!", "find_out"]),
        ("refer", True, ["find_out"]),
        ("move", False, ["get_help!", "refer"]),
    ],
)
def test_she_ends_no_emergency_of_a_record_that_she_did_not_know_was_theirs(
    act, has_seen, expected, phone, site, reviewer
):
    report_emergency(other := PersonFactory(site=site))
    visit = phone.visit("Sita", WORRYING)
    phone.sync()
    kept = Person.objects.get(name="Sita")
    acts = {
        "refer": [lambda: phone.refer(visit), lambda: phone.close_referral(visit, "attended")],
        "move": [lambda: phone.leave(kept.pk, "moved")],
    }
    in_turn(
        lambda: services.merge(kept=kept, other=other, actor=reviewer),
        *[phone.sync] * has_seen,
        *acts[act],
    )
    assert steps(phone) == expected
