"""BACKUP_DIR: adding a backup, and removing each when its time is up."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from screening.operations.backups import archive
from screening.operations.backups.archive import BackupError, Manifest
from screening.operations.locks import file_lock
from screening.records.actions import Action
from screening.records.models import AuditEvent

NAME = "memorycheck-%Y%m%d-%H%M%S-%f"


@contextmanager
def lock() -> Iterator[None]:
    """Whoever changes the folder holds this."""
    settings.BACKUP_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    with file_lock(settings.BACKUP_DIR / ".lock"):
        yield


def backups() -> dict[Path, datetime]:
    """Newest first, by the date in the name, which copying does not change."""
    found = {}
    for path in sorted(settings.BACKUP_DIR.glob("memorycheck-*.zip"), reverse=True):
        with suppress(ValueError):
            found[path] = datetime.strptime(path.stem, NAME).replace(tzinfo=UTC)
    return found


def newest_time() -> datetime | None:
    """One from the future, made while the clock was wrong, must not put off the next."""
    return next((at for at in backups().values() if at <= timezone.now()), None)


def last_logged() -> datetime | None:
    """The time of the latest backup that any machine has made."""
    made = AuditEvent.objects.filter(kind=Action.BACKUP.kind, action=Action.BACKUP)
    return made.filter(at__lte=timezone.now()).order_by("-at").values_list("at", flat=True).first()


def expired() -> dict[Path, datetime]:
    oldest = timezone.now() - timedelta(days=settings.BACKUP_DAYS)
    return {path: at for path, at in backups().items() if at < oldest}


def add(*, before_migrating: bool = False) -> tuple[Path, Manifest]:
    """The caller holds the lock, and holds the tables still."""
    path = settings.BACKUP_DIR / f"{timezone.now():{NAME}}.zip"
    return path, archive.write(path, before_migrating=before_migrating)


def add_before_migrating() -> Path:
    with lock():
        previous = next(iter(backups()), None)
        with archive.snapshot():
            path, manifest = add(before_migrating=True)
        # A server that is started again and again on a failing migration must not fill the disk.
        if previous:
            with suppress(BackupError):
                earlier = archive.check(previous)
                same = (earlier.migrations, earlier.rows) == (manifest.migrations, manifest.rows)
                if earlier.before_migrating and same:
                    previous.unlink()
    return path


def remove_expired() -> None:
    """All but the last good one. The caller holds the lock. Other files are left alone."""
    for abandoned in settings.BACKUP_DIR.glob("memorycheck-*.partial"):
        abandoned.unlink()
    if overdue := expired():
        last_good = next(filter(is_good, backups()), max(backups()))
        for path in overdue.keys() - {last_good}:
            path.unlink()


def is_good(path: Path) -> bool:
    """A backup of an empty database, as after a lost disk, must not displace a real one."""
    try:
        return archive.check(path).holds_records
    except (BackupError, OSError):
        return False
