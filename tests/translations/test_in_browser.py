"""The family's pages and PDFs in Hindi: any English in them escaped marking."""

import re

import pytest

from questionnaires.memory_scores import IQCODE_ITEMS
from questionnaires.models.memory import WARNING_SIGNS
from tests.support.answers import UK_WOMAN, future_answers, memory_answers, risk_answers
from tests.support.browser import assert_accessible
from tests.support.hindi import NAME, english_in, hindi_in, pdf_pages
from tests.support.journey import PhoneFamily, RemoteFamily

pytestmark = pytest.mark.browser

WORRYING = memory_answers(3, 13, warning_signs=list(dict(WARNING_SIGNS)))
# Folded text, the title and what only a screen reader says count as words too.
WORDS_AND_LAYOUT = """() => {
  const elements = [...document.querySelectorAll(":not(script, style)")];
  const inHindi = elements.filter((element) => element.closest("[lang]").lang === "hi");
  const words = inHindi.flatMap((element) => [
    ...[...element.childNodes].map((node) => node.data),
    ...["aria-label", "alt", "placeholder", "title"].map((name) => element.getAttribute(name)),
  ]);
  const kinds = new Set(elements.map((element) => element.tagName + element.classList));
  return [words.join(" "), [...kinds].sort().join()];
}"""


@pytest.fixture(scope="module")
def layouts_checked():
    return set()


@pytest.fixture
def family(new_page, server, layouts_checked):
    """Reads every page that it meets. Axe is slow, so it sees one page of each layout."""

    def check_page(page):
        words, layout = page.evaluate(WORDS_AND_LAYOUT)
        assert hindi_in(words) and english_in(words) == [], page.url
        if layout not in layouts_checked:
            assert_accessible(page)
            layouts_checked.add(layout)

    return PhoneFamily(new_page(locale="hi-IN"), server.url, check_page)


def assert_pdf_is_hindi(family):
    address = f"{family.base_url}{family.link}report.pdf"
    for page in pdf_pages(
        family.page.request.get(address, headers={"Accept-Language": "hi"}).body()
    ):
        text = page.extract_text()
        assert hindi_in(text) and english_in(text) == []


def shared_link(family, within):
    return re.search("/c/.*", family.page.text_content(f"{within} .copy"))[0]


def test_the_memory_check_from_the_first_page_to_deletion(family):
    family.memory_check(WORRYING, name=NAME)
    assert re.search(r"लगभग \d+ को", family.text)
    assert_pdf_is_hindi(family)
    link = family.link
    family.page.click("#share summary")
    family.tap("#share button")
    family.open(shared_link(family, "#share"))
    family.open(link)
    family.tap("footer a[href$='/link/']")
    family.tap("main form button")
    assert "सब कुछ मिटा दिया गया है" in family.text
    for path in (link, "/privacy/"):
        family.open(path)


def test_thinking_ahead_through_every_form(family):
    family.start("ahead")
    family.answer_all(risk_answers(age=70, country="IN", rem_sleep_disorder=1, systolic_bp=None))
    family.finish()
    family.fill("future", future_answers(stroke=None))
    family.fill("plan", {"everyday_factors": ["hearing", "smoking"]})
    assert_pdf_is_hindi(family)


def test_errors_queries_and_the_urgent_page(family):
    def refused(answers):
        screen = family.screen
        family.answer(family.step, answers)
        assert family.screen == screen
        return family.text

    family.start("ahead")
    family.tap("main button.button")
    assert "टिक करें" in family.page.inner_text(".error")
    family.answer_all({}, stop_at="about")
    assert "तक की कोई संख्या" in refused(UK_WOMAN | {"age": 700, "education_years": ""})
    family.answer_all(UK_WOMAN, stop_at="body_size")
    assert "62 कम ही होता है" in refused({"bmi": 62})
    assert "बाकी जवाबों से" in refused({"bmi": 20, "height_cm": 150, "weight_kg": 90})
    family.open(f"{family.link}risk/systolic_bp/")
    assert "130 mmHg" in refused({"systolic_bp": 13})
    family.open(f"{family.link}risk/urgent_signs/")
    family.page.uncheck("[value=none]")
    family.answer_all({"urgent_signs": ["sudden_confusion"]})
    assert "999 पर फ़ोन करें" in family.text
    assert_pdf_is_hindi(family)


def test_a_refusal_and_a_second_phone(family):
    family.start("changes")
    family.answer_all(WORRYING)
    family.do_half("orientation", {"agreed": 0})
    family.tap("[name=invite][value=informant]")
    family.open(shared_link(family, "#informant"))
    family.tap("main a.button")
    family.answer_all(dict.fromkeys(IQCODE_ITEMS, 2))
    assert "कहीं आपका मतलब “बिगड़ा है”" in family.text
    family.tap("#finish button")
    assert "धन्यवाद" in family.text


@pytest.mark.parametrize(
    "changes",
    [{}, {"age": 55}, {"age": 62, "rapid_decline": 1}, {"informant_years": 2, "knows_year": 0}],
    ids=["no signs", "too young", "soon", "doubtful"],
)
def test_a_repeat_with_each_other_result(family, server, changes):
    answers = memory_answers(**changes)
    done = RemoteFamily(server.url)
    done.memory_check(answers)
    done.post({}, f"{done.link}again/")
    done.answer_all(answers)
    done.both_halves(answers)
    family.open(done.link)
    assert "पिछली जाँच से तुलना" in family.text
    assert_pdf_is_hindi(family)


def test_switching_language_keeps_the_answers_and_errors_follow(new_page, server):
    family = PhoneFamily(new_page(locale="en-GB"), server.url)
    too_many_years = {"informant_years": 500}
    family.start("changes")
    family.answer_all(WORRYING)
    family.begin_half("informant")
    family.answer(family.step, too_many_years)
    assert "Enter a number from 0 to 120" in family.text

    family.tap("header [value=hi]")
    family.answer(family.step, too_many_years)
    assert "0 से 120 तक की कोई संख्या लिखें" in family.text
    family.answer_all(WORRYING, stop_at="iqcode_3")

    family.tap("header [value=en]")
    assert family.screen == "iqcode_3"
    family.tap("text=Back")
    assert "A bit worse" in family.page.inner_text(".chosen")
    family.open(f"{family.link}memory/about/")
    assert family.page.input_value("[name=age]") == "82"
