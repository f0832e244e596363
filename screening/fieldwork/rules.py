"""The site's tables, thresholds and limits, as data for the phone's own arithmetic."""

from typing import Any

from django.conf import settings

from screening import matching
from screening.fieldwork.sync import clock, wire
from screening.fieldwork.words import CONSENT_VERSION
from screening.instruments.descriptor import NO_ADVICE, constants
from screening.records import flags
from screening.records.pathway import table
from screening.results import base_rates, charts
from screening.results.numbers import HIGHEST_SAID
from screening.results.result import DECIMALS

IDLE_SECONDS = 300
PIN_TRIES = 10
CLOCK_TRUSTED_DAYS = 180
# How long a reviewer's unread note stays on her list, so that a new phone shows no old ones.
NOTE_DAYS = 90
# A result is dated the day that its check ends, so older answers may not be part of it.
FINISH_WITHIN_DAYS = 30


def rules() -> dict[str, Any]:
    """Each keeps its name in the scripts, so that one search finds both uses."""
    return {
        **table.as_data(),
        **constants(base_rates, "YOUNGEST", "AGES", "HALVING_YEARS", "PERCENT_WITH_DEMENTIA"),
        **constants(base_rates, "SOURCES"),
        **constants(charts, "HAS", "HAS_NOT", "TYPICAL"),
        **constants(flags, "YEARS_APART"),
        "NAMES": matching.as_data(),
        **constants(wire, "MOST_RECORDS", "MOST_PEOPLE", "LONGEST_REASON"),
        "NO_ADVICE": NO_ADVICE,
        "DECIMALS": DECIMALS,
        "HIGHEST_SAID": HIGHEST_SAID,
        "CONSENT_VERSION": CONSENT_VERSION,
        "IDLE_SECONDS": IDLE_SECONDS,
        "PIN_TRIES": PIN_TRIES,
        "NOTE_DAYS": NOTE_DAYS,
        "FINISH_WITHIN_DAYS": FINISH_WITHIN_DAYS,
        "CLOCK_TOLERANCE_SECONDS": clock.TOLERANCE.total_seconds(),
        "CLOCK_TRUSTED_DAYS": CLOCK_TRUSTED_DAYS,
        # What was sent is kept for as long as the server might be restored to a day before it.
        "KEEP_SENT_DAYS": settings.BACKUP_DAYS + 7,
    }
