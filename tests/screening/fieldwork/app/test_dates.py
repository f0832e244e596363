from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.support.field_app import FieldApp

pytestmark = [pytest.mark.offline, pytest.mark.browser]
URGENT = {"urgent_signs": ["stroke_signs"]}


@pytest.mark.parametrize("wrong", ["1970", "a year ahead"])
def test_a_wrong_clock_warns_and_the_visit_is_kept_flagged_with_both_times(
    app, network, office, wrong
):
    now = datetime.now(UTC)
    shown = datetime(1970, 1, 2, tzinfo=UTC) if wrong == "1970" else now + timedelta(days=365)
    network.cut()
    app.page.clock.set_system_time(shown)
    app.open().unlock().shows(app.says("wrong_clock"))
    app.register("Sita", age=70)
    app.screen(URGENT)
    app.refer()
    network.mend()
    app.sync().expect_waiting(0)
    fields = ["flags__kind", "finished_at", "received_at", "taken_on", "referral__due_on", "age"]
    ((flag, finished_at, received_at, taken_on, due_on, age),) = office.rows("screenings", *fields)
    assert (flag, age) == ("wrong_clock", 70)
    for stored, expected in [(finished_at, shown), (received_at, now)]:
        assert abs(datetime.fromisoformat(stored) - expected) < timedelta(minutes=5)
    assert taken_on == due_on == office("site.today()")


def test_a_visit_keeps_its_sites_date_on_a_phone_set_to_another_zone(new_page, network, office):
    # These two zones are 25 hours apart, so they never share a date. Hers is not near midnight.
    zones = ["Pacific/Kiritimati", "Pacific/Pago_Pago"]
    zone, other = sorted(zones, key=lambda each: datetime.now(ZoneInfo(each)).hour)
    app = FieldApp(new_page(timezone_id=other), network.url)
    app.sign_in(office.new_worker(time_zone=zone))
    network.cut()
    app.register("Sita")
    app.screen(URGENT)
    day = datetime.now(ZoneInfo(zone)).date()
    app.shows(f"{day.day} {day:%b}")
    network.mend()
    app.sync().open_person("Sita")
    app.shows(f"{day.day} {day:%b}")
    assert office.rows("screenings", "taken_on") == [[str(day)]]


def test_about_70_is_about_71_a_year_on_and_no_birthday_is_invented(app, office):
    app.register("Sita", age=70)
    app.shows(app.says("about_age", 70))
    app.sync()
    office(
        "from datetime import timedelta",
        "people.update(stated_age_on=people.get().stated_age_on - timedelta(days=366))",
        "people.update(changed_at=timezone.now())",
    )
    app.sync().open_person("Sita")
    app.shows(app.says("about_age", 71))
    app.screen(URGENT)
    app.sync()
    assert office.rows("screenings", "age", "person__birth_date") == [[71, None]]


@pytest.mark.parametrize("is_set_right", [False, True])
def test_a_clock_that_was_ahead_at_the_last_sync_does_not_delay_a_slip(app, office, is_set_right):
    now = datetime.now(UTC)
    app.page.clock.set_system_time(now + timedelta(days=40))
    app.open().unlock().sync()
    if is_set_right:
        app.page.clock.set_system_time(now)
        app.open().unlock()
    app.register("Sita")
    app.screen(URGENT)
    app.refer()
    app.sync()
    assert office.rows("screenings", "referral__due_on") == [[office("site.today()")]]
