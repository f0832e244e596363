import pytest

from screening.records.models import Journey, Person, Receipt, Screening
from tests.support.answers import memory_answers
from tests.support.factories import AccountFactory, PersonFactory, SiteFactory, VillageFactory
from tests.support.sync_client import SyncClient

pytestmark = pytest.mark.review


@pytest.fixture
def phone(worker):
    return SyncClient.in_process(worker)


def rows(client, address):
    return client.get(f"/staff/{address}").context["page"].rows


def merge(client, kept, other):
    return client.post(f"/staff/people/{kept}/merge/?with={other}", {"keep": kept}, follow=True)


def test_one_person_registered_twice_is_flagged_and_a_merge_keeps_both_screenings(reviewer, phone):
    kept = phone.visit("Ramkali")["person_id"]
    phone.sync()
    other = phone.screen(phone.register("Ram Kali", phone="0770")["person_id"])["person_id"]
    phone.sync()
    assert "May be registered twice" in reviewer.get("/staff/review/").text
    assert f"?with={other}" in reviewer.get(f"/staff/people/{kept}/").text

    phone.screen(other)  # Still on the phone during the merge.
    merge(reviewer, kept, other)
    assert "twice" not in str(
        [flag.get_kind_display() for s in Screening.objects.all() for flag in s.flags.all()]
    )
    phone.sync()
    assert list(phone.people) == [kept]
    assert (len(phone.people[kept]["screenings"]), phone.people[kept]["phone"]) == (3, "0770")
    assert reviewer.get(f"/staff/people/{other}/").url == f"/staff/people/{kept}/"


def test_a_merge_is_refused_across_sites_with_itself_and_with_a_familys_record(admin, site):
    person, family = PersonFactory(site=site), PersonFactory(site=site)
    Journey.objects.create(person=family)
    for other, cause in (
        (PersonFactory(), "different sites"),
        (person, "same record"),
        (family, "own record"),
    ):
        assert cause in merge(admin, person.pk, other.pk).text
    assert not Person.objects.exclude(merged_into=None).exists()


def test_a_reviewer_cannot_compare_with_a_person_of_another_site(reviewer, site):
    foreign = PersonFactory()
    assert foreign.name + "<" not in merge(reviewer, PersonFactory(site=site).pk, foreign.pk).text


def test_erasing_a_merged_person_erases_both_records(admin, site):
    first, second, third = (PersonFactory(site=site).pk for _ in range(3))
    merge(admin, second, third), merge(admin, first, second)
    assert admin.post(f"/staff/people/{first}/erase/").status_code == 200
    admin.post(f"/staff/people/{first}/erase/", {"sure": "on"})
    assert not Person.objects.exists()


def test_a_village_is_handed_over_in_bulk_and_both_phones_follow(reviewer, worker, site, phone):
    village, colleague = VillageFactory(site=site), AccountFactory(sites=[site])
    stays = phone.register()["person_id"]
    moved = {phone.register(village=village.pk)["person_id"] for _ in range(3)}
    phone.sync()
    reviewer.post(f"/staff/workers/{worker.pk}/", {"village": village.pk, "to": colleague.pk})
    assert list(phone.sync().people) == [stays]
    assert set(SyncClient.in_process(colleague).people) == moved


def test_nobody_is_handed_to_a_worker_of_another_site(admin, worker, visit):
    visit()
    sent = {"to": AccountFactory(sites=[SiteFactory()]).pk}
    assert (
        "does not work at their site: 1"
        in admin.post(f"/staff/workers/{worker.pk}/", sent, follow=True).text
    )
    assert Person.objects.get().worker == worker


@pytest.mark.parametrize("how", ["revoke", "deactivate"])
def test_a_stopped_phones_visits_arrive_for_review_and_it_receives_nothing(
    admin, worker, phone, how
):
    phone.visit()
    if how == "revoke":
        admin.post(f"/staff/phones/{phone.id}/revoke/")
    else:
        admin.post("/staff/accounts/", {"action": how, "ticked": worker.pk})
    phone.sync()
    assert (phone.active, phone.people, phone.waiting) == (False, {}, [])
    assert "From a revoked phone" in admin.get("/staff/review/").text


def test_the_workers_page_shows_last_sync_and_unsent_with_the_silent_first(
    reviewer, worker, site, phone
):
    silent = AccountFactory(sites=[site])
    phone.send(unsent=4), SyncClient.in_process(worker).send(unsent=3)
    listed = rows(reviewer, "workers/")
    assert [(each, bool(each.last_sync), each.unsent) for each in listed] == [
        (silent, False, None),
        (worker, True, 7),
    ]
    assert rows(reviewer, "workers/?state=silent") == [silent]
    assert rows(reviewer, f"workers/?state=unsent&site={site.pk}") == [worker]


def test_a_rejected_record_is_listed_with_its_reason_until_it_is_mended(reviewer, phone):
    record = phone.visit()
    record["answers"] = memory_answers(age=820)
    phone.sync()
    assert "18 to 120" in reviewer.get("/staff/rejected/").text
    assert "820" in reviewer.get(f"/staff/rejected/{record['id']}/").text
    phone.send([{**record, "answers": memory_answers()}])
    assert rows(reviewer, "rejected/") == []


def test_a_shared_workers_rejected_record_is_not_shown_to_her_other_sites_reviewer(
    sign_in, worker, phone
):
    elsewhere = SiteFactory()
    worker.sites.add(elsewhere)
    phone.visit()["answers"] = memory_answers(age=820)
    phone.register(age=999)
    assert len(phone.sync().rejected) == 2
    assert rows(sign_in("reviewer", [elsewhere]), "rejected/") == []


def test_someone_known_only_from_a_rejected_record_can_be_erased(admin, reviewer, phone):
    record = phone.register(age=999)
    phone.sync()
    reviewer.post(f"/staff/rejected/{record['id']}/", {"sure": "on"})
    assert Receipt.objects.exists()
    admin.post(f"/staff/rejected/{record['id']}/", {"sure": "on"})
    phone.send([record])
    assert not Receipt.objects.exists()
    assert phone.sync().rejected == []


def test_the_audit_trail_is_searched_by_person_actor_kind_and_day(admin, reviewer, visit):
    screening = visit()
    reviewer.get(f"/staff/screenings/{screening.pk}/")
    reviewer.post(f"/staff/screenings/{screening.pk}/", {"state": "approved", "version": "1.0"})
    reviewer.get("/staff/audit/")
    for query, expected in {
        f"subject={screening.person_id}": [
            "review approved",
            "view review:screening",
            "screen",
            "register",
        ],
        f"actor={reviewer.account.pk}&kind=refused": ["refused review:audit"],
        "kind=sign&date_from=2020-01-01&date_to=2199-12-30": ["sign in", "sign in"],
        "date_to=2020-01-01": [],
    }.items():
        assert [
            f"{event.action} {event.detail}".strip() for event in rows(admin, f"audit/?{query}")
        ] == expected
