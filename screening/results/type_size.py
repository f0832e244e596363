"""The largest type at which a page fits one sheet, by estimate: a second layout is too slow."""

import math
import re
import unicodedata
from typing import NamedTuple

from django.utils.html import strip_tags

# Inside the margins, in points.
PAPER = {"a4": (504, 762), "letter": (521, 712)}
LINE_HEIGHT = 1.35
# In ems: the mean width of a sign, a little over what Latin and Devanagari measure.
SIGN_WIDTH = 0.53
BLOCK = re.compile(r"<(p|li|h\d|tr|figcaption|div(?= class=\"bar-row))\b([^>]*)>(.*?)</\1>", re.S)


class Sheet(NamedTuple):
    smallest: float
    largest: float
    on_two_sheets: float


# A family's page runs on to a second sheet, in larger type, rather than get hard to read.
FAMILY_SHEET = Sheet(11, 15, on_two_sheets=13.5)
DOCTOR_SHEET = Sheet(8, 12, on_two_sheets=8)
# The estimate errs on the long side by about this much.
SLACK = 1.04
# By tag or class, as print.css has them: the type's scale, its share of the width, and the space
# around it in ems.
SHAPES = {
    "p": (1, 1, 0.35),
    "li": (1, 0.96, 0.12),
    "h1": (1.1, 0.95, 0.4),
    "h2": (1.15, 1, 0.6),
    "h3": (1, 1, 0.7),
    "tr": (1, 0.7, 0.35),
    "figcaption": (1, 1, 0.9),
    "div": (0.95, 0.62, 0.1),
    "concern": (1.7, 1, 2.1),
    "action": (1.15, 0.95, 0.8),
    "notice": (1, 0.93, 1.8),
    "hint": (0.9, 1, 0.35),
    "finding": (1, 0.7, 0.4),
    "gravity-2": (1, 0.65, 0.3),
    "method": (0.8, 1, 0.8),
    "tear-off": (1, 0.85, 1.2),
}


def signs_in(html: str) -> int:
    """Without the marks that take no width of their own."""
    text = " ".join(strip_tags(html).split())
    return sum(unicodedata.category(sign) != "Mn" for sign in text)


def type_size(html: str, sheet: Sheet, paper: str) -> float:
    width, height = PAPER[paper]
    blocks = []
    for tag, attributes, content in BLOCK.findall(html):
        *_, shape = (
            SHAPES[name] for name in [tag, *re.findall(r"[\w-]+", attributes)] if name in SHAPES
        )
        blocks.append(
            (shape, signs_in(content.partition("</b>")[2] if "finding" in attributes else content))
        )

    def height_at(points: float) -> float:
        total = 0.0
        for (scale, share, space), signs in blocks:
            signs_a_line = width / (SIGN_WIDTH * scale * points)
            lines = signs / (share * signs_a_line)
            total += points * (math.ceil(lines) * LINE_HEIGHT * scale + space)
        return total

    points = sheet.largest
    while points > sheet.smallest and height_at(points) > height:
        points -= 0.5
    return points if height_at(points) <= height * SLACK else sheet.on_two_sheets
