import re

import pytest
from pypdf import PdfReader

from questionnaires.memory_scores import IQCODE_ITEMS, ORIENTATION_ITEMS
from tests.support.answers import UK_WOMAN, future_answers, memory_answers, risk_answers
from tests.support.browser import assert_accessible
from tests.support.journey import PhoneFamily, RemoteFamily

pytestmark = pytest.mark.browser

WORRYING = memory_answers(3, 13)


@pytest.fixture(params=[True, False], ids=["scripts on", "scripts off"])
def scripts(request):
    return request.param


@pytest.fixture(scope="module")
def pages_checked():
    return set()


@pytest.fixture
def phone(new_page, server, scripts, pages_checked):
    """Opens a phone. With scripts on, which axe needs, it checks each different page it meets."""
    faults = []

    def check_page(page):
        # Most questions differ only in their words.
        content = re.sub(r'"[^"]*"|>[^<]*', "", page.inner_html("main"))
        if scripts and content not in pages_checked:
            assert_accessible(page)
            pages_checked.add(content)

    def open_phone():
        page = new_page(java_script_enabled=scripts)
        page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda r: r.url.startswith(server.url) or faults.append(r.url))
        return PhoneFamily(page, server.url, check_page)

    yield open_phone
    assert faults == []


@pytest.fixture
def family(new_page, server):
    return PhoneFamily(new_page(), server.url)


def at_the_halves(family):
    family.start("changes")
    family.answer_all(WORRYING)
    return family


def saved_pdf_text(family):
    with family.page.expect_download() as download:
        family.page.click("text=Save the report")
    return [
        " ".join(page.extract_text().split()) for page in PdfReader(download.value.path()).pages
    ]


def test_the_whole_journey_with_its_pdf_sharing_and_deletion(phone):
    family = phone()
    family.memory_check(WORRYING | {"examples": "<i>=1+1</i>"}, name="=1+1 <b>Test</b>")
    link = family.link
    assert "About 41 in 100 people" in family.text and "=1+1 <b>Test</b>" in family.text
    assert family.page.locator("svg.bar:visible").count() == 2
    for_family, for_doctor = saved_pdf_text(family)
    assert "About 41 in 100 people" in for_family
    assert "3 wrong of 11" in for_doctor and "<i>=1+1</i>" in for_doctor

    family.page.click("text=Show this to a relative")
    family.tap("text=Make a read-only link")
    relative = phone()
    relative.open(re.search("/c/.*", family.page.inner_text("#share .copy"))[0])
    assert "About 41 in 100 people" in relative.text and "Delete" not in relative.text

    family.tap("text=Come back later")
    family.tap("text=Delete everything")
    family.open(link)
    relative.open(relative.link)
    assert "not here" in family.text and "not here" in relative.text


def test_the_informant_alone_after_a_refusal(phone):
    family = at_the_halves(phone())
    family.do_half("orientation", {"agreed": 0})
    assert "It is all right that they said no" in family.text
    family.do_half("informant", WORRYING)
    family.tap("text=Get a result from one half")
    family.answer_all(WORRYING)
    family.finish()
    assert "From the answers about them alone" in family.text
    assert "a doctor should look at" in family.text


def test_two_phones(phone):
    family, sister = at_the_halves(phone()), phone()
    family.tap("[name=invite][value=informant]")
    sister.open(re.search("/c/.*", family.page.inner_text(".copy"))[0])
    sister.tap("text=Start")
    sister.answer_all(WORRYING, stop_at="iqcode_8")
    family.do_half("orientation", WORRYING)
    sister.answer_all(WORRYING)
    sister.tap("text=Send my answers")
    assert "Thank you" in sister.text

    family.open(family.link)
    family.answer_all(WORRYING)
    family.finish()
    assert "About 41 in 100 people" in family.text


def test_thinking_ahead_through_every_form(phone):
    family = phone()
    family.start("ahead")
    family.answer_all(risk_answers(age=60, education_years=14, depression=1, systolic_bp=None))
    family.finish()
    family.tap("text=Look 14 years ahead")
    family.answer_all(future_answers())
    family.finish()
    family.tap("text=Make a prevention plan")
    family.answer_all({"everyday_factors": ["smoking"]})
    family.finish()
    pdf = " ".join(saved_pdf_text(family))
    for expected in ("What raised and lowered it", "about 3 may get dementia", "stop tobacco"):
        assert expected in family.text and expected in pdf


def test_errors_queries_the_urgent_page_and_the_notice(phone):
    family = phone()
    family.open("/privacy/")
    family.start("ahead")
    family.tap("text=Continue")
    assert "Tick any that are true" in family.page.inner_text(".error")
    family.answer_all(UK_WOMAN, stop_at="body_size")
    family.answer(family.step, {"bmi": 62})
    assert "62 is unusual" in family.text
    family.tap("button:text('Continue')")
    assert family.screen == "systolic_bp"
    family.open(f"{family.link}risk/urgent_signs/")
    family.page.uncheck("[value=none]")
    family.answer_all({"urgent_signs": ["sudden_confusion"]})
    assert "Call 999" in family.text


