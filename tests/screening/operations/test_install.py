"""The commands of docs/deployment.md, run in a folder that stands for the machine's root."""

import json
import os
import re
import shutil
import site
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.caddy import Caddy
from tests.support.programme import connect, query
from tests.support.server import ROOT, Server, free_port, wait_until

pytestmark = pytest.mark.services

RELEASE = ROOT / "tests/releases/0.1.0"
SYSTEM_PATH = re.compile(r"(?<![\w/.:$}])/(?!dev/null|bin/bash)(?=[a-z]+/)")
STAND_INS = {
    **dict.fromkeys(["apt-get", "useradd", "systemctl", "chown"], ""),
    # The new environment borrows the tests' libraries, so that only MemoryCheck is installed.
    "python3": f"""{sys.executable} "$@"
echo {site.getsitepackages()[0]} >"$(echo "$3"/lib/*/site-packages)/borrowed.pth" """,
    # Like the real one, it starts in / with none of the caller's settings.
    "systemd-run": """cd /
settings=()
while [[ $1 == --* ]]; do
  case $1 in
    --setenv=*) settings+=("${1#*=}") ;;
    --property=EnvironmentFile=*) settings+=($(cat "${1##*=}")) ;;
  esac
  shift
done
exec env -i PATH=/usr/bin:/bin "${settings[@]}" "$@" """,
}


class Machine:
    def __init__(self, root):
        self.root, self.checkout = root, root / "checkout"
        self.url = f"https://localhost:{free_port()}"
        for folder in ("etc/caddy", "etc/systemd/system", "usr/local/bin", "var/lib", "root"):
            (root / folder).mkdir(parents=True)
        left_out = shutil.ignore_patterns(".*", "tests", "__pycache__")
        for name in ("deploy", "locale", "modeling", "questionnaires", "screening", "scripts"):
            shutil.copytree(ROOT / name, self.checkout / name, ignore=left_out)
        for name in ("static", "templates"):
            shutil.copytree(ROOT / name, self.checkout / name)
        for name in ("README.md", "pyproject.toml", "requirements.txt"):
            shutil.copy(ROOT / name, self.checkout)
        for path in (self.checkout / "deploy/systemd").iterdir():
            path.write_text(self.inside(path.read_text()))
        for name, script in STAND_INS.items():
            (root / "usr/local/bin" / name).write_text(f"#!/bin/bash\nset -e\n{script}\n")
            (root / "usr/local/bin" / name).chmod(0o755)

    def inside(self, text):
        return SYSTEM_PATH.sub(f"{self.root}/", text)

    def documented(self, heading):
        page = (ROOT / "docs/deployment.md").read_text()
        block = re.search(rf"# {heading}\n.*?```sh\n(.*?)```", page, re.DOTALL)[1]
        return self.inside(block).replace("URL=https://memory.example.org", f"URL={self.url}")

    def run(self, script, folder="checkout", **environment):
        environment["PATH"] = f"{self.root}/usr/local/bin:{os.environ['PATH']}"
        done = subprocess.run(
            ["bash", "-ec", script],
            cwd=self.root / folder,
            env=os.environ | environment,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def service(self):
        """As its unit describes it."""
        text = (self.root / "etc/systemd/system/memorycheck.service").read_text()
        unit = dict(re.findall(r"^(\w+)=(.*)", text, re.MULTILINE))
        settings = f"{unit['Environment']} {Path(unit['EnvironmentFile']).read_text()}"
        environment = dict(pair.split("=") for pair in settings.split())
        server = Server(environment["DATA_DIR"])
        server.command = [*unit["ExecStart"].split(), "--port", server.port]
        # The release's records are old, and must not expire during the test.
        environment |= {"PATH": os.defpath, "RESULT_MONTHS": "1200", "WEB_PROCESSES": "1"}
        environment |= dict.fromkeys(["TMPDIR", "XDG_CACHE_HOME"], str(self.root))
        server.options = {"cwd": "/", "env": environment}
        return server


def lose_database(server):
    for path in server.data_dir.glob("memorycheck.sqlite3*"):
        path.unlink()


def test_install_upgrade_and_restore(tmp_path):
    machine = Machine(tmp_path)
    install, first_use = machine.documented("One machine").strip().rsplit("\n", 1)
    machine.run(install)
    server = machine.service()
    caddy = Caddy(
        tmp_path, machine.url, f"127.0.0.1:{server.port}", tmp_path / "etc/caddy/Caddyfile"
    )
    with server, caddy:
        trust = {"URL": machine.url, "CURL_CA_BUNDLE": caddy.certificate, "no_proxy": "localhost"}
        machine.run(f"{first_use} --noinput --username first", **trust)
        assert query(server, "SELECT username, role FROM records_account") == [("first", "admin")]

        server.stop()
        lose_database(server)
        with connect(server) as database:
            database.executescript((RELEASE / "database.sql").read_text(encoding="utf-8"))
        people = query(server, "SELECT id FROM records_person ORDER BY id")
        machine.run(machine.documented("Upgrade"))
        server.start()
        [backup] = server.data_dir.glob("backups/*.zip")
        with zipfile.ZipFile(backup) as archive:
            manifest = json.loads(archive.read("manifest.json"))
        assert [name for app, name in manifest["migrations"] if app == "records"] == [
            "0001_initial"
        ]
        assert manifest["rows"]["records_person"] == len(people)

        family = caddy.family()
        link = json.loads((RELEASE / "outside.json").read_bytes())["family_link"]
        assert family.session.get(f"{machine.url}{link}report.pdf").content.startswith(b"%PDF")
        family.open(f"{link}result/")
        family.post({}, f"{link}delete/")
        kept = query(server, "SELECT id FROM records_person ORDER BY id")
        [(erased,)] = set(people) - set(kept)
        listed = backup.with_name("erasures.csv")
        wait_until(lambda: erased[-12:] in listed.read_text(), "the list of erasures")

        server.stop()
        (tmp_path / "root/lists").mkdir()
        shutil.copy(listed, tmp_path / "root/lists")
        shutil.copy(RELEASE / "backup.zip", tmp_path / "root")
        lose_database(server)
        shutil.rmtree(backup.parent)
        machine.run("memorycheck restore backup.zip --erasures lists/erasures.csv", "root")
        assert query(server, "SELECT id FROM records_person ORDER BY id") == kept
        assert not list(tmp_path.glob("var/lib/memorycheck-restore.*"))
        server.start()
        assert family.session.get(machine.url + link).status_code == 404
