"""Dates as people type them. One that could be read in two ways is never guessed."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.db.models import TextChoices
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _


class Order(TextChoices):
    UNSAID = "", _("Year first, or not sure: 2026-06-25")
    DAY_FIRST = "day", _("Day first: 25/06/2026")
    MONTH_FIRST = "month", _("Month first: 06/25/2026")


PLAIN = ["%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y"]
PATTERNS: dict[str, list[str]] = {
    Order.UNSAID: [*PLAIN, "%d %m %Y", "%m %d %Y"],
    Order.DAY_FIRST: [*PLAIN, "%d %m %Y", "%d %m %y"],
    Order.MONTH_FIRST: [*PLAIN, "%m %d %Y", "%m %d %y"],
}
TIME_OF_DAY = re.compile(r"[T\s]\d{1,2}:\d{2}.*")


def readings(text: str, order: str, zone: ZoneInfo, today: date) -> set[date]:
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text)
        return {(moment.astimezone(zone) if moment.tzinfo else moment).date()}
    parts = " ".join(re.findall(r"[^\W_]+", TIME_OF_DAY.sub("", text)))
    found = set()
    for pattern in PATTERNS[order]:
        with suppress(ValueError):
            day = datetime.strptime(parts, pattern).date()
            is_last_century = "%y" in pattern and day > today
            found.add(day.replace(year=day.year - 100) if is_last_century else day)
    return found


def read_date(text: str, order: str, zone: ZoneInfo, today: date) -> date:
    in_latin_digits = "".join(str(unicodedata.digit(sign, sign)) for sign in text[:60])
    found = readings(in_latin_digits, order, zone, today)
    if len(found) > 1:
        raise ValidationError(
            gettext("Is the day or the month first? Upload again, and say how dates are written.")
        )
    if not found:
        raise ValidationError(
            gettext("Write a real date, such as 2026-06-25, or say how dates are written.")
        )
    if (day := found.pop()) > today:
        raise ValidationError(gettext("This date is in the future."))
    return day
