"""What spreadsheets, old files and second tabs do to an admin's wording."""

import io
from itertools import pairwise

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from modeling.tables import TableError
from screening.languages.coverage import Coverage
from screening.languages.lines import Line
from screening.records import translations
from screening.records.models import Translation
from screening.review.languages import sheet
from tests.support.languages import ENGLISH, YOURS, Translator, as_csv, rows_of, word

pytestmark = pytest.mark.review
HEADINGS = ["Line", "English", "Your wording"]
NOW, SOME = "This needs medical help now.", "These answers show some changes."


def row_for(english, yours):
    return [Line(english).code, english, yours]


def read(content, code="ml", wording=None, name="wording.csv"):
    upload = sheet.Upload(Coverage(code, wording or {}))
    upload.read(SimpleUploadedFile(name, content))
    return upload


def downloaded(code, wording):
    file = io.BytesIO()
    sheet.write(file, Coverage(code, wording))
    return file.getvalue()


@pytest.mark.parametrize(
    ("yours", "saved_as", "opened_as"),
    [
        ("ഉടൻ വൈദ്യസഹായം വേണം.", "cp1252", "cp1252"),
        ("Tɨmɨ ayuda.", "cp1252", "cp1252"),
        ("Necesita atención médica ya.", "mac_roman", "cp1252"),
        ("Necesita atención médica ya.", "cp850", "cp1252"),
        ("Necesita atención médica ya.", "utf-8", "cp1252"),
        ("ഉടൻ വൈദ്യസഹായം വേണം.", "utf-8", "latin-1"),
        ("Necesita atención médica ya.", "cp1252", "utf-8"),
    ],
)
def test_a_file_whose_letters_were_lost_in_saving_is_refused_whole(yours, saved_as, opened_as):
    damaged = yours.encode(saved_as, "replace").decode(opened_as, "replace")
    with pytest.raises(TableError, match=r"Row 3.*XLSX"):
        read(as_csv([HEADINGS, row_for("Continue", "Seguir"), row_for(NOW, damaged)]))


@pytest.mark.parametrize("code", ["hi", "es"])
def test_our_own_translations_pass_every_check(code):
    entries = Coverage(code, {}).entries
    rows = [HEADINGS, *([each.code, each.english, each.ours] for each in entries)]
    assert read(as_csv(rows), code).faults == []


def test_a_column_that_slipped_against_the_others_is_refused_whole():
    entries = Coverage("es", {}).entries[:600]
    slipped = pairwise(entries)
    rows = [HEADINGS, *([each.code, each.english, below.ours] for each, below in slipped)]
    with pytest.raises(TableError, match="beside the wrong English"):
        read(as_csv(rows), "es")


@pytest.mark.parametrize(
    ("yours", "cause"),
    [
        ("\N{ZERO WIDTH JOINER}", "no words"),
        ("0", "no words"),
        ("#¿NOMBRE?", "formula"),
        ("Err:502", "formula"),
        ("ചില മാറ്റങ്ങളുണ്ട്.", "reads the same"),
    ],
)
def test_what_would_show_as_a_blank_or_as_other_advice_is_refused(yours, cause):
    upload = read(as_csv([HEADINGS, row_for(NOW, yours)]), wording={SOME: "ചില മാറ്റങ്ങളുണ്ട്."})
    ((row, _english, found),) = upload.faults
    assert (row, cause in found, upload.wording) == ("2", True, {})


def test_a_sentence_left_in_english_is_taken_and_pointed_out():
    upload = read(as_csv([HEADINGS, row_for(NOW, NOW)]))
    assert (upload.wording, upload.in_english) == ({NOW: NOW}, ["2"])


def test_another_languages_sheet_is_refused_until_she_names_it_for_this_one():
    rows = as_csv([HEADINGS, row_for("Continue", "Seguir")])
    book = downloaded("es", {NOW: "Ya."})
    for content, name in [(book, "final.xlsx"), (rows, "Copy of memorycheck-wording-es (2).csv")]:
        with pytest.raises(TableError, match="Español"):
            read(content, "hi", name=name)
    assert read(rows, "es-mx", name="memorycheck-wording-es-v2.csv").wording
    assert read(book, "gl", name="memorycheck-wording-gl.xlsx").wording


def test_an_older_download_does_not_undo_what_was_mended_since():
    before = {NOW: "Pida ayuda.", "Continue": "Seguir"}
    rows = rows_of(downloaded("es", before))
    rows = [rows[0], *(row for row in rows if row[ENGLISH] in before)]
    word(rows, "Continue", "Adelante")

    upload = read(as_csv(rows), "es", before | {NOW: "Pida ayuda ahora mismo."})

    assert (upload.wording, upload.outdated) == ({"Continue": "Adelante"}, ["2"])
    assert read(as_csv(rows), "es", {}).wording[NOW] == "Pida ayuda."
    unmarked = [[row[0], row[ENGLISH], row[YOURS]] for row in rows]
    assert read(as_csv(unmarked), "es", {NOW: "Otra."}).wording[NOW] == "Pida ayuda."


def test_a_sheet_is_read_after_the_wording_of_its_headings_is_withdrawn(admin):
    headings = {"Line": "വരി", "English": "ഇംഗ്ലീഷ്", "Your wording": "നിങ്ങളുടെ വാക്കുകൾ"}
    Translation.objects.create(code="ml", name="മലയാളം", state="earlier", wording=headings)
    malayalam = Translator(admin, "ml")
    malayalam.upload([list(headings.values()), row_for("Continue", "തുടരുക")])
    assert translations.latest("ml").wording == {"Continue": "തുടരുക"}


def test_bringing_back_replaces_an_empty_draft_but_never_another_tabs_work(admin):
    earlier = Translation.objects.create(
        code="ml", name="മലയാളം", state="earlier", wording={NOW: "ഉടൻ"}
    )
    malayalam = Translator(admin, "ml")
    malayalam.press("bring_back")
    malayalam.upload([HEADINGS, row_for("Continue", "തുടരുക")])
    assert "meanwhile" in malayalam.post("bring_back", edition=earlier.pk)
    assert translations.latest("ml").wording == {NOW: "ഉടൻ", "Continue": "തുടരുക"}
