"""Every script parses in the oldest browser that the docs name."""

import re
import subprocess

import pytest

from tests.support.server import ROOT

pytestmark = pytest.mark.offline

OLDEST = re.search(r"Chrome (\d+) or later", (ROOT / "docs/health-workers.md").read_text())[1]
OLDEST_SAFARI = re.search(r"Safari ([\d.]+) or later", (ROOT / "docs/families.md").read_text())[1]
SCRIPTS = sorted((ROOT / "static").rglob("*.js"))
FAMILY_SCRIPTS = [path for path in SCRIPTS if path.parent.name in ("static", "family", "forms")]
# These parse anywhere, but came after Safari 15.4.
NOT_IN_SAFARI = re.compile(
    r"requestSubmit|requestIdleCallback|checkVisibility|showPicker|\.inert\b"
)
# These parse anywhere, but came after Chrome 91.
NEWER_CALLS = re.compile(
    r"\.(at|findLast|findLastIndex|toSorted|toReversed|toSpliced|hasOwn|groupBy|randomUUID"
    r"|withResolvers|fromAsync)\(|structuredClone|AbortSignal\.\w+\("
)


def needs_rewriting(source, browser=f"chrome{OLDEST}"):
    """esbuild knows each browser's syntax, and rewrites or refuses whatever its target lacks."""
    old, new = (
        subprocess.run(["esbuild", f"--target={target}"], input=source, capture_output=True)
        for target in (browser, "esnext")
    )
    return bool(old.returncode) or old.stdout != new.stdout


def test_newer_syntax_is_noticed():
    assert needs_rewriting(b"{ using file = open() }")
    assert needs_rewriting(b"/(?<=a)b/.test(text)", f"safari{OLDEST_SAFARI}")


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: str(path.relative_to(ROOT)))
def test_it_needs_nothing_newer(script):
    assert not needs_rewriting(script.read_bytes())
    if "vendor" not in script.parts:
        assert not NEWER_CALLS.findall(script.read_text(encoding="utf-8"))


@pytest.mark.parametrize("script", FAMILY_SCRIPTS, ids=lambda path: str(path.relative_to(ROOT)))
def test_a_family_needs_nothing_that_an_old_iphone_lacks(script):
    assert not needs_rewriting(script.read_bytes(), f"safari{OLDEST_SAFARI}")
    assert not NOT_IN_SAFARI.findall(script.read_text(encoding="utf-8"))
