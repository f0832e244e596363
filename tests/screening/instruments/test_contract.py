"""What holds of every form, in every version."""

import json
import re
import subprocess
from datetime import date
from random import Random

import pytest
from django.utils import translation

from questionnaires.models import QUESTIONNAIRES, VERSIONS
from questionnaires.steps import ABOUT, URGENT
from questionnaires.validation import check
from screening.assets import ROOT
from screening.instruments import INSTRUMENTS, SCORED
from screening.instruments.assess import assess
from screening.records.models import Screening
from screening.results.entry import Entry
from screening.results.result import Advice
from tests.support.answers import UK_WOMAN
from tests.support.reports import page

each_version = pytest.mark.parametrize(
    "form",
    [form for versions in VERSIONS.values() for form in versions.values()],
    ids=lambda form: f"{form.slug}-{form.version}",
)
each_scored = pytest.mark.parametrize("instrument", SCORED.values(), ids=SCORED)


def test_every_form_has_a_folder_and_every_folder_a_form():
    assert INSTRUMENTS.keys() == QUESTIONNAIRES.keys()
    assert max(map(len, INSTRUMENTS)) <= Screening._meta.get_field("form").max_length


@each_version
def test_each_question_is_asked_once_and_branches_on_an_earlier_one(form):
    assert form.steps[0] is URGENT and form.steps[1].fields == ABOUT.fields
    asked = []
    for step in form.steps:
        asked += step.fields
        assert {condition.name for condition in step.skip_if} <= set(asked)
    assert {"halves", "check", "screens", "answers"}.isdisjoint(step.slug for step in form.steps)
    fields = form.answer_fields()
    assert len(set(asked)) == len(asked) and set(asked) <= fields.keys()
    assert {name for name, field in fields.items() if field.needs_column} <= set(asked)


@each_scored
def test_its_floors_run_from_the_strongest_and_each_has_a_sentence(instrument):
    strengths = [Advice.values.index(floor.advice) for floor in instrument.floors]
    assert strengths == sorted(strengths, reverse=True)
    assert {floor.reason for floor in instrument.floors} <= instrument.reasons.keys()


@each_scored
def test_answers_on_any_version_are_scored_stored_as_codes_and_shown(instrument):
    random, about = Random(1), UK_WOMAN | {"age": 70}
    for version in VERSIONS[instrument.slug]:
        for row in (about, *(about | instrument.invent(random, about, d) for d in (0, 0.5, 1))):
            checked = check(instrument.slug, row, version)
            with translation.override("hi"):
                result = assess(instrument.slug, checked)
            assert not re.search(r"\\u|\w \w", json.dumps(result.stored()))
            assert result.rules_version == instrument.rules_version
            assert "<h1>" in page(Entry(instrument, checked.known(), result, date.today(), version))


def test_no_file_outside_a_forms_own_names_it():
    homes = ["screening/instruments/*/*", "*/migrations/*", "static/field/scoring/*"]
    search = ["git", "grep", "-nE", f"[\"']({'|'.join(INSTRUMENTS)})[\"']", "--"]
    paths = ["screening", "templates", "static/field", *(f":!{home}" for home in homes)]
    found = subprocess.run([*search, *paths], cwd=ROOT, capture_output=True, text=True)
    assert (found.stdout, found.stderr) == ("", "")
