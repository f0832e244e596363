"""A family notes what the doctor said, and gets what fits."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone
from icalendar import Calendar

from screening.family import storing
from screening.records.models import Fact, Journey, Link, Person
from screening.records.retention import kept_until
from tests.support.answers import memory_answers
from tests.support.browser import assert_accessible
from tests.support.journey import RemoteFamily
from tests.support.reports import pdf_words, plain
from tests.support.shortcuts import finish_at_once, printed, quick_check

pytestmark = pytest.mark.clinic


def note(family, finding, **more):
    family.post({"finding": finding, **more}, f"{family.link}doctor/")


def today():
    return storing.today(Journey.objects.get())


def reminder(family):
    (event,) = Calendar.from_ical(family.open(f"{family.link}reminder.ics").content).events
    return event


@pytest.mark.parametrize(
    ("finding", "step", "days"),
    [
        ("dementia", "care_visit", 14),
        ("mci", "repeat", 183),
        ("other", "repeat", 91),
        ("none", "repeat", 365),
    ],
)
def test_each_finding_gets_the_pathways_next_step_and_a_reminder(family, finding, step, days):
    quick_check(family, memory_answers(3, 13))
    note(family, finding)
    due, person = today() + timedelta(days), Person.objects.get()
    assert (person.need, person.next_step, person.next_due) == ("", step, due)
    assert f"It is due on {due.day} {due:%B %Y}" in plain(family.text)
    assert ("Caring for someone with dementia" in family.text) == (finding == "dementia")
    event = reminder(family)
    assert event.start == due and ("RRULE" in event) == (finding == "dementia")
    assert b"ementia" not in event.to_ical()
    assert kept_until(Journey.objects.get()).date() > due


def test_noting_twice_is_noting_once_and_a_mistake_brings_the_need_back(family):
    quick_check(family, memory_answers(3, 13))
    note(family, "dementia")
    note(family, "dementia")
    fact = Fact.objects.get(kind="finding")
    for _tap in range(2):
        family.post({"take_back": fact.pk}, f"{family.link}doctor/")
    assert Person.objects.get().need == "refer"
    family.open(family.link)
    assert "The doctor found" not in family.text and "What happens next" in family.text


def test_a_finding_never_stands_over_a_newer_result(family):
    quick_check(family, memory_answers())
    note(family, "none")
    assert "The doctor found nothing" in family.open(family.link).content.decode()
    family.post({"form": "memory"}, f"{family.link}again/")
    family.answer_all(memory_answers(3, 13))
    family.both_halves(memory_answers(3, 13))
    assert "The doctor found nothing" not in family.text and "What happens next" in family.text
    family.open(f"{family.link}after/")
    assert "Your own answers are newer" in family.text


def test_a_visit_from_before_the_check_does_not_end_its_need(family):
    quick_check(family, memory_answers(3, 13))
    note(family, "none", day=today() - timedelta(30))
    assert Person.objects.get().need == "refer"
    assert "The doctor found nothing" not in family.open(family.link).content.decode()


@pytest.mark.parametrize(
    ("day", "said"), [("2999-01-01", "still to come"), ("0026-01-01", "the year")]
)
def test_an_impossible_day_is_refused_and_leaves_nothing_behind(family, day, said):
    family.post({"finding": "mci", "country": "GB", "day": day}, "/doctor/")
    assert said in family.text and re.search('value="mci"[^>]* checked', family.text)
    assert not Person.objects.exists()


def test_someone_with_a_diagnosis_needs_no_check(family):
    family.open("/")
    assert 'href="/doctor/"' in family.text
    long_ago = timezone.localdate() - timedelta(800)
    family.post({"finding": "dementia", "country": "US", "day": long_ago}, "/doctor/")
    family.open(family.link)
    assert "It is due now" in family.text and "1-800-272-3900" in family.text
    assert reminder(family).start == today()


def test_mild_impairment_with_no_check_here_can_start_one(family):
    family.post({"finding": "mci", "country": "GB"}, "/doctor/")
    family.post({"form": "memory"}, f"{family.link}again/")
    family.answer_all(memory_answers())
    family.both_halves(memory_answers())
    assert family.screen == "result"


def test_a_relative_reads_the_finding_but_gets_no_private_link(family, other_phone):
    quick_check(family, memory_answers(3, 13))
    note(family, "dementia")
    reader = Link.objects.create(journey=Journey.objects.get(), kind="reader")
    other_phone.open(f"/c/{reader.token}/after/")
    assert "The doctor found dementia" in other_phone.text
    assert family.link not in other_phone.text and "by mistake" not in other_phone.text


@pytest.mark.parametrize("language", ["en", "hi"])
@pytest.mark.parametrize("browser_region", ["", "-US", "-GB"])
def test_the_handout_is_one_sheet_with_help_lines(family, language, browser_region):
    family.client.defaults["HTTP_ACCEPT_LANGUAGE"] = language + browser_region
    (sheet,) = pdf_words(family.open("/advice.pdf").content)
    assert "112" in sheet and ("Keeping safe" in sheet) == (language == "en")


@pytest.mark.browser
@pytest.mark.parametrize(("scheme", "locale"), [("light", "en"), ("dark", "hi")])
def test_the_pages_are_accessible(server, new_page, scheme, locale):
    page = new_page(color_scheme=scheme, locale=locale)
    page.goto(server.url)
    page.click("a[href='/doctor/']")
    page.click("main button.button")
    page.wait_for_selector(".alert")
    assert_accessible(page)
    page.check("[value=dementia]")
    page.check("[value=IN]")
    page.click("main button.button")
    page.wait_for_url("**/after/")
    assert_accessible(page)
    family = RemoteFamily(server.url)
    family.memory_check(memory_answers(3, 13))
    note(family, "mci")
    page.goto(server.url + family.link)
    assert_accessible(page)


def test_no_result_seems_to_overrule_a_diagnosis_of_dementia(family):
    quick_check(family, memory_answers())
    note(family, "dementia")
    family.post({}, f"{family.link}again/")
    finish_at_once(family, memory_answers())
    texts = [family.text, *printed(family)]
    assert all("No clear signs" in text for text in texts)
    assert all("A doctor found dementia on" in text for text in texts)