def test_a_repeat_shows_both_dates_on_the_page_and_in_the_pdf(phone, server):
    earlier = RemoteFamily(server.url)
    earlier.memory_check(memory_answers())
    family = phone()
    family.open(earlier.link)
    family.page.click("text=Check again in 6 months")
    family.tap("text=Check again now")
    family.answer_all(WORRYING)
    family.both_halves(WORRYING)
    *for_family, for_doctor = saved_pdf_text(family)
    assert re.search("3 wrong of 11.*The last check.*0 wrong of 11", for_doctor)
    for text in (" ".join(family.text.split()), " ".join(for_family)):
        assert re.search("Beside the last check.*0 wrong of 11.*3 wrong of 11.*be noise", text)


def test_explore_loads_plotly_only_when_asked(phone, scripts, server):
    done = RemoteFamily(server.url)
    done.memory_check(WORRYING)
    family = phone()
    family.open(done.link)
    explore = family.page.locator("button[data-explore]")
    assert explore.is_visible() == scripts
    if scripts:
        assert family.page.evaluate("window.Plotly === undefined")
        explore.click()
        explore.wait_for(state="hidden")
        assert family.page.locator(".plot:visible :text('This result')").count() == 2
        assert_accessible(family.page)


def test_imperial_units_local_digits_and_decimal_commas_give_the_metric_result(family):
    def result_with(**typed):
        family.start("ahead")
        family.answer_all(risk_answers(**{"bmi": None, "depression": 1, **typed}))
        checked = family.text
        family.finish()
        return checked, family.text.replace(family.link, "")

    imperial = result_with(height_ft=5, height_in=4, weight_st=10, weight_lb=3)[1]
    assert imperial == result_with(height_cm="162,56", weight_kg=64.86)[1]
    assert "(BMI): 24.5" in imperial
    checked, result = result_with(age="७२", bmi="23,5")
    assert re.search(r"Age:\s+72\n", checked) and "(BMI): 23.5" in result


def test_after_20_answers_back_reload_or_a_killed_tab_returns_to_all_20(family, new_page, server):
    at_the_halves(family).do_half("orientation", WORRYING)
    family.begin_half("informant")
    family.answer_all(WORRYING, stop_at="iqcode_10")
    family.page.go_back()
    family.page.reload()
    assert family.screen == "iqcode_9" and "A bit worse" in family.page.inner_text(".chosen")
    family.tap("text=Back")
    assert family.screen == "iqcode_8"

    link = family.link
    family.page.context.close()
    family = PhoneFamily(new_page(), server.url)
    family.open(link)
    assert family.screen == "iqcode_10"
    for name in [*ORIENTATION_ITEMS, *IQCODE_ITEMS[:9]]:
        family.open(f"{link}memory/{name}/")
        assert family.page.get_attribute(".chosen", "value") == str(WORRYING[name])


def test_the_next_check_on_the_same_phone_starts_blank(family):
    at_the_halves(family).do_half("orientation", WORRYING)
    family.start("changes")
    for slug in ("urgent_signs", "about", "knows_year"):
        family.open(f"{family.link}memory/{slug}/")
        assert family.page.locator(":checked, .chosen").count() == 0
        assert not any(box.input_value() for box in family.page.locator(".number").all())


def test_the_check_works_by_keyboard_at_320_px_and_double_text(new_page, server):
    page = new_page(viewport={"width": 320, "height": 568})
    page.add_init_script(
        "addEventListener('DOMContentLoaded',"
        " () => document.documentElement.style.fontSize = '200%')"
    )
    family = PhoneFamily(page, server.url)

    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("s => document.activeElement.matches(s)", selector):
                return
        raise AssertionError(f"the keyboard cannot reach {selector}")

    def press(selector):
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
        options = page.locator(".option")
        assert page.get_by_role("group").locator(".option").count() == options.count()
        assert all(text.strip() for text in options.all_inner_texts())
        tab_to(selector)
        with page.expect_navigation():
            page.keyboard.press("Enter")

    def enter(**keys):
        for name, typed in keys.items():
            tab_to(f"[name={name}], [value={name}]")
            page.keyboard.type(typed)
        press("main button.button")

    family.open("/")
    press("[value=changes]")
    enter(none=" ")
    enter(age="82", sex=" ", country=" ", education_years="12")
    press("#informant > a")
    enter(informant=" ", informant_years="40")
    for _ in IQCODE_ITEMS:
        press("[value='5']")
    press("main > .quiet")
    press("[value=years]")
    enter(none=" ")
    enter(none=" ")
    press("#finish button")
    assert "a doctor should look at" in family.text
    assert page.evaluate("getComputedStyle(document.body).fontSize") == "36px"
    assert_accessible(page)
