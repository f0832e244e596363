import pytest
from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.console import PROGRAMME, sign_in
from tests.support.server import Server

pytestmark = [pytest.mark.review, pytest.mark.browser]

REGISTER = """\
No.,Name of Patient,Age (Yrs),Sex,Village,Mobile No.,Remarks
1,Lakshmi Devi,70,F,Nadi Tola,5550100001,near the well
2,लक्ष्मी,71,F,Nadi Tola,,
3,Mohan Lal,80,Gents,Nadi Tola,,
"""
SLOW = {"timeout": 60_000}


def test_a_register_is_answered_for_imported_and_undone_on_a_phone(new_page, tmp_path):
    def look(text):
        expect(page.get_by_text(text).first).to_be_visible(**SLOW)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert_accessible(page)

    def press(name):
        page.get_by_role("button", name=name).click()

    (tmp_path / "camp.csv").write_text(REGISTER)
    with Server(tmp_path / "server") as server:
        server.python(PROGRAMME)
        page = sign_in(new_page(), server, "admin")
        page.goto(f"{server.url}/staff/imports/")
        page.get_by_role("radio", name="People").check()
        page.get_by_label("File", exact=True).set_input_files(tmp_path / "camp.csv")
        press("Check the file")
        look("What do these values mean?")
        page.get_by_label("“Nadi Tola”").select_option(label="Add it to the site's villages")
        page.get_by_label("“Gents”").select_option(label="Male")
        press("Check again")
        look("Same person, or different?")
        page.get_by_label("The same as: Lakshmi Devi").check()
        press("Check again")
        expect(page.get_by_role("button", name="Import 3 rows")).to_be_visible(**SLOW)
        press("Import 3 rows")
        look("The import is finished.")
        page.goto(f"{server.url}/staff/imports/")
        look("Import: camp.csv")
        page.get_by_role("link", name="Undo").click()
        look("New people: 2")
        press("Undo this import")
        look("The import is undone.")
