"""A day as each language writes it."""

from datetime import date

from babel.dates import format_date

from screening.languages.installed import ENGLISH, active


def written_day(day: date) -> str:
    """Our English is British, and Babel's plain English is American."""
    locale = active().locale
    return format_date(day, "long", "en_GB" if str(locale) == ENGLISH else locale)
