from copy import deepcopy
from datetime import date, timedelta
from uuid import UUID
from zoneinfo import ZoneInfo

import pytest
from django.core.exceptions import ValidationError
from django.utils.crypto import salted_hmac
from hypothesis import given
from hypothesis import strategies as st

from modeling.tables import Limits
from questionnaires.validation import check
from screening import jobs
from screening.imports import plan, work
from screening.imports.register import derived_id
from screening.reading.dates import read_date
from screening.records import services
from screening.records.models import AuditEvent, Job, Person, Screening
from tests.support.answers import memory_answers, risk_answers
from tests.support.data_desk import Desk, csv_rows
from tests.support.factories import (
    AccountFactory,
    PersonFactory,
    SiteFactory,
    VillageFactory,
    make_screening,
)
from tests.support.spreadsheets import csv_bytes, lines_of, xlsx_bytes

pytestmark = pytest.mark.review


@pytest.fixture
def any_date_is_recent(monkeypatch):
    monkeypatch.setattr("screening.imports.rows.LONG_AGO", timedelta.max)


def paper(name="Sita Devi", **changes):
    return {"name": name, "taken_on": "2026-06-25", **memory_answers(3, 13), **changes}


def as_csv(*rows):
    return csv_bytes(lines_of(rows))


def stored():
    return Person.objects.count(), Screening.objects.count()


def problems(preview):
    rows = csv_rows(preview.file("problems"))
    return {(int(row["Row"]), row["Column"]): row["Problem"] for row in rows}


def test_the_preview_saves_nothing_and_the_import_scores_each_row(desk, site):
    village, worker = VillageFactory(site=site, name="Rampur"), AccountFactory(sites=[site])
    row = paper(village=" RAMPUR", worker=worker.username, phone="07700900123", remarks="-")

    preview = desk.preview(as_csv(row), site.pk)
    assert stored() == (0, 0)
    assert "Sita Devi 2 82 2026-06-25 See a doctor" in preview.text
    assert "not read Column Some of its values Taken for remarks -" in preview.text
    assert "Sita" not in str(list(Job.objects.values()))

    assert "1 New people 1 New screenings" in preview.confirm().text
    screening = Screening.objects.get()
    assert (screening.source, screening.taken_on) == ("paper", date(2026, 6, 25))
    assert (screening.advice, round(100 * screening.probability)) == ("see_doctor", 41)
    assert (screening.site, screening.worker, screening.person.village) == (site, worker, village)
    assert screening.person.phone == "07700900123"
    assert AuditEvent.objects.filter(subject=str(screening.pk)).exists()


@pytest.mark.usefixtures("any_date_is_recent")
def test_errors_are_named_by_row_and_cell_and_the_rest_is_imported(desk, site):
    rows = [
        paper("Sound"),
        paper("Two faults", iqcode_3=7, age="old"),
        paper("Nowhere", village="Atlantis", worker="nobody"),
        paper("Undated", taken_on=""),
        paper("Unclear", taken_on="03/04/2026"),
        paper("Early", taken_on="2999-01-01"),
        paper(""),
        paper("Elsewhere", site="Another site"),
        paper("Two ages", birth_date="1960-01-01"),
        paper("Unusual", age=107),
    ]
    preview = desk.preview(as_csv(*rows) + b"," * 50 + b"surplus\n", site.pk)

    assert set(problems(preview)) == {
        *[(3, "iqcode_3"), (3, "age"), (4, "village"), (4, "worker"), (5, "taken_on")],
        *[(6, "taken_on"), (7, "taken_on"), (8, "name"), (9, "site"), (10, "age")],
        *[(11, "age"), (12, "")],
    }
    assert "Row 3 iqcode_3 7 Choose one of" in preview.text
    assert "9 Rows left out" in preview.confirm().text
    assert set(Person.objects.values_list("name", flat=True)) == {"Sound", "Unusual"}


@pytest.mark.usefixtures("any_date_is_recent")
def test_uploading_twice_doubles_nothing_in_any_order_or_format(desk, site):
    rows = [paper(), paper(taken_on="2026-12-25", age=83), paper("Ravi"), paper("ravi ")]
    first, second = (desk.preview(as_csv(*rows), site.pk) for _ in range(2))
    way_out = "If they are two people, give each a household or a village."
    assert problems(first) == {(5, ""): f"It repeats row 4, so it is counted once. {way_out}"}

    assert first.confirm().path == first.confirm().path
    assert "0 New people 0 New screenings 4 Rows already here" in second.confirm().text
    again = desk.preview(xlsx_bytes(lines_of(rows[::-1])), site.pk)

    assert "nothing new to import" in again.text
    assert stored() == (2, 3)


