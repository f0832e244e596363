"""One JSON object a line, built only from parts that cannot hold an answer, a name or a link.

So a message's arguments are never filled in, and an exception gives its type and place but not
its text: a database's error quotes the row, and a web server's quotes the address.
"""

import json
import logging
import traceback
from datetime import UTC, datetime
from pathlib import PurePath
from typing import Any

# Given arguments, these libraries' messages are fixed templates.
TEMPLATED = ("waitress", "celery", "kombu")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "process": record.process,
        }
        if record.name.startswith("screening."):
            line |= {"event": str(record.msg), **getattr(record, "facts", {})}
        elif record.args and record.name.startswith(TEMPLATED):
            line["event"] = str(record.msg).strip()
        else:
            line["event"] = f"{record.name} at {place(record.pathname, record.lineno)}"
        if record.exc_info and record.exc_info[1]:
            line["error"] = describe(record.exc_info[1])
        return json.dumps(line)


def place(path: str, line: int | None) -> str:
    return f"{'/'.join(PurePath(path).parts[-3:])}:{line}"


def describe(error: BaseException) -> dict[str, Any]:
    cause = error.__cause__ or error
    codes = (getattr(cause, name, None) for name in ("sqlite_errorname", "sqlstate", "errno"))
    frames = traceback.walk_tb(error.__traceback__)
    return {
        "type": type(error).__name__,
        "code": next(filter(None, codes), None),
        "stack": [place(frame.f_code.co_filename, line) for frame, line in frames],
    }
