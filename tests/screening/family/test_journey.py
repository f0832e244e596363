import re
from datetime import UTC, date, datetime, timedelta

import pytest
from icalendar import Calendar

from questionnaires.memory_scores import IQCODE_ITEMS
from questionnaires.models import QUESTIONNAIRES
from screening.records.models import Journey, Link, Screening
from tests.support.answers import (
    UK_WOMAN,
    WORKED_CASES,
    future_answers,
    memory_answers,
    risk_answers,
)
from tests.support.factories import SiteFactory

WORRYING = memory_answers(3, 13)


def begin(family, answers=WORRYING):
    family.start("changes")
    family.answer_all(answers)


def finish_with_one_half(family, answers=WORRYING):
    family.open(f"{family.link}memory/onset/")
    family.answer_all(answers)
    family.finish()


@pytest.mark.parametrize(("schooling", "errors", "worse", "lr", "in_100", "advice"), WORKED_CASES)
def test_worked_cases_through_the_page(family, schooling, errors, worse, lr, in_100, advice):
    family.memory_check(memory_answers(errors, worse, education_years=schooling))
    assert f"About {in_100} in 100 people with these answers have dementia." in family.text
    assert f'class="card verdict {advice}"' in family.text
    stored = Screening.objects.get().latest().result
    assert stored["likelihood_ratio"] == pytest.approx(lr, rel=0.05)


def test_no_answer_is_preselected_and_none_can_be_skipped(family):
    family.start("changes")
    for form, questionnaire in QUESTIONNAIRES.items():
        for step in questionnaire.steps:
            family.open(f"{family.link}{form}/{step.slug}/")
            assert not re.search(r' checked|chosen|class="number"[^>]* value="[^"]', family.text)
    for step in QUESTIONNAIRES["memory"].steps:
        family.open(f"{family.link}memory/{step.slug}/")
        family.post({})
        assert family.screen == step.slug and 'role="alert"' in family.text
    assert Journey.objects.get().answers == {"noticed_changes": 1}


def test_an_error_names_its_field_and_keeps_what_was_typed(family):
    family.start("changes")
    family.answer_all({}, stop_at="about")
    family.post(UK_WOMAN | {"age": "eighty", "education_years": ""})
    assert "Age: Enter a number from 18 to 120." in family.text
    assert "Years of schooling: Answer this question." in family.text
    assert 'value="eighty"' in family.text and 'value="female" checked' in family.text


def test_a_sign_ticked_beside_none_of_these_is_never_dropped(family):
    family.start("changes")
    family.post({"urgent_signs": ["danger", "none"]})
    assert family.screen == "urgent_signs" and "Untick" in family.text


def test_an_urgent_sign_stops_the_check_until_it_is_taken_back(family):
    family.start("changes")
    family.post({"urgent_signs": ["stroke_signs"]})
    assert "needs medical help now" in family.text and "in 100" not in family.text
    assert all(f'href="tel:{number}"' in family.text for number in (999, 911, 112))
    family.open(family.link)
    assert family.screen == "result"

    family.open(f"{family.link}memory/urgent_signs/")
    family.answer_all(WORRYING)
    family.both_halves(WORRYING)
    assert "About 41 in 100 people" in family.text
    assert sorted(Screening.objects.values_list("status", flat=True)) == ["scored", "urgent"]


def test_a_later_urgent_sign_outranks_the_result_without_overwriting_it(family):
    family.memory_check(WORRYING)
    family.post({"urgent_signs": ["danger"]}, f"{family.link}memory/urgent_signs/")
    assert "Call 999" in family.text and "in 100" not in family.text
    assert Screening.objects.get(status="scored").revision_number == 1


def test_the_private_link_resumes_on_another_phone(family, other_phone):
    begin(family)
    family.begin_half("informant")
    family.answer_all(WORRYING, stop_at="iqcode_9")
    other_phone.open(family.link)
    assert other_phone.screen == "iqcode_9"


@pytest.mark.parametrize(
    ("first", "second", "label"),
    [
        ("informant", "orientation", "From the answers about them alone"),
        ("orientation", "informant", "From their own answers alone"),
    ],
)
def test_either_half_gives_a_labelled_result_and_is_completed_later(family, first, second, label):
    begin(family)
    family.do_half(first, WORRYING)
    finish_with_one_half(family)
    assert label in family.text and "Complete the check" in family.text

    family.do_half(second, WORRYING)
    family.finish()
    assert label not in family.text and "About 41 in 100 people" in family.text
    assert Screening.objects.get().revisions.count() == 2


def test_a_refusal_leads_to_gentle_ways_and_the_other_half(family):
    begin(family)
    family.do_half("orientation", {"agreed": 0})
    assert family.screen == "halves" and "Do not push" in family.text


def test_there_is_no_result_before_a_half_is_done(family):
    begin(family)
    family.post({"name": ""}, f"{family.link}memory/check/")
    assert family.screen == "halves" and not Screening.objects.exists()


