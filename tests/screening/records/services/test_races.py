"""Two requests at once give one of their two orders, through real web processes."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

import pytest

from tests.support.answers import memory_answers
from tests.support.console import Staff
from tests.support.journey import RemoteFamily
from tests.support.office import Office
from tests.support.server import Server
from tests.support.services import Postgres
from tests.support.sync_client import SyncClient

pytestmark = [pytest.mark.pathway, pytest.mark.services]
WORRYING = memory_answers(errors=3, points_worse=13)
TRIES = 6


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def running(request, tmp_path_factory):
    with ExitStack() as stack:
        environment = {}
        if request.param == "postgresql":
            environment["DATABASE_URL"] = stack.enter_context(Postgres()).migrated_database()
        server = stack.enter_context(Server(tmp_path_factory.mktemp("races"), **environment))
        office = stack.enter_context(Office(server))
        office("AccountFactory(username='admin', role='admin').pk")
        yield server, office, [Staff(server, "admin") for _ in range(2)]


@pytest.fixture
def office(running):
    return running[1]


@pytest.fixture
def admins(running):
    return running[2]


@pytest.fixture
def phone(running, office):
    return SyncClient.over_http(running[0].url, office.new_worker())


def at_once(number, *requests):
    """Each starts within 20 ms of the others."""
    draw = random.Random(number)

    def after(delay, request):
        time.sleep(delay)
        return request()

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(after, [draw.uniform(0, 0.02) for _ in requests], requests))


def erasing(admin, person_id):
    return partial(admin.open, f"/staff/people/{person_id}/erase/", sure="on")


def merging(admin, kept, other):
    return partial(admin.open, f"/staff/people/{kept}/merge/?with={other}", keep=kept)


def test_erase_and_merge_delete_no_one_without_a_record_of_it(phone, office, admins):
    for number in range(TRIES):
        ids = [phone.visit(name)["person_id"] for name in ("Sita", "Gita")]
        phone.sync()
        replies = at_once(number, erasing(admins[0], ids[number % 2]), merging(admins[1], *ids))
        assert all(reply.status < 500 for reply in replies)
        living, erased = (
            set(office(f"list({model}.objects.filter(pk__in={ids}).values_list('pk', flat=True))"))
            for model in ("Person", "Erasure")
        )
        assert ids[number % 2] in erased and living == set(ids) - erased
        assert office(f"Screening.objects.filter(person__in={ids}).count()") == len(living)


def test_erase_and_sync_leave_nothing(phone, office, admins):
    for number in range(TRIES):
        pk = phone.register()["person_id"]
        phone.sync().refer(phone.screen(pk, WORRYING))
        reply, _ = at_once(number, erasing(admins[0], pk), phone.sync)
        assert reply.status == 200 and pk not in phone.sync().people
        for model in ("Fact", "Screening", "Receipt"):
            assert office(f"{model}.objects.filter(person_id={pk!r}).count()") == 0


def test_merge_and_sync_leave_the_visit_on_the_one_kept(phone, office, admins):
    for number in range(TRIES):
        kept, other = (phone.register(name)["person_id"] for name in ("Sita", "Gita"))
        phone.sync().screen(other, WORRYING)
        at_once(number, merging(admins[0], kept, other), phone.sync)
        assert [step.step for step in phone.sync().steps(kept)] == ["refer"]
        assert office(f"people.get(pk={kept!r}, need='refer').screenings.count()") == 1


def test_opposite_merges_join_two_records_once(phone, office, admins):
    for number in range(TRIES):
        ids = [phone.visit(name)["person_id"] for name in ("Sita", "Gita")]
        phone.sync()
        replies = at_once(number, merging(admins[0], *ids), merging(admins[1], *ids[::-1]))
        assert all(reply.status < 500 for reply in replies)
        assert office(f"people.get(pk__in={ids}, status='active').screenings.count()") == 2


def test_two_reviewers_make_one_referral(phone, office, admins):
    slip = {name: phone.slip()[name] for name in ("facility", "due_on")}
    for number in range(TRIES):
        visit = phone.visit(answers=WORRYING)
        phone.sync()
        path = f"/staff/people/{visit['person_id']}/refer/"
        at_once(
            number,
            *(partial(each.open, path, screening=visit["screening"], **slip) for each in admins),
        )
        assert office(f"Referral.objects.filter(person={visit['person_id']!r}).count()") == 1


@pytest.mark.parametrize("rival", ["clear", "again", "delete", "share and delete"])
def test_a_familys_two_taps(running, office, rival):
    for number in range(2):
        family = RemoteFamily(running[0].url)
        family.memory_check(WORRYING)
        link, token = family.link, family.link.split("/")[2]
        pk = office(f"Link.objects.get(token={token!r}).journey.person_id")
        csrf = {"csrfmiddlewaretoken": family.session.cookies.get("csrftoken", "")}

        def post(path, link=link, session=family.session, csrf=csrf, **fields):
            return partial(
                session.post, running[0].url + link + path, fields | csrf, allow_redirects=False
            )

        first = post("share/") if "share" in rival else post("memory/check/", name="Sita")
        second = {"clear": post("memory/halves/", again="informant"), "again": post("again/")}
        replies = at_once(number, first, second.get(rival, post("delete/")))
        assert {reply.status_code for reply in replies} <= {302, 404}
        revisions = f"Revision.objects.filter(screening__person={pk!r})"
        kept = office(f"[Person.objects.filter(pk={pk!r}).count(), {revisions}.count()]")
        # Finishing after a half was cleared revises the result to that of the other half.
        assert kept in {"clear": [[1, 1], [1, 2]], "again": [[1, 1]]}.get(rival, [[0, 0]])
