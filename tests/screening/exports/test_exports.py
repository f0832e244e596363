import io
import json
import re
import zipfile
from datetime import UTC, date, datetime, timedelta

import openpyxl
import pytest
from django.core.management import call_command
from django.utils import timezone
from fhir.resources.R4B.bundle import Bundle
from pypdf import PdfReader

from questionnaires.validation import check
from screening.exports import files, paging
from screening.records import services
from screening.records.models import AuditEvent, Job, Person, Screening, StoredFile
from screening.results.result import PUBLIC_FIELDS
from tests.support.answers import future_answers, memory_answers, risk_answers
from tests.support.data_desk import Desk, csv_rows
from tests.support.factories import AccountFactory, PersonFactory, make_screening

pytestmark = [pytest.mark.review, pytest.mark.django_db]


def first_row_of_sheet(content):
    headings, cells, *_ = openpyxl.load_workbook(io.BytesIO(content))["memory"].iter_rows()
    return {heading.value: cell for heading, cell in zip(headings, cells, strict=True)}


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_excel_keeps_hindi_names_and_leading_noughts(desk):
    make_screening(PersonFactory(name="सीता", phone="07700900123"))

    cells = first_row_of_sheet(desk.export("xlsx").file("xlsx"))
    content = desk.export("csv").file("-memory-")

    assert (cells["name"].value, cells["name"].data_type) == ("सीता", "s")
    assert (cells["phone"].value, cells["phone"].data_type) == ("07700900123", "s")
    assert content.startswith(b"\xef\xbb\xbf")
    assert "सीता,,07700900123".encode() in content


@pytest.mark.parametrize("text", ["=1+1", "@SUM(A1)", "-2+3", "{=1+1}", "<r><t>x</t></r>"])
def test_text_never_becomes_a_formula_and_numbers_stay_numbers(desk, text):
    make_screening(PersonFactory(name=text), memory_answers(examples=text))

    cells = first_row_of_sheet(desk.export("xlsx").file("xlsx"))
    (row,) = csv_rows(desk.export("csv").file("-memory-"))

    for column in ("name", "examples"):
        assert (cells[column].value, cells[column].data_type) == (text, "s")
        assert row[column] == (f"'{text}" if text[0] in "=@-" else text)
    assert (cells["age"].value, cells["probability"].data_type, row["age"]) == (82, "n", "82")


def test_a_visit_keeps_its_local_date(desk):
    before_midnight_in_utc = datetime(2026, 5, 31, 19, tzinfo=UTC)
    moments = dict.fromkeys(["received_at", "finished_at"], before_midnight_in_utc)
    make_screening(taken_on=date(2026, 6, 1), **moments)

    assert "No screening matches" in desk.export(date_to="2026-05-31").text
    (row,) = csv_rows(desk.export(date_from="2026-06-01").file("-memory-"))
    (unnamed,) = csv_rows(desk.export(identified=False).file("-memory-"))
    cells = first_row_of_sheet(desk.export("xlsx").file("xlsx"))
    assert (row["taken_on"], unnamed["taken_month"]) == ("2026-06-01", "2026-06")
    assert cells["taken_on"].value == datetime(2026, 6, 1)


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_an_identified_export_scores_the_same_again(desk, tmp_path, kind):
    call_command("demo", screenings=300, stdout=io.StringIO())
    make_screening(answers=memory_answers(age=107, warning_signs="yes", examples="=a,\n“b”"))
    make_screening(
        form="risk", answers=risk_answers(bmi=None, height_ft=5, weight_st=9, systolic_bp=13)
    )
    make_screening(form="future", answers=future_answers(stroke=None))
    services.correct(
        screening=make_screening(), checked=check("memory", memory_answers(7, 20)), actor=None
    )

    for form in ("memory", "risk", "future"):
        path, printed = tmp_path / f"{form}.{kind}", io.StringIO()
        export = desk.export(kind, form=form)
        path.write_bytes(export.file(f"-{form}-" if kind == "csv" else "xlsx"))
        call_command("score", form, path, stdout=printed, stderr=io.StringIO())

        counted = Screening.objects.filter(form=form).exclude(review_state="rejected")
        stored = {str(screening.pk): screening.latest().result for screening in counted}
        scored = csv_rows(printed.getvalue().encode())
        assert sorted(row["id"] for row in scored) == sorted(stored)
        exported = csv_rows(desk.export("csv", form=form).file(f"-{form}-"))
        for row in exported:  # A message is worded afresh, and never stored.
            stored[row["id"]]["message"] = row["message"]
        for row in scored:
            for name in PUBLIC_FIELDS:
                expected = stored[row["id"]][name]
                if isinstance(expected, float):
                    assert float(row[name]) == pytest.approx(expected, rel=1e-12)
                else:
                    assert row[name] == (expected or "")


def test_the_dictionary_describes_every_column(desk):
    make_screening()
    make_screening(form="risk", answers=risk_answers())
    for identified in (True, False):
        export = desk.export(identified=identified)
        dictionary = csv_rows(export.file("dictionary"))
        for form in ("memory", "risk"):
            described = [row["Column"] for row in dictionary if row["Form"] == form]
            assert described == list(csv_rows(export.file(f"-{form}-"))[0])
        assert all(row["Meaning"] for row in dictionary)