def test_a_file_saved_again_with_curly_quotes_and_na_is_the_same_file(desk, site):
    desk.preview(as_csv(paper("Anne O'Neil")), site.pk).confirm()
    saved_again = as_csv(paper("Anne O’Neil", birth_date="NA", village="n/a", person_id="NA"))
    assert "1 Rows already here" in desk.preview(saved_again, site.pk).text


def test_other_answers_for_the_same_day_are_never_dropped_in_silence(desk, site):
    preview = desk.preview(as_csv(paper(), paper(iqcode_1=5)), site.pk)
    assert "Row 2 has this person and day" in problems(preview)[3, "taken_on"]
    preview.confirm()
    corrected = check("memory", memory_answers())
    services.correct(screening=Screening.objects.get(), checked=corrected, actor=None)

    assert "1 Rows already here" in desk.preview(as_csv(paper()), site.pk).text
    other = desk.preview(as_csv(paper(iqcode_1=5)), site.pk)
    assert "Correct that one" in problems(other)[2, "taken_on"]


def test_people_of_one_name_are_kept_apart_or_asked_about(desk, site):
    sita, gita = ({"name": name, "age": 70, "sex": "f"} for name in ("Sita", "Gita"))
    rows = [
        {**sita, "household": "1"},
        {**sita, "household": "2"},
        {**gita, "person_id": "A-1"},
        {**gita, "person_id": "A-2"},
        {**sita, "household": "2", "age": 88},
        {**gita, "person_id": "A-2", "name": "Rita"},
        {**sita, "sex": ""},
    ]
    preview = desk.preview(as_csv(*rows), site.pk, "people")
    preview.confirm()

    assert set(problems(preview)) == {(6, ""), (7, ""), (8, "")}
    assert stored() == (4, 0)
    again = desk.preview(as_csv(*rows), site.pk, "people")
    assert "0 New people 4 Rows already here 3 Rows left out until" in again.text


def test_a_paper_form_joins_the_person_whom_a_worker_registered(desk, site):
    worker = AccountFactory(sites=[site])
    kept = PersonFactory(site=site, name="Ramkali", worker=worker)
    services.merge(kept=kept, other=PersonFactory(site=site, name="Ram Kali"), actor=worker)
    before = Person.objects.get(pk=kept.pk).changed_at
    rows = [paper("RAM KALI"), paper("", person_id=kept.pk, taken_on="2026-07-01")]

    desk.preview(as_csv(*rows), site.pk).confirm()

    assert list(Screening.objects.values_list("person", "worker")) == [(kept.pk, worker.pk)] * 2
    assert Person.objects.get(pk=kept.pk).changed_at > before


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_an_export_goes_back_in_unchanged(desk, site, kind):
    person = PersonFactory(site=site, name="=सीता", phone="+91 55501")
    make_screening(person, risk_answers(bmi=None, height_cm=163, weight_kg=58.3), "risk")
    file = desk.export(kind).file("-risk-" if kind == "csv" else "xlsx")
    text = desk.preview(file, site.pk, "risk").text
    assert "0 New people 0 New screenings" in text
    assert "0 Rows left out for errors" in text
    assert "until you say" not in text


def test_an_old_file_does_not_bring_back_someone_erased(desk, site):
    file = as_csv(paper(), paper(taken_on="2026-12-25", age=83), paper("Ravi", person_id=7))
    desk.preview(file, site.pk).confirm()
    services.erase(people=Person.objects.all(), actor=None)

    again = desk.preview(file, site.pk)

    assert ["erased" in cause for cause in problems(again).values()] == [True] * 3
    assert "nothing new" in again.text


def test_a_reviewer_cannot_import_to_another_site_or_onto_its_people(site, reviewer):
    desk, stranger = Desk(reviewer), PersonFactory()
    assert "Select a valid choice" in desk.preview(as_csv(paper()), SiteFactory().pk).text
    desk.preview(as_csv(paper(stranger.name, person_id=stranger.pk)), site.pk).confirm()
    assert not stranger.screenings.exists()


