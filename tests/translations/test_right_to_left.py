"""A right-to-left language, from an admin's upload to a family's PDF and an offline visit."""

import re

import pytest
import requests
from django.utils import translation
from playwright.sync_api import expect

from screening.fieldwork.words import WORDS
from tests.support import console
from tests.support.answers import memory_answers
from tests.support.browser import assert_accessible
from tests.support.field_app import FieldApp
from tests.support.hindi import english_in, pdf_fonts, pdf_pages
from tests.support.journey import PhoneFamily
from tests.support.languages import CODE, NAME, as_xlsx, filled, respelt, rows_of, word
from tests.support.server import Server, wait_until

pytestmark = [pytest.mark.browser, pytest.mark.offline, pytest.mark.review]
WORRYING = memory_answers(3, 13, country="GB")
CHANGES = "These answers show changes that a doctor should look at."
REVIEWER, PERSON = "ڊاڪٽر سومرو", "فاطمه"
# Other languages are offered by their own names. The rest are the programme's names and codes.
NOT_WORDING = r"Español|Test \w+|worker|admin|\b[A-Z\d]{6}\b"


class RespeltApp(FieldApp):
    def says(self, words, values=None):
        with translation.override(None):
            text = str(WORDS.get(words, words) if isinstance(words, str) else words)
        text = respelt(text) if self.language == CODE else text
        return text if values is None else text % values


def assert_mirrored(page):
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    assert english_in(re.sub(NOT_WORDING, "", page.inner_text("body"))) == [], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def upload(admin, rows):
    sheet = {"name": "wording.xlsx", "mimeType": "application/zip", "buffer": as_xlsx(rows)}
    admin.set_input_files("[name=file]", sheet)
    admin.click("[value=upload]")


def publish(admin):
    admin.fill("[name=reviewed_by]", REVIEWER)
    admin.click("[value=publish]")
    expect(admin.locator(".messages")).to_contain_text("Published")


def starts_at(page, text):
    """How far from the left edge, for each run of a PDF's text that holds this."""
    found = []
    page.extract_text(
        visitor_text=lambda run, matrix, at, *_: (
            run.strip() and text in run and found.append(at[4] * matrix[0])
        )
    )
    return found


@pytest.fixture
def servers(tmp_path):
    """Two on one database, with two processes each."""
    with Server(tmp_path / "data") as first, Server(tmp_path / "data") as second:
        first.python(console.PROGRAMME)
        yield first, second


def add_the_language(admin, server):
    admin.goto(f"{server.url}/staff/languages/")
    assert_accessible(admin)
    admin.fill("[name=code]", "Sindhi")
    admin.get_by_role("button", name="Continue").click()
    with admin.expect_download() as download:
        admin.get_by_text("Download the spreadsheet").click()
    rows = filled(rows_of(download.value.path().read_bytes()))
    broken = word(rows, "about %s", "تقريباً")
    upload(admin, rows)
    expect(admin.locator("#faults li")).to_contain_text(f"Row {broken}: It must hold %s")
    assert_accessible(admin)
    upload(admin, filled(rows))
    admin.get_by_text("Preview the check").click()
    expect(admin.locator("#preview")).to_contain_text(respelt("A bit worse"))
    admin.go_back()
    publish(admin)
    return rows


def check_as_a_family(page, server):
    family = PhoneFamily(page, server.url)
    family.open("/")
    family.tap(f"header [value={CODE}]")
    family.on_each_page = assert_mirrored
    family.start("changes")
    family.answer_all(WORRYING)
    family.on_each_page = lambda page: None
    family.both_halves(WORRYING, PERSON)
    assert respelt(CHANGES) in family.text
    assert respelt("This wording was reviewed by %s.") % REVIEWER in page.inner_text("footer")
    assert_accessible(page)

    pdf = page.request.get(f"{server.url}{family.link}report.pdf").body()
    assert any("Arabic" in font for font in pdf_fonts(pdf))
    for sheet in pdf_pages(pdf):
        assert min(starts_at(sheet, "")) >= 0
        assert min(starts_at(sheet, "MemoryCheck")) > sheet.mediabox.width / 2
    assert "0333 150 3456" in pdf_pages(pdf)[0].extract_text()


def test_it_is_published_and_then_used_by_a_family_and_a_worker(servers, new_page):
    first, second = servers
    app = RespeltApp(new_page(), second.url).sign_in("worker")
    admin = console.sign_in(new_page(), first, "admin")
    rows = add_the_language(admin, first)

    def every_process_says(text):
        replies = (requests.get(f"{each.url}/field/pack/{CODE}") for each in servers * 6)
        return all(text in reply.text for reply in replies)

    wait_until(lambda: every_process_says(respelt(CHANGES)), "the language", seconds=30)
    check_as_a_family(new_page(), second)

    # The app has been open since before the language was published.
    expect(app.sync().page.locator(f"header [lang={CODE}]")).to_have_text(NAME)
    app.switch_language(CODE)
    word(rows, CHANGES, mended := "هي جواب ڊاڪٽر کي ڏيکاريو")
    upload(admin, rows)
    publish(admin)
    wait_until(lambda: every_process_says(mended), "the new wording", seconds=30)
    app.sync()

    second.stop()
    app.open().unlock().register(PERSON)
    assert_mirrored(app.page)
    app.screen(WORRYING)
    app.shows(mended)
    assert_accessible(app.page)
    second.start()
    app.sync().expect_waiting(0)
    stored = first.python("print(*Screening.objects.values_list('language', flat=True))")
    assert stored == f"{CODE} {CODE}"

    admin.click(f"header [value={CODE}]")
    for page in ("", "screenings/", "languages/"):
        admin.goto(f"{first.url}/staff/{page}")
        assert_mirrored(admin)
