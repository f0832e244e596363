"""The site's tables, thresholds and limits, as data for the phone's own arithmetic."""

from typing import Any

from django.conf import settings

from questionnaires import memory_scores
from questionnaires.models import memory as memory_form
from questionnaires.models import risk as risk_form
from screening.fieldwork.sync import clock, wire
from screening.fieldwork.words import CONSENT_VERSION
from screening.instruments.memory import rules as memory
from screening.instruments.memory.family import UNUSUAL_BEFORE_AGE
from screening.records import flags, names
from screening.results import base_rates, charts
from screening.results.numbers import HIGHEST_SAID
from screening.results.result import DECIMALS

IDLE_SECONDS = 300
PIN_TRIES = 10
# Days until someone is on her list again: by verdict, and after a call that led to no visit.
REPEAT_DAYS = {"follow_up": 183, "incomplete": 7}
RETURN_DAYS = {"later": 0, "absent": 1, "refused": 90}
REFERRAL_DAYS = {"urgent": 0, "see_doctor_soon": 3, "see_doctor": 14}
# Without the letters and digits that are confused when copied by hand.
CODE_SIGNS = "34679ACEFHJKMNPRTWXY"
CODE_LENGTH = 6
CLOCK_TRUSTED_DAYS = 180


def constants(module: object, *names: str) -> dict[str, Any]:
    return {name: getattr(module, name) for name in names}


def rules() -> dict[str, Any]:
    """Each keeps its name in the scripts, so that one search finds both uses."""
    return {
        **constants(memory_form, "ORIENTATION_ITEMS", "IQCODE_ITEMS"),
        **constants(memory_scores, "NO_CHANGE", "SOUND_HALF"),
        **constants(risk_form, "ROUNDING", "IMPERIAL", "CMHG"),
        **constants(base_rates, "YOUNGEST", "AGES", "HALVING_YEARS", "PERCENT_WITH_DEMENTIA"),
        **constants(memory, "HIGH_PROBABILITY", "STRICTEST_SCHOOLING"),
        "FLOORS": [floor.as_data() for floor in memory.FLOORS],
        **constants(charts, "HAS", "HAS_NOT", "TYPICAL"),
        **constants(names, "SPELLINGS"),
        **constants(flags, "YEARS_APART"),
        **constants(wire, "MOST_RECORDS"),
        "RISK_FOLLOW_UP_AT": {"likelihood_ratio": 2, "probability": 0.2},
        "DECIMALS": DECIMALS,
        "HIGHEST_SAID": HIGHEST_SAID,
        "UNUSUAL_BEFORE_AGE": UNUSUAL_BEFORE_AGE,
        "CONSENT_VERSION": CONSENT_VERSION,
        "IDLE_SECONDS": IDLE_SECONDS,
        "PIN_TRIES": PIN_TRIES,
        "REPEAT_DAYS": REPEAT_DAYS,
        "RETURN_DAYS": RETURN_DAYS,
        "REFERRAL_DAYS": REFERRAL_DAYS,
        "CODE_SIGNS": CODE_SIGNS,
        "CODE_LENGTH": CODE_LENGTH,
        "CLOCK_TOLERANCE_SECONDS": clock.TOLERANCE.total_seconds(),
        "CLOCK_TRUSTED_DAYS": CLOCK_TRUSTED_DAYS,
        # What was sent is kept for as long as the server might be restored to a day before it.
        "KEEP_SENT_DAYS": settings.BACKUP_DAYS + 7,
    }
