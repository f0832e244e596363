"""What only a real database file, or real concurrent requests, can show."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from screening.review.people.queues import QUEUES
from tests.support.answers import memory_answers
from tests.support.console import PROGRAMME, Staff
from tests.support.programme import connect
from tests.support.server import Server, wait_until
from tests.support.services import Postgres
from tests.support.sync_client import SyncClient

pytestmark = [pytest.mark.review, pytest.mark.services]


def files_holding(server, text):
    files = (path for path in server.data_dir.rglob("*") if path.is_file())
    return [path.name for path in files if text.encode() in path.read_bytes()]


def leave_traces(phone, admin, mark):
    """Puts `mark` wherever a person's details can get to. Returns the screening's record."""
    person = phone.register(f"{mark} name", household=f"{mark} household")["person_id"]
    record = phone.screen(person, memory_answers(8, 30, examples=f"{mark} example"))
    phone.refer(record)
    phone.screen(person)["answers"] = {"age": 820, "examples": f"{mark} rejected"}
    phone.sync()
    address = f"/staff/screenings/{record['screening']}/"
    admin.open(address, state="needs_fix", note=f"{mark} note", version="1.0")
    assert mark.encode() in admin.open("/staff/search/", text=mark).content
    return record


def erase(admin, record):
    assert admin.open(f"/staff/people/{record['person_id']}/erase/", sure="on").status == 200


def test_erasure_leaves_no_trace_in_any_file_and_an_old_upload_revives_nothing(programme):
    phone, admin = SyncClient.over_http(programme.url, "worker"), Staff(programme, "admin")
    record = leave_traces(phone, admin, "Erasedmark")
    # Enough neighbours to split and move the pages that hold her.
    for number in range(150):
        phone.visit(f"Keptmark {number}")
    uploaded = phone.sync().sent + phone.rejected
    export = admin.open("/staff/exports/", kind="csv", identified="on").url
    wait_until(lambda: admin.open(export).status == 200, "the export")
    assert b"/files/" in admin.open(export).content
    assert files_holding(programme, "Erasedmark")

    erase(admin, record)
    assert b"/files/" not in admin.open(export).content
    wait_until(lambda: not files_holding(programme, "Erasedmark"), "the files", seconds=30)
    phone.send([each for each in uploaded if each["person_id"] == record["person_id"]])
    assert "Erasedmark" not in str(vars(phone.sync()))
    assert files_holding(programme, "Erasedmark") == []
    assert files_holding(programme, "Keptmark")


def test_an_erasure_during_a_long_read_is_finished_when_the_read_ends(programme):
    phone, admin = SyncClient.over_http(programme.url, "worker"), Staff(programme, "admin")
    record = leave_traces(phone, admin, "Readmark")
    with connect(programme) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM records_person")
        erase(admin, record)
        assert phone.sync().active
    wait_until(lambda: not files_holding(programme, "Readmark"), "the files", seconds=30)


@pytest.fixture(scope="module")
def on_postgresql(tmp_path_factory):
    folder = tmp_path_factory.mktemp("postgresql")
    with (
        Postgres() as postgres,
        Server(folder, DATABASE_URL=postgres.migrated_database()) as server,
    ):
        server.python(PROGRAMME)
        yield server


@pytest.mark.parametrize("database", ["programme", "on_postgresql"])
def test_of_reviewers_deciding_at_the_same_moment_exactly_one_succeeds(database, request):
    server = request.getfixturevalue(database)
    phone, reviewer = SyncClient.over_http(server.url, "worker"), Staff(server, "reviewer")
    address = f"/staff/screenings/{phone.visit()['screening']}/"
    phone.sync()

    def decide(number):
        return reviewer.open(
            address, state="needs_fix", note=f"Note {number}", version="1.0"
        ).status

    with ThreadPoolExecutor(6) as pool:
        statuses = list(pool.map(decide, range(6)))
    assert sorted(statuses) == [200, 409, 409, 409, 409, 409]
    assert f"Note {statuses.index(200)}".encode() in reviewer.open(address).content


def test_on_postgresql_an_erasure_takes_its_export_and_leaves_the_trail_whole(on_postgresql):
    phone, admin = SyncClient.over_http(on_postgresql.url, "worker"), Staff(on_postgresql, "admin")

    def exported():
        phone.sync()
        address = admin.open("/staff/exports/", kind="csv", identified="on").url
        wait_until(lambda: admin.open(address).status == 200, "the export")
        return address

    phone.visit()
    without_her = exported()
    record = leave_traces(phone, admin, "Erasedmark")
    with_her = exported()
    for page in ("", "dashboard/", *(f"lists/{queue}/" for queue in QUEUES)):
        assert admin.open(f"/staff/{page}").status == 200
    erase(admin, record)
    assert [b"/files/" in admin.open(a).content for a in (without_her, with_her)] == [True, False]
    trail = admin.open(f"/staff/audit/?subject={record['person_id']}").content
    assert all(words in trail for words in (b"Reviewed a screening", b"Made a referral"))
