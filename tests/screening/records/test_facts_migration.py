"""The first release's rows, after they have been turned into facts."""

from datetime import UTC, date, datetime, timedelta

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from screening.records import services
from screening.records.history import history_of
from screening.records.models import Account, Fact, Person, Referral, Screening
from tests.support.answers import memory_answers
from tests.support.histories.promises import rows_match_their_facts

pytestmark = [pytest.mark.pathway, pytest.mark.slow]
DAY, MOMENT = date(2026, 6, 1), datetime(2026, 6, 1, 9, tzinfo=UTC)


class FirstRelease:
    def __init__(self, models):
        self.new = lambda name, /, **fields: models[name].objects.create(**fields)
        self.site = self.new("site", name="Test site", time_zone="Asia/Kolkata").pk
        self.worker = self.new("account", username="worker").pk
        self.facility = self.new("facility", site_id=self.site).pk

    def person(self, name, **fields):
        usual = {"site_id": self.site, "worker_id": self.worker, "created_at": MOMENT}
        return self.new("person", name=name, **usual | fields).pk

    def screening(self, person, *advices, days=0, **fields):
        at, status = MOMENT + timedelta(days), "urgent" if advices[-1] == "urgent" else "scored"
        fields |= {"person_id": person, "site_id": self.site, "worker_id": self.worker}
        fields |= {"form": "memory", "source": "field", "taken_on": at.date(), "received_at": at}
        pk = self.new(
            "screening", advice=advices[-1], status=status, revision_number=len(advices), **fields
        ).pk
        for number, advice in enumerate(advices, 1):
            result = {
                "status": status,
                "advice": advice,
                "probability": None,
                "detail": {"reasons": ["errors"]},
            }
            self.new(
                "revision",
                screening_id=pk,
                number=number,
                form_version=1,
                answers=memory_answers(),
                result=result,
                created_at=at,
            )
        return pk

    def referred(self, name, status="active", **outcome):
        screening = self.screening(self.person(name, status=status), "see_doctor")
        slip = {"facility_id": self.facility, "code": "7K4M3X", "due_on": DAY + timedelta(14)}
        outcome |= {"closed_on": DAY + timedelta(20)} if outcome else {}
        self.new(
            "referral",
            screening_id=screening,
            created_at=MOMENT + timedelta(hours=1),
            **slip,
            **outcome,
        )


def test_every_row_gets_its_facts_and_everyone_their_step(migrate):
    old = FirstRelease(migrate(("records", "0001_initial")))
    old.referred("Waiting")
    old.referred("Declined", state="declined")
    old.referred("Went", state="attended")
    old.referred("Diagnosed", state="attended", diagnosis="dementia")
    old.referred("Dead", status="died", state="died")
    old.referred("Back again", state="moved")
    hidden = old.person("Hidden")
    old.screening(hidden, "urgent", attention=5)
    old.screening(hidden, "no_signs", days=1)
    old.screening(
        old.person("Corrected"),
        "see_doctor",
        "follow_up",
        review_state="needs_fix",
        review_note="Ask",
    )
    old.new(
        "attempt",
        person_id=old.person("Refused"),
        worker_id=old.worker,
        outcome="refused",
        made_on=DAY,
    )
    old.person("Twin", status="merged", merged_into_id=old.person("Moved", status="moved"))

    migrate(*MigrationExecutor(connection).loader.graph.leaf_nodes("records"))

    steps = {
        person.name: [
            f"{step.step} {(date.fromisoformat(step.due) - DAY).days}"
            for step in history_of(person).steps
        ]
        for person in Person.objects.filter(merged_into=None)
    }
    assert steps == {
        "Waiting": ["chase 14"],
        "Declined": ["offer_again 50"],
        "Went": ["find_out 34"],
        "Diagnosed": ["care_visit 34"],
        "Dead": [],
        "Back again": ["chase 14"],
        "Hidden": ["get_help 0", "repeat 731"],
        "Corrected": ["fix 0", "repeat 183"],
        "Refused": ["first_check 90"],
        "Moved": [],
    }
    rows_match_their_facts(Person.objects.all())
    assert Screening.objects.get(advice="urgent").attention == Screening.Attention.URGENT

    reviewer = Account.objects.create(username="reviewer", role="reviewer")
    services.undo(fact=Fact.objects.get(data__value="died"), actor=reviewer)
    assert Referral.objects.get(person__name="Dead").state == "open"
