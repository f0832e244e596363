"""Every screen, in every language that has a catalogue."""

import re

import pytest
from django.conf import settings
from playwright.sync_api import expect

from tests.support.answers import memory_answers, risk_answers
from tests.support.browser import assert_accessible

pytestmark = [pytest.mark.offline, pytest.mark.browser]
LANGUAGES = [code for code, _name in settings.LANGUAGES]
WORRYING = memory_answers(
    errors=3, points_worse=13, warning_signs=["fire"], words_repeated=1, history=["falls"]
)
STEPS = ["words_repeated", "knows_year", "words_recalled", "informant", "informant_years"]
STEPS += ["iqcode_1", "onset", "history", "warning_signs", "examples"]
# Names, codes, and the few words that Hindi writes in Latin letters too.
STAYS_LATIN = r"MemoryCheck|English|Español|Test \w+|worker\d+|PDF|PIN|BMI|SYS|REM|mmHg|[A-Z\d]{6}"
# A model's version, the author of a survey, and what a slip holds.
STAYS_LATIN += r"|memory-[\w-]+|Lee|/clinic/"


def every_screen(app, username):
    app.open()
    yield
    app.sign_in(username)
    yield
    app.go("register")
    app.tap("save")
    yield
    app.register("सीता")
    yield
    app.begin()
    for step in ("urgent_signs", *STEPS, None):
        app.answer(WORRYING, until=step)
        yield
    app.main.locator("summary").first.click()
    yield
    app.tap("change_answers")
    app.wait_for("check")
    yield
    app.tap("see_result")
    app.tap("refer")
    app.wait_for("refer")
    yield
    app.tap("save")
    app.page.locator(".code").wait_for()
    yield
    app.tap("no_need")
    app.wait_for("no-need")
    yield
    app.page.go_back()
    app.choose("attended")
    app.wait_for("diagnosis")
    yield
    app.choose("dementia")
    app.wait_for("today")
    yield
    app.tap("undo")
    app.wait_for("undo")
    yield
    app.tap("back")
    app.wait_for("history")
    yield
    app.open_person("सीता")
    yield
    app.begin("care")
    for step in ("setbacks", "daily_problems", "carer_strain", "harm", None):
        app.answer({"setbacks": ["falls"], "harm": 1}, until=step)
        yield
    app.change_details("सीता", age=60)
    yield
    app.register("गीता")
    app.begin("risk")
    for step in ("body_size", None):
        app.answer(risk_answers(depression=1), until=step)
        yield
    app.open_person("गीता")
    app.screen({"urgent_signs": ["danger"]})
    yield
    app.tap("wrong_person")
    app.wait_for("wrong")
    yield
    app.fill_details("गीता")
    app.tap("save")
    yield
    for screen in ("people", "today"):
        app.go(screen)
        yield
    app.tap("no_visit")
    app.wait_for("missed")
    yield
    app.lock()
    yield


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_screen_is_accessible_and_translated(blank_app, office, language):
    app = blank_app
    app.page.set_viewport_size({"width": 320, "height": 720})
    app.page.add_init_script(f"try {{ localStorage.language = '{language}' }} catch {{}}")
    for _screen in every_screen(app, office.new_worker()):
        assert_accessible(app.page)
        text = app.page.inner_text("body")
        assert not re.search(r"undefined|null|NaN|false|%[s(.]", text)
        if language == "hi":
            assert re.findall(r"[A-Za-z]{3,}", re.sub(STAYS_LATIN, "", text)) == []


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_switching_language_offline_keeps_the_answers_and_errors_follow(app, server, language):
    app.switch_language(language)
    app.switch_language("en")
    server.stop()
    app.register("सीता")
    app.begin()
    app.answer(WORRYING, until="informant_years")
    app.page.fill("[name=informant_years]", "५००")
    english = app.says("out_of_range", {"low": 0, "high": 120})
    app.page.press("[name=informant_years]", "Enter")
    app.shows(english)

    app.switch_language(language)
    expect(app.page.locator("[name=informant_years]")).to_have_value("५००")
    app.page.press("[name=informant_years]", "Enter")
    translated = app.says("out_of_range", {"low": 0, "high": 120})
    assert translated != english
    app.shows(translated)
    app.page.go_back()
    expect(app.main.locator(".chosen")).to_have_attribute("value", "child")


def test_a_phone_keeps_only_the_languages_used_on_it_and_says_so_offline(app, server):
    kept = """caches.keys()
      .then((names) => caches.open(names.find((name) => name.startsWith("packs"))))
      .then((cache) => cache.keys()).then((all) => all.map(({ url }) => url.split("/").pop()))"""
    assert app.page.evaluate(kept) == ["en"]
    server.stop()
    app.page.click("header button[lang=hi]")
    app.shows(app.says("language_needs_network"))
    assert app.open().unlock().page.get_attribute("html", "lang") == "en"


def test_a_first_sign_in_takes_the_language_of_her_site(blank_app, office):
    assert blank_app.sign_in(office.new_worker(language=LANGUAGES[-1])).language == LANGUAGES[-1]
