"""The lists of people whom someone must act for."""

import pytest

from screening.records import services
from screening.records.models import Person, Revision, Screening
from screening.review.people.queues import QUEUES
from tests.support.answers import memory_answers
from tests.support.console import act, in_queue, steps_shown
from tests.support.factories import AccountFactory, PersonFactory, VillageFactory
from tests.support.sync_client import SyncClient

pytestmark = pytest.mark.review

WORRYING, URGENT = memory_answers(8, 30), memory_answers(urgent_signs="danger")


def test_the_urgent_lead_and_a_milder_check_takes_nobody_off(reviewer, visit, site):
    worrying, urgent = visit(WORRYING).person, visit(URGENT, taken_on=site.today()).person
    for person in (worrying, urgent, None):
        visit(person=person, taken_on=site.today())
    visit(URGENT, PersonFactory())
    assert in_queue(reviewer, "not-referred") == [urgent.pk, worrying.pk]
    assert in_queue(reviewer, "urgent") == [urgent.pk]


def test_each_count_on_today_is_the_length_of_its_list(reviewer, visit, site):
    visit(WORRYING), visit(URGENT), PersonFactory(site=site)
    tiles = [tile for group in reviewer.get("/staff/").context["groups"].values() for tile in group]
    assert {tile.label for tile in tiles} > {QUEUES[name].title for name in QUEUES.keys() - {"due"}}
    for tile in tiles:
        assert reviewer.get(tile.address).context["page"].total == tile.total, tile.label


def test_people_with_no_worker_are_given_to_one_by_tick_or_by_filter(admin, reviewer, site, worker):
    hill, colleague = VillageFactory(site=site), AccountFactory(sites=[site])
    stranded, left_out = (PersonFactory(site=site, worker=each) for each in (worker, None))
    in_hill = {PersonFactory(site=site, village=hill).pk for _ in range(2)}
    elsewhere = PersonFactory()
    act(admin, "deactivate", worker)
    assert set(in_queue(reviewer, "no-worker")) == {stranded.pk, left_out.pk, *in_hill}

    address, to = "/staff/lists/no-worker/", {"to": colleague.pk}
    assert "Tick the people first" in reviewer.post(address, to | {"who": "ticked"}).text
    reviewer.post(address, to | {"who": "ticked", "ticked": [stranded.pk, elsewhere.pk]})
    reviewer.post(f"{address}?village={hill.pk}", to | {"who": "all"})
    assert in_queue(reviewer, "no-worker") == [left_out.pk]
    assert set(SyncClient.in_process(colleague).people) == set(map(str, {stranded.pk, *in_hill}))
    assert Person.objects.get(pk=elsewhere.pk).worker is None


def test_those_told_something_softer_are_listed_until_they_are_told(reviewer, visit):
    screening, _unchanged = visit(), visit()
    # As the first release stored it: two items "much worse", and no signs.
    softer = {"answers": screening.answers | {"iqcode_2": 5, "iqcode_3": 5}}
    result = screening.latest().result
    softer["result"] = result | {"detail": result["detail"] | {"rules": 1}}
    Revision.objects.filter(screening=screening).update(**softer)
    Screening.objects.update(rules_tried=1)
    services.apply_new_rules()
    assert in_queue(reviewer, "stronger-advice") == [screening.person_id]
    assert "Tell the family the new advice" in steps_shown(reviewer, screening.person_id)

    page = reviewer.get(f"/staff/screenings/{screening.pk}/")
    assert "today's rules" in page.text
    reviewer.post(f"/staff/screenings/{screening.pk}/told/", {"version": page.context["version"]})
    assert in_queue(reviewer, "stronger-advice") == []
    assert in_queue(reviewer, "not-referred") == [screening.person_id]
