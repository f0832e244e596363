"""Care visits on the phone, with no network."""

import pytest
from playwright.sync_api import expect

from screening.instruments.care.wording import REASONS, TO_TRY, VERDICTS
from tests.screening.fieldwork.app.test_speech import VOICES, heard
from tests.support.answers import memory_answers
from tests.support.browser import assert_accessible

pytestmark = [pytest.mark.clinic, pytest.mark.browser]


@pytest.fixture
def in_care(app):
    app.page.context.set_offline(True)
    app.register("Asha")
    assert "Care visit" not in app.main.inner_text()
    app.screen(memory_answers(3, 13))
    app.refer()
    app.record_outcome("Asha", "attended", "dementia")
    app.open_person("Asha")
    return app


def test_a_visit_gives_three_things_to_try_and_the_next_says_what_has_changed(in_care, office):
    app, lines = in_care, TO_TRY["daily_problems"]
    assert app.main.locator(".forms .button").first.inner_text() == "Care visit"
    app.begin("care")
    app.answer({}, until="daily_problems")
    assert app.main.locator(".option .picture").count() == len(lines) + 1
    assert_accessible(app.page)
    app.answer({"daily_problems": ["papers", "poor_sleep", "fire", "idle"], "harm": 0})
    app.wait_for("result")
    said = app.main.inner_text()
    assert [code for code, line in lines.items() if str(line) in said] == [
        "fire",
        "poor_sleep",
        "idle",
    ]
    assert "Visit again on" in said and "last visit" not in said
    assert_accessible(app.page)
    assert app.steps("Asha") == ["care_visit"]

    app.screen({"setbacks": ["falls"], "daily_problems": ["papers", "fire", "idle"]}, "care")
    assert app.main.locator(".change").all_inner_texts() == [
        "New since the last visit: A fall with an injury.",
        "No longer reported: Poor sleep.",
    ]
    assert str(VERDICTS["care_clinic"].next_step) in app.main.inner_text()
    assert app.steps("Asha") == ["refer", "care_visit"]
    app.page.context.set_offline(False)
    app.sync()
    assert app.steps("Asha") == ["refer", "care_visit"]


def test_a_visit_is_kept_and_she_is_told_when_the_clinic_has_withdrawn_its_finding(app, office):
    app.register("Asha")
    app.screen(memory_answers(3, 13))
    app.refer()
    app.sync()
    by = "referral=people.get().referrals.get(), actor=staff"
    office(f"services.record_finding(person=people.get(), finding='dementia', signed=True, {by})")
    app.sync().open_person("Asha")
    app.tap("read_it")
    app.page.context.set_offline(True)
    office(f"services.withdraw_finding({by})")
    app.screen({"setbacks": ["falls"]}, "care")
    app.page.context.set_offline(False)
    assert app.sync().steps("Asha") == ["refer", "chase"]
    app.shows("The doctor's finding was withdrawn · office")
    app.tap("read_it")
    expect(app.main).not_to_contain_text("withdrawn")


def test_harm_is_urgent_and_is_neither_spoken_nor_on_the_slip(in_care):
    app = in_care
    app.page.evaluate(VOICES, True)
    app.begin("care")
    app.tap("read_aloud")
    app.answer({}, until="harm")
    spoken = heard(app)
    assert "Muddled medicines" in spoken
    app.answer({"harm": 1})
    app.wait_for("result")
    assert str(REASONS["harm"]) in app.main.inner_text()
    assert "harm" not in app.page.inner_text("body")
    spoken += heard(app)
    assert str(VERDICTS["care_urgent"].say) in spoken
    app.refer()
    for given_out in (spoken, app.main.inner_html()):
        assert not any(word in given_out for word in ("harm", "tied", "private concern"))
