"""What the text of one cell means."""

import math
import re
import unicodedata

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_SIGNS = str.maketrans(",\N{ARABIC DECIMAL SEPARATOR}\N{FULLWIDTH FULL STOP}\N{MINUS SIGN}", "...-")
_INVISIBLE = dict.fromkeys(map(ord, "\N{BYTE ORDER MARK}\N{ZERO WIDTH SPACE}"))
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def column_name(heading: str) -> str:
    """The name under which a heading is known: " Knows Year" is knows_year."""
    plain = unicodedata.normalize("NFKC", heading).translate(_INVISIBLE)
    return "_".join(plain.lower().split())


def number(text: str) -> float | None:
    """The finite number written in any script's digits, with a decimal point or comma."""
    plain = text.strip().translate(_SIGNS)
    if _NUMBER.fullmatch(plain) and math.isfinite(value := float(plain)):
        return value
    return None


def safe_cell(text: str) -> str:
    """Text for a CSV cell, behind an apostrophe if a spreadsheet would run it."""
    if text[:1].isalnum():
        return text
    runs = text.startswith(("\t", "\r")) or text.lstrip().startswith(_FORMULA_STARTS)
    is_negative_number = runs and text.startswith("-") and _NUMBER.fullmatch(text)
    return f"'{text}" if runs and not is_negative_number else text
