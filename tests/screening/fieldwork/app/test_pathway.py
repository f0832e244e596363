"""No one who needs a doctor drops off her list, and each of her mistakes can be undone."""

import pytest
from playwright.sync_api import expect

from screening.instruments.memory.wording import VERDICTS
from screening.records.wording import STEPS
from tests.support.answers import memory_answers

pytestmark = [pytest.mark.offline, pytest.mark.browser]
WORRYING = memory_answers(errors=3, points_worse=13)
INCOMPLETE = {"agreed": 0, "informant": None}


def assert_steps(app, office, name, *steps):
    """On the phone before it sends, on the phone after, and on the server."""
    assert app.steps(name) == list(steps)
    app.network.mend()
    app.sync().expect_waiting(0)
    assert app.steps(name) == list(steps)
    stored = f"[step.step for step in history_of(people.get(name={name!r})).steps]"
    assert office(stored) == list(steps)
    app.network.cut()


@pytest.fixture
def app(app, network):
    """With no network until a test syncs."""
    app.network = network
    network.cut()
    return app


def sync(app):
    app.network.mend()
    app.sync().expect_waiting(0)
    app.network.cut()
    return app


def referred(app, name="Asha"):
    app.register(name)
    app.screen(WORRYING)
    return app.refer()


def test_a_later_milder_check_ends_no_need(app, office):
    app.register("Asha")
    app.screen({"urgent_signs": ["danger"]})
    app.open_person("Asha")
    app.screen(memory_answers())
    app.shows(app.says("still_needs_doctor"))
    assert app.says(VERDICTS["no_signs"].next_step) not in app.main.inner_text()
    app.register("Bina")
    app.screen(WORRYING)
    app.open_person("Bina")
    app.screen(INCOMPLETE)
    assert app.tasks() == [["get_help", "Asha"], ["refer", "Bina"]]
    assert_steps(app, office, "Asha", "get_help", "repeat")


def test_an_older_call_hides_no_newer_step(app, office):
    for name, call, answers in [("Asha", "refused", INCOMPLETE), ("Bina", "absent", WORRYING)]:
        app.register(name)
        app.tap("no_visit")
        app.choose(call)
        app.wait_for("today")
        app.open_person(name)
        app.screen(answers)
    assert app.tasks() == sync(app).tasks() == [["refer", "Bina"]]
    assert office("(people.get(name='Asha').next_due - screenings.first().taken_on).days") == 7


def test_her_late_records_undo_nothing_that_staff_did(app, office):
    referred(app)
    sync(app).record_outcome("Asha", state="declined")
    app.change_details("Asha", phone="07700900123")
    office(
        "asha, village = people.get(), VillageFactory(site=site, name='Newer')",
        "changes = {'name': 'Asha Devi', 'village': village}",
        "services.change_details(person=asha, changes=changes, seen=asha.seen, actor=staff)",
        "slip = dict(person=asha, referral=asha.referrals.get(), actor=staff)",
        "services.record_finding(finding='dementia', **slip)",
        "0",
    )
    assert sync(app).steps("Asha Devi") == ["care_visit"]
    stored = office.rows("people", "name", "village__name", "phone", "finding", "has_conflict")
    assert stored == [["Asha Devi", "Newer", "07700900123", "dementia", False]]


def test_corrected_details_reach_an_unfinished_check_and_are_offered_to_a_finished_one(app, office):
    answers = memory_answers(errors=3)
    app.register("Asha", age=57, education_years=0)
    app.begin()
    app.answer(answers, until="iqcode_3")
    app.change_details("Asha", age=75, education_years=15)
    app.begin()
    app.answer(answers)
    app.shows(app.says(VERDICTS["see_doctor"].say))

    app.register("Bina", age=57, education_years=0)
    app.screen(answers)
    app.change_details("Bina", age=75, sex="male", education_years=15)
    app.tap("use_details")
    app.shows(app.says(VERDICTS["see_doctor"].say))
    app.tap("change_answers")
    app.change_answers({"age": 85})
    app.tap("use_check")
    expect(app.page.locator("[name=age]")).to_have_value("85")
    app.tap("save")
    app.shows(app.says("about_age", 85))
    sync(app)
    fields = ["person__name", "person__stated_age", "age", "person__sex", "sex", "advice"]
    assert sorted(office.rows("screenings", *fields)) == [
        ["Asha", 75, 75, "female", "female", "see_doctor"],
        ["Bina", 85, 85, "male", "male", "see_doctor"],
    ]


