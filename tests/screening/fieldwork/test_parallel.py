"""Retries that overlap, through real web processes on both databases."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.support.answers import memory_answers
from tests.support.office import Office
from tests.support.server import Server
from tests.support.services import Postgres
from tests.support.sync_client import SyncClient

pytestmark = [pytest.mark.offline, pytest.mark.services]


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def running(request, tmp_path_factory):
    with ExitStack() as stack:
        environment = {}
        if request.param == "postgresql":
            environment["DATABASE_URL"] = stack.enter_context(Postgres()).new_database()
        server = stack.enter_context(Server(tmp_path_factory.mktemp("sync"), **environment))
        yield server, stack.enter_context(Office(server))


@pytest.fixture
def office(running):
    return running[1]


@pytest.fixture
def phone(running, office):
    return SyncClient.over_http(running[0].url, office.new_worker())


def test_five_parallel_uploads_store_one_visit_and_give_one_receipt(phone, office):
    for number in range(5):
        phone.refer(phone.visit(f"Person {number}", memory_answers(errors=3, points_worse=13)))
        with ThreadPoolExecutor(5) as pool:
            first, *others = pool.map(phone.send, [phone.waiting[-3:]] * 5)
        assert [reply["receipts"] for reply in others] == [first["receipts"]] * 4
    assert office.rows("screenings", "revisions__number", "referral__state") == [[1, "open"]] * 5
    assert len(phone.sync().people) == 5


def test_two_versions_sent_at_once_are_both_kept(phone, office):
    visit = phone.visit()
    person, other = phone.waiting[0], {**visit, "answers": memory_answers(errors=5)}
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(phone.send, [[person, visit], [person, other]] * 2))
    kept = office.rows("screenings", "revisions__answers__knows_year")
    assert sorted(kept) == [[0], [1]]


def test_text_that_a_database_cannot_hold_blocks_no_other_record(phone):
    phone.register("Nul \0 and half a pair \ud800", age=float("nan"), **{"odd\0key": 10**400})
    phone.visit()
    assert (len(phone.sync().rejected), len(phone.people)) == (1, 1)
