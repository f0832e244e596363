"""Referrals, findings and health ids in exports."""

import io
import json
import zipfile
from datetime import timedelta

import pytest
from fhir.resources.R4B.bundle import Bundle
from openpyxl import load_workbook

from screening.records.models import Person, Referral
from tests.support import factories
from tests.support.answers import memory_answers
from tests.support.console import submit
from tests.support.data_desk import Desk, csv_rows

pytestmark = pytest.mark.clinic
HEALTH_ID = "91-2345-6789-0123"


@pytest.fixture
def desk(reviewer, refer, clinician, phone, site):
    """Asha's dementia is signed and Bina's only reported. Chand's finding is of nothing."""
    asha = refer("Asha", outside_id=HEALTH_ID)
    found = {"severity": "moderate", "subtype": "vascular", "ruled_out": ["delirium", "thyroid"]}
    next_on = str(site.today() + timedelta(91))
    clinician.sign(clinician.look_up("7K4M3X"), value="dementia", next_on=next_on, **found)
    factories.make_screening(asha.person, {"age": 82, "daily_problems": "poor_sleep"}, "care")
    bina = refer("Bina", "AAAAAA")
    phone.queue("finding", bina.person_id, referral=str(bina.pk), value="dementia")
    refer("Chand", "CCCCCC")
    clinician.sign(clinician.look_up("CCCCCC"), value="none")
    return Desk(reviewer.account)


def bundles_of(page):
    with zipfile.ZipFile(io.BytesIO(page.file("fhir"))) as zipped:
        return [json.loads(zipped.read(name)) for name in zipped.namelist()]


def of_kind(bundles, kind):
    every = (entry["resource"] for bundle in bundles for entry in bundle["entry"])
    return list({each["id"]: each for each in every if each["resourceType"] == kind}.values())


def test_fhir_has_identifiers_referrals_and_only_signed_diagnoses(desk):
    bundles = bundles_of(desk.export("fhir"))
    for bundle in bundles:
        Bundle.model_validate(bundle)
        named = {part[:36] for part in json.dumps(bundle).split('"reference": "urn:uuid:')[1:]}
        assert named <= {entry["resource"]["id"] for entry in bundle["entry"]}
    asha = Person.objects.get(name="Asha")
    (patient,) = (each for each in of_kind(bundles, "Patient") if each["id"] == str(asha.pk))
    assert [each["value"] for each in patient["identifier"]] == [asha.pk.urn, HEALTH_ID]
    requests = of_kind(bundles, "ServiceRequest")
    assert sorted(each["status"] for each in requests) == ["active", *["completed"] * 3]
    (condition,) = of_kind(bundles, "Condition")
    assert condition["subject"] == {"reference": asha.pk.urn}
    assert condition["code"]["text"] == "Dementia: Vascular"
    assert condition["severity"]["coding"][0]["code"] == "6736007"
    assert len(of_kind(bundles, "QuestionnaireResponse")) == 4


def test_a_later_export_retracts_a_diagnosis_that_was_corrected(desk, clinician):
    (sent,) = of_kind(bundles_of(desk.export("fhir")), "Condition")
    referral = Referral.objects.get(person__name="Asha", is_signed=True)
    clinician.correct(clinician.open(f"/clinic/referrals/{referral.pk}/"), value="none")
    bundles = bundles_of(desk.export("fhir"))
    Bundle.model_validate(bundles[-1])
    (now,) = of_kind(bundles, "Condition")
    assert now["id"] == sent["id"]
    assert now["verificationStatus"]["coding"][0]["code"] == "entered-in-error"


def test_no_bundle_has_over_500_entries(reviewer, phone):
    for number in range(90):
        phone.visit(f"Person {number}", memory_answers(informant="child"))
    phone.sync()
    bundles = bundles_of(Desk(reviewer.account).export("fhir"))
    assert 490 < max(len(bundle["entry"]) for bundle in bundles) <= 500
    assert len(of_kind(bundles, "RiskAssessment")) == 90


def test_tables_carry_referrals_findings_and_care_visits(desk, site):
    page = desk.export()
    rows = csv_rows(page.file("referrals"))
    assert sorted((row["name"], row["finding"], row["signed"]) for row in rows) == [
        ("Asha", "", "0"),
        ("Asha", "dementia", "1"),
        ("Bina", "dementia", "0"),
        ("Chand", "none", "1"),
    ]
    (signed,) = (row for row in rows if row["severity"])
    assert (signed["ruled_out"], signed["signed_on"]) == ("delirium;thyroid", str(site.today()))
    assert signed["id"] in {row["follows_id"] for row in rows}
    (visit,) = csv_rows(page.file("-care-"))
    assert (visit["outside_id"], visit["person_finding"]) == (HEALTH_ID, "dementia")
    book = load_workbook(io.BytesIO(desk.export("xlsx").file("xlsx")))
    assert book["referrals"].max_row == 5


def test_without_names_the_tables_still_join_and_lead_to_no_one(desk, site):
    page = desk.export(identified=False)
    referrals, checks = csv_rows(page.file("referrals")), csv_rows(page.file("-memory-"))
    assert {row["screening_id"] for row in referrals} == {"", *(row["id"] for row in checks)}
    fhir = json.dumps(bundles_of(desk.export("fhir", identified=False)))
    everything = page.file("referrals").decode() + page.file("-memory-").decode() + fhir
    ids = [str(pk) for row in Person.objects.values_list("pk", "referrals") for pk in row]
    for secret in ["Asha", HEALTH_ID, "7K4M3X", "Block clinic", str(site.today()), *ids]:
        assert secret not in everything


def test_a_health_id_finds_its_person_and_can_be_changed(reviewer, refer, phone):
    person = refer(outside_id=HEALTH_ID).person
    refer("Bina", "AAAAAA")

    def found(text):
        page = reviewer.post("/staff/search/", {"text": text}, follow=True)
        return [each.name for each in page.context["page"].rows]

    assert found("91 2345 6789 0123") == found("91234567890123") == ["Asha"]
    submit(reviewer, f"/staff/people/{person.pk}/edit/", outside_id="ab/77")
    assert (found("AB77"), found(HEALTH_ID)) == (["Asha"], [])
    assert phone.sync().people[str(person.pk)]["outside_id"] == "ab/77"
    submit(reviewer, f"/staff/people/{person.pk}/edit/", outside_id="KXZ QW")
    assert (found("kxz qw"), found("KXZ")) == (["Asha"], [])
