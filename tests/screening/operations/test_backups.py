"""Making backups, and keeping the last good one."""

import shutil
import zipfile
from datetime import timedelta
from unittest import mock

import pytest
from django.apps import apps
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ProjectState
from django.utils import timezone

from screening.operations import chores
from screening.operations.backups import archive, folder, making
from screening.operations.backups.removals import Removals
from screening.records import audit
from screening.records.actions import Action
from screening.records.models import Erasure
from tests.support.factories import PersonFactory
from tests.support.programme import connect, fill, query
from tests.support.server import ROOT, Server

in_process = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def own_folder(settings, tmp_path):
    settings.BACKUP_DIR = tmp_path / "backups"


def age(path, **by):
    return path.rename(path.with_name(f"{timezone.now() - timedelta(**by):{folder.NAME}}.zip"))


def backup_aged(days):
    with folder.lock(), archive.snapshot():
        return age(folder.add()[0], days=days)


def test_no_table_in_a_backup_points_at_one_that_is_left_out():
    tables = archive.tables_of(ProjectState.from_apps(apps))
    fields = [field for model in tables.values() for field in model._meta.concrete_fields]
    targets = {field.related_model._meta.db_table for field in fields if field.is_relation}
    assert "records_person" in targets
    assert targets <= tables.keys()


@in_process
def test_the_last_good_one_outlasts_its_time_and_any_newer_that_is_no_use():
    of_nothing = backup_aged(2)
    PersonFactory()
    _older, good, damaged = map(backup_aged, (50, 40, 1))
    damaged.write_bytes(damaged.read_bytes()[:-500])
    folder.remove_expired()
    assert list(folder.backups()) == [damaged, of_nothing, good]
    new, _ = making.back_up()
    assert list(folder.backups()) == [new, damaged, of_nothing]


@in_process
def test_one_from_before_an_upgrade_expires_once_another_machine_has_made_one():
    PersonFactory()
    only = age(folder.add_before_migrating(), days=31)
    making.remove_expired()
    assert only.exists()
    audit.log(None, Action.BACKUP)
    making.remove_expired()
    assert not only.exists()


@in_process
def test_one_that_does_not_read_back_is_not_kept(settings):
    write_table = archive.write_table
    with (
        mock.patch.object(archive, "write_table", lambda *table: write_table(*table) + 1),
        pytest.raises(archive.BackupError, match="should have"),
    ):
        making.back_up()
    assert not list(settings.BACKUP_DIR.glob("memorycheck-*"))


@in_process
def test_the_clock_makes_one_soon_after_installing_and_then_daily():
    def backups_after_a_tick():
        chores.Clock().tick()
        return list(folder.backups())

    PersonFactory()
    applied = MigrationRecorder.Migration.objects
    applied.update(applied=timezone.now())
    assert not backups_after_a_tick()
    applied.update(applied=timezone.now() - timedelta(hours=1))
    [first] = backups_after_a_tick()
    first = age(first, hours=23)
    assert backups_after_a_tick() == [first]
    first = age(first, hours=24)
    second, _first = backups_after_a_tick()
    age(second, days=-400)
    assert len(backups_after_a_tick()) == 3


@in_process
def test_an_empty_database_takes_nothing_off_the_list_of_erasures(settings):
    erased = Erasure.objects.create(pk=PersonFactory.build().pk).pk
    making.back_up()
    Erasure.objects.all().delete()
    making.back_up()
    listed = Removals()
    listed.add_file(settings.BACKUP_DIR / "erasures.csv")
    assert listed.people == {erased}


@pytest.mark.services
@pytest.mark.parametrize("damage", ["pages", "header", "rows"])
def test_a_damaged_database_costs_no_backup(filled, tmp_path, damage):
    server = Server(shutil.copytree(filled, tmp_path / "data"))
    [made] = server.data_dir.glob("backups/*.zip")
    only = age(made, days=31)
    file = server.data_dir / "memorycheck.sqlite3"
    whole = file.read_bytes()
    if damage == "rows":
        with connect(server) as database:
            database.executescript("DELETE FROM records_site")
    else:
        kept = len(whole) // 2 if damage == "pages" else 0
        file.write_bytes(whole[:kept].ljust(len(whole), b"x"))
    assert "overdue. The last one, 31 days old, is kept" in server.refusal("backup")
    assert list(only.parent.glob("memorycheck-*")) == [only]


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("filled"))
    fill(server, 10)
    server.back_up()
    return server.data_dir


@pytest.fixture
def not_upgraded(tmp_path):
    server = Server(tmp_path / "data", WEB_PROCESSES="1")
    with connect(server) as database:
        database.executescript((ROOT / "tests/releases/0.1.0/database.sql").read_text("utf-8"))
    return server


@pytest.mark.services
def test_nothing_is_migrated_without_a_backup(not_upgraded):
    applied = "SELECT name FROM django_migrations"
    before = query(not_upgraded, applied)
    (not_upgraded.data_dir / "backups").write_text("in the way")
    assert "could not be backed up" in not_upgraded.refusal(*not_upgraded.command[2:])
    assert query(not_upgraded, applied) == before


@pytest.mark.services
def test_trying_an_upgrade_again_and_again_keeps_one_backup(not_upgraded):
    not_upgraded.python(
        "from screening.operations.database import back_up_first as b; b(); b(); b()"
    )
    [backup] = not_upgraded.data_dir.glob("backups/*.zip")
    with zipfile.ZipFile(backup) as file:
        assert len(file.read("records_person.jsonl").splitlines()) > 1
