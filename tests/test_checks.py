"""The checks on scripts and templates fail on what they should."""

import os
import subprocess
import sys

import pytest

from tests.support.server import ROOT

TYPED = "/** @param {number} age */\nexport const next = (age) => age + 1;\n"
UNTIDY = "export function h(tag){debugger;return tag}"


def check(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return subprocess.run(
        [sys.executable, "-m", "scripts.checks"],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def test_tidy_files_pass_beside_an_exempt_one_that_they_import(tmp_path):
    files = {
        "static/field/dom.js": UNTIDY,
        "static/new.js": f'export {{ h }} from "./field/dom.js";\n\n{TYPED}',
        "tests/new.js": "export const next = (age) => age + 1;\n",
        "templates/new.html": f'<p>\n  {{% translate "{"word " * 30}" %}}\n</p>\n',
    }
    done = check(tmp_path, files)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("static/new.js", TYPED.replace(" + ", "+"), "format"),
        ("static/new.js", TYPED.replace("number", "Date"), "TS2365"),
        ("static/new.js", TYPED.splitlines(keepends=True)[1], "implicitly has an 'any' type"),
        ("tests/new.js", "debugger;\n", "noDebugger"),
        ("templates/new.html", "<div>\n", "orphan"),
        ("templates/new.html", f"<p>{'word ' * 30}</p>\n", "longer than"),
    ],
)
def test_a_fault_in_a_new_file_fails(tmp_path, name, text, complaint):
    done = check(tmp_path, {name: text})
    assert done.returncode == 1
    assert complaint in done.stdout
