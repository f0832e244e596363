"""A family from a site's link: a stranger until it asks for a call, and then on a list."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from screening.family.standing import Standing
from screening.records import lists, services
from screening.records.models import Journey, Link, Person, Screening
from screening.records.retention import remove_expired
from tests.screening.family.test_care_visit import NOTHING, check_in
from tests.support import factories
from tests.support.answers import memory_answers
from tests.support.console import filled_in
from tests.support.reports import pdf_words, plain
from tests.support.shortcuts import quick_check
from tests.support.sync_client import SyncClient

pytestmark = pytest.mark.clinic

ACTING = [lists.urgent, lists.not_referred, lists.without_worker, lists.asked_for_contact]


@pytest.fixture
def worker(site):
    return factories.AccountFactory(sites=[site])


@pytest.fixture
def reviewer(site):
    client = Client()
    client.account = factories.AccountFactory(role="reviewer", sites=[site])
    client.force_login(client.account, "django.contrib.auth.backends.ModelBackend")
    return client


def report_danger(family, site):
    family.start("changes", home=f"/s/{site.code}/")
    family.post({"urgent_signs": "danger"})


def ask(family, site, **changes):
    details = {"name": "Kamla Devi", "age": 82, "phone": "९८७६५ 43210", "consent": "proxy"}
    details |= {"village": site.village_set.get().pk}
    family.post(details | changes, f"{family.link}contact/")


def give_to(reviewer, worker):
    reviewer.post("/staff/lists/asked/", {"to": worker.pk, "who": "all"})


def lists_with_them():
    return {each for each in [*ACTING, lists.unreachable] if each(Person.objects.all()).exists()}


def test_the_console_offers_nothing_for_a_family_that_cannot_be_reached(
    family, site, reviewer, worker
):
    report_danger(family, site)
    person, screening = Person.objects.get(), Screening.objects.get()
    assert lists_with_them() == {lists.unreachable}
    for path in (f"/staff/people/{person.pk}/", f"/staff/screenings/{screening.pk}/"):
        page = reviewer.get(path).content.decode()
        assert "This family cannot be reached." in page
        for action in ("Make a referral", "Needs a fix", "Note for the", "No doctor is needed"):
            assert action not in page, path
    with pytest.raises(services.Refused, match="cannot be reached"):
        services.refer(person=person, facility=None, actor=reviewer.account)
    assert services.assign(people=[person.pk], worker=worker, actor=reviewer.account) == 0
    ticked = {"ticked": f"{screening.pk}:{screening.version}", "state": "needs_fix", "note": "?"}
    assert b"no worker can fix" in reviewer.post("/staff/review/", ticked, follow=True).content
    assert Screening.objects.get().review_state == "new"


def test_a_family_in_danger_asks_and_the_workers_referral_reaches_its_page_and_pdf(
    family, site, reviewer, worker
):
    report_danger(family, site)
    assert "Ask a health worker to call" in family.text
    ask(family, site)
    assert "a call on 98765 43210" in plain(family.text) and "Do not wait" in family.text
    assert lists_with_them() == set(ACTING)
    give_to(reviewer, worker)
    phone = SyncClient.in_process(worker)
    phone.sync()
    (known,) = phone.people.values()
    assert (known["name"], known["phone"]) == ("Kamla Devi", "98765 43210")
    assert known["village"] == site.village_set.get().pk

    slip = phone.slip()
    phone.queue("referred", known["id"], screening=None, reason="Bruises on her arms", **slip)
    phone.sync()
    page = plain(family.open(family.link).content.decode())
    sheets = pdf_words(family.open(f"{family.link}report.pdf").content)
    for text in (page, sheets[0]):
        assert slip["code"] in text and site.facility_set.get().name in text
    assert "Bruises" not in page + "".join(sheets)


def test_a_request_is_due_at_once_whatever_the_check_or_the_doctor_said(family, site):
    quick_check(family, memory_answers(), site)
    assert lists_with_them() == set()
    ask(family, site)
    ask(family, site, phone="91234 56789")
    family.post({"finding": "none"}, f"{family.link}doctor/")
    person = Person.objects.get()
    assert (person.next_due, person.phone, person.sex) == (site.today(), "91234 56789", "female")
    assert lists.asked_for_contact in lists_with_them()


def test_a_request_is_no_need_for_a_doctor_and_ends_with_the_call(family, site, reviewer):
    quick_check(family, memory_answers(), site)
    ask(family, site)
    assert lists_with_them() == {lists.asked_for_contact, lists.without_worker}
    assert reviewer.get("/staff/lists/asked/").context["rows"][0][1] == "Call the family"
    person = Person.objects.get()
    for _tap in range(2):
        reviewer.post(f"/staff/people/{person.pk}/called/")
    assert person.facts.filter(kind="called").count() == 1
    assert lists_with_them() == {lists.without_worker}
    assert "Take back my request" in family.open(f"{family.link}contact/").text


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        ({"consent": ""}, "someone has agreed"),
        ({"phone": "4321"}, "whole phone number"),
        ({"age": 8}, "How old are they?: "),
    ],
)
def test_a_request_that_cannot_be_acted_on_is_refused_and_nothing_is_lost(
    family, site, wrong, said
):
    report_danger(family, site)
    ask(family, site, **wrong)
    assert said in family.text and 'value="Kamla Devi"' in family.text
    assert lists_with_them() == {lists.unreachable}


def test_there_is_no_one_to_ask_without_a_site(family):
    quick_check(family, memory_answers(3, 13))
    assert "health worker to call" not in family.text
    assert family.open(f"{family.link}contact/").status_code == 404


def test_a_request_can_be_taken_back_until_a_worker_has_it(family, site, reviewer, worker):
    quick_check(family, memory_answers(), site)
    link = family.link
    ask(family, site)
    family.post({"withdraw": 1}, f"{link}contact/")
    assert lists_with_them() == set() and Person.objects.get().phone == ""
    ask(family, site)
    give_to(reviewer, worker)
    family.post({"withdraw": 1}, f"{link}contact/")
    assert "already has your request" in family.text and lists.list_of(worker).exists()


@pytest.mark.parametrize("is_taken_up", [True, False])
@pytest.mark.parametrize("ending", ["deleted", "expired"])
def test_the_end_of_a_link_takes_nobody_off_a_workers_list(
    family, site, reviewer, worker, ending, is_taken_up
):
    quick_check(family, memory_answers(3, 13), site)
    ask(family, site)
    if is_taken_up:
        give_to(reviewer, worker)
    if ending == "deleted":
        assert (
            b"stays with the programme" in family.open(f"{family.link}link/").content
        ) == is_taken_up
        family.post({}, f"{family.link}delete/")
        assert ("Everything is deleted" in family.text) != is_taken_up
    else:
        Journey.objects.update(last_result_at=timezone.now() - timedelta(500))
        remove_expired()
    assert not Link.objects.exists() and not Journey.objects.exists()
    assert Person.objects.exists() == lists.list_of(worker).exists() == is_taken_up


def test_a_clinicians_finding_and_line_reach_the_family_and_a_reviewers_note_does_not(
    family, site, reviewer
):
    quick_check(family, memory_answers(3, 13), site)
    ask(family, site)
    by = {"person": Person.objects.get(), "actor": reviewer.account}
    by["referral"] = services.refer(facility=site.facility_set.get(), **by)
    services.record_finding(finding="none", note="The son sounded drunk", **by)
    text = family.open(family.link).content.decode()
    assert "The doctor found nothing" in text and "drunk" not in text
    services.record_finding(finding="mci", signed=True, note="Come back in June", **by)
    text = family.open(family.link).content.decode()
    assert "mild impairment" in text and "Come back in June" in text
    assert "have been referred" not in text


def test_nothing_of_a_workers_visit_is_on_the_familys_pages_or_pdf(family, site, reviewer, worker):
    quick_check(family, memory_answers(), site)
    link = family.link
    ask(family, site)
    give_to(reviewer, worker)
    family.post({"finding": "dementia"}, f"{link}doctor/")
    phone, person = SyncClient.in_process(worker), str(Person.objects.get().pk)
    phone.sync()
    phone.screen(person, memory_answers(8, 30, examples="Tied to the bed"))
    phone.screen(person, memory_answers(urgent_signs="danger"))
    phone.sync()
    assert Screening.objects.count() == 3 and Person.objects.get().is_urgent
    texts = [family.open(link + page).content.decode() for page in ("", "result/", "contact/")]
    for text in texts + pdf_words(family.open(f"{link}report.pdf").content):
        assert "Tied" not in text and "someone is in danger" not in text
        assert "This needs medical help now" not in text


@pytest.mark.parametrize("is_referred", [False, True])
def test_a_link_calls_off_no_workers_visit_and_no_emergency(
    family, site, reviewer, worker, is_referred
):
    family.post({"finding": "dementia"}, f"/s/{site.code}/doctor/")
    ask(family, site)
    give_to(reviewer, worker)
    phone, person = SyncClient.in_process(worker), Person.objects.get()
    check_in(family)
    assert Person.objects.get().name == "Kamla Devi"
    assert phone.sync().steps(person.pk)[-1].due == str(site.today() + timedelta(14))
    assert Standing(person).due.day == site.today() + timedelta(91)

    visit = phone.screen(person.pk, NOTHING | {"harm": 1}, "care")
    if is_referred:
        phone.refer(visit)
    phone.sync()
    family.post({"finding": "none"}, f"{family.link}doctor/")
    assert lists.urgent in lists_with_them()


def test_clearing_an_urgent_sign_leaves_it_with_the_worker_who_has_them(
    family, site, reviewer, worker
):
    report_danger(family, site)
    ask(family, site)
    give_to(reviewer, worker)
    family.post({"urgent_signs": "none"}, f"{family.link}memory/urgent_signs/")
    assert family.screen == "about" and lists.urgent in lists_with_them()


def test_a_corrected_age_sex_or_schooling_reaches_the_workers_record(family, site):
    quick_check(family, memory_answers(), site)
    ask(family, site)
    family.open(f"{family.link}memory/about/")
    family.answer(family.step, memory_answers() | {"age": 70, "sex": "male", "education_years": 2})
    family.finish()
    assert Person.objects.values_list("stated_age", "sex", "education_years").get() == (
        70,
        "male",
        2,
    )


@pytest.fixture
def in_care(family, site, reviewer, worker):
    """On the family's word alone, and with a worker."""
    diagnosed = {"finding": "dementia", "day": str(site.today() - timedelta(30))}
    family.post(diagnosed, f"/s/{site.code}/doctor/")
    ask(family, site)
    services.assign(people=Person.objects.all(), worker=worker, actor=reviewer.account)
    services.record_call(person=Person.objects.get(), actor=reviewer.account)
    return Person.objects.get()


