"""Unknown headings that may be misspelt ones. One that could raise the advice stops a file."""

from collections import Counter
from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import OSA

from modeling.tables import IN_GROUP
from questionnaires.fields import UNSPECIFIED_SIGN, Signs
from questionnaires.spelling import in_every_language, label_key, words_of
from screening.instruments import INSTRUMENTS
from screening.reading.headings import LONGEST, TICK, readings

# The share of letters that agree. `recall` is like `recalled`, but `consent` is not like `onset`.
ALIKE, NEARLY_THE_SAME = 0.749, 0.85
URGENT = "urgent_signs"
URGENT_WORDS = [
    *("emergency", "danger", "redflag", "redflags"),
    *("alarma", "peligro", "urgencia", "खतरे", "आपात", "आपातकालीन", "चेतावनी"),
]
# REDCap adds these two columns for each of its forms, whatever the form is called.
BOOKKEEPING = ("complete", "timestamp")


def likest(heading: str, spellings: Iterable[str], least: float = ALIKE) -> str | None:
    found = process.extractOne(
        heading, list(spellings), scorer=OSA.normalized_similarity, score_cutoff=least
    )
    return found[0] if found else None


class NearMisses:
    """Only optional columns matter here: a file that lacks any other is refused anyway."""

    def __init__(self, form: str) -> None:
        instrument = INSTRUMENTS[form]
        fields = instrument.questionnaire.answer_fields()
        self.optional = {name: field for name, field in fields.items() if not field.needs_column}
        raising: dict[str, set[object]] = {URGENT: set(dict(fields[URGENT].options))}
        for floor in instrument.floors:
            if floor.when.name in self.optional:
                raising.setdefault(floor.when.name, set()).update(floor.when.one_of)
        self.raising = set(raising)

        uses = Counter(word for name in fields for word in name.split("_"))
        # A word that no other field's code has, such as "warning" or "rapid".
        self.words = {word: name for name in raising for word in name.split("_") if uses[word] == 1}
        self.words |= dict.fromkeys(URGENT_WORDS, URGENT)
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

    def likely_field(self, heading: str, present: Iterable[str] = ()) -> str | None:
        words = words_of(heading := heading[:LONGEST])
        if not words or words[-1] in BOOKKEEPING:
            return None
        texts = (*readings(heading), *heading.split(IN_GROUP))
        whole, keys = label_key(heading), [label_key(text) for text in texts]
        for key in keys:
            if spelling := likest(key, self.spellings):
                return self.spellings[spelling]
        for spelling, name in self.spellings.items():
            # The question with something added, such as a choice that is none of ours.
            if name in self.raising and len(spelling) > 8 and spelling in whole:
                return name
        for word in (*words, whole):
            if spelling := likest(word, self.words):
                return self.words[spelling]
        absent = {label_key(name): name for name in self.optional.keys() - set(present)}
        for key in (*keys, "".join(reversed(words))):
            if spelling := likest(key, absent, NEARLY_THE_SAME):
                return absent[spelling]
        return None
