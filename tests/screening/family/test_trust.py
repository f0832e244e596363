"""Who is behind the site, how good the check is, whom to call and what happens next."""

import gzip
import json
import re

import pytest
from django.template.loader import render_to_string

from modeling.catalogue import parse
from screening.assets import ROOT
from screening.instruments import MAIN
from screening.operations import warnings
from screening.records import model_versions
from tests.support.answers import memory_answers
from tests.support.browser import assert_accessible
from tests.support.journey import RemoteFamily, complete_memory_check
from tests.support.reports import pdf_words, plain
from tests.support.shortcuts import quick_check


def numbers_in_the_red_box(html):
    box = re.search(r'<div class="card verdict urgent">.*?</div>', html, re.S)[0]
    return re.findall(r'href="tel:(\d+)"', box), plain(box)


def href(html, words):
    return re.search(rf'href="([^"]*)"[^>]*>\s*{words}', html)[1]


def test_the_operator_is_named_on_every_page_and_every_sheet(family, settings):
    settings.OPERATOR_NAME, settings.OPERATOR_CONTACT = "Hill <Valley>", "help@example.org"
    quick_check(family, memory_answers(3, 13))
    link = family.link
    for path in ["/", "/about/", "/staff/login/", "/nowhere/", f"{link}result/"]:
        family.open(path)
        assert "Run by Hill &lt;Valley&gt;." in family.text, path
        assert 'href="mailto:help@example.org"' in family.text, path
    sheets = pdf_words(family.open(f"{link}report.pdf").content)
    assert [sheet.count("Run by Hill <Valley>. help@example.org") for sheet in sheets] == [1, 1]


@pytest.mark.parametrize(
    ("contact", "links"),
    [
        ("+91 11 2345-6789", ["tel:+911123456789"]),
        ("https://example.org/contact", ["https://example.org/contact"]),
        ("4 Mill Lane, Leeds", []),
        ("javascript:alert(1)@x", []),
    ],
)
def test_a_contact_is_a_link_only_if_a_phone_can_open_it(settings, contact, links):
    settings.OPERATOR_CONTACT = contact
    html = render_to_string("operator.html")
    assert re.findall('href="(.*?)"', html) == links and contact in plain(html)


def test_admins_of_a_public_site_are_told_until_the_operator_is_named(db, settings):
    settings.PUBLIC_URL = "https://memory.example.org"
    assert any("OPERATOR_NAME" in warning for warning in warnings.for_admins())
    settings.OPERATOR_NAME, settings.OPERATOR_CONTACT = "Hill Valley", "help@example.org"
    assert not any("OPERATOR_NAME" in warning for warning in warnings.for_admins())


def test_about_quotes_the_advices_figures_from_the_models_card(family):
    card = (ROOT / "modeling/bundled/memory/card.md").read_text()
    row = re.search(r"`see_doctor` \| ([\d.]+) .*? \| ([\d.]+) ", card)
    found, cleared = (round(100 * float(figure)) for figure in row.groups())
    quick_check(family, memory_answers())
    family.open(href(family.text, "How this check works"))
    text = plain(family.text)
    assert f"told about {found} to see a doctor, and missed about {100 - found}" in text
    assert f"also told about {100 - cleared} to see a doctor" in text
    assert "276 people, of whom 138" in text and "not been clinically validated" in text


@pytest.mark.parametrize(
    ("figures", "said", "unsaid"),
    [
        ({"see_doctor_sensitivity": 0.8, "see_doctor_specificity": 1}, "missed about 20", "India"),
        ({}, "figures below are for the standard one", "missed about 20"),
    ],
)
def test_about_follows_the_model_in_use(family, admin_user, figures, said, unsaid):
    document = MAIN.bundled_model().document | {"cohort": "Ours"}
    document = json.loads(json.dumps(document))
    document["figures"] = {"people": 500, "cases": 90, **figures}
    document["lines"]["both"]["intercept"] += 0.1 + len(figures)
    chosen = model_versions.store(model=parse(MAIN.slug, document), actor=admin_user)
    model_versions.activate(form=MAIN.slug, chosen=chosen, actor=admin_user)
    family.open("/about/")
    assert said in plain(family.text) and unsaid not in plain(family.text)


@pytest.mark.parametrize("words", ["MemoryCheck<", "Privacy", "About this check"])
def test_the_logo_and_the_notices_lead_back_to_the_question(family, words):
    family.start("changes")
    family.answer_all(memory_answers(), stop_at="about")
    question = family.path
    family.open(href(family.text, words))
    if family.path != question:
        family.open(href(family.text, "Back to your check"))
    assert family.path == question


