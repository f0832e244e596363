"""With scripts on, in Chromium: the stored answers are those tapped, or the page says why not."""

import re
import time
from random import Random

import pytest
from playwright.sync_api import expect

from questionnaires import fields
from questionnaires.memory_scores import IQCODE_ITEMS
from questionnaires.models import QUESTIONNAIRES
from screening.instruments import CARE
from tests.support.answers import UK_WOMAN, memory_answers
from tests.support.browser import assert_accessible
from tests.support.journey import PhoneFamily, RemoteFamily
from tests.support.office import Office
from tests.support.server import wait_until

pytestmark = pytest.mark.browser

WORRYING = memory_answers(3, 13)
ITEMS = {name: WORRYING[name] for name in IQCODE_ITEMS}


@pytest.fixture(scope="module")
def office(server):
    with Office(server) as office:
        yield office


@pytest.fixture
def stored(office):
    def journey_of(family, what="answers"):
        token = family.link.split("/")[2]
        return office(f"journey = Link.objects.get(token={token!r}).journey", f"journey.{what}")

    return journey_of


@pytest.fixture
def phone(new_page, server):
    faults = []

    def open_phone(**options):
        page = new_page(**options)
        page.on("pageerror", faults.append)
        return PhoneFamily(page, server.url)

    yield open_phone
    assert faults == []


def at_question(family, slug):
    family.start("changes")
    family.answer_all(WORRYING)
    family.begin_half("informant")
    family.answer_all(WORRYING, stop_at=slug)
    family.wait_until_saved()
    return family


def says(family, text):
    family.page.get_by_text(text).first.wait_for()


def test_the_whole_check_goes_on_with_no_signal_and_the_result_comes_with_it(phone, stored):
    family = at_question(phone(), "iqcode_3")
    family.page.context.set_offline(True)
    family.answer_all(WORRYING, stop_at="iqcode_13")
    says(family, "Answers not yet saved: 10")
    assert_accessible(family.page)
    assert "iqcode_3" not in stored(family)
    family.page.context.set_offline(False)
    family.wait_until_saved()
    assert "not yet saved" not in family.page.inner_text("body")
    assert {name: stored(family).get(name) for name in IQCODE_ITEMS[:12]}.items() <= ITEMS.items()

    family.page.context.set_offline(True)
    family.answer_all(WORRYING)
    family.do_half("orientation", WORRYING)
    family.page.click("#finish button")
    says(family, "The result will come")
    family.page.click("text=Privacy")
    assert family.screen == "check"
    family.tap("[name=change][value=knows_year]")
    family.answer_all(WORRYING)
    family.page.click("#finish button")
    family.page.context.set_offline(False)
    says(family, "About 41 in 100 people")
    assert stored(family, "person.screenings.get().answers").items() >= WORRYING.items()
    assert family.page.evaluate("localStorage.length + sessionStorage.length") == 0


@pytest.mark.parametrize("opens", ["its link", "the home page"])
def test_a_tab_that_is_killed_with_answers_unsent_loses_none(phone, stored, opens):
    family = at_question(phone(), "iqcode_3")
    link, context = family.link, family.page.context
    context.set_offline(True)
    family.answer_all(WORRYING, stop_at="iqcode_9")
    family.page.close()
    context.set_offline(False)
    family.page = context.new_page()
    if opens == "the home page":
        family.open("/")
    family.open(link)
    family.page.wait_for_url("**/iqcode_9/")
    family.wait_until_saved()
    assert {name: stored(family)[name] for name in IQCODE_ITEMS[:8]}.items() <= ITEMS.items()


