"""An admin goes from the accuracy page to a model of her site's own, on a phone's screen."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.console import sign_in
from tests.support.server import Server

pytestmark = [pytest.mark.review, pytest.mark.browser]
PROGRAMME = """
from tests.support.factories import AccountFactory
from tests.support.studied_site import studied_site
studied_site(900)
AccountFactory(username="admin", role="admin")
"""


def assert_usable(page):
    page.wait_for_load_state()
    assert Axe().run(page).violations_count == 0, page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def test_from_the_figures_to_a_calibration_and_back(new_page, tmp_path):
    with Server(tmp_path, WEB_PROCESSES="1") as server:
        server.python(PROGRAMME)
        page = sign_in(new_page(), server, "admin")
        for link in ("Accuracy sample", "Base rates"):
            page.goto(f"{server.url}/staff/accuracy/")
            page.get_by_role("link", name=link).click()
            assert_usable(page)
        page.get_by_role("link", name="Back to the accuracy page").click()
        assert_usable(page)
        page.get_by_role("button", name="Calibrate to these findings").click()
        page.get_by_role("link", name="See what it would change").click(timeout=120_000)
        assert_usable(page)
        page.get_by_label("Score every new screening with this model").check()
        page.get_by_role("button", name="Activate").click()
        page.get_by_role("link", name="In use: Test site").click()
        page.get_by_role("button", name="Stop using it at this site").click()
        expect(page.get_by_role("status")).to_contain_text("memory-efa6d93d now scores")
