import io
import re
from datetime import UTC, date, datetime, time, timedelta
from itertools import product

import openpyxl
import pytest
from django.utils import timezone
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from screening.records.models import Job
from screening.reporting.monthly.files import facts_of
from screening.reporting.monthly.page import MonthForm
from screening.reporting.monthly.report import INDICATORS, Report
from screening.reporting.monthly.small_counts import Column, Rounding, safe_rounding
from tests.support import reported_district as district
from tests.support.answers import memory_answers
from tests.support.data_desk import Desk
from tests.support.factories import (
    AccountFactory,
    FacilityFactory,
    PersonFactory,
    VillageFactory,
    make_referral,
    make_screening,
)

pytestmark = pytest.mark.review


def sheets(page):
    """Each as its rows by their first two cells, and each row by heading."""
    book = openpyxl.load_workbook(io.BytesIO(page.file(".xlsx")))
    tables = (list(sheet.iter_rows(values_only=True)) for sheet in book)
    return [
        {row[:2]: dict(zip(headings[2:], row[2:], strict=True)) for row in rows}
        for headings, *rows in tables
    ]


def printed(page):
    pages = PdfReader(io.BytesIO(page.file(".pdf"))).pages
    return " ".join(word for each in pages for word in each.extract_text().split())


def test_the_version_for_publishing_hides_small_counts(site, reviewer, refer):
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
    offered = desk.get("/staff/monthly-report/").context["form"]["month"].value()

    page = desk.run("/staff/monthly-report/", month=offered, version="published")

    rows = sheets(page)[0]
    keys = ("Screenings", "People screened", "Advised to see a doctor", "Reached the clinic (%)")
    everyone, women, few = (25, 10, "*", "*"), (20, 10, "*", "*"), (*"****",)
    others = ["Male", "Other, or not said", "Under 60", "60–69", "70–79", "90+", "Not given"]
    assert {group: tuple(row[key] for key in keys) for (_by, group), row in rows.items()} == {
        **{"Total": everyone, site.name: everyone, "Female": women, "80–89": women},
        **dict.fromkeys(others, few),
    }
    cells = [cell for sheet in sheets(page)[:2] for row in sheet.values() for cell in row.values()]
    assert all(cell in ("*", None) or cell % 5 == 0 for cell in cells)
    assert len(page.files()) == 2
    text = printed(page)
    assert "People screened 10" in text
    assert woman.village.name not in text
    assert all(str(indicator.definition) in text for indicator in INDICATORS)


def test_the_exact_report_opens_with_what_needs_attention_and_gives_the_year_so_far(desk, site):
    worker = AccountFactory(role="worker", sites=[site])
    idle = AccountFactory(role="worker", sites=[site], username="idle")
    hill, lake = (VillageFactory(site=site, name=name) for name in ("Hill", "Lake"))
    clinic = FacilityFactory(site=site, name="Clinic")
    for village, month, people in ((hill, 3, 2), (lake, 3, 6), (lake, 1, 1)):
        for _ in range(people):
            person = district.register(site, date(2026, 1, 1), village=village, worker=worker)
            check = make_screening(person, district.WORRYING, taken_on=date(2026, month, 2))
            if village == lake:
                found = {"diagnosis": "dementia"} if month == 1 else {}
                make_referral(check, facility=clinic, due_on=date(2026, 3, 3), **found)
    district.register(site, date(2026, 1, 1), village=hill, worker=idle)

    page = desk.run("/staff/monthly-report/", month="2026-03-01", version="exact")

    month, year = sheets(page)[:2]
    keys = ("Advised to see a doctor", "Referred", "Coverage (%)", "With dementia")
    assert [month["Village", "Hill"][key] for key in keys] == [2, 0, 66.7, 0]
    assert [month["Village", "Lake"][key] for key in keys] == [6, 6, 100, 1]
    assert [year["Health worker", worker.username][key] for key in keys] == [9, 7, 100, 1]
    keys = ("Days from referral to finding", "People in care", "Coverage (%)")
    assert [month["Facility", "Clinic"][key] for key in keys] == [60, 1, None]
    opening, figures = printed(page).split("Year so far", 1)
    for concern in (f"2 {worker.username}: 2", "6 Clinic: 6", "1 Hill: 1", "1 idle"):
        assert concern in opening
    assert "People screened 8 9" in figures
    assert "Lake 7 100% 6 (7)" in figures
    assert "*" not in figures


def test_exact_counts_go_only_to_someone_who_asks_and_an_empty_month_has_a_report(desk):
    month = timezone.localdate().replace(day=1)
    page = desk.run("/staff/monthly-report/", month=month)
    assert [name.count("-published-") for name in page.files()] == [1, 1]
    assert len(desk.run("/staff/monthly-report/", month=month, version="exact").files()) == 4


def test_no_two_reports_or_exports_share_a_file_name_or_a_line_in_the_list(desk, site, monkeypatch):
    monkeypatch.setattr("screening.reporting.monthly.files.as_pdf", lambda report: b"")
    make_screening(PersonFactory(site=site))
    asked = {
        "/staff/monthly-report/": ({"month": "2026-06-01"}, f"Jun 2026, {site.name}, Small counts"),
        "/staff/exports/": ({"kind": "csv", "identified": "on"}, f"Site: {site.name}"),
    }
    for path, (fields, words) in asked.items():
        pages = [desk.run(path, **fields, site=chosen) for chosen in ("", site.pk, site.pk)]
        names = [name for page in pages for name in page.files()]
        lines = re.findall(r'href="/staff/tasks/[^"]+">([^<]+)<', desk.page(path).html)
        assert len(set(names)) == len(names) >= 6
        assert len(set(lines)) == 3
        assert sum(words in line for line in lines) == 2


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


@pytest.mark.parametrize(
    ("zone", "now", "months", "day"),
    [
        ("Asia/Kolkata", "2026-05-31T20:00Z", ["2026-06-01", "2026-05-01"], "1 June 2026"),
        ("America/Lima", "2026-06-01T02:00Z", ["2026-05-01", "2026-04-01"], "31 May 2026"),
    ],
)
def test_its_months_and_its_date_are_the_sites(site, reviewer, monkeypatch, zone, now, months, day):
    site.time_zone = zone
    site.save()
    monkeypatch.setattr(timezone, "now", lambda: datetime.fromisoformat(now))
    field = MonthForm(reviewer).fields["month"]
    assert [field.choices[0][0], field.initial] == months
    assert ("Made on", day) in facts_of(Report(reviewer, date(2026, 5, 1), ""))


def test_files_are_named_by_the_sites_day(site, reviewer, monkeypatch):
    site.time_zone = "America/Mexico_City"
    site.save()
    make_screening(PersonFactory(site=site))
    tomorrow = timezone.now().replace(hour=2) + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    monkeypatch.setattr("screening.reporting.monthly.files.as_pdf", lambda _report: b"%PDF")
    desk = Desk(reviewer)
    for path in ("/staff/monthly-report/", "/staff/exports/"):
        task = desk.start(path, month="2026-06-01", kind="csv")
        Job.objects.update(created_at=tomorrow)
        days = {re.search(r"\d{4}-\d\d-\d\d", n)[0] for n in desk.finished(task.path).files()}
        assert days == {str(tomorrow.date() - timedelta(days=1))}
