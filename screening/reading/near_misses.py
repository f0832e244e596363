"""Unknown headings that may be misspelt ones. One that could raise the advice stops a file."""

import re
from collections import Counter
from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import OSA

from modeling.tables import IN_GROUP, column_name
from questionnaires.fields import UNSPECIFIED_SIGN, Signs
from questionnaires.models.base import Questionnaire
from questionnaires.spelling import in_every_language, label_key, words_of
from screening.instruments import INSTRUMENTS
from screening.reading.headings import LONGEST, TICK, readings

# The share of letters that agree. `recall` is like `recalled`, but `consent` is not like `onset`.
ALIKE, NEARLY_THE_SAME = 0.749, 0.85
# Letters enough to tell within a longer heading, as `setbacks` does and `medicines` does not.
TELLING_FIELD, TELLING_SIGN = 8, 10
URGENT = "urgent_signs"
URGENT_WORDS = [
    *("emergency", "danger", "redflag", "redflags"),
    *("suicide", "suicidal", "delirium", "strokesymptoms", "slurredspeech", "आत्महत्या"),
    *("alarma", "peligro", "urgencia", "खतरे", "आपात", "आपातकालीन", "चेतावनी"),
    *("redflagsymptoms", "selfharm", "signosdealerta"),
]
# Only as spelt here, since `bits` is like `fits` and `conclusion` like `confusion`.
EXACT_URGENT_WORDS = {
    *("fits", "seizure", "seizures", "convulsion", "convulsions", "convulsiones"),
    *("confusion", "confused", "drowsy", "drowsiness", "droop", "drooping", "slurred"),
    *("headinjury", "weakarm", "armweakness", "बेहोशी", "झटके"),
}
OTHER_WORDS = {
    URGENT: URGENT_WORDS,
    "warning_signs": ["wandering"],
    "harm": ["abuse", "neglect", "maltrato", "दुर्व्यवहार"],
    "history": ["alucinaciones"],
}
# REDCap adds these two columns for each of its forms, whatever the form is called.
BOOKKEEPING = ("complete", "timestamp")
# Whom to ring in an emergency is no sign of one.
CONTACT = {"contact", "contacto", "phone", "telefono", "संपर्क"}
# After a question, these make a column one about its answer, and not a second answer.
ABOUT_AN_ANSWER = re.compile(
    r"\b(notes?|comments?|remarks?|specify|other|text|verbatim|time|total|sum|mean|score)\b"
)
# Letters enough to know a question by within a longer heading, as "Year" has not.
TELLING_QUESTION = 12


def spaced(text: object) -> str:
    """Its words and numbers, each between spaces, so that iqcode_1 is not found in iqcode_12."""
    words = re.findall(r"\d+|[^\d ]+", " ".join(words_of(text)))
    return f" {' '.join(words)} "


def likest(heading: str, spellings: Iterable[str], least: float = ALIKE) -> str | None:
    found = process.extractOne(
        heading, list(spellings), scorer=OSA.normalized_similarity, score_cutoff=least
    )
    return found[0] if found else None


def raising_answers(form: str) -> dict[str, set[object]]:
    """Of optional fields and lists of signs: the answers that can raise the advice."""
    instrument = INSTRUMENTS[form]
    fields = instrument.questionnaire.answer_fields()
    raising: dict[str, set[object]] = {URGENT: set(dict(fields[URGENT].options))}
    for floor in instrument.floors:
        field = fields.get(floor.when.name)
        if field and (not field.needs_column or isinstance(field, Signs)):
            raising.setdefault(floor.when.name, set()).update(floor.when.one_of)
    return raising


class NearMisses:
    """Optional columns, tick boxes and second copies. A file that lacks others is refused."""

    def __init__(self, form: str) -> None:
        fields, raising = INSTRUMENTS[form].questionnaire.answer_fields(), raising_answers(form)
        self.optional = {name: field for name, field in fields.items() if not field.needs_column}
        self.raising = set(raising)
        # A code of one word, such as "stroke", may be a relative's or another study's.
        needed = fields.keys() - self.optional.keys() - Questionnaire.answer_fields().keys()
        self.questions = {name for name in needed if "_" in name}
        wordings = in_every_language(
            lambda: [
                (spaced(label), name)
                for name in sorted(needed)
                for label in (fields[name].verbose_name, fields[name].short)
                if len(label) >= TELLING_QUESTION
            ]
        )
        self.phrases = dict(wordings) | {spaced(name): name for name in sorted(self.questions)}
        # As in iqcode_17, of the long form, whose items are numbered otherwise; or setbacks_2.
        self.stems = {name.rstrip("_0123456789"): name for name in sorted(needed, reverse=True)}

        uses = Counter(word for name in fields for word in name.split("_"))
        # A word that no other field's code has, such as "warning" or "rapid".
        optional = [name for name in raising if name in self.optional]
        self.words = {w: name for name in optional for w in name.split("_") if uses[w] == 1}
        self.words |= {word: name for name in optional for word in OTHER_WORDS.get(name, ())}
        labels = [
            (label, name)
            for name in raising
            for label in (name, fields[name].verbose_name, fields[name].short)
        ]
        labels += [
            (label, f"{name}{TICK}{code}")
            for name, codes in raising.items()
            if isinstance(fields[name], Signs)
            for code, sentence in fields[name].options
            if code in codes and code != UNSPECIFIED_SIGN
            for label in (code, sentence)
        ]
        self.spellings = dict(
            in_every_language(lambda: [(label_key(label), name) for label, name in labels])
        )

    def repeated_question(self, heading: str) -> str | None:
        """As for a second informant, or once Kobo has seen a question moved into a group."""
        for name in map(column_name, readings(heading)):
            if name in self.questions:
                return name
        text = spaced(heading)
        for phrase, name in self.phrases.items():
            if phrase in text:
                return None if ABOUT_AN_ANSWER.search(text.partition(phrase)[2]) else name
        for each in readings(heading):
            numbered = re.fullmatch(r" (\D+)( \d+)+ ", spaced(each))
            if numbered and (stem := column_name(numbered[1])) in self.stems:
                return self.stems[stem]
        return None

    def likely_field(self, heading: str, present: Iterable[str] = ()) -> str | None:
        words = words_of(heading := heading[:LONGEST])
        if not words or words[-1] in BOOKKEEPING:
            return None
        if question := self.repeated_question(heading):
            return question
        # A required list of signs is in doubt only where it is given as tick boxes.
        settled = set(present) - self.optional.keys()
        spellings = {
            spelling: name
            for spelling, name in self.spellings.items()
            if name.partition(TICK)[0] not in settled
        }
        texts = (*readings(heading), *heading.split(IN_GROUP))
        whole, keys = label_key(heading), [label_key(text) for text in texts]
        for key in keys:
            if spelling := likest(key, spellings):
                return spellings[spelling]
        for spelling, name in spellings.items():
            # The question with something added, such as a choice that is none of ours.
            least = TELLING_FIELD if name in self.raising else TELLING_SIGN
            if len(spelling) >= least and spelling in whole:
                return name
        for word in () if CONTACT.intersection(words) else (*words, whole):
            if word in EXACT_URGENT_WORDS:
                return URGENT
            if spelling := likest(word, self.words):
                return self.words[spelling]
        absent = {label_key(name): name for name in self.optional.keys() - set(present)}
        for key in (*keys, "".join(reversed(words))):
            if spelling := likest(key, absent, NEARLY_THE_SAME):
                return absent[spelling]
        return None
