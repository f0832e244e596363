"""Every catalogue, entry by entry."""

import re
import subprocess
from collections import defaultdict

import pytest
from babel.messages.pofile import read_po
from django.utils import translation

from screening.assets import ROOT
from screening.languages import Readers
from screening.languages.installed import bundled
from screening.languages.lines import CONTEXT, all_lines, marked_in
from screening.languages.places import DATES
from screening.languages.text import fault_in
from screening.review.languages.sheet import answer_lists
from tests.support.hindi import english_in, hindi_in

CATALOGUES = {path.parts[-3]: path for path in ROOT.glob("locale/*/LC_MESSAGES/django.po")}
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?(?:\.\d)?[sdf]")
each_language = pytest.mark.parametrize("language", sorted(CATALOGUES))


def messages(path):
    with path.open("rb") as file:
        return [message for message in read_po(file) if message.id]


def key_of(message):
    english = message.id[0] if message.pluralizable else message.id
    return f"{message.context}{CONTEXT}{english}" if message.context else english


def is_done(message):
    return not message.fuzzy and all(message.string if message.pluralizable else [message.string])


def own_lines():
    return [line for line in all_lines() if list(line.places) != [DATES]]


def pairs(path):
    """English beside its translation, for each plural form too."""
    for message in filter(is_done, messages(path)):
        if message.pluralizable:
            yield from ((message.id[-1], text) for text in message.string)
        else:
            yield message.id, message.string


@each_language
def test_it_has_every_line_that_those_whom_it_claims_would_read(language):
    translated = {key_of(message) for message in messages(CATALOGUES[language]) if is_done(message)}
    reach = bundled()[translation.to_language(language)].reach
    assert [
        line.key for line in own_lines() if line.readers <= reach and line.key not in translated
    ] == []


def test_hindi_claims_everyone_and_spanish_families_and_workers():
    assert (bundled()["hi"].reach, bundled()["es"].reach) == (Readers.STAFF, Readers.WORKERS)
    assert bundled()["hi"].ours_is_by_model and bundled()["es"].ours_is_by_model


def test_gettext_and_the_spreadsheet_find_the_same_lines(checkout):
    """Two readers of the source, so that neither can be blind to a folder."""
    subprocess.run([checkout / "scripts" / "translations"], check=True)
    for path in CATALOGUES.values():
        fresh = checkout / path.relative_to(ROOT)
        assert {key_of(message) for message in messages(fresh)} == {
            each.key for each in own_lines()
        }
        assert dict(pairs(fresh)) == dict(pairs(path)), "run scripts/translations"


def test_no_line_holds_markup_or_could_not_be_uploaded():
    for line in own_lines():
        assert fault_in(line.english, line.english) == "", line.english


def test_a_reworded_sentence_never_inherits_the_old_translation(checkout):
    advice = "See a doctor in the next few days, and take this report."
    reworded = advice.replace("days", "hours")
    (checkout / "templates" / "new.html").write_text(f'{{% translate "{reworded}" %}}')
    subprocess.run([checkout / "scripts" / "translations"], check=True)
    translated = dict(pairs(checkout / CATALOGUES["hi"].relative_to(ROOT)))
    assert translated[advice] and reworded not in translated


@each_language
def test_gettext_accepts_it(language, tmp_path):
    subprocess.run(["msgfmt", "--check", CATALOGUES[language]], cwd=tmp_path, check=True)


@each_language
def test_placeholders_match_and_can_be_filled(language):
    for english, text in pairs(CATALOGUES[language]):
        wanted = PLACEHOLDER.findall(english)
        assert set(PLACEHOLDER.findall(text)) == set(wanted), english
        if wanted:
            values = defaultdict(lambda: 7531) if "%(" in english else (7531,) * len(wanted)
            assert (text % values).count("7531") == len(wanted), english


@each_language
def test_it_keeps_every_figure_in_latin_digits(language):
    def figures(text):
        return set(re.findall(r"[0-9]+(?:\.[0-9]+)?", text.replace(",", "")))

    for english, text in pairs(CATALOGUES[language]):
        assert figures(english) <= figures(text), english
        assert not re.search("[०-९]", text), english


def test_no_hindi_entry_is_left_in_english():
    for english, text in pairs(CATALOGUES["hi"]):
        assert hindi_in(text) or len(english_in(PLACEHOLDER.sub("", text))) <= 1, english


def test_hindi_has_no_word_that_shames_or_says_healthy():
    for english, text in pairs(CATALOGUES["hi"]):
        assert not re.search("पागल|सठिया|मनोभ्रंश|बूढ़|मंदबुद्धि|स्वस्थ|तंदुरुस्त|निरोग", text), english


def test_spanish_has_no_word_that_shames_or_says_healthy():
    for english, text in pairs(CATALOGUES["es"]):
        assert not re.search(r"\b(loc[oa]|senil|demente|viej[oa]|san[oa])s?\b", text), english


def test_the_lines_that_we_borrow_are_still_djangos():
    borrowed = (ROOT / "screening" / "languages" / "borrowed").glob("*.py")
    keys = [key for path in borrowed for key, plural in marked_in(path) if not plural]
    with translation.override("de"):
        assert keys and [key for key in keys if translation.gettext(key) == key] == []


@each_language
def test_no_two_answers_to_a_question_read_the_same(language):
    lists = answer_lists()
    assert any("Much worse" in answers for answers in lists)
    with translation.override(translation.to_language(language)):
        for answers in lists:
            assert len(set(map(translation.gettext, answers))) == len(answers), answers
