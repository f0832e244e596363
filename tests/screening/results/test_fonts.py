"""Names in any script, on a machine with the documented fonts and on one with none."""

import io

import pytest
from pypdf import PdfReader

from screening.results import fonts, pdf

MARK = "[letters that cannot be printed]"
NAMES = {
    "Bengali": "লক্ষ্মী দাস",
    "Gurmukhi": "ਗੁਰਪ੍ਰੀਤ ਕੌਰ",
    "Gujarati": "લક્ષ્મી પટેલ",
    "Oriya": "ଲକ୍ଷ୍ମୀ ଦାସ",
    "Tamil": "லட்சுமி அம்மாள்",
    "Telugu": "లక్ష్మి రెడ్డి",
    "Kannada": "ಲಕ್ಷ್ಮಿ ಗೌಡ",
    "Malayalam": "ലക്ഷ്മി നായർ",
    "Arabic": "فاطمہ بیگم",
}


@pytest.fixture
def system_fonts(tmp_path, monkeypatch):
    def use(folder):
        settings = f"<fontconfig><dir>{folder}</dir><cachedir>{tmp_path}</cachedir></fontconfig>"
        (tmp_path / "fonts.conf").write_text(settings)
        monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))

    fonts.system_letters.cache_clear()
    yield use
    fonts.system_letters.cache_clear()


def glyphs_of(content):
    [page] = PdfReader(io.BytesIO(content)).pages
    shown = (operands[0] for operands, name in page.get_contents().operations if name == b"TJ")
    run = b"".join(getattr(part, "original_bytes", b"") for parts in shown for part in parts)
    return [int.from_bytes(run[start : start + 2]) for start in range(0, len(run), 2)]


@pytest.mark.parametrize("name", NAMES.values(), ids=NAMES)
def test_a_name_is_drawn(name):
    assert fonts.mark_unprintable(name) == name
    glyphs = glyphs_of(pdf.html_to_pdf(f"<p>{name}"))
    assert len(set(glyphs)) >= 5
    assert 0 not in glyphs  # a font's sign for a letter that it lacks


def test_without_a_font_the_letters_are_marked_and_the_rest_is_kept(system_fonts, tmp_path):
    system_fonts(tmp_path / "none")
    kept = "<b>José लक्ष्\u200dमी\u00a0"
    assert fonts.mark_unprintable(f"{kept}{NAMES['Tamil']}, 王秀英") == f"{kept}{MARK}, {MARK}"


def test_the_mark_reaches_the_pdf():
    unassigned = "\u0378"
    [page] = PdfReader(io.BytesIO(pdf.html_to_pdf(f"<p>{unassigned}"))).pages
    assert page.extract_text() == MARK