def test_looking_at_answers_changes_nothing_and_a_change_keeps_a_reviewers(app, office):
    app.register("Asha")
    app.screen(memory_answers())
    sync(app)
    office.decide("approved")
    app.open_result("Asha")
    app.tap("change_answers")
    app.tap("see_result")
    app.tap("change_answers")
    app.wait_for("check")
    app.page.go_back()
    app.expect_waiting(0)
    assert app.tasks() == []
    app.open_person("Asha")
    app.begin()
    app.page.locator("[data-step=urgent_signs]").wait_for()
    assert office.rows("screenings", "revision_number", "review_state") == [[1, "approved"]]

    app.open_result("Asha")
    app.tap("change_answers")
    app.main.locator(".rows a[href$='/iqcode_1']").click()
    app.choose(4)
    app.shows(app.says("was", "Not much change"))
    hers = app.page.url
    office(
        "checked = check('memory', screenings.get().answers | {'knows_city': 0})",
        "services.correct(screening=screenings.get(), checked=checked, actor=staff)",
        "0",
    )
    sync(app).page.goto(hers)
    app.tap("see_result")
    app.shows(app.says(VERDICTS["see_doctor"].say))
    sync(app)
    stored = office("screenings.get().answers")
    assert (stored["iqcode_1"], stored["knows_city"]) == (4, 0)


def test_every_outcome_leads_on_and_can_be_undone(app, office):
    referred(app)
    for state, found, fact, step in [
        ("not_yet", None, "followed_up:not_yet", "chase"),
        ("declined", None, "followed_up:declined", "offer_again"),
        ("attended", "unknown", "followed_up:attended", "find_out"),
    ]:
        app.record_outcome("Asha", state, found)
        assert_steps(app, office, "Asha", step)
        assert app.says(STEPS["chase"]) in app.undo("Asha", fact)
    app.record_outcome("Asha", "attended", "mci")
    assert app.steps("Asha") == ["repeat"]
    app.undo("Asha", "finding:mci")
    app.main.locator("[data-task=find_out] a").click()
    app.choose("dementia")
    app.wait_for("today")
    assert_steps(app, office, "Asha", "care_visit")
    app.open_result("Asha")
    assert app.says(VERDICTS["see_doctor"].next_step) not in app.main.inner_text()

    app.main.locator("[data-task=care_visit] a").click()
    app.wait_for("person")
    app.screen({"setbacks": ["falls"]}, "care")
    assert_steps(app, office, "Asha", "refer", "care_visit")
    app.open_person("Asha")
    app.main.locator("a[href^='#/refer/']").click()
    app.tap("no_need")
    app.page.fill("[name=reason]", "The clinic's nurse came today")
    app.tap("save")
    app.wait_for("today")
    assert_steps(app, office, "Asha", "care_visit")


def test_a_death_a_move_and_a_registration_can_be_undone(app, office):
    referred(app)
    app.tap("left")
    app.choose("died")
    app.wait_for("today")
    assert_steps(app, office, "Asha")
    app.undo("Asha", "left:died")
    assert_steps(app, office, "Asha", "chase")

    app.tap("left")
    app.choose("moved")
    app.main.locator(".saved").wait_for()
    app.open_person("Asha")
    app.tap("moved_back")
    app.wait_for("today")
    assert_steps(app, office, "Asha", "chase")

    assert app.says("will_leave") in app.undo("Asha", "registered")
    assert_steps(app, office, "Asha")
    assert office("people.get().status") == "mistake"
    app.undo("Asha", "registered")
    assert_steps(app, office, "Asha", "chase")
    assert office.rows("people", "status", "referrals__state") == [["active", "open"]]


def test_she_is_told_why_a_move_waits_and_can_say_that_they_are_still_there(app, office):
    app.register("Asha")
    sync(app).open_person("Asha")
    office(
        "urgent = check('memory', {'urgent_signs': ['danger'], 'age': 82})",
        "found = dict(form='memory', checked=urgent, source='family', day=site.today())",
        "services.screen(person=people.get(), actor=None, **found)",
    )
    app.tap("left")
    app.choose("moved")
    app.wait_for("today")
    assert sync(app).tasks() == [["get_help", "Asha"]]
    app.shows(app.says("move_waits"))
    app.open_person("Asha")
    app.shows(app.says("move_waits"))
    app.tap("moved_back")
    app.wait_for("today")
    assert app.says("move_waits") not in app.main.inner_text()


