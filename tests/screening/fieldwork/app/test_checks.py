"""The memory check on the phone: its screens, its three words, and what its result leads to."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from questionnaires.models.memory import WORD_LISTS
from screening.instruments.memory.wording import HISTORY_ADVICE, REASONS, VERDICTS
from tests.support.answers import memory_answers

pytestmark = [pytest.mark.offline, pytest.mark.browser]
WITH_WORDS = memory_answers(words_repeated=1, words_recalled=3)
COUNT_SCREENS = """() => {
  window.screens = new Set();
  const note = () => screens.add(document.querySelector("[data-step]")?.dataset.step);
  new MutationObserver(note).observe(document.querySelector("main"), { childList: true });
}"""


def test_a_whole_check_is_short_and_its_result_says_what_to_do_then_why(app, office):
    told = {"onset": "months", "history": ["low_mood"], "examples": "Left <b>milk</b> to boil"}
    answers = WITH_WORDS | told | {"words_recalled": 0}
    app.register("Asha")
    app.page.evaluate(COUNT_SCREENS)
    app.screen(answers)
    assert 27 < app.page.evaluate("screens.size") <= 42

    verdict, text = VERDICTS["see_doctor"], app.main.inner_text()
    parts = [verdict.say, verdict.next_step, HISTORY_ADVICE["low_mood"], REASONS["no_words"]]
    places = [text.index(str(part)) for part in parts]
    assert places == sorted(places) and "in 100" not in text
    app.page.click(f"summary:text('{app.says('figures')}')")
    expect(app.main.locator("svg.bar")).to_have_count(2)

    app.sync()
    ((version, stored),) = office.rows(
        "screenings", "revisions__form_version", "revisions__answers"
    )
    assert version == 2
    assert stored.items() >= (answers | {"country": "IN", "word_list": 1}).items()


def test_a_repeat_gets_other_words_and_a_late_recall_is_left_blank(app, office):
    app.register("Asha")
    for number, minutes in enumerate([19, 21]):
        app.open_person("Asha")
        app.begin()
        app.answer(WITH_WORDS, until="words_repeated")
        expect(app.main.locator("[data-shown]")).to_have_text(str(WORD_LISTS.texts[number]))
        app.answer(WITH_WORDS, until="words_recalled")
        shown = app.page.evaluate("Date.now()") / 1000
        app.lock()
        app.page.clock.set_system_time(
            datetime.fromtimestamp(shown, UTC) + timedelta(minutes=minutes)
        )
        app.open().unlock().open_task("Asha")
        if minutes > 20:
            app.shows(app.says("too_late", 20))
            app.tap("continue")
        app.page.locator("[data-step]").wait_for()
        app.answer(WITH_WORDS)
    app.sync()
    stored = [row for (row,) in office.rows("screenings", "revisions__answers")]
    assert {row["word_list"]: row.get("words_recalled") for row in stored} == {1: 3, 2: None}


def test_answers_of_over_a_month_ago_are_no_part_of_todays_result(app, network):
    network.cut()
    app.register("Asha")
    app.begin()
    app.answer(memory_answers(), until="iqcode_1")
    app.page.clock.set_system_time(datetime.now(UTC) + timedelta(days=31))
    app.open().unlock().open_task("Asha")
    app.tap("start_again")
    app.page.locator("[data-step=urgent_signs]").wait_for()
    app.answer(memory_answers(errors=5))
    app.shows(app.says(VERDICTS["see_doctor"].say))


def test_what_the_family_reports_is_never_called_small_or_nothing(app):
    much_worse = {f"iqcode_{number}": 5 for number in range(1, 12)}
    app.register("Asha", education_years=0)
    app.screen(memory_answers(**much_worse))
    app.shows(app.says(VERDICTS["see_doctor"].say))
    app.shows(app.says(REASONS["much_worse"]))
    assert app.refer()

    app.register("Bina", education_years=0)
    app.screen(memory_answers(iqcode_2=4))
    app.shows(app.says(VERDICTS["no_signs_noticed"].say))


def test_she_can_always_refer_with_a_reason(app, office):
    app.register("Asha")
    app.screen(memory_answers())
    app.tap("refer")
    app.tap("save")
    app.shows(app.says("give_reason"))
    app.tap("back")
    app.refer(reason="She seems very withdrawn")

    office("Facility.objects.filter(site=site).update(site=SiteFactory())", "0")
    app.sync().register("Never Checked")
    app.tap("refer")
    app.shows(app.says("no_facilities"))
    app.page.fill("[name=reason]", "Will not answer")
    app.tap("save")
    app.shows(app.says("nearest_doctor"))
    app.sync().expect_waiting(0)
    assert sorted(office.rows("people", "name", "need", "referrals__reason")) == [
        ["Asha", "chase", "She seems very withdrawn"],
        ["Never Checked", "chase", "Will not answer"],
    ]
