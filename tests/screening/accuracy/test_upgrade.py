import pytest

from tests.support.programme import connect, query
from tests.support.server import ROOT, Server

# Gives one person every check, two a day.
A_REPEAT = """
UPDATE records_screening SET form = 'memory', source = 'field', status = 'scored',
    review_state = 'new', is_withdrawn = 0, taken_on = date('2020-01-01', (rowid / 2) || ' days'),
    person_id = (SELECT min(person_id) FROM records_screening)
"""
COMPARE = """
from screening.records.history import load_facts
from screening.records.services.rows import Summary
people = Person.objects.in_bulk()
rows = Summary(people, load_facts(people), people).verifications
stored = {row.pop("id"): row for row in Screening.objects.values("id", *rows[min(rows)])}
print(any(row["is_referred"] for row in stored.values()), stored == rows)
"""


def upgraded(folder, release, changes=""):
    server = Server(folder)
    with connect(server) as database:
        dump = (ROOT / f"tests/releases/{release}/database.sql").read_text("utf-8")
        database.executescript(dump + changes)
    server.manage("migrate")
    return server


@pytest.mark.slow
@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_an_earlier_releases_checks_count_as_their_facts_say(tmp_path, release):
    assert upgraded(tmp_path, release).python(COMPARE).split() == ["True", "True"]


@pytest.mark.slow
def test_an_earlier_releases_repeats_are_dated(tmp_path):
    in_order = "FROM records_screening ORDER BY taken_on, received_at, id"
    rows = query(upgraded(tmp_path, "0.2.0", A_REPEAT), f"SELECT taken_on, previous_on {in_order}")
    days, previous = zip(*rows, strict=True)
    assert len(set(days)) > 1 and previous == (None, *days[:-1])
