"""A family that asked for a call, on the phone of the worker whom it was given to."""

import pytest

from tests.support.answers import memory_answers
from tests.support.browser import assert_accessible
from tests.support.journey import RemoteFamily

pytestmark = [pytest.mark.clinic, pytest.mark.browser]


def test_she_sees_the_request_and_her_referral_reaches_their_page(app, office, server):
    family, answers = RemoteFamily(server.url), memory_answers(3, 13, country="IN")
    family.start("changes", home=f"/s/{office('site.code')}/")
    family.answer_all(answers)
    family.both_halves(answers)
    details = {"name": "Kamla Devi", "age": 82, "phone": "9876543210", "consent": "own"}
    family.post(details | {"village": "other"}, f"{family.link}contact/")
    office("services.assign(people=people, worker=worker, actor=staff)")

    app.page.emulate_media(color_scheme="dark")
    app.sync().go("today")
    app.shows("Kamla Devi")
    assert_accessible(app.page)
    app.open_person("Kamla Devi")
    app.shows("The family asked to be contacted.")
    assert app.page.locator("a[href='tel:9876543210']").count()
    assert_accessible(app.page)
    app.tap("called")
    app.wait_for("today")
    assert app.steps("Kamla Devi") == ["refer"]
    app.main.locator("a.button[href^='#/refer/']").click()
    app.tap("save")
    app.page.wait_for_selector(".code")
    app.sync()
    family.open(family.link)
    assert office("people.get().referrals.get().code") in family.text
