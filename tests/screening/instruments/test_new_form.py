"""A form reaches every door from its model and its folder, with no other edit."""

import io
import json
import shutil
import zipfile

import pytest
import requests
from fhir.resources.R4B.bundle import Bundle

from questionnaires.forms import NONE
from tests.support.answers import UK_WOMAN, memory_answers
from tests.support.checkout import copy_checkout
from tests.support.data_desk import RemoteDesk, csv_rows
from tests.support.factories import PASSWORD
from tests.support.field_app import FieldApp
from tests.support.journey import RemoteFamily
from tests.support.office import Office
from tests.support.reports import pdf_words
from tests.support.server import ROOT, Server

FELL_TWICE = UK_WOMAN | {"fell": 1, "times_fallen": 2}
HEADLINE, REASON = "These falls need a doctor.", "They fell more than once."


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    copy = copy_checkout(tmp_path_factory.mktemp("new-form") / "checkout")
    shutil.copytree(ROOT / "tests/fixtures/new-form", copy, dirs_exist_ok=True)
    with Server(copy / "data", root=copy, WEB_PROCESSES="1") as server:
        yield server


@pytest.fixture(scope="module")
def office(server):
    with Office(server) as office:
        office("AccountFactory(username='admin', role='admin').pk")
        yield office


@pytest.fixture
def desk(server, office):
    return RemoteDesk(server, "admin", PASSWORD)


def as_csv(row):
    return f"{','.join(row)}\n{','.join(map(str, row.values()))}\n".encode()


def test_a_family_is_offered_it_follows_its_branches_and_gets_its_pdf(server):
    family = RemoteFamily(server.url)
    family.memory_check(memory_answers())
    assert "Check their balance" in family.text

    family.start("changes")
    family.open(f"{family.link}balance/")
    family.post({"urgent_signs": NONE})
    family.post(UK_WOMAN)
    family.post({"fell": 0})
    assert family.screen == "check"
    family.post({"fell": 1}, f"{family.link}balance/fell/")
    family.post({"times_fallen": 2})
    family.finish()
    assert HEADLINE in family.text and REASON in family.text
    for_family, for_doctor = pdf_words(family.pdf())
    assert HEADLINE in for_family and "Times fallen 2" in for_doctor


def test_the_api_and_score_take_it(server, tmp_path):
    reply = requests.post(f"{server.url}/api/v1/score/balance", json=FELL_TWICE).json()
    (tmp_path / "rows.csv").write_bytes(as_csv(FELL_TWICE))
    (row,) = csv_rows(server.manage("score", "balance", tmp_path / "rows.csv").encode())
    assert reply["advice"] == row["advice"] == "see_doctor"
    assert "times_fallen" in requests.get(f"{server.url}/api/v1/docs").text


@pytest.mark.browser
def test_a_worker_does_it_offline(server, office, new_page):
    page = new_page()
    app = FieldApp(page, server.url).sign_in(office.new_worker())
    page.context.set_offline(True)
    app.register("Test Person")
    page.get_by_role("button", name="Balance check").click()
    app.wait_for("check")
    app.answer(FELL_TWICE)
    app.shows(HEADLINE)
    app.shows(REASON)
    page.context.set_offline(False)
    app.sync().expect_waiting(0)
    assert office.rows("screenings", "form", "advice") == [["balance", "see_doctor"]]


def test_it_is_imported_and_exported_and_a_dropped_question_stays_with_its_version(office, desk):
    office.new_worker()
    site = office("site.pk")
    row = {"name": "Test Person", "taken_on": "2026-06-01", **FELL_TWICE}
    desk.preview(as_csv(row), site, "balance").confirm()
    older = office(
        "from questionnaires.validation import check",
        "from screening.records import services",
        f"checked = check('balance', {FELL_TWICE | {'uses_stick': 1}}, version=1)",
        "about = {'source': 'paper', 'day': site.today(), 'actor': None}",
        "services.screen(person=people.get(), form='balance', checked=checked, **about).pk",
    )

    rows = csv_rows(desk.export("csv", site=site).file("-balance-"))
    exported = {(row["form_version"], row["uses_stick"], row["advice"]) for row in rows}
    assert exported == {("1", "1", "see_doctor"), ("2", "", "see_doctor")}
    assert "Uses a stick Yes" in desk.page(f"/staff/screenings/{older}/").text
    assert "Uses a stick" in desk.page(f"/staff/screenings/{older}/correct/").text
    assert (
        "Uses a stick Yes"
        in pdf_words(desk.get(f"/staff/screenings/{older}/report.pdf").content)[1]
    )

    with zipfile.ZipFile(io.BytesIO(desk.export("fhir", site=site).file("fhir"))) as bundles:
        texts = [bundles.read(name) for name in bundles.namelist()]
    assert all(map(Bundle.model_validate_json, texts))
    resources = [entry["resource"] for text in texts for entry in json.loads(text)["entry"]]
    versions = {
        each["questionnaire"][-1]: "Do they use a stick?" in json.dumps(each)
        for each in resources
        if each["resourceType"] == "QuestionnaireResponse"
    }
    assert versions == {"1": True, "2": False}
