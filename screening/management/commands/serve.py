"""The production server."""

import errno
import socket
import sys
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connections

from screening import assets, environment
from screening.operations import database, server
from screening.records.models import Account
from screening.results.help_lines import installed_directory

LOOPBACK = ("127.0.0.1", "localhost", "::1")
EVERYWHERE = ("0.0.0.0", "::")
COMMAND = "memorycheck" if assets.IS_INSTALLED else f"{sys.executable} manage.py"


class Command(BaseCommand):
    help = "Migrates the database and serves MemoryCheck."
    requires_system_checks = []  # prepare() runs them

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default=LOOPBACK[0], help="the address to listen on")
        parser.add_argument(
            "--debug", action="store_true", help="for developers: reload, and show tracebacks"
        )

    def handle(self, *args: Any, host: str, port: int, debug: bool, **options: Any) -> None:
        if debug and (settings.PUBLIC_URL or host not in LOOPBACK):
            raise CommandError(
                "--debug shows answers and settings to whoever meets an error, "
                "so it cannot be used with PUBLIC_URL, or with a --host other than loopback."
            )
        # Only a trial: until we can answer, a proxy should be refused and turn to another server.
        bind(host, port).close()
        name = f"[{host}]" if ":" in host else host
        if not settings.PUBLIC_URL:
            settings.ALLOWED_HOSTS.append("*" if host in EVERYWHERE else name)
        address = f"http://{LOOPBACK[0] if host in EVERYWHERE else name}:{port}"

        def listen() -> socket.socket:
            listener = bind(host, port)
            print(*greeting(address, host), sep="\n", flush=True)
            connections.close_all()  # none may be carried over a fork
            return listener

        (server.run_for_developer if debug else server.run)(self.prepare, listen)

    def prepare(self) -> None:
        self.check()
        installed_directory()  # a wrong HELP_LINES_FILE stops us now, not on a family's result
        database.migrate()


def bind(host: str, port: int) -> socket.socket:
    if not 0 < port < 65536:
        raise CommandError(f"--port must be from 1 to 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is taken. Stop what is using it, or choose another with --port."
            ) from error
        raise CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error


def greeting(address: str, host: str) -> Iterator[str]:
    site = settings.PUBLIC_URL or address
    listening = f" (listening on {address})" if settings.PUBLIC_URL else ""
    yield f"MemoryCheck is at {site}/{listening}. Ctrl-C stops it."
    yield f"Staff sign in at {site}{settings.LOGIN_URL}"
    if not Account.objects.exists():
        same = ", with the same settings" if environment.text("DATA_DIR") else ""
        yield f"Make the first account{same}: {COMMAND} createsuperuser"
    if settings.REDIS_URL:
        yield f"Exports, imports and the removal of expired records need: {COMMAND} worker"
    if settings.USES_HTTPS:
        return
    if host in LOOPBACK:
        yield "To try it from a phone on this Wi-Fi, start it again with --host 0.0.0.0"
    else:
        where = "this computer's network address" if host in EVERYWHERE else address
        yield f"On a phone, open {where}. Nothing is encrypted, so enter no real answers."
    yield "Real use, and the health workers' app on a phone, need HTTPS: see docs/deployment.md"
