from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.utils import timezone

from screening.operations.backups import folder, making
from screening.operations.backups.command import BackupCommand, summary
from screening.operations.backups.removals import Removals


class Command(BackupCommand):
    help = "Writes every record and key to one file in BACKUP_DIR, and prints its path."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--erasures",
            action="store_true",
            help="print only the list of erasures and withdrawn access, for `restore --erasures`",
        )

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except CommandError as error:
            if newest := folder.newest_time():
                days = (timezone.now() - newest).days
                state = "is overdue" if newest + making.EVERY < timezone.now() else "was not made"
                message = f"A new backup {state}. The last one, {days} days old, is kept."
                raise CommandError(f"{str(error).rstrip('.')}. {message}") from error
            raise

    def handle(self, *args: Any, **options: Any) -> None:
        if options["erasures"]:
            removals = Removals()
            removals.add_database()
            removals.write(self.stdout)  # type: ignore[arg-type]
            return
        path, manifest = making.back_up()
        self.stderr.write(
            f"Backed up and checked ({summary(manifest)}). "
            f"It expires in {settings.BACKUP_DAYS} days. "
            "It holds health data and keys, unencrypted.",
            style_func=str,
        )
        self.stdout.write(str(path))
