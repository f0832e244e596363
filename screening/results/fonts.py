"""Which fonts a PDF uses, and what becomes of letters that none of them has.

Ours come first. For other scripts Pango turns to the system's, such as fonts-noto-core.
"""

import re
import subprocess
import unicodedata
from functools import cache

from django.utils.html import escape
from django.utils.translation import gettext as _

from screening.assets import ROOT

FONTS = ROOT / "static" / "fonts"
# Left to itself, Pango draws an Urdu word from two fonts, and its letters do not join.
FALLBACKS = "'Noto Sans Arabic', 'Noto Sans Gujarati', 'Noto Sans Kannada', sans-serif"
# Controls, joiners and spaces are not drawn, so need no glyph.
UNDRAWN = ("Cc", "Cf", "Zs", "Zl", "Zp")


def font_rules() -> str:
    """Every FAMILY-Regular.ttf and FAMILY-Bold.ttf in the folder, so a new script needs no code."""
    faces = {path.as_uri(): path.stem.split("-") for path in sorted(FONTS.glob("*-*.ttf"))}
    rules = [
        f"@font-face {{ font-family: Own{family}; src: url('{uri}');"
        f" font-weight: {'bold' if weight == 'Bold' else 'normal'} }}"
        for uri, (family, weight) in faces.items()
    ]
    families = dict.fromkeys(f"Own{family}" for family, _weight in faces.values())
    return "\n".join([*rules, f"html {{ font-family: {', '.join(families)}, {FALLBACKS} }}"])


def mark_unprintable(html: str) -> str:
    """A name that is left blank looks like no name, so each run of such letters says what it is."""
    missing = "".join(letter for letter in set(html) if not is_printable(letter))
    if not missing:
        return html
    letters = f"[{re.escape(missing)}]+"
    mark = escape(_("[letters that cannot be printed]"))
    return re.sub(f"{letters}(?: +{letters})*", lambda _run: mark, html)


def is_printable(letter: str) -> bool:
    code = ord(letter)
    return (
        letter.isascii()
        or unicodedata.category(letter) in UNDRAWN
        or "VARIATION SELECTOR" in unicodedata.name(letter, "")
        or bool(own_letters() >> code & 1 or system_letters() >> code & 1)
    )


@cache
def own_letters() -> int:
    return letters_of("fc-scan", str(FONTS))


@cache
def system_letters() -> int:
    return letters_of("fc-list", ":fontformat=TrueType") | letters_of("fc-list", ":fontformat=CFF")


def letters_of(program: str, fonts: str) -> int:
    """A bit for each code point, from Fontconfig, which comes with Pango and chooses its fonts."""
    command = [program, "--format=%{charset} ", fonts]
    listed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    bits = 0
    for span in set(listed.split()):
        first, _dash, last = span.partition("-")
        bits |= (2 << int(last or first, 16)) - (1 << int(first, 16))
    return bits