@pytest.mark.parametrize("arrives", ["never", "once the page is drawn"])
def test_a_reload_that_overtakes_the_last_answer_stays_and_shows_it(phone, server, arrives):
    family, courier = at_question(phone(), "iqcode_3"), RemoteFamily(server.url)

    def deliver(route):
        courier.open(f"{family.link}memory/iqcode_3/")
        courier.post({"iqcode_3": 5})
        route.continue_()

    if arrives == "never":
        family.page.route("**/answers/", lambda route: route.abort())
        family.answer(family.step, {"iqcode_3": 5})
        family.page.go_back()
    else:
        family.page.route("**/screens/", deliver)
    family.page.reload()
    expect(family.page.locator(".chosen")).to_have_attribute("value", "5")
    assert family.screen == "iqcode_3"
    family.answer(family.step, WORRYING)
    assert family.screen == "iqcode_4"


def reloaded_before_the_engine(family, with_one_unsent=True):
    """Gives the requests that keep the engine waiting."""
    family.page.route("**/answers/", lambda route: route.abort())
    if with_one_unsent:
        family.answer(family.step, {"iqcode_3": 5})
        family.page.go_back()
    held = []
    family.page.route("**/screens/", lambda r: r.continue_() if held else held.append(r))
    family.page.reload()
    wait_until(lambda: family.page.title() and held, "the engine's request")
    family.page.unroute("**/answers/")
    return held


def test_back_before_the_engine_has_come_goes_back(phone, stored):
    family = at_question(phone(), "iqcode_3")
    reloaded_before_the_engine(family)
    family.tap("text=Back")
    family.wait_until_saved()
    assert (family.screen, stored(family)["iqcode_3"]) == ("iqcode_2", 5)


@pytest.mark.parametrize("with_one_unsent", [True, False])
def test_an_answer_before_the_engine_has_come_is_sent(phone, stored, with_one_unsent):
    family = at_question(phone(), "iqcode_3")
    held = reloaded_before_the_engine(family, with_one_unsent)
    family.page.dispatch_event("[name=iqcode_3][value='4']", "click")
    held.pop().continue_()
    family.page.wait_for_url("**/iqcode_4/")
    family.wait_until_saved()
    assert stored(family)["iqcode_3"] == 4


def test_a_reply_that_is_lost_undoes_no_later_answer(phone, stored, server):
    family, sister = at_question(phone(), "iqcode_3"), RemoteFamily(server.url)

    def lose_reply(route):
        route.fetch()
        sister.open(f"{family.link}memory/iqcode_3/")
        sister.post({"iqcode_3": 5})
        route.abort()

    family.page.route("**/answers/", lose_reply, times=1)
    family.answer(family.step, WORRYING)
    says(family, "Another phone has changed these answers: Recent conversations")
    assert stored(family)["iqcode_3"] == 5


def test_two_phones_at_once_each_keep_their_half_and_no_result_is_of_unseen_answers(phone, stored):
    family, sister = at_question(phone(), "iqcode_1"), phone()
    sister.open(f"{family.link}memory/agreed/")
    for _turn in range(15):
        for each in (family, sister):
            each.answer(each.step, WORRYING)
    sister.wait_until_saved()
    family.answer(family.step, WORRYING)
    family.wait_until_saved()
    assert stored(family).items() >= WORRYING.items()

    family.open(family.link)
    family.answer_all(WORRYING)
    family.wait_until_saved()
    sister.open(f"{family.link}memory/iqcode_16/")
    sister.answer(sister.step, {"iqcode_16": 5})
    sister.wait_until_saved()
    family.page.click("#finish button")
    says(family, "Some answers have changed since you gave them")
    assert re.search(r"Reasoning things through:\s+Much worse", family.text)
    assert stored(family, "person.screenings.count()") == 0
    family.finish()
    assert stored(family, "person.screenings.get().answers")["iqcode_16"] == 5


def test_answers_to_a_link_that_was_deleted_are_said_to_be_lost_and_leave_the_phone(phone, server):
    family, sister = at_question(phone(), "iqcode_3"), RemoteFamily(server.url)
    family.page.context.set_offline(True)
    family.answer_all(WORRYING, stop_at="iqcode_6")
    sister.open(f"{family.link}link/")
    sister.post({}, f"{family.link}delete/")
    family.page.context.set_offline(False)
    says(family, "your last answers could not be saved")
    assert family.page.evaluate("localStorage.length") == 0


