"""A worker's day: her list, a visit, a referral."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from screening.instruments.memory.wording import VERDICTS
from tests.support.answers import memory_answers, risk_answers
from tests.support.browser import LAUNCH, PHONE
from tests.support.field_app import FieldApp
from tests.support.sync_client import SyncClient

pytestmark = [pytest.mark.offline, pytest.mark.browser]
WORRYING = memory_answers(errors=3, points_worse=13)
NAMES = "Asha Bina Chand Devi Esha Falak Gita Hema Indu Jaya Kamla Lata".split()  # noqa: SIM905


def test_a_days_work_with_no_network_arrives_exactly(browser, server, office, username, tmp_path):
    def start_browser():
        return browser.browser_type.launch_persistent_context(tmp_path, **LAUNCH, **PHONE)

    with start_browser() as phone:
        app = FieldApp(phone.new_page(), server.url).sign_in(username)
        server.stop()
        app.open().unlock()
        codes = {}
        for number, name in enumerate(NAMES):
            app.register(name)
            app.screen(WORRYING if number < 3 else memory_answers())
            if number < 3:
                codes[name] = app.refer()
        app.expect_waiting(12)
    with start_browser() as phone:
        app = FieldApp(phone.new_page(), server.url).open()
        app.expect_waiting(12)
        app.unlock()
        server.start()
        app.expect_waiting(0)

    assert sorted(office.rows("people", "name")) == [[name] for name in NAMES]
    stored = office.rows("screenings", "person__name", "advice", "told_advice", "referral__code")
    advice = {name: "see_doctor" if name in codes else "no_signs" for name in NAMES}
    assert sorted(stored) == [[n, advice[n], advice[n], codes.get(n)] for n in NAMES]


def test_todays_list_puts_the_most_urgent_first_and_books_the_repeat(app, server, office):
    server.stop()
    app.register("Asha")
    app.register("Bina")
    app.screen(memory_answers(errors=2))
    app.shows(app.says(VERDICTS["follow_up"].say))
    app.register("Chand")
    app.screen(WORRYING)
    app.refer()
    app.register("Devi")
    app.screen({"urgent_signs": ["stroke_signs"]})
    assert app.main.locator("a[href='tel:112']").first.is_visible()
    assert app.tasks() == [["get_help", "Devi"], ["first_check", "Asha"]]

    server.start()
    app.sync()
    server.stop()
    app.page.clock.set_system_time(datetime.now(UTC) + timedelta(days=179))
    assert app.open().unlock().tasks() == [
        ["get_help", "Devi"],
        ["chase", "Chand"],
        ["first_check", "Asha"],
    ]
    assert app.steps("Bina") == ["repeat"]


def test_a_long_list_opens_in_parts_but_shows_every_urgent_line(app, username, server):
    other_phone = SyncClient.over_http(server.url, username)
    for number in range(17):
        other_phone.visit(f"Urgent {number}", memory_answers(urgent_signs=["stroke_signs"]))
        other_phone.register(f"Waiting {number}")
    other_phone.sync()
    assert [kind for kind, _ in app.sync().tasks()] == ["get_help"] * 17
    more = app.main.get_by_role("button", name=app.says("show_more", 17))
    more.click()
    expect(app.main.locator("[data-task]")).to_have_count(34)
    expect(app.main.locator(".rows + button")).to_be_hidden()


def test_not_at_home_takes_two_taps_and_counts_in_her_tally(app, office):
    app.register("Asha")
    app.go("today")
    app.tap("no_visit")
    app.page.click("button[value=absent]")
    app.wait_for("today")
    assert app.tasks() == []
    for _before_and_after_sync in range(2):
        expect(app.main.locator("tr", has_text="Not at home").locator("td")).to_have_text("1")
        app.sync().go("today")
    assert office.rows("people", "attempts__outcome") == [["absent"]]


def test_a_referral_is_followed_to_its_diagnosis_and_the_pdf_follows_sync(app, office):
    app.register("Asha")
    app.screen(WORRYING)
    with app.page.expect_download() as report:
        app.tap("pdf")
    assert report.value.path().read_bytes().startswith(b"%PDF")
    code = app.refer()
    app.record_outcome(code.lower(), diagnosis="dementia")
    app.sync()
    stored = office.rows("screenings", "referral__code", "referral__state", "referral__diagnosis")
    assert stored == [[code, "attended", "dementia"]]


def test_a_reviewers_note_is_mended_on_the_phone_and_changed_advice_is_retold(app, office):
    app.register("Asha")
    app.screen(memory_answers())
    app.sync()
    office.decide("needs_fix", "<b>Ask</b> the month again")
    note = app.sync().mend("Asha", {"knows_month": 0})
    assert note.endswith("<b>Ask</b> the month again")
    app.sync()
    stored = office.rows("screenings", "revision_number", "review_state", "told_advice", "advice")
    assert stored == [[2, "new", "no_signs", "follow_up"]]
    assert app.tasks() == [["tell", "Asha"]]
    app.open_task("Asha")
    app.tap("told_them")
    expect(app.main.locator(".alert")).to_have_count(0)
    assert app.tasks() == []


def test_one_person_registered_twice_gets_a_warning_that_can_be_overridden(app, server):
    server.stop()
    app.register("Ramkali", age=70)
    app.register("Ramkali", age=90)
    app.fill_details("Ram Kali", age=71)
    app.tap("save")
    assert app.main.locator("[role=alert] li").count() == 1
    app.tap("someone_new")
    app.wait_for("person")
    app.go("people")
    app.page.fill("[name=search]", "raam kalee")
    app.shows(app.says("found", 3))


def test_back_and_a_killed_tab_keep_the_answers_and_the_next_form_starts_blank(app, office):
    app.register("Asha")
    app.begin()
    app.answer(WORRYING, until="iqcode_9")
    app.page.go_back()
    expect(app.main.locator("[data-step=iqcode_8] .chosen")).to_have_attribute("value", "4")
    app.register("Bina")
    app.begin()
    app.answer({}, until="knows_year")
    assert app.main.locator(".chosen").count() == 0

    app.open().unlock().open_task("Asha")
    app.page.locator("[data-step=iqcode_9]").wait_for()
    app.answer(WORRYING)
    app.sync()
    stored = office("screenings.get().answers")
    assert {name: stored[name] for name in WORRYING} == WORRYING | {"country": "IN"}


def test_a_half_that_cannot_be_asked_is_skipped_and_never_reassures(app):
    app.register("Asha")
    app.screen({"agreed": 0, "informant": None})
    app.shows(app.says(VERDICTS["incomplete"].say))
    app.tap("change_answers")
    app.tap("see_result")
    app.shows(app.says(VERDICTS["incomplete"].say))


def test_local_digits_are_read_and_unusual_values_are_confirmed(app, office):
    app.register("सीता", age="७२")
    app.begin("risk")
    app.answer(risk_answers(bmi="23,5"), until="systolic_bp")
    app.page.fill("[name=systolic_bp]", "13")
    app.page.press("[name=systolic_bp]", "Enter")
    app.shows("read as 130 mmHg")
    app.page.press("[name=systolic_bp]", "Enter")
    app.page.locator("[data-step=medications]").wait_for()
    app.answer(risk_answers())
    app.sync()
    stored = office("screenings.get().answers")
    assert (stored["age"], stored["bmi"], stored["systolic_bp"]) == (72, 23.5, 13)
