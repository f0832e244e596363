"""What a clinician signs. It records her judgement, and proposes nothing."""

from collections.abc import Mapping
from typing import Any, TypedDict

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from screening.records.history import History


class Severity(TextChoices):
    MILD = "mild", _("Mild")
    MODERATE = "moderate", _("Moderate")
    SEVERE = "severe", _("Severe")


class Subtype(TextChoices):
    ALZHEIMERS = "alzheimers", _("Alzheimer's disease")
    VASCULAR = "vascular", _("Vascular")
    LEWY_BODY = "lewy_body", _("With Lewy bodies")
    FRONTOTEMPORAL = "frontotemporal", _("Frontotemporal")
    MIXED = "mixed", _("Mixed or another type")


class RuledOut(TextChoices):
    DELIRIUM = "delirium", _("Delirium")
    DEPRESSION = "depression", _("Depression")
    MEDICINES = "medicines", _("Medicines or alcohol")
    SENSES = "senses", _("Hearing or sight loss")
    THYROID = "thyroid", _("Thyroid disease")
    DEFICIENCY = "deficiency", _("Anaemia or low B12")


class Assessment(TypedDict):
    value: str
    severity: str
    subtype: str
    cause: str
    ruled_out: list[str]
    # For the worker and the family.
    note: str
    # The next appointment, if any: an ISO day, and a facility's id.
    next_on: str | None
    next_at: int | None


def particulars(data: Mapping[str, Any]) -> list[Any]:
    """What a finding says beyond its value and its note, in words."""
    ruled_out = ", ".join(str(RuledOut(each).label) for each in data.get("ruled_out", ()))
    said = [
        data.get("severity") and Severity(data["severity"]).label,
        data.get("subtype") and Subtype(data["subtype"]).label,
        data.get("cause"),
        ruled_out and _("Ruled out: %s") % ruled_out,
    ]
    return [each for each in said if each]


def is_signed_upon(history: History, fact_id: str) -> bool:
    """Whether a clinician's finding rests on this referral, or on this registration."""
    is_registration = fact_id in history.by_id and history.by_id[fact_id].kind == "registered"
    signed = (fact for fact in history.live if fact.get("signed"))
    return any(is_registration or fact["referral"] == fact_id for fact in signed)
