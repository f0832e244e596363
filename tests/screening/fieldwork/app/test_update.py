"""A phone that the first release left offline, with every kind of record and draft on it."""

import json
from datetime import timedelta
from pathlib import Path

import pytest
from django.utils.dateparse import parse_datetime
from playwright.sync_api import expect

from screening.instruments.memory.wording import VERDICTS
from screening.records.wording import WHY
from tests.support.answers import memory_answers
from tests.support.field_app import FieldApp
from tests.support.office import Office
from tests.support.programme import connect
from tests.support.relay import Relay
from tests.support.server import Server, wait_until

pytestmark = [pytest.mark.offline, pytest.mark.browser]
# Never remake these: they stand for what is on phones already.
FIXTURES = Path(__file__).parents[3] / "fixtures" / "phone-format-1" / "long-offline"


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path, RESULT_MONTHS="1200", WEB_PROCESSES="1")
    with connect(server) as database:
        database.executescript((FIXTURES / "database.sql").read_text(encoding="utf-8"))
    with server:
        yield server


def lines(app):
    return {name.removeprefix("Fictional "): kind for kind, name in app.tasks()}


def test_it_works_on_offline_then_hands_in_its_queue_with_its_drafts_intact(new_page, server):
    with Office(server) as office, Relay(server) as network:
        last_sync = parse_datetime(office("Phone.objects.get().last_sync_at"))
        assert office.import_rescue_file(FIXTURES / "rescue.json") == {"new": 9}
        network.fault = lambda path, forward: None if "/api/" in path else forward()
        app = FieldApp(new_page(), network.url)
        app.page.clock.set_system_time(last_sync + timedelta(days=30))
        app.load_storage(json.loads((FIXTURES / "storage.json").read_text())).unlock()
        assert lines(app) == {
            "Urgent": "get_help",
            "Referred": "chase",
            "Queued": "chase",
            "Diagnosed": "care_visit",
            "Draft": "draft",
            "Renamed": "first_check",
            "Edited": "first_check",
        }
        app.record_outcome("Referred", diagnosis="mci")
        app.record_outcome("Queued", state="declined")

        app.open_task("Draft")
        app.page.locator("[data-step=iqcode_9]").wait_for()
        app.answer(memory_answers(), until="rapid_decline")
        app.page.locator("[data-step=rapid_decline]").wait_for()
        app.answer(memory_answers())
        app.shows(app.says(VERDICTS["see_doctor"].say))
        app.go("register")
        app.tap("Half Typed")
        expect(app.page.locator("[name=age]")).to_have_value("82")
        app.change_details("Edited")

        raised = "Fact.objects.filter(kind='advice_raised').exists()"
        wait_until(lambda: office(raised), "the server's first chores")
        network.mend()
        app.sync().expect_waiting(0)
        stored = office.rows("Person.objects", "name", "next_step", "status")
        assert {
            name.removeprefix("Fictional "): step or status for name, step, status in stored
        } == {
            "Urgent": "get_help",
            "Referred": "repeat",
            "Queued": "offer_again",
            "Diagnosed": "care_visit",
            "Draft": "refer",
            "Reassured": "refer",
            "Looked": "repeat",
            "Moved": "moved",
            **dict.fromkeys(["Renamed", "Edited", "Absent"], "first_check"),
        }
        assert office("Person.objects.get(name__contains='Edited').household") == "By the well"
        assert office("Person.objects.get(name__contains='Renamed').phone") == "07700900123"
        assert office.rows("Revision.objects", "number", "form_version") == [[1, 1]] * 8

        # Two things were "much worse", which the first release called no signs.
        assert lines(app)["Reassured"] == "refer"
        app.shows(app.says(WHY["advice_raised"]))
        app.open_task("Reassured")
        app.shows(app.says(VERDICTS["see_doctor"].say))
        app.refer()
        assert app.steps("Reassured") == ["chase"]
        app.open_result("Looked")
        app.tap("change_answers")
        expect(app.main.locator(".rows a[href$='/rapid_decline']")).to_have_count(1)
