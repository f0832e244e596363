"""What scoring gives: the same for a page, the API, sync and a file."""

from dataclasses import dataclass, field
from typing import Any

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

# Thresholds are compared at this many decimals, so that a phone and the server agree.
DECIMALS = 6
# The version of the rules behind a result that names none.
FIRST_RULES = 1


class Status(TextChoices):
    SCORED = "scored", _("Scored")
    URGENT = "urgent", _("Urgent")
    INSUFFICIENT = "insufficient", _("Not enough to score")
    INVALID = "invalid", _("Invalid")


class Advice(TextChoices):
    """From the softest to the strongest."""

    NO_SIGNS = "no_signs", _("No clear signs")
    FOLLOW_UP = "follow_up", _("Follow up")
    SEE_DOCTOR = "see_doctor", _("See a doctor")
    URGENT = "urgent", _("Urgent")


def is_stronger(advice: str | None, than: str | None) -> bool:
    order = [None, *Advice.values]
    return order.index(advice or None) > order.index(than or None)


@dataclass(slots=True)
class Result:
    status: str
    advice: str | None = None
    probability: float | None = None
    probability_low: float | None = None
    probability_high: float | None = None
    base_rate: float | None = None
    likelihood_ratio: float | None = None
    model: str | None = None
    # In words, for the API and files. It is not stored.
    message: str | None = None
    # Codes and numbers that explain the result. No words, so it can be shown in any language.
    detail: dict[str, Any] = field(default_factory=dict)

    @property
    def rules_version(self) -> int:
        return self.detail.get("rules", FIRST_RULES)

    def stored(self) -> dict[str, Any]:
        kept = {name: getattr(self, name) for name in PUBLIC_FIELDS if name != "message"}
        return {**kept, "detail": self.detail}

    def public(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in PUBLIC_FIELDS}


PUBLIC_FIELDS = [name for name in Result.__dataclass_fields__ if name != "detail"]