def test_a_cancelled_import_is_finished_by_uploading_again(desk, site, monkeypatch):
    file = as_csv(*(paper(f"Person {number}") for number in range(5)))
    store = services.ImportDraft.store
    monkeypatch.setattr(plan, "BATCH", 2)

    def store_then_cancel(*arguments):
        jobs.cancel(Job.objects.get(state="running"))
        return store(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(services.ImportDraft, "store", store_then_cancel)
        cancelled = desk.preview(file, site.pk).confirm().text
    assert "are kept" in cancelled
    assert "New people: 2 · New screenings: 2" in cancelled
    assert stored() == (2, 2)
    desk.preview(file, site.pk).confirm()
    assert stored() == (5, 5)


def test_like_answers_on_two_near_days_are_both_taken_however_far_apart_their_rows(
    desk, site, monkeypatch
):
    monkeypatch.setattr(plan, "BATCH", 1)
    file = as_csv(paper(), paper("Ravi"), paper(taken_on="2026-07-05"))
    assert "The import is finished" in desk.preview(file, site.pk).confirm().text
    assert stored() == (2, 3)


@pytest.mark.parametrize("meanwhile", ["stored", "erased"])
def test_a_draft_gives_way_to_what_has_happened_since(desk, site, monkeypatch, meanwhile):
    store = services.ImportDraft.store

    def store_second(draft):
        store(services.ImportDraft(deepcopy(draft.batch), draft.rows[:1]))
        if meanwhile == "erased":
            services.erase(people=Person.objects.all(), actor=None)
        store(draft)

    preview = desk.preview(as_csv(paper(), paper("Ravi")), site.pk)
    monkeypatch.setattr(services.ImportDraft, "store", store_second)
    assert "The import is finished" in preview.confirm().text
    assert stored() == ((1, 1) if meanwhile == "erased" else (2, 2))


def test_an_unusable_file_is_refused_with_its_cause(desk, site, monkeypatch):
    misspelt = as_csv(paper()).replace(b"iqcode_4", b"iqcod_4")
    assert "lacks: iqcode_4 (“iqcod_4”?)." in desk.preview(misspelt, site.pk).text
    assert "not text" in desk.preview(b"\x89PNG\0\0\0", site.pk).text
    template = desk.get("/staff/imports/template/?kind=memory").content
    assert "no rows below its header" in desk.preview(template, site.pk).text
    monkeypatch.setattr(work, "LIMITS", Limits(rows=2))
    assert "Import 2 rows" in desk.preview(as_csv(*map(paper, "ab")), site.pk).text
    assert "more than 2 rows" in desk.preview(as_csv(*map(paper, "abc")), site.pk).text


def day(text, order=""):
    return read_date(text, order, ZoneInfo("Asia/Kolkata"), today=date(2026, 12, 31))


@pytest.mark.parametrize(
    "text",
    [
        *("2026-06-25", "2026/6/25", "25.06.2026", "6/25/2026", "२५/०६/२०२६", "25-Jun-26"),
        *("June 25, 2026", "2026-06-25 23:50:00", "25/06/2026 9:30", "2026-06-24T19:00:00Z"),
        *("25th of June 2026", "25 जून 2026", "25JUN2026"),
    ],
)
def test_dates_are_read_as_people_write_them_and_in_the_sites_own_time(text):
    assert day(text) == date(2026, 6, 25)


@pytest.mark.parametrize(
    ("text", "order"),
    [("03/04/2026", ""), ("06/25/2026", "day"), ("25/6/26", ""), ("2026-02-30", ""), ("1944", "")],
)
def test_an_unclear_date_is_never_guessed(text, order):
    with pytest.raises(ValidationError):
        day(text, order)


@given(st.dates(date(1930, 1, 1), date(2026, 12, 31)))
def test_a_date_is_read_in_the_order_that_was_stated(written):
    assert day(f"{written:%d/%m/%y}", "day") == day(f"{written:%m/%d/%Y}", "month") == written


@pytest.mark.parametrize("text", ["5 दिसंबर 2026", "5 दिसम्बर 2026", "Dec. 5th, 2026"])
def test_a_months_name_is_read_in_any_installed_language(text):
    assert day(text) == date(2026, 12, 5)


def test_ids_are_made_as_they_were_for_people_already_imported():
    digest = salted_hmac("import", "7\nsita", algorithm="sha256").digest()
    assert derived_id(7, "sita") == UUID(bytes=digest[:16], version=4)


@pytest.mark.parametrize("since", ["nothing", "moved", "erased", "an upgrade"])
def test_someone_is_known_again_in_another_batch(desk, site, monkeypatch, since):
    monkeypatch.setattr(plan, "BATCH", 1)
    with monkeypatch.context() as patch:
        if since == "an upgrade":
            patch.setattr("screening.imports.register.beside", lambda _batch, own: own)
        desk.preview(as_csv(paper(person_id="7")), site.pk).confirm()
    sita = Person.objects.get()
    if since == "moved":
        services.change_details(person=sita, changes={"village": VillageFactory()}, actor=None)
    if since in ("erased", "an upgrade"):
        services.erase(people=Person.objects.all(), actor=None)
    desk.preview(as_csv(paper("Ravi"), paper(person_id="7")), site.pk).confirm()
    kept = 1 if since in ("erased", "an upgrade") else 2
    assert stored() == (kept, kept)
