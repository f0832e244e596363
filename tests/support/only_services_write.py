"""Fails any test in which a door writes a person, screening or referral by itself."""

import re
import sys
from pathlib import Path

import screening

PACKAGE = Path(screening.__file__).parent
GUARDED = re.compile(
    r'(INSERT (OR \w+ )?INTO|UPDATE|DELETE FROM) "?records_'
    r"(person|fact|screening|revision|flag|referral|attempt)\b"
)
# A restore puts back whole tables.
WRITERS = tuple(
    str(PACKAGE / folder)
    for folder in ("records/services", "records/migrations", "operations/backups")
)
PLUMBING = (str(PACKAGE / "operations/queued_sqlite3"), str(PACKAGE / "records/models"))


def guard(execute, sql, *arguments):
    """For `connection.execute_wrapper`. A test's own statements pass."""
    if GUARDED.match(sql):
        frame, callers = sys._getframe(), []
        while frame:
            callers.append(frame.f_code.co_filename)
            frame = frame.f_back
        ours = [
            path
            for path in callers
            if path.startswith(str(PACKAGE)) and not path.startswith(PLUMBING)
        ]
        assert not ours or any(path.startswith(WRITERS) for path in ours), (
            f"{ours[0]} wrote: {sql[:60]}"
        )
    return execute(sql, *arguments)
