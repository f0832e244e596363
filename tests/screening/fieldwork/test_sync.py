"""Records going up."""

import json
from datetime import UTC, date, datetime, timedelta
from uuid import uuid4

import pytest
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from screening.fieldwork.sync.wire import MOST_RECORDS
from screening.records.models import Attempt, Flag, Person, Phone, Receipt, Referral, Screening
from tests.support.answers import memory_answers, risk_answers
from tests.support.factories import PersonFactory
from tests.support.sync_client import SyncFailed

pytestmark = pytest.mark.offline
WORRYING = memory_answers(errors=3, points_worse=13)


def flags():
    return set(Flag.objects.values_list("kind", flat=True))


def test_each_kind_of_record_is_stored(phone, worker):
    visit = phone.visit("Sita", WORRYING)
    phone.screen(visit["person_id"], risk_answers(), form="risk")
    phone.refer(visit)
    phone.close_referral(visit, diagnosis="mci")
    phone.call(visit["person_id"], "absent")
    phone.sync()

    assert phone.rejected == [] and flags() == set()
    screening = Screening.objects.get(form="memory")
    assert (screening.person.name, screening.worker) == ("Sita", worker)
    assert screening.advice == screening.told_advice == "see_doctor"
    assert (screening.referral.state, screening.referral.diagnosis) == ("attended", "mci")
    assert Attempt.objects.get().outcome == "absent"
    assert phone.tally | {"month": ""} == {"month": "", "screening": 2, "referred": 1, "absent": 1}


def test_a_reply_lost_after_commit_doubles_nothing(phone):
    phone.refer(phone.visit(answers=WORRYING))
    assert phone.send(phone.waiting)["receipts"] == phone.send(phone.waiting)["receipts"]
    assert (Screening.objects.get().revision_number, Referral.objects.count()) == (1, 1)


def test_an_id_resent_with_other_answers_keeps_both_versions(phone):
    first = phone.visit()
    phone.sync()
    second = {**first, "answers": WORRYING}
    for record in (second, second, first):
        assert phone.send([record])["receipts"][0]["rejected_because"] == ""
    revisions = Screening.objects.get().revisions.order_by("number")
    assert [revision.result["advice"] for revision in revisions] == ["no_signs", "see_doctor"]
    assert "resent" in flags()


def test_a_person_resent_with_other_details_is_a_visible_conflict(phone):
    first = phone.register("Sita")
    phone.sync()
    assert (
        "already sent" in phone.send([{**first, "name": "Gita"}])["receipts"][0]["rejected_because"]
    )
    assert Person.objects.get().name == "Sita"
    assert Receipt.objects.exclude(rejected_because="").get().rejected_record["name"] == "Gita"


def test_a_rejected_record_is_kept_with_its_reason_until_mended(phone):
    bad = phone.visit(answers=memory_answers(informant_years=500))
    referral = phone.refer(bad)
    phone.sync()
    assert phone.receipts[bad["id"]]["fields"] == ["informant_years"]
    kept = Receipt.objects.get(pk=bad["id"])
    assert kept.rejected_record == bad and "0 to 120" in kept.rejected_because
    assert Phone.objects.get().unsent == 1

    phone.send([{**bad, "answers": WORRYING}, referral])
    assert not Receipt.objects.exclude(rejected_because="").exists()
    assert Referral.objects.get().screening.revision_number == 1
    assert Phone.objects.get().unsent == 0


def test_advice_that_differs_from_what_the_family_was_told_is_kept_beside_it(phone):
    visit = phone.visit(answers=WORRYING, told="no_signs")
    (screening,) = phone.sync().people[visit["person_id"]]["screenings"]
    assert (screening["told_advice"], screening["result"]["advice"]) == ("no_signs", "see_doctor")
    assert flags() == {"advice_differs"}


def test_an_emergency_is_stored_even_with_a_wrong_answer(phone):
    phone.visit(answers={"urgent_signs": ["danger"], "age": 900})
    phone.sync()
    assert Screening.objects.get().advice == "urgent"


@pytest.mark.parametrize("days", [-20_000, 365])
def test_a_wrong_clock_is_corrected_and_flagged(phone, site, days):
    phone.clock_error = timedelta(days=days)
    visit = phone.visit()
    phone.sync()
    screening = Screening.objects.get()
    assert screening.taken_on == timezone.localdate(timezone=site.zone)
    assert screening.finished_at == datetime.fromisoformat(visit["made_at"])
    assert flags() == {"wrong_clock"}


def test_a_visit_belongs_to_its_local_date(phone):
    evening = (datetime.now(UTC) - timedelta(days=3)).replace(hour=19)
    phone.visit(made_at=evening.isoformat())
    phone.sync()
    assert Screening.objects.get().taken_on == evening.date() + timedelta(days=1)


def test_correcting_a_name_does_not_restart_a_stated_age(phone, worker, site):
    last_year = date.today() - timedelta(days=400)
    stated = {"stated_age": 70, "stated_age_on": last_year}
    person_id = PersonFactory(worker=worker, site=site, **stated).pk
    phone.sync().register("Sita", person_id, age=71)
    phone.sync()
    person = Person.objects.get()
    assert (person.name, person.stated_age, person.stated_age_on) == ("Sita", 70, last_year)


def test_a_batch_over_the_limit_is_refused_whole(phone):
    records = [phone.register(f"Person {number}") for number in range(MOST_RECORDS + 1)]
    with pytest.raises(SyncFailed, match=f"at most {MOST_RECORDS}"):
        phone.send(records)
    assert not Person.objects.exists()
    assert len(phone.send(records[1:])["receipts"]) == Person.objects.count() == MOST_RECORDS


@pytest.mark.parametrize(
    "body",
    ["", "[]", "null", "{", "[" * 5000, '{"format": 3}', '{"format": 1, "records": [3]}'],
    ids=lambda body: body[:20],
)
def test_an_unreadable_request_gets_its_cause(phone, body):
    status, content = phone.post(body, {"Authorization": f"Bearer {phone.token}"})
    assert status in (400, 422) and json.loads(content)["detail"]


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=9)
    | st.sampled_from(["\0", "\ud800", "0001-01-01T00:00:00+09:00", "9999-12-31", 10**400]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=3,
)  # fmt: skip


@settings(max_examples=120, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_whatever_one_field_holds_every_record_gets_a_receipt(phone, data):
    phone.waiting = []
    visit = phone.visit(str(uuid4()), dict(WORRYING))
    phone.refer(visit)
    phone.close_referral(visit)
    damaged = data.draw(st.sampled_from([*phone.waiting, visit["answers"]]))
    damaged[data.draw(st.sampled_from(sorted(set(damaged) - {"id"})))] = data.draw(ANY_JSON)
    assert len(phone.send(phone.waiting)["receipts"]) == 4


def test_the_schema_describes_each_record(client):
    schemas = client.get("/field/api/openapi.json").json()["components"]["schemas"]
    assert {"Registered", "Undone", "PersonRecord", "ScreeningRecord", "SyncReply"} <= set(schemas)
