"""What an uploaded line may hold."""

import re
import unicodedata

from django.utils.translation import gettext as _

LONGEST = 2000
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?(?:\.\d)?[sdf]|\{[a-z_]+\}")
# Signs that Python would act on when it fills a sentence.
FORMAT_SIGN = re.compile(r"%%?|[{}]")
MARKUP = re.compile(r"<[/!?a-zA-Z]")
# What is left of letters that were saved in an encoding that lacks them, or opened in another.
LOST_LETTERS = re.compile(
    "|".join(
        [
            r"\?{3}|[^\W\d]\?+[a-z]|\N{REPLACEMENT CHARACTER}",
            # UTF-8 as Windows-1252: Latin accents, then India's scripts, then Arabic.
            r"[ÂÃ][\xa1-\xbf]|à[\xa4-\xb7]|(?:[ØÙ][^\x00-\x7f]){2}",
            # The accents of Excel's CSV for the Macintosh, and for MS-DOS.
            r"[a-z][‡Ž¢¤‚][a-z]",
        ]
    )
)
# A shorter line may be a name, or a word that both languages have.
SENTENCE = re.compile(r"(\S+ ){2,}\S+[.?!]")
_LOOKALIKES = str.maketrans("<>\"'", "‹›”’")


def tidy(text: str) -> str:
    """On one line. Joiners and direction marks stay, since some scripts need them."""
    composed = unicodedata.normalize("NFC", text)
    signs = (" " if unicodedata.category(sign) == "Cc" else sign for sign in composed)
    return re.sub(" +", " ", "".join(signs)).strip()


def as_text(text: str) -> str:
    """Templates escape no translation, so it loses every sign that HTML would act on.

    Escaping would not do: the same line also goes into JSON, spreadsheets and plain text.
    """
    text = re.sub(r'(?<![^\s(])"(?=\S)', "“", text).translate(_LOOKALIKES)
    return re.sub(r"&(?=[#\w])", "& ", text)


def placeholders(text: str) -> list[str]:
    return PLACEHOLDER.findall(text.replace("%%", ""))


def format_signs(text: str) -> set[str]:
    return set(FORMAT_SIGN.findall(re.sub(f"(%%)|{PLACEHOLDER.pattern}", r"\1 ", text)))


def fault_in(text: str, english: str) -> str:
    """Why this cannot stand for the English. Empty if it can."""
    if len(text) > LONGEST:
        return _("Use %s characters or fewer.") % LONGEST
    if MARKUP.search(text):
        return _("This holds markup. Write plain text, with no tags.")
    wanted, given = placeholders(english), placeholders(text)
    if missing := [each for each in wanted if each not in given]:
        return _("It must hold %s, exactly as the English does.") % missing[0]
    if extra := [each for each in given if each not in wanted]:
        return _("Take out %s, which the English does not have.") % extra[0]
    if unnamed(given) != unnamed(wanted):
        return _("It must hold %s, exactly as the English does.") % " ".join(unnamed(wanted))
    if stray := format_signs(text) - format_signs(english):
        return _("Take out %s, which the English does not have.") % min(stray)
    if not given and not any(sign.isalpha() for sign in text):
        return _("This has no words. Type them, or leave the cell empty.")
    return ""


def unnamed(marks: list[str]) -> list[str]:
    """These are filled by their order, so cannot be repeated or change places."""
    return [mark for mark in marks if not mark.startswith(("%(", "{"))]


def is_right_to_left(text: str) -> bool:
    directions = [unicodedata.bidirectional(sign) for sign in PLACEHOLDER.sub("", text)]
    return directions.count("R") + directions.count("AL") > directions.count("L")
