"""The installed package, in a clean environment outside the checkout."""

import io
import os
import re
import shutil
import subprocess
import sys

import pytest
import requests
from pypdf import PdfReader

from screening.languages.lines import all_lines
from tests.support.journey import complete_memory_check
from tests.support.server import ROOT, Server

pytestmark = pytest.mark.services
DEVANAGARI = re.compile("[\u0900-\u097f]")


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The work tree as a clone would have it: no compiled translations, no data."""
    folder = tmp_path_factory.mktemp("repository")
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Test"]):
        run("git", *command, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", folder, cwd=folder)
    return folder


def wheel(repository, tmp_path):
    run(sys.executable, "-m", "build", "--outdir", tmp_path, cwd=repository)
    return next(tmp_path.glob("*.whl"))


def git_url(repository, tmp_path):
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_it_serves_the_journey_and_its_pdf_in_each_language(source, repository, venv, tmp_path):
    pip = venv / "bin/pip"
    run(pip, "uninstall", "--yes", "memorycheck", cwd=venv)
    run(pip, "install", "--no-compile", source(repository, tmp_path), cwd=venv)
    server = Server(tmp_path / "data", WEB_PROCESSES="1")
    server.command = [venv / "bin/memorycheck", "serve", "--port", server.port]
    bare = {"PATH": os.defpath, "HOME": str(tmp_path), "DATA_DIR": str(server.data_dir)}
    server.options = {"cwd": tmp_path, "env": bare}
    with server:
        for language in ("en", "hi"):
            family = complete_memory_check(server.url, language)
            for asset in re.findall(r'"(/static/[^"]+)"', family.text):
                assert requests.get(server.url + asset).ok
            report = PdfReader(io.BytesIO(family.pdf())).pages[0].extract_text()
            for text in (family.text, report):
                assert (len(DEVANAGARI.findall(text)) > 200) == (language == "hi")
        assert requests.get(f"{server.url}/staff/login/").ok
    assert "memorycheck createsuperuser" in server.log.read_text()
    count = "from screening.languages.lines import *; print([l.readers.value for l in all_lines()])"
    command = [server.command[0], "shell", "--no-imports", "--command", count]
    installed = subprocess.check_output(command, text=True, **server.options)
    assert installed.strip() == str([line.readers.value for line in all_lines()])
