"""A whole memory check, with scripts on, in WebKit, in Firefox and as on an old iPhone."""

import io

import pytest
from pypdf import PdfReader

from tests.support.answers import memory_answers
from tests.support.journey import PhoneFamily
from tests.support.office import Office
from tests.support.other_browsers import in_firefox, in_webkit
from tests.support.reports import words

pytestmark = pytest.mark.browser

WORRYING = memory_answers(3, 13)
SAFARI_15_4 = "delete HTMLFormElement.prototype.requestSubmit;"
SAFARI_15_0 = (
    SAFARI_15_4 + "Object.defineProperty(SubmitEvent.prototype, 'submitter', { get: () => null });"
)


@pytest.fixture(params=[in_webkit, in_firefox], ids=["WebKit", "Firefox"])
def family(request, server, tmp_path):
    with request.param(tmp_path, server.url) as family:
        yield family


@pytest.fixture(scope="module")
def office(server):
    with Office(server) as office:
        yield office


def assert_fits(family, picture):
    picture.write_bytes(family.photograph())
    assert family.evaluate("document.documentElement.scrollWidth <= innerWidth")


# marionette-driver drops a socket each time that it finds Firefox not yet listening.
@pytest.mark.filterwarnings("ignore:unclosed <socket:ResourceWarning")
def test_a_whole_check_with_a_double_tap_back_and_a_reload(family, office, tmp_path):
    family.start("changes")
    family.evaluate("window.isSamePage = true")
    family.answer_all(WORRYING)
    family.begin_half("informant")
    family.answer_all(WORRYING, stop_at="iqcode_3")
    assert_fits(family, tmp_path / "question.png")

    family.run("window.hit = []; addEventListener('click', (e) => hit.push(e.target.className))")
    family.double_tap(f"[name=iqcode_3][value='{WORRYING['iqcode_3']}']")
    assert (family.evaluate("window.hit"), family.screen) == (["option", "shield"], "iqcode_4")
    family.go_back()
    assert family.screen == "iqcode_3"
    assert "your answer" in family.text.lower()
    family.answer_all(WORRYING, stop_at="iqcode_9")
    assert family.evaluate("window.isSamePage"), "pages were loaded, as with scripts off"

    family.reload()
    assert family.screen == "iqcode_9"
    family.answer_all(WORRYING)
    family.do_half("orientation", WORRYING)
    family.finish("Asha Rao")
    assert "About 41 in 100 people" in family.text
    assert_fits(family, tmp_path / "result.png")
    link = f"Link.objects.get(token={family.link.split('/')[2]!r})"
    assert office(f"{link}.journey.person.screenings.get().answers").items() >= WORRYING.items()
    assert family.evaluate("localStorage.length + sessionStorage.length") == 0

    pdf = PdfReader(io.BytesIO(family.fetch("a[href*='report.pdf']")))
    assert "Asha Rao" in words(pdf.pages[0])
    assert "About 41 in 100 people" in words(pdf.pages[0])


def test_a_tap_before_the_engine_has_come_is_kept_without_request_submit(new_page, server):
    family, held = PhoneFamily(new_page(), server.url), []
    family.page.add_init_script(SAFARI_15_4)
    family.page.route("**/journey*.js", lambda route: held.append(route))
    family.open("/")
    with family.page.expect_request("**/journey*.js"):
        family.tap("[name=reason][value=changes]")
    family.page.locator("[value=none]").dispatch_event("click")
    with family.moving_on():
        family.page.locator("main button.button").dispatch_event("click")
        held[0].continue_()
    assert family.screen == "about"


@pytest.mark.parametrize("lacks", ["submitter", "syntax"])
def test_an_older_safari_gets_the_plain_pages(new_page, server, lacks):
    family = PhoneFamily(new_page(), server.url)
    if lacks == "submitter":
        family.page.add_init_script(SAFARI_15_0)
    else:
        family.page.route(
            "**/outbox*.js", lambda route: route.fulfill(body="?", content_type="text/javascript")
        )
    family.start("changes")
    family.answer_all(WORRYING)
    family.begin_half("informant")
    with family.page.expect_event("load"):
        family.answer_all(WORRYING, stop_at="iqcode_2")
    family.open(family.link)
    assert family.screen == "iqcode_2"


def test_plain_pages_in_an_older_safari_ignore_a_second_tap(new_page, server):
    page = new_page()
    page.add_init_script(SAFARI_15_0)
    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.goto(server.url)
    takes_taps = "getComputedStyle(document.querySelector('main button')).pointerEvents !== 'none'"
    assert not page.evaluate(takes_taps)
    page.clock.run_for(500)
    assert page.evaluate(takes_taps)
