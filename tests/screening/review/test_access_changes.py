"""What an account was allowed ends when its role, sites, activity or credentials change."""

import pytest
from django.test import Client

from screening.operations.backups.removals import fingerprint
from screening.records.models import Account, Job, Person, Screening, Village
from tests.support.console import act, choose_password, is_signed_in, link_for
from tests.support.factories import AccountFactory, SiteFactory, VillageFactory
from tests.support.jobs import run_waiting_jobs
from tests.support.sync_client import SyncClient

pytestmark = pytest.mark.review


def edit(admin, account, **changes):
    sites = [site.pk for site in account.sites.all()]
    fields = {"username": account.username, "role": account.role, "sites": sites, "is_active": "on"}
    address = f"/admin/records/account/{account.pk}/change/"
    return admin.post(address, fields | changes, follow=True)


CHANGES = {
    "authenticator": lambda admin, account: act(admin, "reset second factor", account),
    "paused": lambda admin, account: [act(admin, a, account) for a in ("deactivate", "activate")],
    "paused in the admin": lambda admin, account: [
        edit(admin, account, is_active=state) for state in ("", "on")
    ],
    "role and back": lambda admin, account: [
        edit(admin, account, role=role) for role in ("admin", account.role)
    ],
    "second factor and back": lambda admin, account: [
        edit(admin, account, needs_second_factor=state) for state in ("on", "")
    ],
}


@pytest.mark.parametrize("change", CHANGES)
def test_old_sessions_and_links_end(admin, reviewer, change):
    link = link_for(admin, reviewer.account)
    assert is_signed_in(reviewer)
    CHANGES[change](admin, reviewer.account)
    assert not is_signed_in(reviewer)
    assert "no longer works" in Client().get(link).text


def test_a_change_of_name_or_a_further_site_ends_nothing(admin, reviewer, site):
    edit(admin, reviewer.account, first_name="Asha", sites=[site.pk, SiteFactory().pk])
    act(admin, "activate", reviewer.account)
    assert is_signed_in(reviewer)


def test_only_the_newest_link_works_even_if_the_older_is_open(admin, worker):
    opener = Client()
    opened = opener.get(link_for(admin, worker), follow=True).request["PATH_INFO"]
    newest = link_for(admin, worker)
    assert "no longer works" in opener.get(opened).text
    assert choose_password(Client(), newest).url == "/field/"


def test_after_a_new_password_a_phone_hands_in_its_visits_but_receives_nothing(admin, worker):
    stolen = SyncClient.in_process(worker)
    stolen.visit()
    choose_password(Client(), link_for(admin, worker))
    stolen.sync()
    assert (stolen.active, stolen.people, Screening.objects.count()) == (False, {}, 1)
    worker.refresh_from_db()
    assert len(SyncClient.in_process(worker).sync().people) == 1
    assert not stolen.sync().active


def test_signing_in_again_on_her_own_phone_brings_her_list_back(admin, worker, visit):
    phone, browser = SyncClient.in_process(worker), Client()
    visit()
    choose_password(browser, link_for(admin, worker))
    assert not phone.sync().active
    browser.post("/field/enrol/", {str(phone.id): worker.username}, "application/json")
    assert len(phone.sync().people) == 1


@pytest.mark.parametrize("change", ["site", "paused", "role and back"])
def test_her_exports_go_with_her_rights(admin, reviewer, visit, change):
    visit()
    reviewer.post("/staff/exports/", {"kind": "csv", "identified": "on"})
    run_waiting_jobs()
    done = Job.objects.get()
    reviewer.post("/staff/exports/", {"kind": "csv", "identified": "on"})
    assert done.files.exists()
    if change == "site":
        edit(admin, reviewer.account, sites=[SiteFactory().pk])
    else:
        CHANGES[change](admin, reviewer.account)
    assert not done.files.exists()
    assert Job.objects.exclude(pk=done.pk).get().state == "cancelled"


@pytest.mark.parametrize("change", ["site", "role", "activity"])
def test_a_worker_who_can_no_longer_visit_hands_her_people_over(
    admin, reviewer, worker, site, change
):
    phone, colleague = SyncClient.in_process(worker), AccountFactory(sites=[site])
    phone.visit(name="Ramkali")
    phone.sync()
    changes = {
        "site": {"sites": [SiteFactory().pk]},
        "role": {"role": "reviewer"},
        "activity": {"is_active": ""},
    }
    page = f"/staff/workers/{worker.pk}/"

    assert f'<a href="{page}">Hand them over' in edit(admin, worker, **changes[change]).text
    assert not (phone.sync().active and phone.people)
    assert "Ramkali" in reviewer.get(f"/staff/screenings/?worker={worker.pk}").text
    reviewer.post(page, {"to": colleague.pk})
    assert Person.objects.get().worker == colleague
    assert reviewer.get(page).status_code == 200


def test_the_admin_refuses_a_name_that_is_taken_in_any_case_of_letters(admin, site, worker):
    village, other = VillageFactory(site=site, name="Hill"), VillageFactory(site=site)
    replies = [
        admin.post(f"/admin/records/village/{other.pk}/change/", {"name": "Hill"}),
        admin.post("/admin/records/village/add/", {"name": "HILL", "site": site.pk}),
        admin.post("/admin/records/village/add/", {"name": "Hill", "site": site.pk}),
        admin.post(
            "/admin/records/account/add/",
            {"username": worker.username.upper(), "role": "worker", "sites": site.pk},
        ),
    ]
    assert all("is already in use" in reply.text for reply in replies)
    assert not any("one_village" in reply.text for reply in replies)
    admin.post(f"/admin/records/village/{village.pk}/change/", {"name": "HILL"})
    assert Village.objects.get(pk=village.pk).name == "HILL"


def test_the_admin_refuses_a_reviewer_with_no_site(admin):
    sent = {"username": "new", "role": "reviewer", "is_active": "on"}
    assert "at least one site" in admin.post("/admin/records/account/add/", sent).text
    assert not Account.objects.filter(username="new").exists()


def form_of(admin, address, **changes):
    fields = admin.get(address).context["adminform"].form
    return {each.name: each.value() for each in fields if each.value()} | changes


@pytest.mark.parametrize("taken", ["activity", "site"])
def test_an_old_page_gives_back_nothing_that_was_taken_away(admin, worker, site, taken):
    worker.sites.add(SiteFactory())
    address = f"/admin/records/account/{worker.pk}/change/"
    old = form_of(admin, address, first_name="Asha")
    edit(admin, worker, **{"activity": {"is_active": ""}, "site": {"sites": [site.pk]}}[taken])
    assert "has changed this" in admin.post(address, old, follow=True).text

    fresh = form_of(admin, address, first_name="Asha")
    for _ in range(2):
        assert admin.post(address, fresh).url == "/staff/accounts/"
    worker.refresh_from_db()
    left = {"activity": (False, 2), "site": (True, 1)}[taken]
    assert (worker.first_name, worker.is_active, worker.sites.count()) == ("Asha", *left)


def test_the_list_for_restores_learns_at_once_of_a_lost_site(admin, worker, site):
    worker.sites.add(SiteFactory())
    before = fingerprint()
    edit(admin, worker, sites=[site.pk])
    assert fingerprint() != before