def test_reading_a_notice_does_not_lose_the_site(family, site):
    family.open(f"/s/{site.code}/")
    family.open(href(family.text, "Privacy"))
    assert href(family.text, "Go to the start") == f"/s/{site.code}/"


@pytest.mark.parametrize(
    ("default", "browser_says", "first", "named"),
    [("IN", "en-US", "112", "India"), ("", "fr,en-GB;q=0.8", "999", "United Kingdom")],
)
def test_the_red_box_leads_with_the_likely_number_and_says_whose_it_is(
    family, settings, default, browser_says, first, named
):
    settings.DEFAULT_COUNTRY = default
    family.client.defaults["HTTP_ACCEPT_LANGUAGE"] = browser_says
    family.start("changes")
    family.post({"urgent_signs": "stroke_signs"})
    numbers, text = numbers_in_the_red_box(family.text)
    assert numbers[0] == first and sorted(numbers) == ["112", "911", "999"]
    assert f"Call {first} {named}" in text


def test_a_sites_link_gives_its_countrys_number_alone(family, site, settings):
    settings.DEFAULT_COUNTRY = "US"
    family.start("changes", home=f"/s/{site.code}/")
    family.post({"urgent_signs": "danger"})
    assert numbers_in_the_red_box(family.text)[0] == ["112"]


@pytest.mark.parametrize(
    ("country", "numbers", "is_led"), [("GB", 1, True), (None, 3, True), ("ZZ", 3, False)]
)
def test_the_urgent_card_never_guesses_against_their_word(
    db, rf, settings, country, numbers, is_led
):
    settings.DEFAULT_COUNTRY = "US"
    html = render_to_string("family/urgent_now.html", {"country": country}, rf.get("/"))
    assert len(numbers_in_the_red_box(html)[0]) == numbers
    assert ("danger call" in html) == is_led


@pytest.mark.parametrize(
    ("country", "whom"),
    [("GB", "their GP"), ("US", "primary care"), ("IN", "ASHA"), ("ZZ", "usual doctor, or")],
)
def test_whom_to_book_with_follows_the_country_on_the_page_and_the_pdf(family, country, whom):
    quick_check(family, memory_answers(3, 13, country=country))
    assert whom in plain(family.text)
    assert whom in pdf_words(family.open(f"{family.link}report.pdf").content)[0]


def test_the_message_carries_the_urgency_and_their_words_but_no_link(family):
    answers = memory_answers(3, 13, onset="weeks", examples="Left <the> tap on")
    quick_check(family, answers, name="Rose Hill")
    message = plain(re.search(r'<div class="copy".*?</div>', family.text, re.S)[0])
    for part in ["Rose Hill, aged 82", "in the next few days", "Left <the> tap on"]:
        assert part in message
    assert family.link not in message


def test_the_home_page_and_its_styles_leave_room_for_the_scripts(family):
    family.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "hi"
    assert len(gzip.compress(family.open("/").content)) < 7500


@pytest.mark.browser
def test_the_home_page_is_styled_without_waiting_for_a_file(server, new_page):
    page = new_page()
    page.route("**/*.css", lambda route: route.abort())
    page.goto(server.url)
    assert page.evaluate("getComputedStyle(document.body).margin") == "0px"


@pytest.mark.browser
def test_the_message_is_copied_whole_and_in_english_too(server, new_page):
    family = complete_memory_check(server.url)
    page = new_page(locale="hi", permissions=["clipboard-read", "clipboard-write"])
    page.goto(server.url + family.path)
    english = page.locator("details:has(.copy[lang=en])")
    english.locator("summary").click()
    english.locator("[data-copy]").click()
    english.locator("[role=status]:not(:empty)").wait_for()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("Hello.") and copied.endswith("Thank you.") and "\n\n" in copied


@pytest.mark.browser
@pytest.mark.parametrize(("scheme", "width"), [("dark", 320), ("light", 1280)])
def test_the_pages_are_accessible_in_the_dark_and_on_a_wide_screen(server, new_page, scheme, width):
    paths = ["/", "/about/", "/asking/"]
    for answers in [memory_answers(), memory_answers(2), memory_answers(3, 13)]:
        family = RemoteFamily(server.url)
        family.memory_check(answers)
        paths.append(family.path)
    paths += [f"{family.link}memory/{screen}/" for screen in ("about", "iqcode_2", "halves")]
    family.start("changes")
    family.post({"urgent_signs": "danger"})
    page = new_page(color_scheme=scheme, viewport={"width": width, "height": 720}, locale="en-GB")
    for path in [*paths, family.path]:
        page.goto(server.url + path)
        assert_accessible(page)