def test_answers_from_before_a_repeat_was_begun_do_not_enter_it(phone, stored, server):
    sister, family = RemoteFamily(server.url), phone()
    sister.memory_check(WORRYING)
    family.open(f"{sister.link}memory/iqcode_3/")
    family.page.wait_for_load_state("networkidle")
    family.page.context.set_offline(True)
    family.answer(family.step, {"iqcode_3": 5})
    sister.post({}, f"{sister.link}again/")
    family.page.click(".brand")  # The page that she asks for would hide what was lost.
    family.page.context.set_offline(False)
    says(family, "begun again on another phone")
    assert "iqcode_3" not in stored(family) and family.screen == "urgent_signs"


def test_an_urgent_sign_from_another_phone_stops_the_check(phone, server):
    sister, family = RemoteFamily(server.url), phone()
    sister.start("changes")
    with family.page.expect_response("**/screens/"):
        family.open(f"{sister.link}memory/about/")
    sister.post({"urgent_signs": "danger"}, f"{sister.link}memory/urgent_signs/")
    family.answer(family.step, WORRYING)
    family.page.wait_for_url("**/result/")
    says(family, "This needs medical help now")


@pytest.mark.parametrize("signal_ends", ["before the start", "after it"])
def test_an_urgent_sign_is_answered_with_no_signal(phone, signal_ends):
    family = phone(locale="en-GB")
    family.open("/")
    family.page.context.set_offline(signal_ends == "before the start")
    family.tap("[name=reason][value=changes]")
    if signal_ends == "after it":
        family.page.wait_for_url("**/urgent_signs/")
        family.page.context.set_offline(True)
    family.page.check("[value=stroke_signs]")
    family.page.click("main button.button")
    says(family, "This needs medical help now")
    expect(family.page.locator("main [href='tel:999']").first).to_be_in_viewport()
    family.page.context.set_offline(False)
    family.page.wait_for_url("**/result/")


@pytest.mark.parametrize("scripts", [True, False], ids=["scripts on", "scripts off"])
@pytest.mark.parametrize("pause", [150, 400])
def test_a_second_tap_does_nothing(phone, stored, scripts, pause):
    family = at_question(phone(java_script_enabled=scripts), "iqcode_9")
    family.page.wait_for_timeout(700)
    box = family.page.locator("[value='4']").bounding_box()
    # A busy machine must not stretch the pause.
    clock = family.page.clock
    if scripts:
        clock.pause_at(time.time() + 60)
    for _tap in range(2):
        family.page.mouse.click(box["x"] + 50, box["y"] + box["height"] / 2)
        (clock.run_for if scripts else family.page.wait_for_timeout)(pause)
    if scripts:
        assert family.page.text_content("h1").endswith("Learning new things in general")
        clock.resume()
    family.page.wait_for_url("**/iqcode_10/")
    family.wait_until_saved()
    assert stored(family)["iqcode_9"] == 4 and "iqcode_10" not in stored(family)


def test_the_tapped_answer_shows_for_a_moment_above_the_next_question(phone):
    family = at_question(phone(), "iqcode_9")
    seen = """() => {
      document.querySelector("[value='4']").click();
      return document.querySelector(".answered").textContent;
    }"""
    assert family.page.evaluate(seen) == "✓ Learning a new gadget: A bit worse"
    expect(family.page.locator(".answered")).to_have_count(0)


def test_back_forward_focus_and_title_are_those_of_real_pages(phone):
    family = at_question(phone(), "iqcode_3")
    page, title = family.page, family.page.title()
    assert page.evaluate("document.activeElement.tagName") == "H1"
    with family.moving_on():
        page.go_back()
    assert family.screen == "iqcode_2" and "A bit worse" in page.inner_text(".chosen")
    with family.moving_on():
        page.go_forward()
    page.reload()
    assert (family.screen, page.title()) == ("iqcode_3", title)


