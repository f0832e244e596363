"""The real settings, for a server whose clock is ahead by the days in its folder's `days` file."""

import os
from datetime import timedelta
from pathlib import Path

from django.utils import timezone

from screening.settings import *  # noqa: F403

DAYS, real_now = Path(os.environ["DATA_DIR"]) / "days", timezone.now


def later():
    return real_now() + timedelta(int(DAYS.read_text()))


timezone.now = later
