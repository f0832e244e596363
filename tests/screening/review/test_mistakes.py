"""Undoing and correcting in the console, and settling what phones and staff disagree on."""

from uuid import UUID, uuid4

import pytest

from screening.records.models import Journey, Person, Referral, Screening
from tests.support.answers import memory_answers
from tests.support.console import filled_in, in_queue, person_page, steps_shown, submit, undo_last
from tests.support.factories import PersonFactory, VillageFactory, make_referral
from tests.support.sync_client import SyncClient

pytestmark = pytest.mark.review

WORRYING = memory_answers(8, 30)


@pytest.fixture
def phone(worker):
    return SyncClient.in_process(worker)


def merge(client, first, second, keep):
    return client.post(f"/staff/people/{first}/merge/?with={second}", {"keep": keep}, follow=True)


@pytest.mark.parametrize("way_back", ["undo died", "undo moved", "moved back"])
def test_taking_back_a_death_or_a_move_reopens_the_referral(reviewer, visit, phone, way_back):
    person_id = make_referral(visit(WORRYING)).person_id
    address = f"/staff/people/{person_id}/whereabouts/"
    submit(reviewer, address, status="died" if "died" in way_back else "moved")
    assert steps_shown(reviewer, person_id) == phone.sync().steps(person_id) == []
    if "undo" in way_back:
        assert "open referrals open again" in undo_last(reviewer, person_id, "left")
    else:
        submit(reviewer, address, status="active")
    assert Referral.objects.get().state == "open"
    assert [step.step for step in phone.sync().steps(person_id)] == ["chase"]


def test_a_merge_with_a_dead_record_kills_nobody_and_can_be_undone(reviewer, visit):
    kept, other = visit(WORRYING).person_id, visit().person_id
    submit(reviewer, f"/staff/people/{other}/whereabouts/", status="died")
    assert "they stay on their" in reviewer.get(f"/staff/people/{kept}/merge/?with={other}").text
    for _tap in range(2):
        assert "Merged." in merge(reviewer, kept, other, kept).text
    assert in_queue(reviewer, "not-referred") == [kept]

    assert "two records again" in undo_last(reviewer, kept, "merged")
    statuses = dict(Screening.objects.values_list("person", "person__status"))
    assert statuses == {kept: "active", other: "died"}
    assert not person_page(reviewer, kept).context["entries"][0].undo


def test_two_people_who_are_kept_apart_are_not_offered_again(reviewer, visit):
    first, second = (visit(name=name).person_id for name in ("Ramkali", "Ram Kali"))
    assert person_page(reviewer, first).context["duplicates"]
    merge(reviewer, first, second, "both")
    assert not any(person_page(reviewer, pk).context["duplicates"] for pk in (first, second))


def test_someone_registered_by_mistake_leaves_every_list_until_that_is_undone(reviewer, visit):
    person_id = visit(WORRYING).person_id
    assert "leave every list" in undo_last(reviewer, person_id, "registered")
    assert in_queue(reviewer, "not-referred") == []
    assert not reviewer.get("/staff/screenings/?state=counted").context["page"].rows
    undo_last(reviewer, person_id, "undone")
    assert in_queue(reviewer, "not-referred") == [person_id]


def test_a_check_of_the_wrong_person_takes_its_need_to_the_right_one(reviewer, visit, site):
    screening, right = visit(WORRYING), PersonFactory(site=site, name="Sita Devi")
    PersonFactory(name="Sita Elsewhere")
    address = f"/staff/screenings/{screening.pk}/move/"
    assert reviewer.post(address, {"text": "sita"}).context["found"] == [right]
    assert "go to Sita Devi" in reviewer.get(f"{address}?with={right.pk}").text
    for _tap in range(2):
        reviewer.post(f"{address}?with={right.pk}")
    assert (in_queue(reviewer, "not-referred"), right.screenings.count()) == ([right.pk], 1)
    assert steps_shown(reviewer, screening.person_id) == ["First check"]
    assert "withdrawn as a mistake" in reviewer.get(f"/staff/screenings/{screening.pk}/").text


def test_a_corrected_age_and_sex_are_offered_to_the_screening(reviewer, visit, site):
    screening = visit(taken_on=site.today())
    address = f"/staff/people/{screening.person_id}/edit/"
    assert "18 to 120" in submit(reviewer, address, age=820).text
    saved = submit(reviewer, address, age=67, sex="male")
    assert f"/staff/screenings/{screening.pk}/" in str(saved.context["disagreeing"])
    page = reviewer.get(f"/staff/screenings/{screening.pk}/")
    assert [str(row[0]) for row in page.context["mismatches"]] == ["Age", "Sex"]
    page = reviewer.post(
        f"/staff/screenings/{screening.pk}/align/", {"right": "person"}, follow=True
    )
    assert page.context["mismatches"] == []
    assert Screening.objects.values_list("age", "sex", "revision_number").get() == (67, "male", 2)


def test_an_age_mended_on_a_screening_is_offered_to_the_person(reviewer, visit, phone):
    screening = visit()
    address = f"/staff/screenings/{screening.pk}/"
    assert submit(reviewer, address + "correct/", age="67").context["mismatches"]
    reviewer.post(address + "align/", {"right": "screening"})
    assert phone.sync().people[str(screening.person_id)]["stated_age"] == 67


