from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.db import DatabaseError

from screening.operations.backups import archive, erasures, shelf
from screening.operations.backups.command import BackupCommand, summary
from screening.records import audit
from screening.records.actions import Action


class Command(BackupCommand):
    help = "Writes every record and key to one file in BACKUP_DIR, and prints its path."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--erasures",
            action="store_true",
            help="print only the ids of erased people, for `restore --erasures`",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["erasures"]:
            self.stdout.write("\n".join([erasures.COLUMN, *map(str, erasures.erased_ids())]))
            return
        shelf.remove_expired()
        path = shelf.new_path()
        with archive.snapshot():
            manifest = archive.write(path)
        # A database that is full, or not yet migrated, is the one that most needs its backup.
        with suppress(DatabaseError):
            audit.log(None, Action.BACKUP)
        self.stderr.write(
            f"Backed up ({summary(manifest)}). It expires in {settings.BACKUP_DAYS} days. "
            "It holds health data and keys, unencrypted.",
            style_func=str,
        )
        self.stdout.write(str(path))