def test_a_half_from_another_phone_updates_the_result_and_closes_its_link(family, other_phone):
    begin(family)
    family.do_half("orientation", {"agreed": None})
    family.post({"invite": "orientation"})
    family.do_half("informant", WORRYING)
    finish_with_one_half(family)

    invitation = f"/c/{Link.objects.get(kind='orientation').token}/"
    other_phone.open(f"{invitation}memory/")
    other_phone.answer_all(WORRYING)
    assert "A bit worse" not in other_phone.text
    other_phone.post({})
    assert other_phone.open(invitation).status_code == 404
    family.open(family.link)
    assert "About 41 in 100 people" in family.text


def test_a_scale_read_backwards_is_asked_again(family):
    backwards = memory_answers(**dict.fromkeys(IQCODE_ITEMS[4:7], 1))
    begin(family)
    family.do_half("orientation", backwards)
    family.do_half("informant", backwards)
    assert "Did you mean “worse”?" in family.text
    family.post({"look_again": 1})
    assert family.screen == "iqcode_5"
    family.answer_all(WORRYING)
    assert family.screen == "check" and "Did you mean" not in family.text


def test_a_second_tap_on_see_the_result_stores_nothing_more(family):
    family.memory_check(WORRYING)
    family.post({"name": ""}, f"{family.link}memory/check/")
    assert Screening.objects.get().revisions.count() == 1


def test_an_unusual_value_is_queried_then_accepted(family):
    family.start("ahead")
    family.answer_all(risk_answers(), stop_at="systolic_bp")
    family.post({"systolic_bp": 13})
    assert "13 looks like cmHg, so it is read as 130 mmHg" in family.text
    confirmed = re.search(r'name="confirmed" value="(.*?)"', family.text)[1]
    family.post({"systolic_bp": 250, "confirmed": confirmed})
    assert "250 is unusual" in family.text
    family.post({"systolic_bp": 13, "confirmed": confirmed})
    assert family.screen == "medications"


def test_a_raised_risk_leads_into_the_memory_check_with_nothing_asked_twice(family):
    family.start("ahead")
    family.answer_all(risk_answers(depression=1, rem_sleep_disorder=1))
    family.finish()
    assert "Take the memory check. It looks for signs" in family.text
    family.open(f"{family.link}memory/")
    assert family.screen == "halves"
    family.both_halves(WORRYING)
    assert "About 41 in 100 people" in family.text and family.text.count("have dementia") == 1
    assert "Take the memory check" not in family.text


def test_a_corrected_age_reaches_every_result(family):
    family.memory_check(WORRYING)
    family.fill("risk", risk_answers())
    family.post(UK_WOMAN | {"age": 92}, f"{family.link}risk/about/")
    family.finish()
    assert list(Screening.objects.values_list("age", flat=True)) == [92, 92]


@pytest.mark.parametrize(("age", "form"), [(45, "plan"), (55, "future"), (65, "risk")])
def test_thinking_ahead_leads_to_a_form_that_suits_the_age(family, age, form):
    family.start("ahead")
    family.answer_all({}, stop_at="about")
    family.post(UK_WOMAN | {"age": age})
    assert f"/{form}/" in family.path


def test_depression_now_is_kept_apart_from_depression_ever(family):
    family.start("ahead")
    family.answer_all(risk_answers(age=60, education_years=14, depression=0))
    family.finish()
    family.fill("future", future_answers(depression=1))
    stored = {s.form: s.latest().answers["depression"] for s in Screening.objects.all()}
    assert stored == {"risk": 0, "future": 1}
    assert "about 3 may get dementia in the next 14 years" in family.text

    family.open(f"{family.link}plan/")
    assert family.screen == "everyday_factors"
    family.fill("plan", {"everyday_factors": ["hearing"]})
    assert "Get their hearing tested" in family.text


def test_checking_again_asks_afresh_then_shows_both_dates(family):
    family.memory_check(memory_answers())
    Screening.objects.update(taken_on=date(2026, 6, 1))
    (event,) = Calendar.from_ical(family.client.get(f"{family.link}reminder.ics").content).events
    assert event.start == date(2026, 12, 1) and family.link in event["description"]

    family.post({}, f"{family.link}again/")
    assert family.screen == "urgent_signs"
    assert set(Journey.objects.get().answers) == {
        "sex",
        "country",
        "education_years",
        "noticed_changes",
    }
    family.answer_all(WORRYING)
    family.both_halves(WORRYING)
    assert re.search("1 June 2026.*0 wrong of 11.*3 wrong of 11.*may be noise", family.text, re.S)


def test_a_check_belongs_to_the_date_where_it_was_made(family, monkeypatch):
    evening = datetime.now(UTC).replace(hour=20)
    monkeypatch.setattr("django.utils.timezone.now", lambda: evening)
    family.memory_check(memory_answers(country="IN"))
    assert Screening.objects.get().taken_on == evening.date() + timedelta(days=1)


def test_a_sites_link_files_the_check_under_that_site(family):
    site = SiteFactory()
    family.start("changes", home=f"/s/{site.code}/")
    family.post({"urgent_signs": ["danger"]})
    assert Screening.objects.get().site == site and "Call 112" in family.text


def test_ticking_and_unticking_an_urgent_sign_keeps_one_record_that_says_which(family):
    family.start("changes")
    for _time in range(5):
        for signs, is_withdrawn in ((["danger"], False), (["none"], True)):
            family.post({"urgent_signs": signs}, f"{family.link}memory/urgent_signs/")
            assert Screening.objects.get().is_withdrawn == is_withdrawn
