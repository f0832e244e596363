import io
from datetime import UTC, datetime, time, timedelta
from itertools import product

import openpyxl
import pytest
from django.utils import timezone
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from screening.reporting.monthly.small_counts import Column, Rounding, safe_rounding
from screening.reporting.monthly.table import INDICATORS
from tests.support.answers import memory_answers
from tests.support.data_desk import Desk
from tests.support.factories import PersonFactory, make_screening

pytestmark = pytest.mark.review


def test_one_click_saves_a_dated_report_with_small_counts_hidden(site, reviewer, refer):
    today = timezone.localdate()
    first = (today.replace(day=1) - timedelta(days=1)).replace(day=1)
    day_before = first - timedelta(days=1)
    on_the_first = {"taken_on": first, "received_at": datetime.combine(day_before, time(19), UTC)}
    for _ in range(11):
        woman = PersonFactory(site=site)
        make_screening(woman, **on_the_first)
        make_screening(woman, **on_the_first)
    man = make_screening(
        PersonFactory(site=site), memory_answers(7, 20, sex="male", age=93), **on_the_first
    )
    refer(man, state="died")
    young = memory_answers(age=55)
    for _ in range(8):  # Enough to show, if any of these were counted.
        make_screening(woman, young, taken_on=day_before)
        make_screening(woman, young, taken_on=first, review_state="rejected")
        make_screening(PersonFactory(), young, taken_on=first)
    desk = Desk(reviewer)
    offered = desk.get("/staff/dashboard/").context["form"]["month"].value()

    files = desk.run("/staff/monthly-report/", month=offered).files()

    name = f"memorycheck-report-{first:%Y-%m}-made-{today}"
    sheet = openpyxl.load_workbook(io.BytesIO(files[f"{name}.xlsx"])).worksheets[0]
    everyone, women, few = (25, 10, *"******"), (20, 10, *"******"), (*"********",)
    others = ["Male", "Other, or not said", "Under 60", "60–69", "70–79", "90+", "Not given"]
    assert {row[1]: row[2:] for row in sheet.iter_rows(min_row=2, values_only=True)} == {
        **{"Total": everyone, site.name: everyone, "Female": women, "80–89": women},
        **dict.fromkeys(others, few),
    }
    (page,) = PdfReader(io.BytesIO(files[f"{name}.pdf"])).pages
    text = " ".join(page.extract_text().split())
    assert "Female 20 10 *" in text
    assert all(f"{indicator.label}: " in text for indicator in INDICATORS)


def test_a_month_without_screenings_still_has_a_report(desk):
    month = timezone.localdate().replace(day=1)
    assert len(desk.run("/staff/monthly-report/", month=month).files()) == 2


def test_counts_up_to_seven_are_hidden_and_the_rest_rounded():
    shown = [Rounding(5).shown(count) for count in (0, 1, 7, 8, 12, 13)]
    assert shown == [None, None, None, 10, 10, 15]


@settings(max_examples=60)
@given(st.lists(st.integers(0, 24), min_size=1, max_size=3))
@example([7, 7, 7, 7])  # Four hidden with a total of 30 would each be 7.
@example([7, 12, 12, 12])
def test_a_hidden_count_cannot_be_worked_out_from_the_total(counts):
    rounding = safe_rounding([Column(sum(counts), [counts])])
    look_alikes = [
        [other for other in range(60) if rounding.shown(other) == rounding.shown(count)]
        for count in counts
    ]
    total = rounding.shown(sum(counts))
    possible = [guess for guess in product(*look_alikes) if rounding.shown(sum(guess)) == total]
    for place, count in enumerate(counts):
        if rounding.shown(count) is None:
            assert len({guess[place] for guess in possible}) > 1


def test_another_split_of_the_same_total_is_no_way_in():
    by_age, by_site = [7, 12, 12], [8, 23]
    for split in (by_age, by_site):
        assert safe_rounding([Column(31, [split])]).step == 5
    # Sites shown as 10 and 25 make at least 31; ages shown as *, 10 and 10 make at most 31.
    assert safe_rounding([Column(31, [by_age, by_site])]).step == 10
