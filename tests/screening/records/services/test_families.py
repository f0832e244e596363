"""Someone who came by a family's link, once a worker has them."""

import pytest

from questionnaires.validation import check
from screening.records import services
from screening.records.models import Person
from tests.support.answers import memory_answers

pytestmark = pytest.mark.pathway


@pytest.mark.parametrize("result", ["finding", "check"])
def test_a_first_check_is_due_once_their_only_result_counts_no_more(
    result, site, worker, reviewer, phone
):
    person = services.start_family(site=site)
    if result == "finding":
        services.report_finding(person=person, finding="mci", day=None)
    else:
        own = {"checked": check("memory", memory_answers()), "source": "family", "actor": None}
        screening = services.screen(person=person, form="memory", day=site.today(), **own)
    services.ask_for_contact(person=person, details={"name": "Sita", "consent": "own"})
    services.assign(people=[person.pk], worker=worker, actor=reviewer)
    services.record_call(person=person, actor=reviewer)
    assert Person.objects.get().next_step == "repeat"
    if result == "finding":
        services.undo(fact=person.facts.get(kind="finding"), actor=reviewer)
    else:
        seen = [(screening, screening.version)]
        services.decide(seen=seen, state="rejected", note="Guessed", actor=reviewer)
    assert Person.objects.get().next_step == "first_check"
    assert [step.step for step in phone.sync().steps(person.pk)] == ["first_check"]
