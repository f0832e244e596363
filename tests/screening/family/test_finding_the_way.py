"""Where a family is, how they get back, and what becomes of something left unfinished."""

import json
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from screening.records.models import Journey, Link, Screening
from screening.records.retention import remove_expired
from tests.support.answers import UK_WOMAN, memory_answers, risk_answers
from tests.support.reports import plain
from tests.support.shortcuts import quick_check

WORRYING = memory_answers(3, 13)


@pytest.mark.parametrize("halves", [("orientation", "informant"), ("informant", "orientation")])
def test_one_count_runs_through_the_whole_check(family, monkeypatch, halves):
    places, answer = [], family.answer

    def note_place(step, answers):
        places.append(re.search(r'<progress value="(\d+)" max="(\d+)"', family.text).groups())
        answer(step, answers)

    monkeypatch.setattr(family, "answer", note_place)
    family.start("changes")
    family.answer_all(WORRYING)
    for half in halves:
        family.do_half(half, WORRYING)
    assert places == [(str(number + 1), str(len(places))) for number in range(len(places))]


@pytest.mark.parametrize(
    ("age", "title", "why"),
    [
        (45, "Prevention plan.", "from the age of 60"),
        (80, "Health and dementia today.", "only known for ages 50 to 73"),
    ],
)
def test_thinking_ahead_says_which_form_applies_why_and_how_long_it_takes(family, age, title, why):
    family.start("ahead")
    family.answer_all({}, stop_at="about")
    family.post(UK_WOMAN | {"age": age})
    assert re.search(f"{title}.*It takes about \\d minutes.*{why}", plain(family.text))


@pytest.mark.parametrize("begun", ["risk/", "again/", "memory/iqcode_16/"])
def test_the_link_leads_to_the_result_and_what_is_unfinished_can_be_given_up(family, begun):
    quick_check(family, WORRYING)
    before = Journey.objects.values("answers", "screening_ids").get()
    family.post({"iqcode_16": 5}, family.link + begun)
    if family.step:
        family.answer(family.step, risk_answers())
    left_at = family.path

    family.open(family.link)
    assert "About 41 in 100 people" in family.text and "Leave it unfinished" in family.text
    family.open(f"{family.link}carry-on/")
    assert family.path == left_at
    for _tap in range(2):
        family.post({}, f"{family.link}give-up/")
    assert "About 41 in 100 people" in family.text and "unfinished" not in family.text
    assert Journey.objects.values("answers", "screening_ids").get() == before


def test_giving_up_keeps_a_half_that_came_from_another_phone(family, other_phone):
    family.start("changes")
    family.answer_all(WORRYING)
    family.do_half("informant", WORRYING)
    family.post({"invite": "orientation"})
    family.open(f"{family.link}memory/onset/")
    family.answer_all(WORRYING)
    family.finish()
    family.open(f"{family.link}risk/")
    family.answer(family.step, risk_answers())
    other_phone.open(f"/c/{Link.objects.get(kind='orientation').token}/memory/")
    other_phone.answer_all(WORRYING)
    other_phone.post({})
    family.post({}, f"{family.link}give-up/")
    assert "bmi" not in Journey.objects.get().answers
    assert Journey.objects.get().answers["knows_year"] == 0


def test_the_family_is_asked_to_keep_the_link_once_they_have_something_to_lose(family):
    family.start("changes")
    family.answer_all(WORRYING)
    assert "Keep your private link" not in family.text
    family.do_half("informant", WORRYING)
    assert "Keep your private link" in family.text


def test_stopping_after_seven_questions_still_gives_a_result(family):
    family.start("changes")
    family.answer_all(WORRYING)
    family.begin_half("orientation")
    family.answer_all(WORRYING, stop_at="knows_district")
    family.open(f"{family.link}memory/halves/")
    assert "Start with either" not in family.text
    family.post({"stop": "orientation"})
    family.open(f"{family.link}memory/onset/")
    family.answer_all(WORRYING)
    family.finish()
    assert "a doctor should look at" in family.text and "Ask them the 11" in family.text


def test_a_name_outlasts_a_change_of_answer(family):
    family.start("changes")
    family.answer_all(WORRYING)
    for half in ("orientation", "informant"):
        family.do_half(half, WORRYING)
    family.post({"name": "Test Name", "change": "iqcode_1"})
    family.answer_all(WORRYING)
    assert 'value="Test Name"' in family.text and not Screening.objects.exists()


def test_a_worked_out_measure_is_in_the_summary(family):
    family.start("ahead")
    family.answer_all(risk_answers(bmi=None, height_ft="5'10", weight_st=11, weight_lb=154))
    assert "(BMI): 22.1" in plain(family.text)


def test_a_second_tap_on_send_or_delete_ends_where_the_first_did(family, other_phone):
    family.start("changes")
    family.answer_all(WORRYING)
    family.post({"invite": "informant"})
    other_phone.open(f"/c/{Link.objects.get(kind='informant').token}/memory/")
    other_phone.answer_all(WORRYING)
    for phone, path, said in (
        (other_phone, other_phone.path, "Thank you"),
        (family, f"{family.link}delete/", "Everything is deleted"),
    ):
        for _tap in range(2):
            phone.post({}, path)
            assert said in phone.text


def test_a_repeat_begun_on_a_results_last_day_has_a_drafts_time_and_no_more(family):
    quick_check(family, WORRYING)
    family.post({}, f"{family.link}again/")
    family.answer_all(WORRYING | {"age": 83})
    Journey.objects.update(last_result_at=timezone.now() - timedelta(400))
    remove_expired()
    assert family.open(f"{family.link}memory/halves/").status_code == 200

    month_ago = timezone.now() - timedelta(31)
    Journey.objects.update(last_result_at=month_ago, changed_at=month_ago)
    remove_expired()
    assert Journey.objects.values_list("form", "answers__age").get() == ("", 82)


@pytest.mark.parametrize(
    ("step", "answers"),
    [
        ("iqcode_1", {"iqcode_1": 9}),
        ("iqcode_1", {"iqcode_1": ["4"]}),
        ("iqcode_1", {"age": 70}),
        ("urgent_signs", {"urgent_signs": "danger"}),
        ("about", {**UK_WOMAN, "age": 400}),
        ("no_such_step", {}),
        (None, {}),
    ],
)
def test_a_tap_that_cannot_be_taken_is_refused_with_its_cause_and_blocks_no_other(
    family, step, answers
):
    family.start("changes")
    taps = [
        {"id": "1", "ago": 0, "round": 0, "step": step, "answers": answers},
        {"id": "2", "ago": -5, "round": 0, "step": "iqcode_2", "answers": {"iqcode_2": 4}},
    ]
    body = json.dumps({"version": "", "taps": taps})
    reply = family.client.post(f"{family.link}memory/answers/", body, "application/json").json()
    assert reply["refused"]
    assert Journey.objects.get().answers == {"noticed_changes": 1, "iqcode_2": 4}
