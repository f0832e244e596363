"""How large a table may be, and the error for one that cannot be used."""

from collections.abc import Callable
from dataclasses import dataclass

MEGABYTE = 1_000_000


def gettext_noop(message: str) -> str:
    """Marks a message for the catalogues. Whoever shows it translates it."""
    return message


class TableError(Exception):
    """The file cannot be used. The message says why, in words for whoever saved it."""

    def __init__(self, message: str, **values: object) -> None:
        self.message, self.values = message, values
        super().__init__(self.translated(str))

    def translated(self, gettext: Callable[[str], str]) -> str:
        message = gettext(self.message)
        return message % self.values if self.values else message


@dataclass(frozen=True)
class Limits:
    file_bytes: int = 250 * MEGABYTE
    rows: int = 1_000_000
    columns: int = 16_384
    line_characters: int = MEGABYTE
    unpacked_bytes: int = 500 * MEGABYTE
    sheet_cells: int = 20_000_000

    def check_bytes(self, size: int) -> None:
        if size > self.file_bytes:
            raise TableError(
                gettext_noop("The file is larger than %(most)s MB. Split it into smaller files."),
                most=f"{self.file_bytes / MEGABYTE:,g}",
            )

    def check_rows(self, count: int) -> None:
        if count > self.rows:
            raise TableError(
                gettext_noop(
                    "The file has more than %(most)s rows below its header. "
                    "Split it into smaller files."
                ),
                most=f"{self.rows:,}",
            )

    def check_columns(self, count: int) -> None:
        if count > self.columns:
            raise TableError(
                gettext_noop(
                    "The file has more than %(most)s columns. Remove those you do not need."
                ),
                most=f"{self.columns:,}",
            )


DEFAULT_LIMITS = Limits()
# Research exports hold thousands of columns, of which a reader keeps a few.
COHORT_LIMITS = Limits(file_bytes=2_000 * MEGABYTE)
