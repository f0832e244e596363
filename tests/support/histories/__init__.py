"""Random histories through the real doors. It runs in a process with a database of its own."""

import json
from collections import Counter
from datetime import UTC, datetime, timedelta
from random import Random
from unittest.mock import patch

from django.test import override_settings

from tests.support.histories import promises
from tests.support.histories.district import District


class Clock(datetime):
    """The server's and the phones'. Days pass when a history says so."""

    ahead = timedelta()

    @classmethod
    def now(cls, tz=None):
        return datetime.now(tz) + cls.ahead

    @classmethod
    def start(cls):
        """Always at one hour, so that a seed's history meets midnight at the same step."""
        now = datetime.now(UTC)
        cls.ahead = (now.replace(hour=15, minute=0, second=0) - now) % timedelta(days=1)


def run(*, seeds, steps, restore_every, cases_file):
    """Prints what was done and checked. `cases_file` gets the phones' facts with their steps."""
    counts, cases = Counter(), {}
    quick = {"PASSWORD_HASHERS": ["django.contrib.auth.hashers.MD5PasswordHasher"]}
    with (
        patch("django.utils.timezone.datetime", Clock),
        override_settings(ALLOWED_HOSTS=["*"], **quick),
    ):
        for seed in seeds:
            Clock.start()
            district = District(Random(seed), Clock, counts)
            try:
                live(district, steps, restores=seed % restore_every == 0, cases=cases)
            except BaseException as error:
                error.add_note(f"Seed {seed}, after: {', '.join(district.done[-12:])}")
                raise
    with cases_file.open("w") as file:
        json.dump(list(cases.values()), file)
    print(json.dumps(counts))


def live(district, steps, restores, cases):
    for step in range(steps):
        if restores and step == steps // 3:
            district.back_up()
        if restores and step == 2 * steps // 3:
            district.restore()
        district.act()
        promises.needs_end_only_for_a_reason(district)
        promises.everyone_is_on_one_list(district)
        if step % 10 == 9:
            promises.order_of_arrival_changes_nothing(district)
            promises.a_mistake_can_be_undone(district)
        if step % 20 == 19:
            district.sync_all()
            promises.looking_and_resending_change_nothing(district)
            promises.phones_name_the_same_steps(district, cases)
            promises.a_changed_result_is_told(district)
    district.sync_all()
    promises.no_visit_is_lost(district)
    promises.rows_match_their_facts(district.people)
    promises.a_study_takes_each_persons_first_check(district.site)
