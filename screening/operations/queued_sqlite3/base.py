"""Django's SQLite backend, with writers served in turn, and never beside a checkpoint.

Left to SQLite, a waiting writer looks for the lock less often the longer it has waited. Under
steady load newcomers then overtake it until it times out. Here they wait in the kernel.

SQLite before 3.51.3 can also lose commits when a checkpoint meets a write (its "WAL-reset bug").
It runs its own checkpoints inside a commit, after letting the next writer in, so our lock is held
from a transaction's start until its commit has returned.
"""

import fcntl
import os
import re
import sqlite3
from collections.abc import Callable
from pathlib import Path
from types import NoneType
from typing import Any

from django.db.backends.sqlite3 import base

ONLY_READS = re.compile(
    r"[\s(]*(SELECT|EXPLAIN|BEGIN DEFERRED|PRAGMA (?!wal_checkpoint|optimize)"
    r"|WITH\b(?!.*\b(INSERT|UPDATE|DELETE)\b)|ROLLBACK|SAVEPOINT|RELEASE)",
    re.IGNORECASE | re.DOTALL,
)

# Or sqlite3 looks in vain for a way to adapt each one, which is slower than storing it.
sqlite3.register_adapter(bool, int)
sqlite3.register_adapter(NoneType, lambda _: None)


class Cursor(base.SQLiteCursorWrapper):
    on_close: Callable[[], None] | None = None

    def close(self) -> None:
        try:
            super().close()
        finally:
            if self.on_close:
                self.on_close()


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.write_lock: int | None = None
        self.execute_wrappers.append(self.in_turn)

    def create_cursor(self, name: str | None = None) -> Cursor:
        return self.connection.cursor(factory=Cursor)

    def in_turn(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        commits_later = False
        try:
            if self.write_lock is None and not ONLY_READS.match(sql) and not self.is_in_memory_db():
                self.lock()
            result = execute(sql, *arguments)
            # Outside a transaction, such a statement commits only once its rows have been read.
            if commits_later := self.write_lock is not None and " RETURNING " in sql:
                result.on_close = self.unlock_if_done
            return result
        finally:
            if not commits_later:
                self.unlock_if_done()

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        self.path = Path(self.settings_dict["NAME"]).resolve()
        return super().get_new_connection(conn_params)

    def lock(self) -> None:
        """Not on the database's own file, since closing that would drop SQLite's locks on it."""
        # The turnstile keeps a writer that has just finished from overtaking the next in line.
        turnstile = os.open(self.path.parent, os.O_RDONLY)
        try:
            fcntl.flock(turnstile, fcntl.LOCK_EX)
            self.write_lock = os.open(f"{self.path}-wal", os.O_RDONLY)
            fcntl.flock(self.write_lock, fcntl.LOCK_EX)
        finally:
            os.close(turnstile)

    def unlock(self) -> None:
        if (descriptor := self.write_lock) is not None:
            self.write_lock = None
            os.close(descriptor)

    def unlock_if_done(self) -> None:
        if self.write_lock is not None and not self.connection.in_transaction:
            self.unlock()

    def _commit(self) -> None:
        try:
            super()._commit()  # type: ignore[misc]
        finally:
            self.unlock_if_done()

    def _rollback(self) -> None:
        try:
            super()._rollback()  # type: ignore[misc]
        finally:
            self.unlock_if_done()

    def _close(self) -> None:
        try:
            super()._close()  # type: ignore[misc]
        finally:
            self.unlock()
