"""Dates as people type them. One that could be read in two ways is never guessed."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import date, datetime
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.db.models import TextChoices
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from questionnaires.spelling import label_key, locales, words_of
from screening.matching.names import same_name


class Order(TextChoices):
    UNSAID = "", _("Year first, or not sure: 2026-06-25")
    DAY_FIRST = "day", _("Day first: 25/06/2026")
    MONTH_FIRST = "month", _("Month first: 06/25/2026")


# A month that was written as a word stands as M and its number.
PLAIN = ["%Y %m %d", "%d M%m %Y", "M%m %d %Y", "%Y M%m %d", "%d M%m %y", "M%m %d %y"]
PATTERNS: dict[str, list[str]] = {
    Order.UNSAID: [*PLAIN, "%d %m %Y", "%m %d %Y"],
    Order.DAY_FIRST: [*PLAIN, "%d %m %Y", "%d %m %y"],
    Order.MONTH_FIRST: [*PLAIN, "%m %d %Y", "%m %d %y"],
}
# A file without names gives only the month, which a spreadsheet respells as Jun-26.
MONTHS = ["%Y %m", "M%m %y", "M%m %Y"]
TIME_OF_DAY = re.compile(r"[T\s]\d{1,2}:\d{2}.*")
FILLERS = {"st", "nd", "rd", "th", "of", "de"}


def month_named(word: str) -> str:
    """Any start of a month's name in an installed language, such as Sept, or another spelling."""
    names = [
        (number, label_key(name))
        for locale in locales()
        for widths in locale.months.values()
        for number, name in widths["wide"].items()
    ]
    months = {number for number, name in names if len(word) > 2 and name.startswith(word)}
    months = months or {number for number, name in names if same_name(name, word)}
    return f"M{months.pop()}" if len(months) == 1 else word


def in_latin_digits(text: str) -> str:
    return "".join(str(unicodedata.digit(sign, sign)) for sign in text[:60])


def parts_of(text: str) -> str:
    words = re.findall(r"\d+|[^\d ]+", " ".join(words_of(TIME_OF_DAY.sub("", text))))
    return " ".join(w if w.isdecimal() else month_named(w) for w in words if w not in FILLERS)


def column_readings(texts: Collection[str]) -> Iterator[dict[str, datetime]]:
    """Each way to read them all alike, for a column of recent dates whose order no one has said."""
    parts = {text: parts_of(in_latin_digits(text)) for text in texts}
    for pattern in set(MONTHS).union(*PATTERNS.values()):
        try:
            yield {text: datetime.strptime(own, pattern) for text, own in parts.items()}
        except ValueError:
            continue


def readings(text: str, order: str, zone: ZoneInfo, today: date) -> set[date]:
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text)
        return {(moment.astimezone(zone) if moment.tzinfo else moment).date()}
    parts, found = parts_of(text), set()
    for pattern in PATTERNS[order]:
        with suppress(ValueError):
            day = datetime.strptime(parts, pattern).date()
            is_last_century = "%y" in pattern and day > today
            found.add(day.replace(year=day.year - 100) if is_last_century else day)
    return found


def read_date(text: str, order: str, zone: ZoneInfo, today: date) -> date:
    text = in_latin_digits(text)
    found = readings(text, order, zone, today)
    if len(found) > 1:
        raise ValidationError(gettext("Is the day or the month first? Say how dates are written."))
    if not found and order and readings(text, Order.UNSAID, zone, today):
        raise ValidationError(
            gettext("This date has its day and month the other way round. Check the others too.")
        )
    if not found:
        raise ValidationError(
            gettext("Write a real date, such as 2026-06-25, or say how dates are written.")
        )
    if (day := found.pop()) > today:
        raise ValidationError(gettext("This date is in the future."))
    return day
