"""Taps as a hurried thumb makes them, the phone's Back button, and the next person's form."""

import pytest
from playwright.sync_api import expect

from tests.support.answers import memory_answers
from tests.support.field_app import FieldApp
from tests.support.sync_client import SyncClient

pytestmark = [pytest.mark.offline, pytest.mark.browser]
WORRYING = memory_answers(errors=3, points_worse=13)


@pytest.fixture
def touch_app(new_page, network, username):
    page = new_page(has_touch=True)
    page.set_viewport_size({"width": 360, "height": 640})
    # The phone's timers move only when a test says so, however busy the machine is.
    page.clock.install()
    return FieldApp(page, network.url).sign_in(username)


def tap_twice(app, selector, then, milliseconds):
    """The second tap comes once `then` is on the screen, a little way off the first."""
    page, target = app.page, app.page.locator(selector)
    target.tap(trial=True)
    box = target.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 10)
    page.touchscreen.tap(x, y)
    page.locator(then).wait_for()
    page.evaluate("addEventListener('click', ({ target }) => (window.hit = target), true)")
    page.clock.run_for(milliseconds)
    page.touchscreen.tap(x + 9, y - 9)
    assert page.wait_for_function("window.hit").evaluate("hit => !hit.closest('main, header')")
    page.evaluate("delete window.hit")
    page.clock.resume()


def test_a_double_tap_has_the_effect_of_one_on_every_screen_that_moves_on(touch_app, office):
    app = touch_app
    app.register("Asha")
    app.begin()
    tap_twice(app, "label:has([value=none])", "[data-step=agreed]", 150)
    app.answer(WORRYING, until="iqcode_5")
    tap_twice(app, "button[value='4']", "[data-step=iqcode_6]", 400)
    app.answer(WORRYING)
    app.refer()
    tap_twice(app, "button[value=attended]", "[data-screen=diagnosis]", 250)
    app.sync()
    assert office.rows("screenings", "referral__state", "referral__diagnosis") == [["attended", ""]]


def test_one_press_of_back_leaves_a_finished_check(app):
    app.go("today")
    app.register("Asha")
    app.screen(WORRYING)
    app.page.go_back()
    app.page.wait_for_function("!history.state && navigation.currentEntry.index < 10")
    app.wait_for("person")
    app.page.go_back()
    app.wait_for("today")


def test_everyone_who_is_found_can_be_reached(app, server, username):
    other_phone = SyncClient.over_http(server.url, username)
    for number in range(36):
        other_phone.register(f"Devi {number}")
    other_phone.sync()
    app.sync().go("people")
    app.page.fill("[name=search]", "devi")
    app.tap(app.says("show_more", 6))
    expect(app.main.locator(".rows li")).to_have_count(36)


def test_a_half_typed_registration_is_kept_by_name_and_the_next_starts_blank(app):
    app.fill_details("Half Typed")
    app.go("today")
    app.open().unlock().tap("register")
    expect(app.page.locator("[name=name]")).to_have_value("")
    assert app.main.locator("input:checked").count() == 0
    app.tap("Half Typed")
    expect(app.page.locator("[name=age]")).to_have_value("82")
    app.tap("save")
    app.wait_for("person")
    app.go("register")
    assert "Half Typed" not in app.main.inner_text()
