from io import BytesIO

import pytest

from screening import jobs
from screening.records.models import Job, Journey, Person, StoredFile
from screening.records.services import erasure
from tests.support.factories import AccountFactory, PersonFactory, make_screening
from tests.support.jobs import run_waiting_jobs

pytestmark = [pytest.mark.review, pytest.mark.django_db]


def family():
    return Journey.objects.create(person=PersonFactory()).person


def export(person, kind="csv", identified=True):
    """Of the person's site, which is theirs alone."""
    make_screening(person)
    owner = AccountFactory(role="reviewer", sites=[person.site])
    job = jobs.enqueue(Job.Name.EXPORT, owner=owner, choices={}, kind=kind, identified=identified)
    run_waiting_jobs()
    assert job.files.exists()
    return job


def erase(person):
    erasure.erase(people=Person.objects.filter(pk=person.pk), actor=None)


@pytest.mark.parametrize("new_person", [family, PersonFactory])
@pytest.mark.parametrize(
    ("kind", "identified"), [("csv", True), ("xlsx", False), ("fhir", False), ("pdf", True)]
)
def test_an_erasure_deletes_only_the_exports_that_hold_them(new_person, kind, identified):
    erased, bystander = new_person(), new_person()
    theirs, unrelated = export(erased, kind, identified), export(bystander)
    erase(erased)
    assert (theirs.files.exists(), unrelated.files.exists()) == (False, True)


def test_an_upload_may_hold_anyone_but_a_family():
    jobs.save_file(BytesIO(b"rows"), name="upload", owner=None)
    check = Job.objects.create(name=Job.Name.CHECK_IMPORT, state="done")
    jobs.save_file(BytesIO(b"rows"), name="problems", owner=None, job=check)
    erase(family())
    assert StoredFile.objects.count() == 2
    erase(PersonFactory())
    assert not StoredFile.objects.exists()


def test_an_earlier_releases_export_may_hold_anyone():
    job = Job.objects.create(name=Job.Name.EXPORT, state="done")
    jobs.save_file(BytesIO(b"rows"), name="export", owner=None, job=job)
    erase(family())
    assert not StoredFile.objects.exists()
