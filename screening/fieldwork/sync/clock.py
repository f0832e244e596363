"""When a record was really made, given that a phone's clock may be years out."""

from datetime import datetime, timedelta
from typing import NamedTuple

from screening.fieldwork.sync.records import Record

TOLERANCE = timedelta(hours=1)
LONGEST_OFFLINE = timedelta(days=300)


class Timing(NamedTuple):
    moment: datetime
    clock_was_wrong: bool


def timing(record: Record, now: datetime, clock_error: timedelta) -> Timing:
    """`clock_error` is how far ahead the phone's clock is as it sends."""

    def is_possible(moment: datetime) -> bool:
        return now - LONGEST_OFFLINE <= moment <= now + TOLERANCE

    if abs(clock_error) > TOLERANCE and is_possible(corrected := record.made_at - clock_error):
        return Timing(min(corrected, now), True)
    if is_possible(record.made_at) and not record.clock_behind:
        return Timing(min(record.made_at, now), False)
    return Timing(now, True)
