import io
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from screening import jobs
from screening.operations import chores
from screening.operations.backups import folder
from screening.records.models import Job, Journey, StoredFile
from tests.support.factories import PersonFactory
from tests.support.jobs import run_waiting_jobs

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def own_folder(settings, tmp_path, monkeypatch):
    monkeypatch.setattr(chores.making, "is_due", lambda: False)
    settings.BACKUP_DIR = tmp_path


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def test_what_has_expired_goes_and_the_rest_stays(tmp_path):
    for age, days_left in ((31, -1), (29, 1)):
        Journey.objects.create(person=PersonFactory(name=str(age)), changed_at=days_ago(age))
        stored = jobs.save_file(io.BytesIO(b"x"), name=str(age), owner=None)
        StoredFile.objects.filter(pk=stored.pk).update(expires_at=days_ago(-days_left))
        Session.objects.create(session_key=age, expire_date=days_ago(-days_left))
        backup = tmp_path / f"{days_ago(age):{folder.NAME}}.zip"
        backup.touch()
    notes = tmp_path / "memorycheck-notes.txt"
    notes.touch()
    chores.Clock().tick()
    run_waiting_jobs()
    assert Journey.objects.get().person.name == StoredFile.objects.get().name == "29"
    assert Session.objects.get().session_key == "29"
    assert set(tmp_path.glob("memorycheck-*")) == {backup, notes}


def test_chores_come_at_the_start_and_then_hourly():
    clock = chores.Clock()
    for hours_passed, waiting in ((0, 1), (0.9, 0), (0.1, 1)):
        clock.chores_due -= hours_passed * chores.HOUR
        clock.tick()
        assert Job.objects.filter(state="waiting").count() == waiting
        run_waiting_jobs()