def test_what_is_typed_outlasts_a_change_of_answer_or_language(phone):
    family = phone()
    family.start("changes")
    family.answer_all(WORRYING, stop_at="about")
    family.page.fill("[name=age]", "81")
    family.tap("header [value=hi]")
    expect(family.page.locator("[name=age]")).to_have_value("81")
    family.answer_all(WORRYING)
    for half in ("orientation", "informant"):
        family.do_half(half, WORRYING)
    family.page.fill("[name=name]", "Test Name")
    family.tap("[name=change][value=iqcode_1]")
    family.answer_all(WORRYING)
    family.tap("header [value=en]")
    expect(family.page.locator("[name=name]")).to_have_value("Test Name")


def test_a_half_on_another_phone_is_sent_once_and_shows_nothing_of_the_rest(phone, stored):
    family, sister = phone(), phone()
    family.start("changes")
    family.answer_all(WORRYING | {"age": 97})
    family.tap("[name=invite][value=informant]")
    sister.open(re.search("/c/.*", family.page.inner_text(".copy"))[0])
    sent = sister.page.request.get(f"{sister.base_url}{sister.link}memory/screens/")
    assert sent.json()["answers"] == {} and family.link not in sent.text()
    sister.tap("text=Start")
    sister.answer_all(WORRYING)
    sister.page.dblclick("#finish button")
    says(sister, "Thank you")
    assert stored(family).items() >= ITEMS.items()


def any_answers(random, form):
    def answer(field):
        if isinstance(field, fields.Signs):
            return [code for code, _label in field.options if random.random() < 0.2]
        if isinstance(field, fields.Text):
            return random.choice([None, "=1+1 <b>राम</b>\nA second line"])
        if isinstance(field, fields.Number):
            return random.choice([None, random.randint(*map(int, field.usual))])
        return random.choice(
            [value for value, _ in field.options] * 2 + [None] * bool(field.unknown)
        )

    given = {name: answer(field) for name, field in QUESTIONNAIRES[form].answer_fields().items()}
    sizes = random.choice([{"height_cm": "170,5", "weight_kg": "७०"}, {"height_ft": "5'10"}, {}])
    return {
        **{name: each for name, each in given.items() if not re.match("height|weight|bmi", name)},
        **UK_WOMAN,
        **sizes,
        **{"age": 66, "urgent_signs": [], "informant_years": random.choice([5, 40])},
    }


@pytest.mark.parametrize(("form", "seed"), [*((form, 0) for form in QUESTIONNAIRES), ("memory", 5)])
def test_scripts_on_and_off_show_the_same_screens_and_store_the_same(phone, stored, form, seed):
    def go_through(scripts):
        random, family, seen = Random(seed), phone(java_script_enabled=scripts), []
        answers = any_answers(random, form)
        family.start("changes")
        if form == CARE.slug:
            family.open(f"{family.link}doctor/")
            family.page.check("[value=dementia]")
            family.tap("main form .button")
        family.open(f"{family.link}{form}/")

        def look(page):
            # The chart to explore needs scripts.
            text = re.sub(r"Explore.*?MB\.", "", family.text.replace(family.link, ""), flags=re.S)
            seen.append([family.screen, page.title(), *text.split()])

        family.on_each_page = look
        family.answer_all(answers)
        for half in random.sample(["orientation", "informant"], 2) if form == "memory" else []:
            family.do_half(half, answers)
        if family.screen == "halves":
            family.tap("text=Get a result from one half")
            family.answer_all(answers)
        family.finish("Test Name")
        return seen, stored(family), stored(family, "person.name")

    on, off = go_through(scripts=True), go_through(scripts=False)
    for with_scripts, without in zip(on[0], off[0], strict=True):
        assert with_scripts == without
    assert on[1:] == off[1:]
