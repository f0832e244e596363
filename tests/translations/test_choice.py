"""Which language a family gets."""

import re

import pytest

from tests.support.answers import memory_answers
from tests.support.hindi import english_in, hindi_in, pdf_pages
from tests.support.shortcuts import quick_check

WORRYING = memory_answers(3, 13)


def language_of(family):
    return re.search('<html lang="(.*?)"', family.text)[1]


def pick(family, language):
    family.post({"language": language, "next": family.path}, "/language/")


@pytest.mark.parametrize(
    ("accepted", "language"),
    [
        ("hi", "hi"),
        ("hi-IN,en;q=0.8", "hi"),
        ("xx,hi;q=0.5", "hi"),
        ("en-IN,hi;q=0.9", "en"),
        ("xx", "en"),
        ("", "en"),
    ],
)
def test_the_browsers_language_is_followed(family, accepted, language):
    family.client.defaults["HTTP_ACCEPT_LANGUAGE"] = accepted
    family.open("/")
    assert language_of(family) == language
    assert ("Worried about" in family.text) == (language == "en")
    assert ("इसे परखा नहीं गया है" in family.text) == (language == "hi")


def test_a_picked_language_outlasts_the_browsers(family):
    family.open("/")
    pick(family, "en")
    family.start("changes")
    assert language_of(family) == "en"


def test_a_stored_result_opens_in_either_language(family):
    family.memory_check(WORRYING)
    assert "लगभग 41" in family.text
    pick(family, "en")
    assert "About 41 in 100 people" in family.text


def test_the_doctors_page_can_be_english_when_the_familys_is_hindi(family):
    quick_check(family, WORRYING)
    address = re.search(r'href="([^"]*\?doctor=en)"', family.text)[1]
    for_family, for_doctor = (p.extract_text() for p in pdf_pages(family.open(address).content))
    assert hindi_in(for_family) and english_in(for_family) == []
    assert "3 wrong of 11 asked" in for_doctor and hindi_in(for_doctor) == []


@pytest.mark.parametrize(("country", "is_offered"), [("US", True), ("ZZ", False)])
def test_the_doctors_page_is_english_only_where_doctors_read_it(family, country, is_offered):
    family.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "es-MX,es;q=0.9"
    quick_check(family, WORRYING | {"country": country})
    assert "Un modelo informático tradujo este texto" in family.text
    assert ("?doctor=en" in family.text) == is_offered


def test_a_language_is_never_shown_to_those_for_whom_it_is_not_whole(family):
    family.open("/")
    pick(family, "es")
    assert family.client.get("/staff/login/")["Content-Language"] == "es"
    assert family.client.get("/staff/")["Content-Language"] == "hi"


def test_picking_a_language_leads_to_no_other_site(family):
    reply = family.client.post("/language/", {"language": "xx", "next": "//elsewhere.example/"})
    assert reply.url == "/" and not reply.cookies
