"""What a check of a file shows: its columns, leftover values, look-alikes and problems."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.utils.translation import gettext as _

from modeling.tables import Table
from questionnaires import fields
from questionnaires.spelling import as_word, label_key
from screening.imports import columns
from screening.imports.choices import Choices
from screening.imports.entries import Entry
from screening.imports.plan import Plan
from screening.imports.register import Question
from screening.imports.rows import Row
from screening.records.models import Person
from screening.records.services.screenings import scored
from screening.results.result import Advice

SHOWN_ROWS, SHOWN_PROBLEMS, SHOWN_QUESTIONS, SHOWN_VALUES = 5, 50, 50, 40
SAMPLES, SAMPLED_ROWS, LONGEST = 3, 200, 100
MOST_LOOK_ALIKES = 5
SCHOOL_YEARS = range(21)

Json = dict[str, Any]


def tally(counts: Counter[str], batch: list[Row]) -> None:
    for row in batch:
        counts["rows"] += 1
        if row.errors or not row.person_id:
            counts["faulty" if row.errors else "waiting"] += 1
            continue
        counts["new" if row.is_new else "known"] += 1
        counts["people"] += row.adds_person
        counts["screenings"] += row.adds_screening
        counts["filled"] += bool(row.fills)


def columns_of(table: Table, lines: list[list[str]], doubtful: dict[str, str]) -> list[Json]:
    shown = []
    for place, (name, heading) in enumerate(table.headings.items()):
        cells = dict.fromkeys(line[place].strip()[:LONGEST] for line in lines)
        samples = list(islice(filter(None, cells), SAMPLES))
        base = name.partition("_#")[0]
        field = base if base in table.repeated else "" if name in table.unknown else name
        if heading or samples:
            column = {"heading": heading[:LONGEST], "key": label_key(heading), "samples": samples}
            shown.append(column | {"field": field, "likely": doubtful.get(heading, "")})
    return shown


class Preview:
    def __init__(self, plan: Plan, choices: Choices) -> None:
        self.plan, self.choices = plan, choices
        self.counts: Counter[str] = Counter()
        self.first_rows: list[Row] = []
        self.errors: list[list[Any]] = []
        self.notes: list[list[Any]] = []
        self.villages = dict(plan.site.village_set.values_list("pk", "name"))
        self.options = dict(self.all_options())
        # For each word and list of options: how it was typed, and its columns.
        self.leftovers: dict[tuple[str, str], tuple[str, dict[str, None]]] = {}

    def all_options(self) -> Iterator[tuple[str, list[tuple[str, str]]]]:
        """What a leftover value can be matched to, in the columns that have such a list."""
        yield "village", [(name, name) for name in self.villages.values()]
        yield "worker", [(each.username, str(each)) for each in self.plan.reader.workers]
        yield "consent", [(value, str(label)) for value, label in Person.Consent.choices]
        for name, field in columns.answer_fields(self.plan.kind).items():
            options = [(str(value), str(label)) for value, label in field.options]
            if isinstance(field, fields.Signs):
                options += [("yes", _("Yes")), ("no", _("None of these"))]
            if isinstance(field, fields.Schooling):
                options = [(str(years), str(years)) for years in SCHOOL_YEARS]
            if options:
                yield name, options

    def note_leftover(self, column: str, text: str) -> None:
        word = as_word(text)
        is_refusal = column == "consent" and fields.yes_or_no(word) == 0
        if column in self.options and word and len(text) <= LONGEST and not is_refusal:
            key = (
                word,
                repr(self.options[column]) if column not in ("village", "worker") else column,
            )
            if key in self.leftovers or len(self.leftovers) < SHOWN_VALUES:
                self.leftovers.setdefault(key, (text.strip(), {}))[1][column] = None

    def problems(self, batch: list[Row]) -> Iterator[list[Any]]:
        tally(self.counts, batch)
        new = (row for row in batch if row.is_new)
        self.first_rows += islice(new, SHOWN_ROWS - len(self.first_rows))
        for row in batch:
            shown = self.errors if row.errors else self.notes
            if row.is_urgent and (row.errors or not row.person_id):
                alarm = _("This row is left out, and has an urgent sign. Do not let it wait.")
                self.errors.insert(0, [str(row.number), "", "", alarm])
                del self.errors[SHOWN_PROBLEMS:]
                yield [str(row.number), "", "", alarm, _("Yes")]
            for column, cause in (row.errors or row.notes).items():
                cell = self.plan.reader.cell(row, column)
                heading = self.plan.table.headings.get(column, column)[:LONGEST]
                problem = [str(row.number), heading, cell[:LONGEST], cause]
                if row.errors:
                    self.note_leftover(column, cell)
                if len(shown) < SHOWN_PROBLEMS:
                    shown.append(problem)
                yield [*problem, _("Yes") if row.errors else _("No")]
            if not (row.errors or row.person_id):
                cause = _("This may be someone who is already here. Say whether it is.")
                yield [str(row.number), "", row.entry.name, cause, _("Yes")]

    def describe(self, entry: Entry) -> str:
        age = self.plan.reader.today.year - entry.birth_year
        facts = [
            entry.name,
            _("about %s") % age if entry.birth_year else "",
            columns.answer_fields(columns.PEOPLE)["sex"].display(entry.sex) if entry.sex else "",
            *(self.villages.get(entry.village_id or 0), entry.household, entry.phone),
            entry.outside_id,
        ]
        return " · ".join(filter(None, facts))

    def question(self, identity: object, question: Question) -> Json:
        row = question.row
        return {
            "key": str(identity),
            "number": str(row.number),
            "row": " · ".join(filter(None, [self.describe(row.entry), row.reference])),
            "people": [[str(pk), self.describe(each)] for pk, each in question.people][
                :MOST_LOOK_ALIKES
            ],
            "answer": question.answer,
        }

    def values(self) -> Iterator[Json]:
        """Those left over, and then those already matched, so that they can be changed."""
        for (word, _options), (text, names) in self.leftovers.items():
            yield {"word": word, "text": text, "columns": list(names), "answer": None}
        matched: dict[tuple[str, str, str], list[str]] = {}
        for column, words in self.choices.values.items():
            for word, answer in words.items() if column in self.options else ():
                matched.setdefault((word, answer, repr(self.options[column])), []).append(column)
        for (word, answer, _options), same in matched.items():
            yield {"word": word, "text": word, "columns": same, "answer": answer}

    def as_json(self) -> Json:
        forms = [(self.plan.kind, row.checked) for row in self.first_rows if row.adds_screening]
        results = scored(forms, self.plan.site.pk)
        advice = iter(dict(Advice.choices).get(each.advice or "", "") for each in results)
        first_rows = [
            {
                "number": str(row.number),
                "name": row.entry.name or row.reference,
                "age": row.checked.answers["age"],
                "day": str(row.day) if row.adds_screening else "",
                "advice": str(next(advice)) if row.adds_screening else "",
            }
            for row in self.first_rows
        ]
        asked = sorted(self.plan.register.questions.items(), key=lambda each: bool(each[1].answer))
        values = list(self.values())
        return {
            "rows": first_rows,
            "errors": self.errors,
            "notes": self.notes,
            "values": values,
            "options": {each["columns"][0]: self.options[each["columns"][0]] for each in values},
            "questions": [self.question(*each) for each in asked[:SHOWN_QUESTIONS]],
            "question_count": len(asked),
        }
