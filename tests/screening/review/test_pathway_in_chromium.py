"""A reviewer at 360 px, putting right what went wrong."""

from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.answers import memory_answers
from tests.support.console import sign_in
from tests.support.sync_client import SyncClient

pytestmark = [pytest.mark.review, pytest.mark.browser]


@pytest.fixture(scope="module")
def phone(programme):
    return SyncClient.over_http(programme.url, "worker")


@pytest.fixture
def page(programme, new_page):
    return sign_in(new_page(base_url=programme.url), programme, "reviewer")


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def press_twice(page, name):
    """Both requests arrive, as they do on a slow line, and the page shows the second's answer."""
    page.get_by_role("button", name=name).first.evaluate(
        """async button => {
            const body = new URLSearchParams(new FormData(button.form, button));
            await fetch(button.form.action, { method: "POST", body, redirect: "manual" });
        }"""
    )
    press(page, name)


def undo(page, words, effect):
    page.get_by_role("listitem").filter(has_text=words).get_by_role("link").first.click()
    expect(page.get_by_text(effect)).to_be_visible()
    press(page, "Undo it")


def test_an_urgent_referral_is_due_today_and_each_later_slip_can_be_put_right(page, phone):
    phone.visit("Savitri", memory_answers(urgent_signs="stroke_signs"))
    phone.sync()
    page.reload()
    for name in ("Need a doctor, not referred", "Savitri", "Make a referral"):
        follow(page, name)
    today = date.fromisoformat(phone.people[phone.sent[-1]["person_id"]]["facts"][-1]["on"])
    expect(page.get_by_label("Due")).to_have_value(str(today))
    page.get_by_label("Facility").select_option(index=1)
    page.get_by_label("Due").fill(str(today - timedelta(1)))
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("Choose today")
    page.get_by_label("Due").fill(str(today))
    press_twice(page, "Save")
    expect(page.get_by_text("Referral code")).to_have_count(1)

    follow(page, "Record the outcome")
    follow(page, "Change the place or day")
    page.get_by_label("Due").fill(str(today + timedelta(1)))
    press(page, "Save")
    follow(page, "Record the outcome")
    page.get_by_label("Dementia").check()
    press(page, "Save")
    expect(page.locator(".step")).to_contain_text(["Care visit"])
    undo(page, "found dementia", "no longer counts")

    follow(page, "Moved away or died")
    page.get_by_label("Died").check()
    press(page, "Save")
    expect(page.get_by_text("Nothing is due")).to_be_visible()
    undo(page, "Died", "open referrals open again")
    expect(page.locator(".step.urgent")).to_contain_text("Ask whether they went")


def test_a_corrected_age_reaches_the_screening_and_a_conflict_takes_one_tap(page, phone):
    person = phone.visit("Parvati")["person_id"]
    phone.sync().change(person, household="By the well")
    page.goto(f"/staff/people/{person}/edit/")
    page.get_by_label("Age", exact=True).fill("67")
    page.get_by_label("Household").fill("By the school")
    press(page, "Save")
    page.locator(".notice").get_by_role("link", name="Memory check").click()
    press(page, "score the screening again")
    expect(page.get_by_role("row", name="Age 82 67")).to_be_visible()

    phone.sync()
    page.goto("/staff/")
    follow(page, "Two versions to choose from")
    follow(page, "Parvati")
    staffs, workers = page.locator(".versions .card").all()
    assert staffs.bounding_box()["y"] == workers.bounding_box()["y"]
    workers.get_by_role("button", name="Keep this").click()
    expect(page.locator(".versions")).to_have_count(0)
    assert phone.sync().people[person]["household"] == "By the well"


def test_two_people_stay_two_and_approving_twice_is_approving_once(page, phone):
    visits = [phone.visit(name) for name in ("Shantidevi", "Shanti Devi")]
    phone.sync()
    page.goto(f"/staff/people/{visits[0]['person_id']}/")
    follow(page, "compare with")
    press(page, "No, they are two people")
    expect(page.get_by_role("status")).to_contain_text("Recorded as two people")
    expect(page.get_by_text("compare with")).to_have_count(0)

    page.goto(f"/staff/screenings/{visits[0]['screening']}/")
    press_twice(page, "Approve")
    expect(page.get_by_role("status")).to_have_text(["Saved: Approved."])
    expect(page.get_by_role("alert")).to_have_count(0)
