from datetime import timedelta

import pytest
from django.db.models import F

from screening.operations.scrubbing import scrub_if_due
from screening.records.models import AuditEvent, Job, Person
from screening.records.services import erasure
from tests.support.factories import PersonFactory
from tests.support.jobs import run_waiting_jobs

pytestmark = pytest.mark.review


def family_erases(person):
    erasure.erase(people=Person.objects.filter(pk=person.pk), actor=None)


def scrubs_after_the_chores():
    scrub_if_due()
    run_waiting_jobs()
    return Job.objects.filter(state="done").count()


@pytest.mark.django_db(transaction=True)
def test_families_erasures_rewrite_the_file_at_most_once_a_day():
    assert scrubs_after_the_chores() == 0
    family_erases(PersonFactory())
    assert scrubs_after_the_chores() == 1
    family_erases(PersonFactory())
    assert scrubs_after_the_chores() == 1
    AuditEvent.objects.update(at=F("at") - timedelta(days=1))
    assert scrubs_after_the_chores() == 2
