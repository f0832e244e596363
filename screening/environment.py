"""Reads settings from the environment, and stops start-up with the cause if one is wrong.

A message never repeats a value that may hold a password.
"""

import ipaddress
import os
import re
import secrets
import tempfile
import zoneinfo
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, parse_qsl, urlencode, urlsplit

import dj_database_url
from babel import Locale
from django.core.exceptions import ImproperlyConfigured

SQLITE_ENGINE = "screening.operations.queued_sqlite3"
SQLITE_OPTIONS = {
    # A writer queues for its turn at once, instead of failing halfway through.
    "transaction_mode": "IMMEDIATE",
    "timeout": 30,
    # FULL: what was acknowledged survives a power cut. secure_delete: erased means gone.
    # Copying the log into the database only every 40 MB writes each busy page less often.
    # The last one is a read, which opens the log's file for the writers to lock.
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON;"
    "PRAGMA wal_autocheckpoint=10000; PRAGMA schema_version",
}
MAKE_A_KEY = "Make one with: openssl rand -hex 32"


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def whole_number(name: str, default: int, minimum: int = 1, maximum: int = 10_000) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or not minimum <= int(value) <= maximum:
        raise ImproperlyConfigured(
            f"{name} must be a whole number from {minimum} to {maximum}, not {value!r}."
        )
    return int(value)


def choice(name: str, *choices: str) -> str:
    """The first choice is the default."""
    value = text(name, choices[0]).lower()
    if value not in choices:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
    return value


def time_zone(name: str) -> str:
    value = text(name, "UTC")
    try:
        zoneinfo.ZoneInfo(value)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        raise ImproperlyConfigured(
            f"{name} must be a time zone such as Asia/Kolkata, not {value!r}."
        ) from None
    return value


def country(name: str) -> str:
    value = text(name).upper()
    if value and not (value.isalpha() and value in Locale("en").territories):
        raise ImproperlyConfigured(f"{name} must be a code such as IN, GB or US, not {value!r}.")
    return value


def networks(name: str, default: str) -> list[ipaddress.IPv4Network | ipaddress.IPv6Network]:
    try:
        return [
            ipaddress.ip_network(part) for part in text(name, default).replace(",", " ").split()
        ]
    except ValueError as error:
        raise ImproperlyConfigured(f"{name} must list addresses or networks: {error}.") from None


def existing_file(name: str) -> str:
    value = text(name)
    if value and not Path(value).is_file():
        raise ImproperlyConfigured(f"{name} names a file that does not exist: {value}")
    return value


def private_folder(name: str, default: Path) -> Path:
    path = Path(text(name) or default).expanduser().resolve()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"{name}: cannot make {path}: {error.strerror}.") from None
    return path


def url(name: str, schemes: tuple[str, ...], example: str) -> SplitResult:
    """Empty if it is not set."""
    with suppress(ValueError):
        parts = urlsplit(text(name))
        if not text(name) or (parts.scheme in schemes and parts.port != 0):
            return parts
    raise ImproperlyConfigured(f"{name} must look like {example}")


def public_url(name: str) -> SplitResult:
    example = "https://memory.example.org, with nothing after the host and port."
    parts = url(name, ("https", "http"), example)
    only_a_host = re.fullmatch(
        r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d+)?/?", text(name).lower()
    )
    if parts.scheme and not only_a_host:
        raise ImproperlyConfigured(f"{name} must look like {example}")
    return parts._replace(netloc=parts.netloc.lower(), path="")


def redis_url(name: str) -> str:
    parts = url(name, ("redis", "rediss"), "redis://HOST:6379/0")
    if parts.scheme != "rediss":
        return text(name)
    # Unless the address says so, Celery accepts any certificate.
    options = {"ssl_cert_reqs": "required", **dict(parse_qsl(parts.query))}
    return parts._replace(query=urlencode(options)).geturl()


def database(name: str, default: Path) -> dict[str, Any]:
    example = "postgres://USER:PASSWORD@HOST/NAME, with any / ? # or @ in the password %-encoded."
    url(name, ("postgres", "postgresql", "sqlite"), example)
    config = dj_database_url.parse(text(name, "sqlite:///"), conn_max_age=600)
    if not text(name):
        config["NAME"] = str(default)
    if config["ENGINE"].endswith("sqlite3"):
        return {**config, "ENGINE": SQLITE_ENGINE, "OPTIONS": SQLITE_OPTIONS}
    options = {"connect_timeout": 5, **(config.get("OPTIONS") or {})}
    return {**config, "OPTIONS": options, "CONN_HEALTH_CHECKS": True}


def secret_key(name: str, path: Path, *, must_be_given: bool) -> str:
    given = text(name)
    if given and (len(given) < 50 or len(set(given)) < 5):
        raise ImproperlyConfigured(f"{name} must be 50 or more random characters. {MAKE_A_KEY}")
    if must_be_given and not given:
        raise ImproperlyConfigured(
            f"{name} must be set, the same for every process, on a public site with PostgreSQL. "
            + MAKE_A_KEY
        )
    try:
        return given or stored_secret(path)
    except OSError as error:
        raise ImproperlyConfigured(f"DATA_DIR: cannot use {path}: {error.strerror}.") from None


def stored_secret(path: Path) -> str:
    """The secret in `path`, made on first use. Processes that start together get the same one."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_hex(32))  # no sign that a shell or Compose would expand
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text()
