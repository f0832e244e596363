import pytest
from playwright.sync_api import expect

from tests.support.answers import memory_answers
from tests.support.console import PROGRAMME, sign_in
from tests.support.field_app import FieldApp
from tests.support.server import Server

pytestmark = [pytest.mark.review, pytest.mark.browser]

NAME = "Test Kamla"


@pytest.fixture
def empty_programme(tmp_path):
    with Server(tmp_path) as server:
        server.python(PROGRAMME)
        yield server


def send(app):
    app.sync().expect_waiting(0)


def open_from_the_queue(page):
    page.get_by_role("link", name="Review", exact=True).click()
    page.get_by_role("link", name=NAME).click()


def test_a_visit_is_returned_mended_approved_referred_and_its_diagnosis_counted(
    empty_programme, new_page
):
    app = FieldApp(new_page(), empty_programme.url).sign_in("worker")
    app.register(NAME)
    # Answered in a second or two, which flags it.
    app.screen(memory_answers(errors=8, points_worse=30))
    send(app)

    console = sign_in(new_page(), empty_programme, "reviewer")
    open_from_the_queue(console)
    expect(console.get_by_text("Implausibly quick")).to_be_visible()
    console.get_by_label("Note for the health worker").fill("Ask the year again")
    console.get_by_role("button", name="Needs a fix").click()
    expect(console.get_by_text("Nothing is waiting for review")).to_be_visible()

    send(app)
    assert "Ask the year again" in app.mend(NAME, {"knows_year": 1})
    send(app)

    open_from_the_queue(console)
    expect(console.get_by_role("row", name="Year Wrong, or did not know Right")).to_be_visible()
    console.get_by_role("button", name="Approve").click()

    app.open_person(NAME)
    app.main.locator(".rows a").first.click()
    code = app.refer()
    send(app)
    console.get_by_role("link", name="Referrals").click()
    console.get_by_label("Find by name").fill(code)
    console.get_by_role("button", name="Find").click()
    console.get_by_role("link", name=NAME).click()
    expect(console.locator("tbody")).to_contain_text("Approved")
    expect(console.locator(".step")).to_contain_text(["Ask whether they went"])

    app.record_outcome(NAME, "attended", "dementia")
    send(app)
    console.get_by_role("link", name="Dashboard").click()
    expect(console.locator("#funnel b")).to_have_text(["100%", "1", "0", "1", "1", "0"])
    console.get_by_role("link", name="People in care").click()
    expect(console.get_by_role("row", name=NAME)).to_contain_text("are visit")