def test_a_correction_is_flagged_stays_rejected_and_must_be_told(reviewer, phone):
    person_id = phone.visit()["person_id"]
    phone.sync()
    address = f"/staff/screenings/{Screening.objects.get().pk}/"
    reviewer.post(address, {"state": "rejected", "version": "1.0", "note": "Too quick"})
    (on_phone,) = phone.sync().people[person_id]["screenings"]
    assert on_phone["review_note"] == "Too quick"

    worse = {name: 0 for name in memory_answers() if name.startswith("knows_")}
    page = submit(reviewer, address + "correct/", **worse, iqcode_1=1, iqcode_2=1, iqcode_3=1)
    screening = Screening.objects.get()
    assert (screening.review_state, screening.advice) == ("rejected", "see_doctor")
    assert "Scale may be read backwards" in page.text
    assert "changed since the family was told" in page.text
    assert {step.step for step in phone.sync().steps(person_id)} >= {"refer", "tell"}
    told = reviewer.post(address + "told/", {"version": screening.version}, follow=True)
    assert not told.context["is_untold"]


def test_a_reviewer_who_changes_a_familys_advice_is_told_so(reviewer, visit, site):
    family = Journey.objects.create(person=PersonFactory(site=site)).person
    screening = visit(memory_answers(knows_year=0), family, source="family", worker=None)
    page = submit(reviewer, f"/staff/screenings/{screening.pk}/correct/", knows_year=1)
    assert "Their own page says so" in page.text


def test_changes_to_different_details_all_hold(reviewer, visit, site, phone):
    person_id, village = visit().person_id, VillageFactory(site=site)
    phone.sync().change(person_id, phone="07700900123")
    address = f"/staff/people/{person_id}/edit/"
    sent = filled_in(reviewer, address, name="Kamla", village=village.pk)
    phone.sync()
    reviewer.post(address, sent)
    person = Person.objects.get()
    assert (person.name, person.village, person.phone) == ("Kamla", village, "07700900123")
    assert in_queue(reviewer, "conflicts") == []


@pytest.mark.parametrize("place", [0, 1])
def test_two_versions_of_a_name_are_shown_and_either_is_chosen(reviewer, visit, phone, place):
    person_id = visit().person_id
    phone.sync().change(person_id, name="By the worker")
    submit(reviewer, f"/staff/people/{person_id}/edit/", name="By staff")
    phone.sync()
    assert in_queue(reviewer, "conflicts") == [person_id]
    (conflict,) = person_page(reviewer, person_id).context["conflicts"]
    assert [version.words for version in conflict.versions] == ["By staff", "By the worker"]

    chosen = conflict.versions[place]
    reviewer.post(f"/staff/people/{person_id}/choose/", {"about": "name", "fact": chosen.fact.pk})
    assert phone.sync().people[str(person_id)]["name"] == chosen.words
    assert in_queue(reviewer, "conflicts") == []


def test_two_versions_of_the_answers_show_where_they_differ(reviewer, phone):
    sent = phone.visit()
    phone.sync().screen(sent["person_id"], memory_answers(age=83), screening_id=sent["screening"])
    submit(reviewer, f"/staff/screenings/{sent['screening']}/correct/", age="81")
    phone.sync()
    (conflict,) = person_page(reviewer, sent["person_id"]).context["conflicts"]
    assert [each.words.splitlines()[0] for each in conflict.versions] == ["Age: 81", "Age: 83"]


@pytest.mark.parametrize("how", ["accept", "merge", "dismiss"])
def test_a_visit_to_someone_unknown_is_held_until_it_is_placed(reviewer, site, worker, phone, how):
    known = PersonFactory(site=site, worker=worker)
    unknown = UUID(phone.screen(uuid4(), WORRYING)["person_id"])
    phone.sync()
    assert in_queue(reviewer, "held") == in_queue(reviewer, "not-referred") == [unknown]
    (entry,) = person_page(reviewer, unknown).context["held"]
    if how == "merge":
        merge(reviewer, unknown, known.pk, known.pk)
    else:
        reviewer.post(f"/staff/history/{entry.fact.pk}/{'undo' if how == 'dismiss' else how}/")
    assert in_queue(reviewer, "held") == []
    in_need = {"accept": [unknown], "merge": [known.pk], "dismiss": []}
    assert in_queue(reviewer, "not-referred") == in_need[how]


def test_a_referral_to_an_unknown_facility_is_held_until_its_place_is_given(reviewer, phone, site):
    sent = phone.visit(answers=WORRYING)
    phone.refer(sent, facility=7, facility_name="New clinic")
    phone.sync()
    page = person_page(reviewer, sent["person_id"])
    assert "New clinic" in page.text
    submit(reviewer, page.context["held"][0].mend, facility=site.facility_set.get().pk)
    assert in_queue(reviewer, "held") == []


def test_a_check_that_a_colleague_has_moved_is_not_given_to_a_second_person(reviewer, visit, site):
    screening, (first, second) = visit(), PersonFactory.create_batch(2, site=site)
    address = f"/staff/screenings/{screening.pk}/move/"
    reviewer.post(f"{address}?with={first.pk}")
    refused = reviewer.post(f"{address}?with={second.pk}")
    assert (first.screenings.count(), second.screenings.count()) == (1, 0)
    assert "Someone has changed this since" in refused.text
