import os
import subprocess
import sys

import pytest

from screening.environment import stored_secret
from tests.support.server import ROOT

pytestmark = pytest.mark.slow

PUBLIC = {"PUBLIC_URL": "https://memory.example.org"}
POSTGRES = "postgres://user:hunter2@127.0.0.1/records"


def manage(tmp_path, *arguments, **environment):
    own = {"DJANGO_SETTINGS_MODULE": "screening.settings", "DATA_DIR": str(tmp_path)}
    return subprocess.run(
        [sys.executable, ROOT / "manage.py", *arguments],
        env=os.environ | own | environment,
        capture_output=True,
        text=True,
        timeout=120,
    )


@pytest.mark.parametrize(
    ("name", "value", "others"),
    [
        ("PUBLIC_URL", "memory.example.org", {}),
        ("PUBLIC_URL", "https://example.org/memory", {}),
        ("PUBLIC_URL", "https://*.example.org", {}),
        ("DATABASE_URL", "mysql://user:hunter2@127.0.0.1/records", {}),
        ("DATABASE_URL", "postgres://user:hunter2/x@127.0.0.1/records", {}),
        ("REDIS_URL", "127.0.0.1:6379", {}),
        ("SECRET_KEY", "hunter2", {}),
        ("SECRET_KEY", "", PUBLIC | {"DATABASE_URL": POSTGRES}),
        ("TRUSTED_PROXIES", "caddy", {}),
        ("TIME_ZONE", "India", {}),
        ("BACKUP_DAYS", "a month", {}),
        ("DRAFT_DAYS", "0", {}),
        ("LOG_LEVEL", "debug", {}),
        ("HELP_LINES_FILE", "missing.json", {}),
        ("DATA_DIR", str(ROOT / "manage.py" / "data"), {}),
    ],
)
def test_a_wrong_setting_stops_start_up_in_one_line(tmp_path, name, value, others):
    done = manage(tmp_path, "serve", **{name: value}, **others)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert line.startswith(name)
    assert "hunter2" not in line


def test_a_public_site_passes_the_deployment_checks(tmp_path, monkeypatch):
    monkeypatch.delenv("DJANGO_ALLOW_ASYNC_UNSAFE")
    done = manage(tmp_path, "check", "--deploy", "--fail-level", "WARNING", **PUBLIC)
    assert "no issues (0 silenced)" in done.stdout, done.stderr


@pytest.mark.parametrize(("arguments", "others"), [([], PUBLIC), (["--host", "127.0.0.2"], {})])
def test_debug_is_refused_with_a_public_url_or_another_host(tmp_path, arguments, others):
    done = manage(tmp_path, "serve", "--debug", *arguments, **others)
    assert done.returncode == 1
    assert "--debug" in done.stderr


def test_a_new_secret_key_has_no_sign_that_compose_or_a_shell_would_expand(tmp_path):
    keys = {stored_secret(tmp_path / str(number)) for number in range(20)}
    assert len(keys) == 20
    assert all(key.isalnum() and len(key) >= 50 for key in keys)
