"""
The pathway's promises, over random histories through every door.
For a long run, set PATHWAY_HISTORIES to a few hundred.
"""

import json
import os
from contextlib import ExitStack

import pytest

from tests.support.field_app import FieldApp
from tests.support.server import Server
from tests.support.services import Postgres

pytestmark = [pytest.mark.pathway, pytest.mark.slow]

HISTORIES = int(os.environ.get("PATHWAY_HISTORIES", "2"))
STEPS = 100


@pytest.fixture(
    scope="module", params=["sqlite", pytest.param("postgresql", marks=pytest.mark.services)]
)
def lived(request, tmp_path_factory):
    """What was done and checked, and each set of facts that a phone got, with its steps."""
    folder = tmp_path_factory.mktemp("histories")
    first_seed = 0 if request.param == "sqlite" else 10_000
    with ExitStack() as stack:
        environment = {}
        if request.param == "postgresql":
            environment["DATABASE_URL"] = stack.enter_context(Postgres()).migrated_database()
        server = Server(folder, **environment)
        server.skip_migrating()
        printed = server.python(
            "from pathlib import Path; from tests.support.histories import run\n"
            f"run(seeds=range({first_seed}, {first_seed + HISTORIES}), steps={STEPS},"
            f" restore_every=4, cases_file=Path({str(folder / 'cases.json')!r}))"
        )
    counts = json.loads(printed.splitlines()[-1])
    print(request.param, counts)
    return counts, json.loads((folder / "cases.json").read_text())


def test_the_promises_hold(lived):
    counts, cases = lived
    # Or the histories have stopped reaching what they are meant to try.
    for what in ("restore", "needs checked", "records reordered", "double click", "lost reply"):
        assert counts[what]
    assert counts["clinic sign"] and cases


STEPS_ON_THE_PHONE = """async (histories) => {
  const base = document.querySelector("script[type=module]").src;
  const { historyOf } = await import(new URL("pathway/steps.js", base));
  return JSON.stringify(JSON.parse(histories).map((facts) => historyOf(facts).steps));
}"""


@pytest.mark.browser
def test_the_app_names_the_same_steps_from_the_facts_that_sync_gave(lived, new_page, server):
    facts, steps = zip(*lived[1], strict=True)
    page = FieldApp(new_page(), server.url).open().page
    assert json.loads(page.evaluate(STEPS_ON_THE_PHONE, json.dumps(facts))) == list(steps)