@pytest.mark.parametrize("kind", ["csv", "xlsx", "fhir"])
def test_an_unidentified_export_holds_nothing_that_leads_to_a_person(desk, refer, kind):
    worker = AccountFactory(username="kavita")
    details = {"household": "Mill House", "phone": "07700900123", "birth_date": date(1919, 3, 4)}
    person = PersonFactory(name="Sita Devi", worker=worker, **details)
    answers = memory_answers(7, 20, age=107, examples="Lost near the temple")
    screening = make_screening(person, answers, taken_on=date(2026, 6, 17))
    referral = refer(screening)

    def text_of(export):
        contents = list(export.files().values())
        parts = contents if kind == "csv" else unzipped(*contents).values()
        return b"".join(parts).decode()

    secrets = [
        *("Sita", "temple", "07700900123", str(person.pk), r"\b107\b"),
        *([r"\b46190\b"] if kind == "xlsx" else ["2026-06-17", "1919-03-04"]),
        *([] if kind == "fhir" else ["Mill", "kavita", person.village.name, str(screening.pk)]),
        *([] if kind == "fhir" else [referral.facility.name]),
    ]
    identified, unidentified = text_of(desk.export(kind)), text_of(desk.export(kind, False))
    assert [secret for secret in secrets if not re.search(secret, identified)] == []
    assert [secret for secret in secrets if re.search(secret, unidentified)] == []


def test_unidentified_ids_link_one_persons_rows_but_no_two_exports(desk):
    person = PersonFactory()
    for screened in (person, person, PersonFactory()):
        make_screening(screened)
    first, second = (
        [row["person_id"] for row in csv_rows(desk.export(identified=False).file("-memory-"))]
        for _ in range(2)
    )
    assert (len(first), len(set(first))) == (3, 2)
    assert not set(first) & set(second)


def test_the_probability_does_not_give_away_an_age_over_90(desk):
    for age in (90, 91, 99.5):
        make_screening(answers=memory_answers(3, 13, age=age))
    at_90 = Screening.objects.get(age=90).latest().result
    for row in csv_rows(desk.export(identified=False).file("-memory-")):
        assert row["age"] == "90"
        for name in ("base_rate", "probability", "probability_low", "probability_high"):
            assert float(row[name]) == pytest.approx(at_90[name], rel=1e-9)


@pytest.mark.parametrize("identified", [True, False])
def test_no_row_is_lost_or_doubled_between_batches(desk, monkeypatch, identified):
    monkeypatch.setattr(paging, "ROWS_A_QUERY", 3)
    monkeypatch.setattr(paging, "BATCH", 2)
    moment, person = timezone.now(), PersonFactory()
    for number in range(14):
        day, answers = date(2026, 6, 1 + number % 2), memory_answers(age=60 + number)
        received_at = moment + timedelta(seconds=number // 10)
        make_screening(person, answers, taken_on=day, received_at=received_at)
    rows = csv_rows(desk.export(identified=identified).file("-memory-"))
    assert sorted(int(row["age"]) for row in rows) == list(range(60, 74))


def test_a_reviewer_exports_only_her_sites_and_nothing_rejected(site, reviewer):
    own = make_screening(PersonFactory(site=site))
    make_screening(PersonFactory(site=site), review_state="rejected")
    other = make_screening()
    desk = Desk(reviewer)

    export = desk.export()

    assert [row["id"] for row in csv_rows(export.file("-memory-"))] == [str(own.pk)]
    assert "Select a valid choice" in desk.export(site=other.site_id).text
    actions = set(AuditEvent.objects.filter(actor=reviewer).values_list("action", "detail"))
    assert {("export identified", "csv"), ("download", "data:download")} <= actions
    colleague = Desk(AccountFactory(role="reviewer", sites=[site]))
    assert {colleague.get(path).status_code for path in [export.path, *export.downloads]} == {404}


def test_a_zip_has_a_pdf_for_each_screening(desk):
    for name in ("Asha Example", "Ravi Example"):
        make_screening(PersonFactory(name=name))
    pdfs = unzipped(desk.export("pdf").file("zip")).values()
    texts = [PdfReader(io.BytesIO(pdf)).pages[0].extract_text() for pdf in pdfs]
    assert sorted(re.search(r"(\w+) Example", text)[1] for text in texts) == ["Asha", "Ravi"]


def test_pdfs_are_refused_unidentified_or_past_their_limit(desk, monkeypatch):
    make_screening()
    make_screening()
    monkeypatch.setitem(files.MOST_SCREENINGS, "pdf", 1)
    assert "A PDF names the person" in desk.export("pdf", identified=False).text
    assert "up to 1 screenings at a time, and 2 match" in desk.export("pdf").text
    assert not Job.objects.exists()


@pytest.mark.parametrize("identified", [True, False])
def test_exported_bundles_pass_a_fhir_librarys_validation(desk, identified):
    call_command("demo", screenings=130, stdout=io.StringIO())
    responses = 0
    for content in unzipped(desk.export("fhir", identified).file("zip")).values():
        Bundle.model_validate_json(content)
        kinds = [entry["resource"]["resourceType"] for entry in json.loads(content)["entry"]]
        responses += kinds.count("QuestionnaireResponse")
    assert responses == Screening.objects.exclude(review_state="rejected").count()


def test_a_large_export_is_a_task_with_progress_that_can_be_cancelled(desk):
    make_screening()
    page = desk.start("/staff/exports/", kind="csv")
    assert (page.status, page.downloads) == (202, [])
    assert '<noscript><meta http-equiv="refresh"' in page.html
    Job.objects.update(state="running", done=50_000, total=200_000)
    assert "50,000 of 200,000" in desk.page(page.path).text

    cancelled = desk.run(page.path + "cancel/")

    assert "Cancelled" in cancelled.text
    assert not StoredFile.objects.exists()


@pytest.mark.parametrize("cause", ["expiry", "erasure"])
def test_files_are_gone_after(desk, cause):
    make_screening()
    export = desk.export()
    if cause == "expiry":
        StoredFile.objects.update(expires_at=timezone.now())
    else:
        services.erase(people=Person.objects.all(), actor=None)
    assert "The files have expired" in desk.page(export.path).text
    assert desk.get(export.downloads[0]).headers["Location"] == export.path