def test_a_check_of_the_wrong_person_moves_and_is_scored_for_the_right_one(app, office):
    app.register("Bina", age=70)
    referred(app, "Asha")
    sync(app).open_result("Asha")
    app.tap("wrong_person")
    app.tap("Bina")
    app.shows(app.says("slip_goes_too"))
    app.tap("move_check")
    app.wait_for("result")
    assert app.tasks() == [["refer", "Bina"], ["first_check", "Asha"]]
    assert_steps(app, office, "Asha", "first_check")
    assert office.rows("screenings.filter(is_withdrawn=False)", "person__name", "age") == [
        ["Bina", 70]
    ]


def test_a_referrals_place_and_day_can_be_changed(app, office):
    office("FacilityFactory(site=site, name='Zonal hospital')", "0")
    code = referred(sync(app))
    sync(app).open_person("Asha")
    app.tap("slip")
    app.tap("change_slip")
    app.page.get_by_label("Zonal hospital").check()
    today = app.page.get_attribute("[name=due_on]", "min")
    app.page.fill("[name=due_on]", "2020-01-01")
    app.tap("save")
    app.shows(app.says("bad_day"))
    app.page.fill("[name=due_on]", today)
    app.tap("save")
    app.wait_for("referral")
    assert app.tasks() == sync(app).tasks() == [["chase", "Asha"]]
    slip = office.rows(
        "people", "referrals__code", "referrals__facility__name", "referrals__due_on"
    )
    assert slip == [[code, "Zonal hospital", today]]


@pytest.mark.parametrize(
    "meanwhile",
    [
        "services.assign(people=people, worker=colleague(site), actor=staff)",
        "services.record_leaving(person=people.get(), status='died', actor=staff)",
    ],
    ids=["reassigned", "marked dead"],
)
def test_she_sees_the_result_of_someone_who_left_her_list_mid_check(app, office, meanwhile):
    app.register("Asha")
    app.begin()
    app.answer(WORRYING, until="iqcode_3")
    question = app.page.url
    sync(app)
    office(meanwhile, "0")
    sync(app).page.goto(question)
    app.wait_for("check")
    app.answer(WORRYING)
    result = app.page.url
    assert sync(app).tasks() == []
    app.page.goto(result)
    app.shows(app.says(VERDICTS["see_doctor"].say))
    assert office.rows("screenings", "advice") == [["see_doctor"]]


def test_a_reviewers_note_arrives_with_any_decision(app, office):
    app.register("Asha")
    app.screen(memory_answers())
    sync(app)
    for state, step in [("approved", None), ("rejected", "first_check")]:
        office.decide(state, f"A word with {state}")
        assert sync(app).tasks() == [["note", "Asha"]]
        app.open_task("Asha")
        app.shows(f"A word with {state}")
        app.tap("read_it")
        expect(app.main.locator(".notice")).to_have_count(0)
        assert app.tasks() == ([[step, "Asha"]] if step else [])

    office.decide("needs_fix", "Ask again")
    sync(app).open_task("Asha")
    app.tap("answers_are_right")
    expect(app.main.locator(".alert")).to_have_count(0)
    assert_steps(app, office, "Asha", "repeat")


def test_she_is_told_who_changed_the_advice_that_she_gave(app, office):
    app.register("Asha")
    app.screen(WORRYING)
    sync(app)
    office(
        f"checked = check('memory', {memory_answers(country='IN')!r})",
        "services.correct(screening=screenings.get(), checked=checked, actor=staff)",
        "0",
    )
    assert sync(app).tasks() == [["tell", "Asha"]]
    app.open_task("Asha")
    app.shows(app.says("changed_by", "office"))
    app.shows(app.says("advice_changed", {"told": "See a doctor", "now": "No clear signs"}))

    office("services.withdraw(screening=screenings.get(), actor=staff)")
    sync(app).open_task("Asha")
    app.shows("does not count")
    app.shows("office")
    app.tap("told_them")
    app.wait_for("today")
    assert_steps(app, office, "Asha", "first_check")


def test_a_visit_arrives_in_its_village_though_the_villages_were_made_again(app, office):
    app.register("Asha")
    app.screen({"urgent_signs": ["stroke_signs"]})
    name = office("villages = Village.objects.filter(site=site)", "villages.get().name")
    office(
        "villages.delete()",
        f"VillageFactory(site=site, name='Another'), VillageFactory(site=site, name={name!r})",
        "0",
    )
    assert sync(app).tasks() == [["get_help", "Asha"]]
    assert office.rows("people", "village__name", "need") == [[name, "get_help"]]


def test_after_a_move_to_another_site_her_visits_arrive_and_its_people_leave(app, office):
    app.register("Asha")
    sync(app).open_person("Asha")
    app.screen(WORRYING)
    office("worker.sites.set([SiteFactory()])", "0")
    assert sync(app).tasks() == []
    assert office.rows("people", "need") == [["refer"]]
