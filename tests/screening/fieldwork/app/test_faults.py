"""No visit is lost or doubled, whatever the network, the storage or an update does."""

import json
import sys
from base64 import b64decode
from pathlib import Path
from threading import Event

import pytest

from tests.support.answers import memory_answers
from tests.support.field_app import FieldApp
from tests.support.server import wait_until
from tests.support.sync_client import SYNC

pytestmark = [pytest.mark.offline, pytest.mark.browser]
FIXTURES = Path(__file__).parents[3] / "fixtures" / "phone-format-1"
WORRYING = memory_answers(errors=3, points_worse=13)
URGENT = {"urgent_signs": ["stroke_signs"]}
HTML, JSON = [("Content-Type", "text/html")], [("Content-Type", "application/json")]


def test_a_reply_lost_after_commit_stays_counted_and_doubles_nothing(app, network, office):
    network.fault = lambda path, forward: forward() and None
    app.register("Asha")
    app.screen(WORRYING)
    app.refer()
    app.sync().expect_waiting(1)
    assert office("screenings.exclude(referral=None).count()") == 1
    network.mend()
    app.sync().expect_waiting(0)
    assert office.rows("screenings", "revision_number", "referral__state") == [[1, "open"]]


def test_the_waiting_count_stays_true_through_a_time_out(app, network, office):
    app.page.clock.install()
    held, let_go = [], Event()

    def never_answer(path, forward):
        held.append(path)
        let_go.wait(90)

    network.fault = never_answer
    app.register("Asha")
    app.register("Bina")
    wait_until(lambda: SYNC in held, "the request")
    app.page.clock.fast_forward(61_000)
    app.go("phone")
    app.shows(app.says("unreachable"))
    app.expect_waiting(2)
    network.mend()
    let_go.set()
    app.sync().expect_waiting(0)
    assert office("people.count()") == 2


def test_a_visit_stays_queued_after_any_answer_but_a_receipt(app, network, office):
    network.cut()
    app.register("Asha")
    for answer in [
        (500, HTML, b"<h1>Server error</h1>"),
        (302, [("Location", "/staff/login/")], b""),
        (200, HTML, b"<h1>Welcome to our Wi-Fi</h1>"),
        (200, JSON, b'{"format": 2, "receipts": []}'),
        (429, JSON, b'{"detail": "Later"}'),
    ]:
        network.fault = lambda path, forward, answer=answer: answer if path == SYNC else forward()
        app.sync().expect_waiting(1)
        app.shows(app.says("unreachable"))
    network.mend()
    app.sync().expect_waiting(0)
    assert office("people.count()") == 1


def test_one_rejected_visit_of_twelve_blocks_no_other_and_can_be_mended(app, network, office):
    network.cut()
    for number in range(12):
        app.register(f"Person {number}", household="Spoilt" if number == 2 else "")
        app.screen(URGENT)

    def spoil(route):
        route.continue_(post_data=route.request.post_data.replace("Spoilt", "x" * 200, 1))

    app.page.context.route(f"**{SYNC}", spoil)
    network.mend()
    app.sync().expect_waiting(1)
    app.shows(app.says("rejected"))
    assert office("screenings.exclude(person__name='Person 2').count()") == 11
    rejected = "Receipt.objects.filter(phone__worker=worker).exclude(rejected_because='')"
    assert ["Person 2"] in office.rows(rejected, "rejected_record__name")

    app.tap("mend")
    app.page.fill("[name=household]", "By the well")
    app.tap("save")
    app.expect_waiting(0)
    assert office(f"screenings.count(), {rejected}.count()") == [12, 0]
    assert office("people.get(name='Person 2').household") == "By the well"


def test_refused_persistence_gives_a_warning_and_a_file_that_imports_once(app, network, office):
    refuse = "async () => { window.wasAsked = true; return false }"
    app.page.add_init_script(f"if (navigator.storage) navigator.storage.persist = {refuse}")
    network.cut()
    app.open().unlock().register("Asha")
    app.screen(URGENT)
    app.go("today")
    app.shows(app.says("not_persistent"))
    assert app.page.evaluate("wasAsked")
    with app.page.expect_download() as saved:
        app.tap("rescue")
    assert b"Asha" not in saved.value.path().read_bytes()
    assert office.import_rescue_file(saved.value.path()) == {"new": 2}
    assert office.import_rescue_file(saved.value.path()) == {"known": 2}
    network.mend()
    app.sync().expect_waiting(0)
    assert office.rows("screenings", "person__name", "revision_number") == [["Asha", 1]]


def test_storage_cleared_mid_form_is_filled_again_from_memory(app, network, office):
    network.cut()
    app.register("Asha")
    app.begin()
    app.answer(WORRYING, until="knows_date")
    clear = {"origin": network.url, "storageTypes": "indexeddb"}
    app.page.context.new_cdp_session(app.page).send("Storage.clearDataForOrigin", clear)
    app.answer(WORRYING)
    network.mend()
    app.open().unlock().sync()
    assert office.rows("screenings", "person__name", "advice") == [["Asha", "see_doctor"]]


