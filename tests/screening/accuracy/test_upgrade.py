import pytest

from tests.support.programme import connect
from tests.support.server import ROOT, Server

COMPARE = """
from screening.records.history import histories_of
from screening.records.verification import verifications_of
histories = histories_of(Person.objects.filter(merged_into=None).values_list("pk", flat=True))
rows = {pk: row for each in histories.values() for pk, row in verifications_of(each).items()}
stored = {row.pop("id"): row for row in Verification.objects.values()}
print(len(stored) > 0, stored == rows)
"""


@pytest.mark.slow
def test_the_first_releases_referrals_count_as_their_facts_say(tmp_path):
    server = Server(tmp_path)
    with connect(server) as database:
        database.executescript((ROOT / "tests/releases/0.1.0/database.sql").read_text("utf-8"))
    server.manage("migrate")
    assert server.python(COMPARE).split() == ["True", "True"]
