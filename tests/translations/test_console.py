"""A language from the console: its spreadsheet, its faults, and who is offered it."""

import re
from html import unescape
from itertools import cycle

import pytest
from django.test import Client
from django.utils import translation
from django.utils.translation import gettext
from hypothesis import given
from hypothesis import strategies as st

from questionnaires.validation import check
from screening.languages import installed, text
from screening.languages.coverage import Coverage
from screening.languages.lines import Line
from screening.operations.warnings import for_admins
from screening.records import translations
from screening.records.models import AuditEvent, Screening, Translation
from screening.review.languages.preview import EXAMPLES
from tests.support.answers import memory_answers
from tests.support.factories import AccountFactory
from tests.support.hindi import english_in, pdf_pages
from tests.support.journey import ClientFamily
from tests.support.languages import (
    CODE,
    ENGLISH,
    FAMILIES,
    NAME,
    WORKERS,
    YOURS,
    Translator,
    as_csv,
    as_xlsx,
    filled,
    respelt,
    word,
)
from tests.support.shortcuts import quick_check

pytestmark = pytest.mark.review
HEADINGS = ["Line", "Who reads it", "Where it appears", "English", "", "Your wording"]
RANGE = "Enter a number from %(low)s to %(high)s."
CHANGES = "These answers show changes that a doctor should look at."
BY_MODEL = "This language is model-translated from English and has not been validated."


@pytest.fixture
def sindhi(admin):
    return Translator(admin)


@pytest.fixture
def hindi(admin):
    return Translator(admin, "hi")


def opened(path, language):
    return Client(HTTP_ACCEPT_LANGUAGE=language).get(path)


def row_for(english):
    return [Line(english).code, "", "", english, "", ""]


def says(language, english):
    with translation.override(language):
        return gettext(english)


def test_the_sheet_is_sorted_by_who_reads_it_and_says_where(sindhi):
    _headings, *rows = sindhi.download()
    groups = [row[1] for row in rows]
    assert list(dict.fromkeys(groups)) == [*WORKERS, "Staff"]
    assert groups == sorted(groups, key=groups.index)
    where = {row[ENGLISH]: row[1:3] for row in rows}
    assert where[CHANGES] == ["Questions and advice", "The result and its advice (memory)"]
    assert where["Send now"][0] == "Health workers"
    assert where["Audit trail"][0] == "Staff"
    assert len({row[0] for row in rows}) == len(rows)


@pytest.mark.parametrize(
    ("readers", "offered"),
    [(FAMILIES, [CODE, "en", "en"]), (WORKERS, [CODE, CODE, "en"]), (None, [CODE] * 3)],
)
def test_it_is_offered_only_to_those_whose_lines_are_all_there(sindhi, readers, offered):
    rows = filled(sindhi.download(), readers)
    sindhi.upload(rows)
    assert opened("/", CODE)["Content-Language"] == "en"
    sindhi.press("publish", reviewed_by="Dr Soomro")
    pages = [opened(path, CODE) for path in ("/", "/staff/login/", "/staff/")]
    assert [page["Content-Language"] for page in pages] == offered
    assert (NAME in opened("/staff/login/", "en").text) == (offered[1] == CODE)
    assert opened(f"/field/pack/{CODE}", "en").status_code == (200 if offered[1] == CODE else 404)
    assert AuditEvent.objects.filter(action="publish wording", detail=CODE).count() == 1


def test_one_missing_line_keeps_it_from_families_until_a_second_file_brings_it(sindhi):
    rows = filled(sindhi.download(), WORKERS)
    word(rows, CHANGES, None)
    assert "once every line that a family reads" in sindhi.upload(rows)
    sindhi.post("publish", edition=sindhi.edition("discard"), reviewed_by="Dr Soomro")
    assert CODE not in installed.known()
    sindhi.publish([rows[0], *(row for row in filled(rows) if row[ENGLISH] == CHANGES)])
    assert says(CODE, CHANGES) == respelt(CHANGES) and says(CODE, RANGE) == respelt(RANGE)


