import io
import json
from datetime import UTC, date, datetime

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from screening.records import services
from screening.records.models import Account, Person, Site
from screening.records.services import erase
from tests.support.answers import memory_answers
from tests.support.data_desk import Desk
from tests.support.factories import AccountFactory, PersonFactory, make_screening

pytestmark = [pytest.mark.review, pytest.mark.django_db]
WORRYING = memory_answers(3, 13)


def panels(desk, query=""):
    context = desk.get(f"/staff/dashboard/?{query}").context
    return {panel.key: panel for panel in context.get("panels") or []}


def figures(panel):
    return {line.label: line.value for line in panel.lines if line.value}


def test_the_funnel_counts_people_once_and_of_the_rejected_only_their_referrals(desk, refer):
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

    shown = panels(desk)

    assert [line.value for line in shown["funnel"].lines] == [6, 5, 5, 4, 3, 2]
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

    shown = panels(desk)

    assert figures(shown["referrals"]) == {
        "Overdue": 1,
        "Not yet due": 1,
        "Moved away": 1,
        "Died": 1,
    }
    assert figures(shown["funnel"])["Referred"] == 4
    assert "erased so far, at all sites: 1." in desk.page("/staff/dashboard/").text


def test_a_visit_is_counted_on_its_local_date(desk):
    make_screening(taken_on=date(2026, 6, 1), received_at=datetime(2026, 5, 31, 19, tzinfo=UTC))
    assert figures(panels(desk)["volume"]) == {"1 Jun 2026": 1}
    assert panels(desk, "date_to=2026-05-31") == {}
    make_screening(taken_on=date(2026, 3, 31))
    assert [line.value for line in panels(desk)["volume"].lines] == [1, 0, 0, 1]


def test_a_reviewer_sees_only_her_sites(site, reviewer, refer):
    make_screening(PersonFactory(site=site))
    other = refer(make_screening(answers=WORRYING)).screening
    desk = Desk(reviewer)

    assert figures(panels(desk)["funnel"]) == {"People screened": 1}
    assert other.site.name not in desk.page("/staff/dashboard/").html
    assert panels(desk, f"site={other.site_id}") == {}


def test_each_chart_draws_its_table_and_leads_to_a_list_of_that_length(desk):
    call_command("demo", screenings=200, stdout=io.StringIO())
    shown = panels(desk, f"site={Site.objects.first().pk}&form=memory&date_from=2020-01-01")
    for key in ("volume", "advice", "referrals", "due", "site", "worker"):
        (trace,) = json.loads(shown[key].figure)["data"]
        assert trace["y" if key == "volume" else "x"] == [line.value for line in shown[key].lines]
        assert trace["customdata"] == [line.link for line in shown[key].lines]
        for line in shown[key].lines[-6:]:
            assert desk.get(line.link).context["page"].total == line.cells[0], line.link
    for line in shown["diagnoses"].lines:
        assert desk.get(line.link).context["page"].total == line.cells[0], line.link
    for line in shown["funnel"].lines:
        rows = desk.get(line.link).context["page"].rows
        assert len({getattr(row, "screening", row).person_id for row in rows}) == line.value


def test_its_queries_do_not_grow_with_the_records(desk):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            desk.get("/staff/dashboard/")
        return len(captured)

    call_command("demo", screenings=5, stdout=io.StringIO())
    few = queries()
    for worker in Account.objects.all():
        make_screening(PersonFactory(worker=worker))
    assert queries() == few


def test_it_says_why_it_is_empty(desk):
    assert "no screenings yet" in desk.page("/staff/dashboard/").text
    assert "Enter a valid date" in desk.page("/staff/dashboard/?date_from=soon").text
