from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from screening import environment
from screening.operations.backups.archive import whole_file
from screening.operations.backups.command import BackupCommand, summary
from screening.operations.backups.restoring import Restored, restore


class Command(BackupCommand):
    help = "Fills the database, SQLite or PostgreSQL, from a backup of either."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("backup", type=Path, help="a file from `backup`")
        parser.add_argument(
            "--replace", action="store_true", help="even if the database holds records"
        )
        parser.add_argument(
            "--erasures",
            type=Path,
            metavar="FILE",
            help="a list from `backup --erasures`: what it names is taken away again",
        )

    def handle(self, *args: Any, backup: Path, replace: bool, **options: Any) -> None:
        restored = restore(backup, replace=replace, erasures=options["erasures"])
        self.stdout.write("\n".join(report(restored)))
        self.adopt_key(restored.manifest.secret_key)

    def adopt_key(self, key: str) -> None:
        if key == settings.SECRET_KEY:
            return
        if environment.text("SECRET_KEY"):
            self.stdout.write(
                "SECRET_KEY differs from the backup's, which is in its manifest.json. Until you "
                "set that one, invitations do not open, and phones "
                "enrolled after the backup cannot sync."
            )
            return
        with whole_file(settings.SECRET_KEY_FILE) as draft:
            draft.write_text(key)
        self.stdout.write("Its secret key is in place. If the server is running, restart it.")


def report(restored: Restored) -> Iterator[str]:
    yield f"Restored ({summary(restored.manifest)}). Staff must sign in again."
    if restored.replaced:
        yield f"What it replaced is in {restored.replaced}"
    elif not restored.lists:
        yield (
            "No erasures.csv was found beside the backup, so whatever was erased, revoked or "
            "withdrawn since is back. If you have the list, restore again with --replace and "
            "--erasures FILE."
        )
        return
    for path in restored.lists:
        yield f"Applied {path}"
    again = restored.reapplied
    yield (
        f"People erased again: {again.people:,}. Links ended again: {again.links:,}. "
        f"Phones revoked again: {again.phones:,}. Entries withdrawn again: {again.entries:,}."
    )
    if again.without_password:
        yield (
            "These accounts changed their password or authenticator app since, and need a new "
            f"sign-in link or `changepassword NAME`: {', '.join(again.without_password)}"
        )
    if again.made_inactive:
        yield (
            "These accounts are newer than the backup and have a phone that was cut off. They "
            f"are back, deactivated and with no site: {', '.join(again.made_inactive)}"
        )
