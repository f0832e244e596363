"""Tells which field a heading stands for: by its code, or by our own label in any language."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from modeling.tables import column_name
from questionnaires.fields import Signs
from questionnaires.models import QUESTIONNAIRES
from questionnaires.spelling import label_key, meanings, words_of

# Joins a field and one of its signs in the name of a tick box's column, as REDCap does.
TICK = "___"
LONGEST, MOST_JOINTS = 400, 6
# Headings that registers and other programs use. All others come from our own wording.
COMMON = {
    "id": ["record id", "study id", "participant id"],
    "sex": ["gender", "M/F", "género"],
    "age": ["age in years", "आयु"],
    "education_years": ["education", "schooling", "years of education", "शिक्षा", "escolaridad"],
    "systolic_bp": ["BP", "blood pressure", "SBP"],
}

# In its group or its aside, these make a heading another's: "informant/age", "BP (diastolic)".
SOMEONE_ELSE = {
    *("informant", "carer", "caregiver", "relative", "interviewer", "enumerator", "worker"),
    *("husband", "wife", "spouse", "father", "mother", "informante", "cuidador", "पति", "पिता"),
    *("son", "daughter", "child", "head", "guardian", "asha", "anm", "doctor", "nurse", "facility"),
    *("cuidadora", "familiar", "esposo", "esposa", "hijo", "hija", "encuestador", "promotora"),
    *("आशा", "पत्नी", "बेटा", "बेटी", "मुखिया", "देखभालकर्ता"),
}
NOT_WITH = {
    **dict.fromkeys(["name", "surname", "sex", "birth_date", "education_years"], SOMEONE_ELSE),
    "age": SOMEONE_ELSE | {"onset", "months", "diagnosis", "death", "meses", "inicio"},
    "taken_on": {"next", "due", "referral", "death", "birth", "diagnosis", "proxima"},
    "systolic_bp": {"diastolic"},
}

# As in "7. ", "Q7 ", "B7) ", "(7) " and "2.7 ".
NUMBERING = re.compile(
    r"^\(?(?:q\.? ?|[a-z])?\d{1,3}(?:\.\d\d?)?[a-z]?(?:[.):] *| +)", re.IGNORECASE
)
# As in "Age (Yrs)". One that explains codes, as in "(1=no, 2=yes)", is not to be passed over.
ASIDE = re.compile(r" ?[(\[][^()\[\]=]*[)\]]\W*$")
# Without its joint, iqcode_1_2 would be iqcode_12.
TWO_NUMBERS = re.compile(r"\d[\W_]+\d+\W*$")
IN_A_GRID = re.compile(r"\[(.+)\]$")
# Kobo puts groups before a slash, and ODK before a hyphen or a colon.
GROUP_END = re.compile(r"/|(?<=\w)[-:.](?=[a-z]\w*$)")
TICK_JOINT = re.compile(r"___|\(choice ?=|[/\[:.]|(?<=\w)-(?=\w)", re.IGNORECASE)


def readings(heading: str) -> Iterator[str]:
    """The heading, and then what is left of it without what programs and typists add."""
    ends = list(GROUP_END.finditer(heading))[-MOST_JOINTS:]
    for text in (heading, *(heading[end.end() :] for end in ends)):
        unnumbered = NUMBERING.sub("", text)
        yield from (text, unnumbered, ASIDE.sub("", unnumbered), *IN_A_GRID.findall(text))


class Headings:
    """Names a row of headings, for `open_table`. Make one for each file."""

    def __init__(
        self,
        labels: Mapping[str, Sequence[Any]],
        signs: Mapping[str, Signs] = {},
        chosen: Mapping[str, str] = {},
    ) -> None:
        """
        labels: each field's, the most telling first.
        chosen: what someone has said a heading is, by its label_key. "" is nothing to read.
        """
        self.labels = {name: [name, *own, *COMMON.get(name, ())] for name, own in labels.items()}
        self.chosen = chosen
        self.signs = {name: field.labelled() for name, field in signs.items()}
        self.ticks = [
            f"{name}{TICK}{code}" for name, field in signs.items() for code in field.codes
        ]
        self.known: dict[str, tuple[int, str]] = {}
        for rank in reversed(range(max(map(len, self.labels.values())))):
            ranked = [(own[rank], name) for name, own in self.labels.items() if own[rank:]]
            self.known |= {key: (rank, name) for key, name in meanings(ranked).items()}
        # A sign's own sentence says enough. Its code, such as "driving", does not.
        sentences = meanings(
            (label, f"{name}{TICK}{code}")
            for name, field in signs.items()
            for code, label in field.options
        )
        self.known = {key: (1, name) for key, name in sentences.items()} | self.known
        self.known |= {label_key(tick): (0, tick) for tick in self.ticks}
        self.seen: dict[str, tuple[tuple[int, int], str] | None] = {}

    @classmethod
    def of_form(
        cls,
        form: str,
        others: Mapping[str, Sequence[Any]] | Iterable[str] = (),
        chosen: Mapping[str, str] = {},
    ) -> "Headings":
        fields = QUESTIONNAIRES[form].answer_fields()
        labels = {name: [field.verbose_name, field.short] for name, field in fields.items()}
        signs = {name: field for name, field in fields.items() if isinstance(field, Signs)}
        more = others if isinstance(others, Mapping) else dict.fromkeys(others, ())
        return cls({**more, **labels}, signs, chosen)

    def __call__(self, headings: Sequence[str]) -> list[str | None]:
        """Of two that could be one field, such as "District" and knows_district, the surer is."""
        matches = [self.match(heading) for heading in headings]
        surest = {name: doubt for doubt, name in sorted(filter(None, matches), reverse=True)}
        return [each[1] if each and each[0] == surest[each[1]] else None for each in matches]

    def match(self, heading: str) -> tuple[tuple[int, int], str] | None:
        """How far-fetched the reading is, and the field."""
        if len(heading) > LONGEST or not heading or heading.isdecimal():
            return None
        if heading not in self.seen:
            self.seen[heading] = self._match(heading)
        return self.seen[heading]

    def _match(self, heading: str) -> tuple[tuple[int, int], str] | None:
        if (name := self.chosen.get(label_key(heading))) is not None:
            if name in self.labels or name in self.ticks:
                return (-2, 0), name
            if not name:
                return None
        if (name := column_name(heading)) in self.labels:
            return (-1, 0), name
        if label_key(heading) not in self.known and (tick := self._tick(heading)):
            return (0, 0), tick
        for steps, text in enumerate(readings(heading)):
            if (found := self.known.get(label_key(text))) and not TWO_NUMBERS.search(text):
                rank, name = found
                added = set(words_of(heading)).difference(words_of(text))
                is_ours = added.isdisjoint(NOT_WITH.get(name, ()))
                return ((rank, min(steps, 1)), name) if is_ours else None
        return None

    def _tick(self, heading: str) -> str | None:
        for joint in list(TICK_JOINT.finditer(heading))[-MOST_JOINTS:] if self.signs else ():
            sign = label_key(heading[joint.end() :])
            for text in readings(heading[: joint.start()].strip()):
                _rank, name = self.known.get(label_key(text), (0, ""))
                if sign in self.signs.get(name, ()):
                    return f"{name}{TICK}{self.signs[name][sign]}"
        return None
