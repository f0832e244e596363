"""Every line of wording, read from the source that is running, so that none can be out of date."""

import ast
import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from django.utils import dates, translation

from screening import assets
from screening.languages.places import DATES, PLACES, Place, Readers, place_of

# As gettext joins a context to its line.
CONTEXT = "\x04"
MARKER = re.compile(r"_|(?P<plural>n)?(?P<context>p)?gettext(_lazy|_noop)?")
# What Django turns a template's tags into, for xgettext.
TEMPLATE_CALL = re.compile(r"""\b(?:_|n?p?gettext)\((?:u?(['"])(?:\\.|(?!\1).)*\1(?:, )?)+""")


@dataclass
class Line:
    # As a catalogue knows it.
    key: str
    plural: str = ""
    # For each place, the names of its files in which the line stands.
    places: dict[Place, list[str]] = field(default_factory=dict)

    @cached_property
    def english(self) -> str:
        return self.key.rpartition(CONTEXT)[2]

    @cached_property
    def readers(self) -> Readers:
        return min(place.readers for place in self.places)

    @property
    def is_a_month(self) -> bool:
        return DATES in self.places

    @cached_property
    def code(self) -> str:
        """Begins with a letter, or a spreadsheet would take some for numbers."""
        return "L" + hashlib.sha256(self.key.encode()).hexdigest()[:8]


def source_files() -> dict[str, Path]:
    """By their paths in a checkout, which a wheel lays out differently."""
    packages = [
        assets.PACKAGE.parent / name for name in ("questionnaires", "screening", "modeling")
    ]
    templates = assets.ROOT / "templates"
    found = [(folder, path) for folder in packages for path in folder.rglob("*.py")]
    found += [(templates, path) for path in templates.rglob("*.html")]
    return {path.relative_to(folder.parent).as_posix(): path for folder, path in sorted(found)}


def marked_in(path: Path) -> Iterator[tuple[str, str]]:
    """Each key with its plural, in the order in which they stand."""
    source = path.read_text(encoding="utf-8")
    if path.suffix == ".html":
        calls = TEMPLATE_CALL.finditer(translation.templatize(source))
        source = "\n".join(f"{call[0]})" for call in calls)
    elif "gettext" not in source:
        return
    nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset)):
        marker = MARKER.fullmatch(getattr(node.func, "id", getattr(node.func, "attr", "")))
        if not marker:
            continue
        length = 1 + bool(marker["context"]) + bool(marker["plural"])
        texts = [str(each.value) for each in node.args[:length] if isinstance(each, ast.Constant)]
        if len(texts) == length:
            plural = texts.pop() if marker["plural"] else ""
            yield CONTEXT.join(texts), plural


def topic_of(path: str) -> str:
    """A form's folder says more than the name of a file in it."""
    parts = Path(path).with_suffix("").parts
    is_of_a_form = parts[1] == "instruments" and len(parts) > 3
    return (parts[2] if is_of_a_form else parts[-1]).replace("_", " ").strip()


def month_names() -> list[str]:
    with translation.override(None):
        return [str(name) for names in (dates.MONTHS, dates.MONTHS_3) for name in names.values()]


@cache
def all_lines() -> list[Line]:
    """Sorted by who reads them. It takes about a second, so only an uploaded language asks."""
    files = sorted(source_files().items(), key=lambda each: PLACES.index(place_of(each[0])))
    lines: dict[str, Line] = {}
    for name, path in files:
        place, topic = place_of(name), topic_of(name)
        for key, plural in marked_in(path):
            topics = lines.setdefault(key, Line(key, plural)).places.setdefault(place, [])
            if topic not in topics:
                topics.append(topic)
    for month in month_names():
        lines.setdefault(month, Line(month)).places[DATES] = []
    return sorted(lines.values(), key=lambda line: line.readers)