@pytest.mark.parametrize(
    ("english", "yours", "cause"),
    [
        (RANGE, "%(low)s से", "It must hold %(high)s"),
        (RANGE, "%(low)s से %(hihg)s", "It must hold %(high)s"),
        (RANGE, "%(low) s से %(high)s", "It must hold %(low)s"),
        (RANGE, "%(low)s से %(high)s %s", "Take out %s"),
        (RANGE, "%(low)s से %(high)s, 100% तक", "Take out %,"),
        ("about %s", "लगभग %s %s", "It must hold %s"),
        ("about %s", "लगभग %d", "It must hold %s"),
        (CHANGES, "{0.__class__}", "Take out {"),
        (CHANGES, "<script>alert(1)</script>", "markup"),
        (CHANGES, "डॉक्टर <b>को</b>", "markup"),
        (CHANGES, "#NAME?", "formula"),
        (CHANGES, "क" * 2001, "2000 characters"),
        ("A bit worse", "बहुत बिगड़ा है", "another answer to its question: “Much worse”"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_row_is_refused_by_its_number_and_holds_up_publishing(
    hindi, english, yours, cause
):
    rows = [HEADINGS, [""] * 6, *map(row_for, ["Continue", english])]
    number = word(rows, english, yours)
    word(rows, "Continue", "चलिए")
    assert 'value="publish"' not in hindi.upload(rows)
    assert list(hindi.faults()) == [str(number)]
    assert cause in unescape(hindi.faults()[str(number)])
    assert Translation.objects.get().wording == {"Continue": "चलिए"}
    hindi.post("publish", edition=hindi.edition("discard"), reviewed_by="Dr Rao")
    assert says("hi", "Continue") != "चलिए"


def test_a_sorted_column_a_lost_code_and_a_line_worded_twice_are_caught(hindi):
    headings, first, second, third, *_rest = hindi.download()
    rows = [
        [*first[:ENGLISH], second[ENGLISH], "", "एक"],
        [None, *second[1:YOURS], "दो"],
        [*third[:YOURS], "तीन"],
        [*third[:YOURS], "चार"],
        ["L00000000", "", "", "A line of an earlier release", "", "पाँच"],
    ]
    assert "no such line: 6." in hindi.upload([headings, *rows])
    assert list(hindi.faults()) == ["2", "3", "5"]


def test_another_file_is_refused_and_leaves_the_draft(hindi):
    rows = hindi.download()
    assert "No line is filled in" in hindi.upload(rows)
    word(rows, "Continue", "चलिए")
    hindi.upload(rows)
    assert "no column “Line”" in hindi.upload([["name", "age"], ["Sita", 80]])
    assert "field wrong" in hindi.upload(b"PK\x03\x04 cut short")
    assert Translation.objects.get().wording == {"Continue": "चलिए"}


def test_a_sheet_downloaded_in_hindi_comes_back_as_csv_in_another_order(hindi, admin):
    admin.defaults["HTTP_ACCEPT_LANGUAGE"] = "hi"
    rows = hindi.download()
    del admin.defaults["HTTP_ACCEPT_LANGUAGE"]
    word(rows, "Continue", " चलिए,\nआगे ")
    hindi.publish(as_csv([row[::-1] for row in (rows[0], *rows[:0:-1])], "utf-16"))
    assert says("hi", "Continue") == "चलिए, आगे"


def test_signs_that_html_would_act_on_stay_text(admin):
    english = Translator(admin, "en")
    rows = english.download()
    word(rows, "Console", 'x" onfocus="alert(1)" y=\'z\' < &lt;b')
    english.publish(rows, reviewed_by="<img src=x onerror=alert(1)>")
    assert 'aria-label="x” onfocus=”alert(1)” y=’z’ ‹ & lt;b"' in english.page
    assert "<img src=x" not in english.page + opened("/", "en").text


@given(st.text(alphabet="%%%()sdf.1{}<>&#\"' lowhig"), st.sampled_from([RANGE, "about %s"]))
def test_whatever_is_accepted_can_be_filled_and_holds_no_markup(typed, english):
    for yours in (english + typed, typed + english):
        if not text.fault_in(yours, english):
            shown = text.as_text(yours) % ({"low": 7531, "high": 8642} if "(" in english else 7531)
            assert "7531" in shown and not re.search("[<>\"']", shown) and unescape(shown) == shown


def test_our_hindi_is_replaced_credited_truly_and_comes_back(hindi, family):
    ours, rows = says("hi", "A bit worse"), hindi.download()
    assert next(row[4] for row in rows if row[ENGLISH] == "A bit worse") == ours
    before = opened("/field/pack/hi", "en").text
    word(rows, "A bit worse", "कुछ खराब")
    hindi.upload(as_xlsx(rows))
    assert "required" in hindi.press("publish", reviewed_by=" ")
    hindi.press("publish", reviewed_by="डॉ. राव")

    quick_check(family, memory_answers(3, 13))
    assert says("hi", "Part of this wording was reviewed by %s.") % "डॉ. राव" in family.text
    rest = says("hi", "The rest is model-translated from English and has not been validated.")
    assert rest in family.text and says("hi", BY_MODEL) not in family.text
    assert "कुछ खराब" in family.open(f"{family.link}memory/iqcode_1/").text
    assert "कुछ खराब" in opened("/field/pack/hi", "en").text
    assert check("memory", memory_answers() | {"iqcode_1": "कुछ खराब"}).answers["iqcode_1"] in (
        4,
        "4",
    )

    hindi.press("withdraw")
    assert says("hi", BY_MODEL) in opened("/", "hi").text
    assert opened("/field/pack/hi", "en").text == before
    hindi.press("bring_back")
    hindi.press("publish", reviewed_by="डॉ. राव")
    assert says("hi", "A bit worse") == "कुछ खराब"


@pytest.mark.parametrize("is_by_model", [False, True])
def test_a_whole_wording_is_credited_to_its_reviewer_alone(hindi, is_by_model):
    ticked = {"is_by_model": "on"} if is_by_model else {}
    hindi.publish(filled(hindi.download(), WORKERS), "Dr Rao", **ticked)
    credit = opened("/field/pack/hi", "en").json()["credit"]
    first = [respelt("It was first model-translated.")] * is_by_model
    assert credit == " ".join([respelt("This wording was reviewed by %s.") % "Dr Rao", *first])


def test_a_variety_needs_only_the_lines_in_which_it_differs(admin):
    fiji = Translator(admin, "hi-fj")
    rows = fiji.download()
    word(rows, "Continue", "चलो")
    fiji.publish(rows)
    assert opened("/", "hi-FJ,hi;q=0.9")["Content-Language"] == "hi-fj"
    assert opened("/", "hi-IN")["Content-Language"] == "hi"
    assert says("hi-fj", "Continue") == "चलो" != says("hi", "Continue")
    assert says("hi-fj", CHANGES) == says("hi", CHANGES)


def test_only_the_draft_that_she_saw_is_published_and_only_once(hindi):
    rows = [HEADINGS, row_for("Continue")]
    word(rows, "Continue", "चलिए")
    hindi.upload(rows)
    seen = hindi.edition("publish")
    word(rows, "Continue", "चलो")
    hindi.upload(rows)
    newer = hindi.edition("publish")
    assert "meanwhile" in hindi.post("publish", edition=seen, reviewed_by="Dr Rao")
    for _press in range(2):
        hindi.post("publish", edition=newer, reviewed_by="Dr Rao")
    assert list(Translation.objects.values_list("state", flat=True)) == ["published"]


def test_a_draft_is_previewed_for_every_form_and_reaches_nobody_else(sindhi, admin):
    sindhi.upload(filled(sindhi.download(), FAMILIES))
    forms = re.search('name="form">.*?</select>', admin.get(f"{sindhi.path}preview/").text, re.S)
    for form, example in zip(re.findall(r'value="(\w+)"', forms[0]), cycle(EXAMPLES)):
        page = admin.get(f"{sindhi.path}preview/", {"form": form, "example": example}).text
        assert f'lang="{CODE}" dir="rtl"' in page and respelt("Continue") in page
        assert "Audit trail" in page
    for sheet in pdf_pages(admin.get(f"{sindhi.path}preview.pdf").content):
        assert sheet.extract_text() and english_in(sheet.extract_text()) == []
    assert opened("/", CODE)["Content-Language"] == "en"
    assert not Screening.objects.exists()


def test_a_line_that_a_release_adds_ends_the_offer_and_the_admin_is_told(sindhi):
    sindhi.publish(filled(sindhi.download(), WORKERS))
    assert not any(NAME in warning for warning in for_admins())
    row = Translation.objects.get()
    del row.wording["Send now"]
    row.save()
    installed.install()
    translations.refresh()
    assert opened("/", CODE)["Content-Language"] == CODE
    assert opened(f"/field/pack/{CODE}", "en").status_code == 404
    assert any(NAME in warning for warning in for_admins())


def test_a_language_that_no_library_knows_works_by_the_name_that_she_gives(admin):
    assert "no language of that name" in admin.post("/staff/languages/", {"code": "../x"}).text
    assert "no name for this" in admin.post("/staff/languages/", {"code": "qaa"}).text
    assert admin.post("/staff/languages/", {"code": "malayalam"}).url == "/staff/languages/ml/"
    admin.post("/staff/languages/", {"code": "qaa", "name": "بولي"})
    own = Translator(admin, "qaa")
    own.publish(filled(own.download(), FAMILIES))
    family = ClientFamily(Client())
    assert "بولي</button>" in family.open("/").text
    family.post({"language": "qaa", "next": "/"}, "/language/")
    family.memory_check(memory_answers(3, 13))
    assert respelt(CHANGES) in family.text and 'dir="rtl"' in family.text
    assert Screening.objects.get().language == "qaa"


def test_a_decimal_comma_never_reaches_a_chart(admin):
    french = Translator(admin, "fr")
    french.publish(filled(french.download(), FAMILIES))
    family = ClientFamily(Client(HTTP_ACCEPT_LANGUAGE="fr"))
    quick_check(family, memory_answers(3, 13))
    widths = re.findall('<rect[^>]* width="(.*?)"', family.text)
    assert any(float(width) % 1 for width in widths) and all(map(float, widths))


def test_only_an_admin_may(db):
    reviewer = Client()
    reviewer.force_login(
        AccountFactory(role="reviewer"), "django.contrib.auth.backends.ModelBackend"
    )
    for page in ("", "hi/", "hi/wording.xlsx", "hi/preview/", "hi/preview.pdf"):
        assert reviewer.get(f"/staff/languages/{page}").status_code == 403


def test_what_a_language_lacks_is_the_same_whatever_its_admin_reads():
    tallies = []
    for reading in ("en", "hi"):
        with translation.override(reading):
            tallies.append(Coverage("ml", {}).tallies())
    assert tallies[0] == tallies[1]
