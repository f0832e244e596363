"""What a test meets must not depend on the hour, on chance, or on the tests that ran before."""

import random
import time
from datetime import datetime
from zoneinfo import ZoneInfo

from tests.support import factories

DAY = 24 * 3600


def wait_if_midnight_is_within(seconds):
    """In the server's zone or the sites'. Today must be one day from a test's start to its end."""
    for zone in ("UTC", factories.SiteFactory.time_zone):
        left = -(time.time() + datetime.now(ZoneInfo(zone)).utcoffset().total_seconds()) % DAY
        if left < seconds:
            time.sleep(left + 0.1)


def reset_draws_and_names():
    """The review sample is drawn from `random`, and "Test village 10" sorts before 9."""
    random.seed(0)
    for kind in factories.DjangoModelFactory.__subclasses__():
        kind.reset_sequence()
