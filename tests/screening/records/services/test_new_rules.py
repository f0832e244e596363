"""After an upgrade, those who were told something softer come back on a list."""

from datetime import date

import pytest

from screening import jobs
from screening.instruments import MAIN
from screening.records import lists, services
from screening.records.models import Fact, Job, Person, Revision
from screening.results.result import Result
from tests.support.answers import memory_answers
from tests.support.factories import PersonFactory, make_screening
from tests.support.jobs import run_waiting_jobs

pytestmark = pytest.mark.pathway
MUCH_WORSE = memory_answers(iqcode_2=5, iqcode_3=5)


@pytest.fixture
def under_old_rules(site, worker, monkeypatch):
    """Stores a check that rules of version 1 found no signs in."""

    def store(answers, person=None, **fields):
        with monkeypatch.context() as old:
            old.setattr(MAIN, "rules_version", 1)
            old.setattr(
                MAIN,
                "score",
                lambda rows, model: [
                    Result("scored", "no_signs", detail={"reasons": [], "doubts": []})
                ],
            )
            return make_screening(
                person or PersonFactory(site=site, worker=worker), answers, **fields
            )

    return store


def test_the_hourly_chore_puts_them_on_their_workers_list(under_old_rules, phone):
    softer, _right = under_old_rules(MUCH_WORSE), under_old_rules(memory_answers())
    results = list(Revision.objects.values())
    for _twice in range(2):
        jobs.enqueue(Job.Name.TIDY, owner=None)
        run_waiting_jobs()

    assert list(Revision.objects.values()) == results
    assert Fact.objects.filter(kind="advice_raised").count() == 1
    assert lists.stronger_advice(Person.objects.all()).get() == softer.person
    steps = phone.sync().steps(softer.person_id)
    assert {(step.step, step.why) for step in steps} == {
        ("refer", "screened:see_doctor"),
        ("tell", "advice_raised"),
    }

    phone.queue("told", softer.person_id, screening=str(softer.pk), value="see_doctor")
    assert [step.step for step in phone.sync().steps(softer.person_id)] == ["refer"]
    assert not lists.stronger_advice(Person.objects.all()).exists()


def test_only_the_latest_answers_count(under_old_rules, reviewer):
    person = under_old_rules(MUCH_WORSE, taken_on=date(2025, 1, 1)).person
    later = under_old_rules(memory_answers(), person)
    services.apply_new_rules()
    assert not Person.objects.get().advice_raised

    services.withdraw(screening=later, actor=reviewer)
    services.apply_new_rules()
    assert Person.objects.values_list("advice_raised", "need").get() == (True, "refer")
