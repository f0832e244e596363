"""The real server in its own process, for tests and benchmarks."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import suppress
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def free_port():
    """Ours until this process ends, however late its service starts and however often it stops.

    The system hands out no port this low, and other test processes see its neighbour held.
    """
    for port in range(20_000, 32_000, 2):
        with suppress(OSError), socket.socket() as neighbour, socket.socket() as trial:
            neighbour.bind(("127.0.0.1", port + 1))
            trial.bind(("127.0.0.1", port))
            neighbour.detach()
            return port
    raise OSError("No port is free.")


def wait_until(condition, what, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.1)
    return value


class Service:
    """A program in its own process group. It may be stopped and started again.

    A subclass has `command`, Popen's `options`, a `log` file, and `answers()`.
    """

    process = None

    def is_up(self):
        assert self.process.poll() is None, self.log.read_text()
        return self.answers()

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [str(part) for part in self.command],
                stdout=log,
                stderr=log,
                start_new_session=True,
                **self.options,
            )
        try:
            wait_until(self.is_up, type(self).__name__)
        except BaseException:
            self.stop()
            raise
        return self

    def stop(self):
        """As a power cut would."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()


class Server(Service):
    """`manage.py serve` on its own data folder, with the rate limits out of the way."""

    def __init__(self, data_dir, root=ROOT, **environment):
        self.root = root
        self.data_dir = Path(data_dir)
        self.data_dir.mkdir(parents=True, exist_ok=True)
        self.log = self.data_dir / "server.log"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {
            **os.environ,
            "DJANGO_SETTINGS_MODULE": "screening.settings",
            "DATA_DIR": str(self.data_dir),
            "RATE_LIMIT_FACTOR": "1000",
            # Under the tests' own folder, since a server that is killed leaves its files.
            "TMPDIR": str(self.data_dir.parent),
            **environment,
        }
        self.command = [sys.executable, self.root / "manage.py", "serve", "--port", self.port]
        self.options = {"env": self.environment}

    def skip_migrating(self):
        """Every migration takes seconds, so an empty SQLite database is made once and copied."""
        database = self.data_dir / "memorycheck.sqlite3"
        if self.root == ROOT and not (database.exists() or "DATABASE_URL" in self.environment):
            database.touch(0o600)
            database.write_bytes(empty_database())

    def start(self):
        self.skip_migrating()
        return super().start()

    def manage(self, *arguments):
        """Runs a command on this server's data, and returns what it printed."""
        if arguments[0] == "demo":
            self.skip_migrating()
        command = [sys.executable, self.root / "manage.py", *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def refusal(self, *arguments):
        """What a command says when it fails, as it must."""
        command = [str(part) for part in (*self.command[:2], *arguments)]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        assert done.returncode == 1
        assert "Traceback" not in done.stderr
        return done.stderr

    def back_up(self):
        return Path(self.manage("backup").strip())

    def python(self, code):
        """Runs Python on this server's data, with the records' models imported."""
        imports = "from screening.records.models import *\n"
        return self.manage("shell", "--no-imports", "--command", imports + code).strip()

    def answers(self):
        with suppress(OSError), urllib.request.urlopen(f"{self.url}/healthz", timeout=5):
            return True
        return False


@cache
def empty_database():
    with tempfile.TemporaryDirectory() as folder:
        Server(folder).manage("migrate")
        return (Path(folder) / "memorycheck.sqlite3").read_bytes()
