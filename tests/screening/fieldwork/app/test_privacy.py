"""A phone that is shared, lost, or switched off."""

import pytest
from playwright.sync_api import expect

from screening.fieldwork.rules import IDLE_SECONDS, PIN_TRIES
from tests.support.answers import memory_answers
from tests.support.factories import PASSWORD
from tests.support.field_app import PIN, FieldApp
from tests.support.sync_client import SyncClient

pytestmark = [pytest.mark.offline, pytest.mark.browser]
URGENT = {"urgent_signs": ["stroke_signs"]}

EVERYTHING_STORED = """async () => {
  const done = (request) =>
    new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const found = [{ ...localStorage }, { ...sessionStorage }, document.cookie, location.href];
  found.push(document.documentElement.outerHTML);
  for (const { name } of await indexedDB.databases()) {
    const database = await done(indexedDB.open(name));
    for (const store of database.objectStoreNames) {
      found.push(await done(database.transaction(store).objectStore(store).getAll()));
    }
  }
  for (const name of await caches.keys()) {
    found.push((await (await caches.open(name)).keys()).map(({ url }) => url));
  }
  const readable = (key, value) =>
    value instanceof Uint8Array ? new TextDecoder().decode(value) : value;
  return JSON.stringify(found, readable);
}"""


def test_a_locked_phone_holds_no_readable_name_or_answer(app, network):
    app.register("Synced Sita", household="Banyan house")
    app.screen(URGENT)
    app.sync()
    network.cut()
    app.register("Queued Gita")
    app.begin()
    app.answer(memory_answers(), until="iqcode_2")
    app.fill_details("Typed Rita")
    app.lock()
    stored = app.page.evaluate(EVERYTHING_STORED)
    assert all(f'"{shelf}"' in stored for shelf in ("outbox", "sent", "people", "drafts"))
    secrets = ["Sita", "Gita", "Rita", "Banyan", "stroke_signs", "knows_year", "/field/api", PIN]
    assert [secret for secret in secrets if secret in stored] == []
    network.mend()
    assert app.page.request.get(f"{app.url}/field/enrol/", max_redirects=0).status != 200


def test_the_next_user_sees_nothing_of_the_last_who_keeps_her_visits(
    app, network, office, username
):
    network.fault = lambda path, forward: None if "/api/" in path else forward()
    app.register("Sita")
    app.screen(URGENT)
    hers = app.page.url
    app.lock()
    app.sign_in(office("colleague(site).username"), pin="907143")
    network.mend()
    app.sync().expect_waiting(0)
    app.page.goto(hers)
    app.wait_for("today")
    assert "Sita" not in app.page.content()
    assert office("screenings.count()") == 0

    app.lock()
    app.main.get_by_role("button", name=username).click()
    app.page.fill("[name=pin]", "907143")
    app.shows(app.says("wrong_pin", PIN_TRIES - 1))
    app.unlock().expect_waiting(0)
    assert office.rows("screenings", "worker__username") == [[username]]


def test_work_goes_on_with_no_session_and_a_forgotten_pin_loses_nothing(
    app, server, office, username
):
    server.stop()
    app.page.context.clear_cookies()
    app.open().unlock().register("Sita")
    app.screen(URGENT)
    app.lock()
    for tries_left in reversed(range(PIN_TRIES)):
        app.page.fill("[name=pin]", "111222")
        app.shows(app.says("wrong_pin", tries_left) if tries_left else app.says("no_tries_left"))
    assert app.open().main.locator("input").count() == 0
    server.start()
    app.sign_in(username, pin="907143").expect_waiting(0)
    assert office("screenings.count(), worker.phones.count()") == [1, 1]


def test_it_locks_when_idle_and_when_opened_in_another_tab(app):
    app.page.clock.install()
    app.open().unlock().fill_details("Sita")
    app.page.clock.fast_forward(1000 * (IDLE_SECONDS + 6))
    app.wait_for("lock")
    app.unlock()
    expect(app.page.locator("[name=name]")).to_have_value("Sita")
    FieldApp(app.page.context.new_page(), app.url).open().unlock()
    app.wait_for("lock")


def test_an_erased_person_leaves_every_shelf_at_the_next_sync(app, office):
    erased, kept = app.register("Sita"), app.register("Gita")
    app.open_person("Sita")
    app.screen(URGENT)
    app.open_person("Sita")
    app.begin()
    app.sync()
    office("erase(people=people.filter(name='Sita'), actor=None)")
    app.sync()
    stored = app.page.evaluate(EVERYTHING_STORED)
    assert kept in stored and erased not in stored
    app.go("people")
    app.shows(app.says("found", 1))


def test_a_revoked_phone_hands_in_its_visits_and_shows_no_one(app, network, office):
    app.register("Sita")
    app.sync().open_person("Sita")
    network.cut()
    app.screen(URGENT)
    office("worker.phones.update(revoked_at=timezone.now())")
    network.mend()
    app.page.evaluate("dispatchEvent(new Event('online'))")
    app.shows(app.says("switched_off"))
    app.expect_waiting(0)
    assert office.rows("screenings", "flags__kind") == [["revoked"]]
    assert '"people"' not in app.page.evaluate(EVERYTHING_STORED)


def sign_in_as_far_as_the_pin(app, username):
    app.page.goto(f"{app.url}/staff/login/?next=/field/")
    app.page.fill("[name=username]", username)
    app.page.fill("[name=password]", PASSWORD)
    app.page.press("[name=password]", "Enter")
    app.shows(app.says("choose_pin"))


@pytest.mark.parametrize("she", ["closes the app", "hands it back", "was there long ago"])
def test_a_sign_in_left_before_the_pin_gives_a_borrower_nothing(app, office, username, she):
    colleague = office("colleague(site).username")
    app.lock()
    sign_in_as_far_as_the_pin(app, colleague)
    if she == "was there long ago":
        hers = f"Account.objects.filter(username={colleague!r})"
        office(f"{hers}.update(last_login='2020-01-01 00:00Z')")
        app.page.fill("[name=pin]", PIN)
        app.page.fill("[name=again]", PIN)
        app.tap("save")
        app.shows(app.says("sign_in_again"))
    with app.page.expect_response("**/field/enrol/") as asked:
        app.open() if she == "closes the app" else app.tap("someone_else")
    assert asked.value.status != 200
    app.shows(username)
    app.unlock()
    assert office(f"Phone.objects.filter(worker__username={colleague!r}).count()") == 0


def test_signing_in_with_no_network_says_so_and_stays_in_the_app(app, server):
    server.stop()
    app.lock()
    for link in ("someone_else", "forgot_pin"):
        app.open().tap(link)
        app.shows(app.says("needs_network"))
    app.unlock()


LOWER_THE_LIMIT = """async () => {
  const base = document.querySelector("script[type=module]").src;
  (await import(new URL("pack.js", base))).rules.MOST_PEOPLE = 20;
}"""


def test_the_erased_leave_a_list_that_is_too_long_to_compare_at_once(app, office, server, username):
    other_phone = SyncClient.over_http(server.url, username)
    for number in range(60):
        other_phone.register(f"Person {number}")
    other_phone.sync()
    app.sync().page.evaluate(LOWER_THE_LIMIT)
    sent = []
    app.page.on("request", lambda request: sent.append(request.post_data_json))
    office("erase(people=people.filter(name__endswith='7'), actor=None)")
    app.sync().go("people")
    app.shows(app.says("found", 54))
    assert 0 < max(len(body["fetch"].get("holding", ())) for body in sent if body) <= 20
