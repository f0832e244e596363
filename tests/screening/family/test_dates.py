from datetime import UTC, datetime

from tests.support.answers import memory_answers
from tests.support.reports import pdf_words, plain
from tests.support.shortcuts import quick_check


def test_a_date_is_written_as_the_language_writes_it(family, monkeypatch):
    monkeypatch.setattr("django.utils.timezone.now", lambda: datetime(2027, 1, 2, 12, tzinfo=UTC))
    quick_check(family, memory_answers(3, 13))
    assert "2 January 2027" in plain(family.text)
    family.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "es"
    family.open(family.link)
    assert "2 de enero de 2027" in plain(family.text) and "2 enero" not in family.text
    sheets = pdf_words(family.open(f"{family.link}report.pdf").content)
    assert ["2 de enero de 2027" in sheet for sheet in sheets] == [True, True]