def test_asking_again_undoes_no_correction_of_their_details(in_care, family, reviewer):
    mended = {"name": "Kamala Devi", "household": "Behind the school", "age": 76}
    services.change_details(person=in_care, changes=mended, actor=reviewer.account)
    address = f"{family.link}contact/"
    family.post(filled_in(family.client, address, phone="9000011111", consent="own"), address)
    now = Person.objects.values_list("name", "household", "stated_age", "phone").get()
    assert now == (*mended.values(), "9000011111")


def test_noting_the_diagnosis_again_puts_off_no_care_visit(in_care, family):
    family.post({"finding": "dementia"}, f"{family.link}doctor/")
    assert Person.objects.get().next_due == in_care.next_due


def test_taking_back_the_diagnosis_does_not_quietly_end_their_care(in_care, family):
    taken_back = {"take_back": Standing(in_care).own_word.pk}
    for _tap in range(2):
        family.post(taken_back, f"{family.link}doctor/")
    assert lists.not_referred in lists_with_them()
    assert in_care.facts.filter(kind="concern").count() == 1


@pytest.mark.parametrize(("signed", "noted"), [("mci", "none"), ("specialist", "specialist")])
def test_noting_what_the_doctor_said_cancels_no_appointment_still_to_come(
    signed, noted, in_care, family, site, reviewer
):
    facility, actor = site.facility_set.get(), reviewer.account
    referral = services.refer(person=in_care, facility=facility, reason="Worse", actor=actor)
    next_visit = {"next_on": str(site.today() + timedelta(30)), "next_at": facility.pk}
    found = {"value": signed, "note": "", **next_visit}
    services.sign_finding(referral=referral, assessment=found, facility=facility, actor=actor)
    family.post({"finding": noted}, f"{family.link}doctor/")
    assert Standing(in_care).own_word.data["value"] == noted
    assert in_care.referrals.get(follows=referral.pk).state == "open"
