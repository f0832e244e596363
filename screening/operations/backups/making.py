"""Backups on request, and daily."""

from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.db import DatabaseError
from django.utils import timezone

from screening.operations import database
from screening.operations.backups import archive, folder, removals
from screening.operations.backups.archive import BackupError, Manifest
from screening.records import audit
from screening.records.actions import Action

EVERY = timedelta(days=1)
FIRST_AFTER = timedelta(hours=1)


def back_up() -> tuple[Path, Manifest]:
    with folder.lock():
        return back_up_under_lock()


def back_up_if_due() -> None:
    if is_due():
        with folder.lock():
            if is_due():  # unless another worker has made it meanwhile
                back_up_under_lock()


def is_due() -> bool:
    newest = folder.newest_time()
    return timezone.now() >= (newest + EVERY if newest else database.installed_at() + FIRST_AFTER)


def back_up_under_lock() -> tuple[Path, Manifest]:
    folder.remove_expired()  # first too, since the new one may need the room
    with archive.snapshot():
        made = folder.add()
    folder.remove_expired()
    # A database that is full, or not yet migrated, is the one that most needs its backup.
    with suppress(DatabaseError):
        audit.log(None, Action.BACKUP)
        removals.save()
    return made


def remove_expired() -> None:
    """A machine that only serves makes no newer backup than the one before its last upgrade.
    That one goes in its time too, if another machine has made one since."""
    if not folder.backups():
        return
    with folder.lock():
        folder.remove_expired()
        for path, at in folder.expired().items():
            with suppress(BackupError):
                if (folder.last_logged() or at) > at and archive.check(path).before_migrating:
                    path.unlink()
