"""Chromium as a small phone, and the accessibility check."""

import os
import shutil
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

PHONE = {"viewport": {"width": 360, "height": 720}}
LAUNCH = {
    # The shell is Chromium without its window, which makes the browser tests a quarter quicker.
    "executable_path": os.environ.get("CHROMIUM") or shutil.which("chromium-headless-shell"),
    "args": [
        "--disable-gpu",
        "--disable-quic",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    ],
}
RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]

# As long as a click may wait. The usual 5 seconds can pass on a busy machine.
expect.set_options(timeout=30_000)


@contextmanager
def chromium():
    with sync_playwright() as playwright, playwright.chromium.launch(**LAUNCH) as browser:
        yield browser


def axe_violations(page):
    page.wait_for_load_state()  # a click returns before the next page has its styles
    found = Axe().run(page, options={"runOnly": RULES, "resultTypes": ["violations"]})
    return [
        f"{violation['id']}: {node['html'][:120]}"
        for violation in found.response["violations"]
        for node in violation["nodes"]
    ]


def assert_accessible(page):
    """No axe violation, and nothing to scroll sideways to."""
    assert axe_violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
