import json
import re
from datetime import UTC, date, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from screening.records import services
from screening.records.models import Account, Person, Referral
from screening.records.services import erase
from screening.reporting.dashboard.answers import tally_of
from screening.reporting.dashboard.page import CHARTS
from tests.support import reported_district as district
from tests.support.answers import future_answers, memory_answers
from tests.support.data_desk import Desk
from tests.support.factories import AccountFactory, PersonFactory, make_screening

pytestmark = [pytest.mark.review, pytest.mark.django_db]
WORRYING = memory_answers(3, 13)


def chart(desk, name, query=""):
    return desk.get(f"/staff/dashboard/{name}/?{query}").context.get("panel")


def answers(desk, query=""):
    given = desk.get(f"/staff/dashboard/?{query}").context.get("answers") or []
    return [figure for answer in given for figure in answer.figures]


def values(desk, query=""):
    return {each.indicator.key: each.value for each in answers(desk, query) if each.value}


def figures(panel):
    return {line.label: line.value for line in panel.lines if line.value}


def test_it_counts_people_once_and_of_the_rejected_only_their_referrals(desk, refer):
    twice, double = PersonFactory(), PersonFactory()
    refer(make_screening(twice, WORRYING), state="attended", diagnosis="dementia")
    refer(make_screening(twice, WORRYING), state="attended", diagnosis="mci")
    refer(make_screening(answers=WORRYING), state="attended", diagnosis="other")
    refer(make_screening(answers=WORRYING), state="attended", diagnosis="none")
    refer(make_screening(answers=WORRYING), state="declined")
    make_screening(answers=memory_answers(urgent_signs="danger"))
    rejected = make_screening(answers=WORRYING, review_state="rejected")
    refer(rejected, state="attended", diagnosis="dementia")
    make_screening(double)
    other = make_screening(PersonFactory(site=double.site)).person
    services.merge(kept=double, other=other, actor=AccountFactory(role="admin"))

    shown = {name: chart(desk, name) for name in ("advice", "diagnoses")}

    people = {"screened": 6, "advised": 5, "referred": 5, "completion": 80, "diagnosed": 3}
    assert values(desk).items() >= (people | {"in_care": 2, "urgent": 1}).items()
    assert figures(shown["advice"]) == {"No clear signs": 2, "See a doctor": 5, "Urgent": 1}
    (band,) = shown["diagnoses"].lines
    assert (band.label, band.cells) == ("25–50%", ["5", "41%", "2 (40%)"])
    assert "Only people who were referred" in shown["diagnoses"].note


def test_those_who_died_moved_or_were_erased_are_not_overdue_and_are_accounted_for(desk, refer):
    people = [refer(make_screening(answers=WORRYING)).screening.person for _ in range(4)]
    refer(make_screening(answers=WORRYING), due_on=date(2999, 1, 1))
    for person, status in zip(people, ["died", "moved"], strict=False):
        services.record_leaving(person=person, status=status, actor=AccountFactory(role="admin"))
    erase(people=Person.objects.filter(pk=people[2].pk), actor=None)

    assert figures(chart(desk, "referrals")) == {
        "Overdue": 1,
        "Not yet due": 1,
        "Moved away": 1,
        "Died": 1,
    }
    assert (values(desk)["referred"], values(desk)["overdue"]) == (4, 1)
    assert "erased so far, at all sites: 1." in desk.page("/staff/dashboard/").text


def test_a_visit_is_counted_on_its_local_date(desk):
    make_screening(taken_on=date(2026, 6, 1), received_at=datetime(2026, 5, 31, 19, tzinfo=UTC))
    assert figures(chart(desk, "volume")) == {"1 Jun 2026": 1}
    assert values(desk, "date_to=2026-05-31") == {}
    make_screening(taken_on=date(2026, 3, 31))
    assert [line.value for line in chart(desk, "volume").lines] == [1, 0, 0, 1]


def test_a_reviewer_sees_only_her_sites(site, reviewer, refer):
    make_screening(PersonFactory(site=site))
    other = refer(make_screening(answers=WORRYING)).screening
    desk = Desk(reviewer)

    assert values(desk) == {"coverage": 100, "registered": 1, "screened": 1}
    assert desk.get("/staff/dashboard/people/referred/").context["page"].total == "0"
    assert other.site.name not in desk.page("/staff/dashboard/").html
    assert values(desk, f"site={other.site_id}") == {}


@pytest.mark.slow
def test_each_figure_stands_once_and_each_figure_and_row_opens_a_list_of_that_length(desk):
    def listed(link):
        return desk.get(link).context["page"].total

    site, _other = district.fill(people=50)
    make_screening(PersonFactory(site=None, village=None), future_answers(), "future")
    worker = Account.objects.filter(sites=site).first()
    for query in ("", f"site={site.pk}&worker={worker.pk}&date_from=2026-01-01&date_to=2026-03-31"):
        shown = answers(desk, query)
        assert len({figure.indicator.key for figure in shown}) == len(shown)
        tally = tally_of(desk.get(f"/staff/dashboard/?{query}").context["selection"])
        for figure in shown:
            assert listed(figure.link) == str(tally.figure(figure.indicator.listed)), figure.link
        for name in CHARTS:
            panel = chart(desk, name, query)
            trace = json.loads(panel.figure)["data"][-1]
            drawn = trace["x" if trace.get("orientation") else "y"]
            assert drawn == [line.value for line in panel.lines]
            assert trace["customdata"] == [line.link for line in panel.lines]
            for line in panel.lines:
                assert listed(line.link) == line.cells[0], line.link
    by_hand = district.count_by_hand(date(2026, 1, 1), date(2026, 3, 31))
    shown = values(desk, "date_from=2026-01-01&date_to=2026-03-31")
    assert shown == {key: by_hand[key, None] for key in shown}
    first_referrals = sum(line.value for line in chart(desk, "referrals").lines)
    assert first_referrals == values(desk)["referred"] < Referral.objects.count()


def test_more_referred_than_advised_makes_no_share_above_the_whole(desk, refer):
    refer(make_screening(answers=WORRYING), state="attended")
    refer(make_screening(), state="attended")
    assert (values(desk)["advised"], values(desk)["referred"]) == (1, 2)
    assert re.findall(r"\d+%", desk.page("/staff/dashboard/").text) == ["100%", "100%"]


def test_its_queries_do_not_grow_with_the_records(desk):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            desk.get("/staff/dashboard/")
        return len(captured)

    district.fill(people=6)
    few = queries()
    for worker in Account.objects.all():
        make_screening(PersonFactory(worker=worker))
    assert queries() == few


def test_it_says_why_it_is_empty(desk):
    assert "no screenings yet" in desk.page("/staff/dashboard/").text
    assert "Enter a valid date" in desk.page("/staff/dashboard/?date_from=soon").text
