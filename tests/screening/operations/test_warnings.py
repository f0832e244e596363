from datetime import timedelta
from unittest import mock

import pytest
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from screening.operations import warnings
from screening.records import audit
from screening.records.actions import Action
from screening.records.models import AuditEvent, Job

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def disk(monkeypatch):
    usage = mock.Mock(free=10**10)
    monkeypatch.setattr(warnings.shutil, "disk_usage", lambda _: usage)
    return usage


def ago(**time):
    return timezone.now() - timedelta(**time)


def test_a_missing_or_old_backup(settings, tmp_path):
    settings.BACKUP_DIR = tmp_path
    assert warnings.for_admins() == []
    MigrationRecorder.Migration.objects.update(applied=ago(days=9))
    [warning] = warnings.for_admins()
    assert "No backup" in warning
    audit.log(None, Action.BACKUP)
    assert warnings.for_admins() == []
    AuditEvent.objects.update(at=ago(days=3))
    [warning] = warnings.for_admins()
    assert "3 days old" in warning


def test_jobs_that_wait():
    Job.objects.create(name=Job.Name.TIDY, seen_at=ago(minutes=14))
    assert warnings.for_admins() == []
    Job.objects.update(seen_at=ago(minutes=16))
    [warning] = warnings.for_admins()
    assert "Tasks have waited" in warning


def test_a_disk_that_is_nearly_full(disk):
    disk.free = 120 * 2**20
    [warning] = warnings.for_admins()
    assert "120 MB" in warning
