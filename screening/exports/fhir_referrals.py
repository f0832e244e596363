"""A referral as a ServiceRequest. Only a clinician's signed diagnosis is a Condition."""

from collections.abc import Iterator
from uuid import UUID, uuid5

from django.db.models import QuerySet

from screening.exports.fhir import Resource, Subject, local, patient, present, reference
from screening.exports.paging import Record
from screening.records.findings import Severity, Subtype
from screening.records.models import Fact, Referral
from screening.records.models.people import Finding

SNOMED = "http://snomed.info/sct"
VERIFICATION = "http://terminology.hl7.org/CodeSystem/condition-ver-status"
STATUSES: dict[str, str] = {Referral.State.OPEN: "active", Referral.State.ATTENDED: "completed"}
DIAGNOSES = (Finding.DEMENTIA, Finding.MILD_IMPAIRMENT, Finding.OTHER_CAUSE)
# The codes of FHIR's own value set for a condition's severity.
SEVERITIES = {"mild": "255604002", "moderate": "6736007", "severe": "24484000"}


def service_request(referral: Record, subject: Resource) -> Resource:
    purpose = "Examination for an accuracy study" if referral["invitation"] else "Memory assessment"
    return present(
        resourceType="ServiceRequest",
        id=referral["id"],
        requisition=referral.get("code") and {"value": referral["code"]},
        status=STATUSES.get(referral["state"], "revoked"),
        intent="order",
        code={"text": purpose},
        subject=reference(subject),
        occurrenceDateTime=referral["due_on"],
        performer=referral.get("facility") and [{"display": referral["facility"]}],
    )


def condition_id(referral: Record) -> str:
    return str(uuid5(UUID(referral["id"]), "Condition"))


def condition(referral: Record, subject: Resource, request: Resource) -> Resource:
    found, severity, subtype = (referral[name] for name in ("finding", "severity", "subtype"))
    said = [Finding(found).label, subtype and Subtype(subtype).label, referral.get("cause")]
    graded = severity and {
        "system": SNOMED,
        "code": SEVERITIES[severity],
        "display": str(Severity(severity).label),
    }
    return present(
        resourceType="Condition",
        id=condition_id(referral),
        verificationStatus={"coding": [{"system": VERIFICATION, "code": "confirmed"}]},
        severity=graded and {"coding": [graded]},
        code={
            "coding": [local(f"finding.{found}", Finding(found).label)],
            "text": ": ".join(map(str, filter(None, said))),
        },
        subject=reference(subject),
        recordedDate=referral["signed_on"],
        evidence=[{"detail": [reference(request)]}],
    )


def retraction(referral: Record, subject: Resource) -> Resource:
    """Takes the place of a Condition that an earlier export may have sent."""
    return {
        "resourceType": "Condition",
        "id": condition_id(referral),
        "verificationStatus": {"coding": [{"system": VERIFICATION, "code": "entered-in-error"}]},
        "subject": reference(subject),
    }


def ever_diagnosed(referrals: QuerySet[Referral]) -> set[str]:
    """Those for which a diagnosis was signed, whether or not it still stands."""
    findings = Fact.objects.filter(person__in=referrals.values("person"), kind="finding")
    return {
        data["referral"]
        for data in findings.values_list("data", flat=True).iterator()
        if data.get("signed") and data["value"] in DIAGNOSES
    }


def resources(referral: Record, diagnosed: set[str]) -> Iterator[Resource]:
    yield (subject := patient(Subject.of(referral), referral["sex"]))
    yield (request := service_request(referral, subject))
    if referral["signed"] and referral["finding"] in DIAGNOSES:
        yield condition(referral, subject, request)
    elif referral["id"] in diagnosed:
        yield retraction(referral, subject)
