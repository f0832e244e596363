"""What others do to her people while she is with them, or after she has told the family."""

import pytest
from playwright.sync_api import expect

from tests.support.answers import memory_answers

pytestmark = [pytest.mark.offline, pytest.mark.browser]
STRIKE_OFF = "services.undo(fact=people.get().facts.get(kind='registered'), actor=staff)"


def test_a_check_under_way_outlasts_a_striking_off_and_a_handover(app, office):
    person = app.register("Asha")
    app.begin()
    app.expect_waiting(0)
    office(STRIKE_OFF)
    assert app.sync().tasks() == [["draft", "Asha"]]
    app.page.context.set_offline(True)
    app.open_task("Asha")
    app.wait_for("check")
    app.answer({"urgent_signs": ["danger"]})
    expect(app.main.locator("a.danger[href^='tel:']")).to_be_visible()
    check = app.page.url.rpartition("/")[2]
    app.page.context.set_offline(False)
    assert app.sync().tasks() == [["get_help", "Asha"]]

    # Now that she has heard, a slip would count for nothing.
    office(STRIKE_OFF)
    app.sync().go("result", person, check)
    assert app.says("refer") not in app.main.inner_text()
    office("services.undo(fact=people.get().facts.latest('arrived_at'), actor=staff)")
    app.sync()

    # The phone drops their history with them, and a mild result must still not reassure.
    app.go("person", person)
    app.begin()
    office("services.assign(people=people, worker=colleague(site), actor=staff)")
    app.sync().open_task("Asha")
    app.wait_for("check")
    app.answer(memory_answers())
    app.shows(app.says("off_list"))
    expect(app.main).to_contain_text(app.says("still_needs_doctor"))
    expect(app.main).not_to_contain_text(app.says("next_step"))


NOTES = """({ unreadNotes, markRead }, [stages, today]) => {
  let read = {};
  const book = { note: () => read, today: () => today, save: ([[, , value]]) => (read = value) };
  return stages.map((facts) => {
    const unread = () => unreadNotes(book, { facts }, today);
    const notes = unread();
    for (const note of notes) markRead(book, note);
    return [...notes, ...unread()].map((note) => note.value ?? "withdrawn");
  });
}"""


def test_a_finding_that_stands_again_is_news_again(in_app):
    today, long_ago = "2026-06-01", "2026-01-01"
    signed = {"kind": "finding", "referral": "slip", "signed": True, "on": long_ago}
    facts = [
        signed | {"id": "first", "value": "none", "signed_on": long_ago},
        signed | {"id": "correction", "value": "dementia", "signed_on": today},
        *(
            {"id": f"undo {pk}", "kind": "undone", "fact": pk, "on": today}
            for pk in ("correction", "first", "undo first")
        ),
    ]
    facts = [fact | {"at": at} for at, fact in enumerate(facts)]
    stages = [facts[:count] for count in range(2, 6)]
    said = in_app(NOTES, [stages, today], ["tasks.js"])
    assert said == [["dementia"], ["none"], ["withdrawn"], ["none"]]
