"""The console on a phone-sized screen."""

import json
from base64 import b32decode

import pytest
from django_otp.oath import totp
from playwright.sync_api import expect

from screening.review.people.queues import QUEUES
from tests.support.answers import memory_answers
from tests.support.browser import assert_accessible
from tests.support.console import sign_in
from tests.support.sync_client import SyncClient

pytestmark = [pytest.mark.review, pytest.mark.browser]


@pytest.fixture(scope="module")
def addresses(programme):
    """The console's pages, each with something on it."""
    phone = SyncClient.over_http(programme.url, "worker")
    first = phone.visit("श्रीमती लक्ष्मी त्रिपाठी", memory_answers(8, 30))
    second = phone.visit("श्रीमती लक्ष्मीत्रिपाठी", memory_answers(urgent_signs="danger"))
    phone.screen(first["person_id"], memory_answers(7, 30), screening_id=first["screening"])
    referral = phone.refer(first, facility=7, facility_name="नया केंद्र")["id"]
    rejected = phone.register(age=999)
    phone.sync().change(first["person_id"], household="कुएँ के पास", age=60)
    programme.python(
        "from screening.records import services\n"
        "admin = Account.objects.get(username='admin')\n"
        f"person = Person.objects.get(pk='{first['person_id']}')\n"
        "services.change_details(person=person, changes={'household': 'स्कूल के पास'}, actor=admin)\n"
        "services.register(site=person.site, details={'name': 'सीता', 'age': 70}, actor=admin)"
    )
    phone.sync()
    worker, site = json.loads(
        programme.python(
            "print([Account.objects.get(username='worker').pk, Site.objects.get().pk])"
        )
    )
    screening, person = f"screenings/{first['screening']}/", f"people/{first['person_id']}/"
    return [
        *("", "review/", "screenings/?date_from=wrong", screening, f"{screening}correct/"),
        *("referrals/?state=all", "referrals/by-worker/", f"{screening}referral/"),
        *(
            person,
            f"{person}edit/",
            f"{person}merge/?with={second['person_id']}",
            f"{person}erase/",
        ),
        *(f"{person}{page}/" for page in ("merge", "whereabouts", "refer", "finding", "no-need")),
        *(f"referrals/{referral}/change/", f"history/{referral}/undo/"),
        f"{screening}move/?with={second['person_id']}",
        *(f"lists/{queue}/" for queue in QUEUES),
        *("rejected/", f"rejected/{rejected['id']}/", "workers/", f"workers/{worker}/"),
        *("accounts/", "sites/", f"sites/{site}/", "sites/set-up/", "audit/"),
        *("help-lines/", "help-lines/GB/"),
        *("models/", "models/memory/bundled/"),
        *("../admin/", "../admin/records/village/", f"../admin/records/account/{worker}/change/"),
    ]


def test_every_page_is_accessible_on_a_phone_and_breaks_no_security_policy(
    programme, addresses, new_page
):
    page, faults = sign_in(new_page(), programme, "admin"), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    for address in addresses:
        assert page.goto(f"{programme.url}/staff/{address}").ok
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert faults == [], address
        assert_accessible(page)
        faults.clear()  # axe's own, since it injects styles.


def test_the_main_pages_are_accessible_on_a_wide_screen_in_the_dark(programme, addresses, new_page):
    screen = {"viewport": {"width": 1280, "height": 800}, "color_scheme": "dark"}
    page = sign_in(new_page(**screen), programme, "admin")
    people = next(address for address in addresses if address.startswith("people/"))
    for address in [*addresses[:4], people, "dashboard/", "help-lines/"]:
        assert page.goto(f"{programme.url}/staff/{address}").ok
        assert_accessible(page)


def test_search_by_referral_code_survives_going_back(programme, addresses, new_page):
    page = sign_in(new_page(java_script_enabled=False), programme, "reviewer")
    page.get_by_label("Find by name").fill("7k4m2x")
    page.get_by_role("button", name="Find").click()
    page.get_by_role("link", name="श्रीमती लक्ष्मी त्रिपाठी").click()
    page.go_back()
    expect(page.get_by_role("link", name="श्रीमती लक्ष्मी त्रिपाठी")).to_be_visible()


def test_an_invited_reviewer_chooses_a_password_and_sets_up_her_second_factor(programme, new_page):
    programme.python("Account.objects.create(username='invited', role='reviewer', password='!')")
    admin = sign_in(new_page(), programme, "admin")
    for action in ("Require a second factor", "Make sign-in links"):
        admin.goto(f"{programme.url}/staff/accounts/?state=invited")
        admin.get_by_role("button", name="Tick or untick all").click()
        admin.get_by_role("button", name=action).click()
    assert_accessible(admin)

    hers = new_page()
    hers.goto(admin.locator("code").inner_text())
    assert_accessible(hers)
    for box in hers.locator("[type=password]").all():
        box.fill("three plain words")
    hers.get_by_role("button", name="Save and sign in").click()
    assert_accessible(hers)
    code = totp(b32decode(hers.locator("code").inner_text()))
    hers.get_by_label("The 6 digits").fill(f"{code:06}")
    hers.get_by_role("button", name="Sign in").click()
    expect(hers.get_by_role("heading", name="Today")).to_be_visible()
    hers.get_by_text("More").click()
    hers.get_by_role("button", name="Sign out").click()
    assert_accessible(hers)
    expect(hers.get_by_role("heading", name="Sign in")).to_be_visible()