def test_full_storage_says_that_the_answer_was_not_saved(app):
    app.register("Asha")
    app.begin()
    app.answer(WORRYING, until="knows_date")
    app.page.evaluate("""() => {
      window.put = IDBObjectStore.prototype.put;
      IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError") };
    }""")
    app.page.click("button[value='1']")
    app.shows(app.says("not_saved"))
    app.page.evaluate("() => { IDBObjectStore.prototype.put = put }")
    app.page.click("[data-step=knows_date] button[value='1']")
    app.page.locator("[data-step=knows_weekday]").wait_for()
    assert "QuotaExceededError" in app.errors.pop()


NEXT_RELEASE = """
import django, django.core.management
django.setup()
from questionnaires.models import QUESTIONNAIRES, VERSIONS
class Next(QUESTIONNAIRES["memory"]):
    __module__ = "questionnaires.models.memory"
    version = 3
    class Meta:
        proxy, managed, verbose_name = True, False, QUESTIONNAIRES["memory"].title()
QUESTIONNAIRES["memory"] = VERSIONS["memory"][3] = Next
django.core.management.call_command("serve", port=%d)
"""
UPDATE = """async () => {
  const registration = await navigator.serviceWorker.getRegistration();
  await registration.update();
  const worker = registration.installing ?? registration.waiting;
  while (worker?.state === "installing") await new Promise((resolve) => setTimeout(resolve, 50));
  return worker?.state ?? "redundant";
}"""


@pytest.fixture
def update_server(server, monkeypatch):
    """Restarts the server with the next version of the memory check."""

    def update():
        server.stop()
        monkeypatch.setattr(server, "command", [sys.executable, "-c", NEXT_RELEASE % server.port])
        server.start()

    yield update
    server.stop()


def test_drafts_and_visits_of_an_earlier_form_arrive_marked_with_it(
    app, network, office, update_server
):
    network.fault = lambda path, forward: None if path == SYNC else forward()
    app.register("Queued")
    app.screen(URGENT)
    app.register("Draft")
    app.begin()
    app.answer(WORRYING, until="iqcode_2")
    update_server()
    assert app.page.evaluate(UPDATE) == "installed"
    version = "fetch('/field/pack/en').then(r => r.json()).then(p => p.forms.memory.version)"
    assert app.open_updated().page.evaluate(version) == 3
    network.mend()
    app.unlock().open_task("Draft")
    app.wait_for("check")
    app.answer(WORRYING)
    app.register("New")
    app.screen(URGENT)
    app.sync()
    versions = office.rows("screenings", "person__name", "revisions__form_version")
    assert dict(versions) == {"Queued": 2, "Draft": 2, "New": 3}


def test_an_update_cut_halfway_leaves_the_app_working_in_each_language(
    app, server, network, update_server, settings
):
    for language, _name in reversed(settings.LANGUAGES):
        app.switch_language(language)
    network.cut()
    app.register("Asha")
    update_server()
    for broken in (None, (200, HTML, b"Welcome to our Wi-Fi")):
        network.fault = lambda path, forward, broken=broken: (
            broken if path == SYNC or "/pack/" in path else forward()
        )
        assert app.page.evaluate(UPDATE) == "redundant"
    server.stop()
    network.mend()
    for language, _name in reversed(settings.LANGUAGES):
        if language != app.language:
            app.switch_language(language)
        app.open().shows(app.says("enter_pin"))
        app.unlock().expect_waiting(1)
        app.shows("Asha")


def test_a_phone_resends_what_a_restored_server_lacks(app, office):
    app.register("Asha")
    app.screen(URGENT)
    app.sync().expect_waiting(0)
    office(
        "Receipt.objects.filter(phone__worker=worker).delete(), people.delete()",
        "worker.phones.all().delete()",
    )
    app.open().unlock().sync().expect_waiting(0)
    assert office.rows("screenings", "person__name") == [["Asha"]]


def test_a_queue_and_a_rescue_file_of_the_first_format_still_open(new_page, network, office):
    """Never remake these fixtures: they stand for what is on phones already."""
    stored = json.loads((FIXTURES / "storage.json").read_text())
    phone = stored["server"]
    office(
        f"site = SiteFactory(pk={phone['place']})",
        "VillageFactory(pk=site.pk, site=site), FacilityFactory(pk=site.pk, site=site)",
        "worker = AccountFactory(username='fictional', sites=[site])",
        f"Phone.objects.create(pk={phone['id']!r}, worker=worker, key={b64decode(phone['key'])!r})",
    )
    assert office.import_rescue_file(FIXTURES / "rescue.json") == {"new": 3}

    app = FieldApp(new_page(), network.url)
    app.load_storage(stored).expect_waiting(2)
    app.unlock().sync().open_task("Fictional Two")
    app.page.locator("[data-step=iqcode_1]").wait_for()
    app.answer(memory_answers())
    app.sync().expect_waiting(0)
    screenings = "Screening.objects.filter(site=site).order_by('person__name')"
    assert office.rows(screenings, "person__name", "advice", "referral__state") == [
        ["Fictional One", "see_doctor", "open"],
        ["Fictional Two", "no_signs", None],
    ]
