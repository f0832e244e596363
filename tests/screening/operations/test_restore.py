import json
import re
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import requests

from modeling.tables import TableError
from screening.operations.backups.removals import Removals
from tests.support.journey import complete_memory_check
from tests.support.programme import Admin, Fleet, fill, query, stored_visits
from tests.support.server import ROOT, Server
from tests.support.services import Postgres
from tests.support.sync_client import SyncClient

pytestmark = pytest.mark.services

# Through the models and Python's own repr, so that it shares no fault with the backup's code.
FINGERPRINT = """
import hashlib
from django.apps import apps
def plain(value):
    if isinstance(value, dict):
        return sorted((key, plain(each)) for key, each in value.items())
    return bytes(value) if isinstance(value, memoryview) else value
for model in apps.get_app_config("records").get_models(include_auto_created=True):
    if model.__name__ not in ("Job", "StoredFile", "Chunk", "AuditEvent"):
        rows = sorted(repr([*map(plain, row)]) for row in model.objects.values_list())
        print(model.__name__, len(rows), hashlib.sha256(repr(rows).encode()).hexdigest())
"""


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as postgres:
        yield postgres


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("site"))
    password = fill(server, 60)
    with server:
        yield SimpleNamespace(server=server, password=password)


@pytest.mark.parametrize("database", ["SQLite", "PostgreSQL"])
def test_a_backup_under_load_brings_back_a_lost_machine(tmp_path, postgres, database):
    def machine(name, make_database):
        place = {"DATABASE_URL": make_database()} if database == "PostgreSQL" else {}
        return Server(tmp_path / name, WEB_PROCESSES="1", **place)

    lost, new = machine("lost", postgres.migrated_database), machine("new", postgres.new_database)
    password = fill(lost, 20)
    with lost:
        family, fleet = complete_memory_check(lost.url), Fleet([lost], password, phones=2)
        fleet.send_visits(100)
        fleet.finish()
        acknowledged_before = stored_visits(lost)
        with ThreadPoolExecutor() as pool:
            taking = pool.submit(lost.back_up)
            while not taking.done():
                fleet.send_visits(20)
                fleet.finish()
        assert not fleet.failures
        enrolled_later = SyncClient.over_http(lost.url, "demo-worker-1", password)
        phones = [*fleet.phones, enrolled_later]
        later = [phone.visit()["screening"] for phone in phones]
        for phone in phones:
            phone.sync()
        everything = stored_visits(lost)

    new.manage("restore", taking.result())
    restored = stored_visits(new)
    assert acknowledged_before.items() < restored.items() < everything.items()
    assert restored.keys().isdisjoint(later)
    with new:
        family.base_url = new.url
        result = family.text
        family.open(f"{family.link}result/")
        assert re.search("<h1.*</h1>", family.text)[0] in result
        for phone in phones:
            phone.url = new.url
            phone.sync()
    assert stored_visits(new) == everything


def test_records_are_equal_after_a_move_to_postgresql_and_back(site, tmp_path, postgres):
    complete_memory_check(site.server.url)
    phone = SyncClient.over_http(site.server.url, "demo-worker-1", site.password)
    phone.refer(phone.visit("श्रीमती लक्ष्मी \\ 'त्रिपाठी'"))
    phone.sync()
    original = site.server.python(FINGERPRINT)
    moved = Server(tmp_path / "moved", DATABASE_URL=postgres.new_database())
    moved.manage("restore", site.server.back_up())
    assert moved.python(FINGERPRINT) == original
    back = Server(tmp_path / "back")
    back.manage("restore", moved.back_up())
    assert back.python(FINGERPRINT) == original
    assert (back.data_dir / "secret_key").read_text() == (
        site.server.data_dir / "secret_key"
    ).read_text()


def test_nobody_erased_since_a_backup_comes_back(site, tmp_path):
    server = site.server
    erased, kept = complete_memory_check(server.url), complete_memory_check(server.url)
    backup = server.back_up()
    erased.post({}, f"{erased.link}delete/")
    erasures = tmp_path / "erasures.csv"
    erasures.write_text(server.manage("backup", "--erasures"))

    assert "erased again: 1" in server.manage("restore", backup, "--replace")
    assert requests.get(server.url + erased.link).status_code == 404
    assert kept.pdf().startswith(b"%PDF")

    elsewhere = Server(tmp_path / "elsewhere")
    elsewhere.manage("restore", shutil.copy(backup, elsewhere.data_dir), "--erasures", erasures)
    for table in ("person", "link", "erasure"):
        rows = f"SELECT count(*) FROM records_{table}"
        assert query(elsewhere, rows) == query(server, rows)


def test_a_restore_that_cannot_be_done_says_why_and_changes_nothing(site, tmp_path):
    server, admin = site.server, Admin(site.server, site.password)
    assert admin.ending(admin.export("csv")) == ("done", "")
    backup = server.back_up()
    assert backup.stat().st_mode & 0o077 == 0
    with zipfile.ZipFile(backup) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert "records_chunk.jsonl" not in parts

    def changed(name, content):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            for part, original in parts.items():
                archive.writestr(part, content if part == name else original)
        return tmp_path / name

    manifest = json.loads(parts["manifest.json"])
    manifest["migrations"].append(["records", "9999_later"])
    cut_short = tmp_path / "cut.zip"
    cut_short.write_bytes(backup.read_bytes()[:5000])
    only_headings = parts["records_revision.jsonl"].splitlines()[0]
    before = stored_visits(server)
    assert "--replace" in server.refusal("restore", backup)
    for path, cause in [
        (cut_short, "damaged"),
        (changed("manifest.json", json.dumps(manifest)), "newer release"),
        (changed("records_revision.jsonl", only_headings), "records_revision should have"),
    ]:
        assert cause in server.refusal("restore", path, "--replace")
    assert stored_visits(server) == before


def test_a_backup_of_older_tables_is_migrated(tmp_path, postgres):
    old = Server(tmp_path / "old")
    old.manage("migrate", "records", "0001")
    new = Server(tmp_path / "new", DATABASE_URL=postgres.new_database())
    new.manage("restore", old.back_up())
    assert query(new, "SELECT count(*) FROM django_session") == [(0,)]


def test_an_empty_database_of_an_older_release_is_replaced(tmp_path):
    server = Server(tmp_path)
    server.manage("migrate", "records", "0017")
    server.manage("restore", ROOT / "tests/releases/0.2.0/backup.zip")
    assert query(server, "SELECT 1 FROM records_screening WHERE is_referred")


def test_a_bad_row_in_the_list_of_erasures_is_named(tmp_path):
    path = tmp_path / "erasures.csv"
    path.write_text("person_id\n0b0e6f5e-52f6-4c0c-9d55-1f6f3b1c2a11\nRamkali\n")
    with pytest.raises(TableError, match="row 3"):
        Removals().add_file(path)
