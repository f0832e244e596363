"""Devanagari in PDFs, judged by the glyphs drawn, since extracted text hides bad shaping."""

import pytest
from fontTools.ttLib import TTFont

from screening.results.fonts import FONTS
from tests.support.answers import memory_answers
from tests.support.hindi import NAME, pdf_fonts, pdf_pages
from tests.support.shortcuts import quick_check

BOLD = "NotoSansDevanagari-Bold"
# From left to right: each conjunct is one glyph, and the short i comes before its consonants.
WELL_SHAPED = "श्र|ी|म|त|ी|ल|क्ष्|म|ी|ि|त्र|प|ा|ठ|ी"


@pytest.fixture(scope="module")
def letters():
    """What each glyph of the bundled font stands for, by number, from its own substitutions."""
    font = TTFont(FONTS / f"{BOLD}.ttf")
    known = {glyph: chr(code) for code, glyph in font.getBestCmap().items()}
    for lookup in font["GSUB"].table.LookupList.Lookup:
        for table in (getattr(table, "ExtSubTable", table) for table in lookup.SubTable):
            made_from = [(new, [old]) for old, new in getattr(table, "mapping", {}).items()]
            for first, ligatures in getattr(table, "ligatures", {}).items():
                made_from += [(each.LigGlyph, [first, *each.Component]) for each in ligatures]
            for glyph, parts in made_from:
                if isinstance(glyph, str) and all(part in known for part in parts):
                    known.setdefault(glyph, "".join(known[part] for part in parts))
    return {font.getGlyphID(glyph): text for glyph, text in known.items()}


def glyphs_drawn(page, font_name):
    fonts = page["/Resources"]["/Font"]
    for operands, operator in page.get_contents().operations:
        if operator == b"Tf":
            is_wanted = fonts[operands[0]]["/BaseFont"].endswith(f"+{font_name}")
        elif operator == b"TJ" and is_wanted:
            run = b"".join(getattr(part, "original_bytes", b"") for part in operands[0])
            yield from (int.from_bytes(run[start : start + 2]) for start in range(0, len(run), 2))


@pytest.mark.parametrize("language", ["hi", "en"])
def test_a_hindi_name_is_shaped_by_the_bundled_font(family, letters, language):
    family.client.defaults["HTTP_ACCEPT_LANGUAGE"] = language
    quick_check(family, memory_answers(3, 13), name=NAME)
    pdf = family.open(f"{family.link}report.pdf").content
    # Only the fonts of static/fonts/ get this prefix.
    assert all(name.startswith("Own") for name in pdf_fonts(pdf))
    for_family, for_doctor = pdf_pages(pdf)
    assert ("For the family" in for_family.extract_text()) == (language == "en")
    for page in (for_family, for_doctor):
        drawn = [letters.get(glyph, "?") for glyph in glyphs_drawn(page, f"Own{BOLD}")]
        assert WELL_SHAPED in "|".join(text for text in drawn if text.strip())
