"""What an admin must hear of, and pass on to whoever runs the server."""

import shutil
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _

from screening.operations import database
from screening.operations.backups import folder
from screening.records import translations
from screening.records.models import Job

BACKUP_OVERDUE = timedelta(days=2)
JOBS_OVERDUE = timedelta(minutes=15)
MEGABYTE = 1024 * 1024
LEAST_FREE_BYTES = 500 * MEGABYTE


def for_admins() -> list[str]:
    warnings = (old_backup(), waiting_jobs(), full_disk(), unnamed_operator(), lapsed_languages())
    return [warning for warning in warnings if warning]


def unnamed_operator() -> str:
    if not settings.PUBLIC_URL or (settings.OPERATOR_NAME and settings.OPERATOR_CONTACT):
        return ""
    return _("Families cannot see who runs this site. Ask whoever runs the server to set %s.") % (
        "OPERATOR_NAME, OPERATOR_CONTACT"
    )


def lapsed_languages() -> str:
    if not (lapsed := translations.no_longer_whole()):
        return ""
    return _(
        "This release has new lines that %s lacks, so some who read it are no longer offered it. "
        "Add them under Languages."
    ) % ", ".join(language.name for language in lapsed)


def old_backup() -> str:
    now = timezone.now()
    # The trail knows of backups on other machines, and the folder of any that a restore forgot.
    newest = max(filter(None, [folder.last_logged(), folder.newest_time()]), default=None)
    if now - (newest or database.installed_at()) < BACKUP_OVERDUE:
        return ""
    if newest is None:
        return _("No backup has been made. Tell whoever runs the server today.")
    message = _("The last backup is %(days)s days old. Tell whoever runs the server today.")
    return message % {"days": (now - newest).days}


def waiting_jobs() -> str:
    since = timezone.now() - JOBS_OVERDUE
    if not Job.objects.filter(state=Job.State.WAITING, seen_at__lt=since).exists():
        return ""
    return _(
        "Tasks have waited for more than %(minutes)s minutes, so exports, imports and the removal "
        "of old answers are held up. Tell whoever runs the server."
    ) % {"minutes": JOBS_OVERDUE // timedelta(minutes=1)}


def full_disk() -> str:
    needed = LEAST_FREE_BYTES
    if connection.vendor == "sqlite" and (file := Path(connection.settings_dict["NAME"])).exists():
        needed += 2 * file.stat().st_size  # what rewriting it after an erasure takes
    places = [path for path in (settings.DATA_DIR, settings.BACKUP_DIR) if path.exists()]
    free = min((shutil.disk_usage(path).free for path in places), default=needed)
    if free >= needed:
        return ""
    return _(
        "The server's disk is nearly full: %(megabytes)s MB are left. When it is full, nothing can "
        "be saved. Tell whoever runs the server today."
    ) % {"megabytes": free // MEGABYTE}
