"""What a family or a clinician took back stays so, in a database from before they did."""

from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from django.db import transaction
from django.test import Client
from django.utils import timezone

from screening.operations.backups.reapplying import reapply
from screening.operations.backups.removals import Removals, fingerprint
from screening.records import lists, services
from screening.records.models import Account, Fact, Journey, Person, Referral, UnplacedFinding
from tests.support.clinic import DEMENTIA
from tests.support.factories import AccountFactory
from tests.support.journey import ClientFamily

pytestmark = pytest.mark.clinic


@pytest.fixture
def since_the_backup(tmp_path):
    """What is done inside is lost, but for the list, which is then applied."""

    @contextmanager
    def restored():
        manifest = SimpleNamespace(taken_at=timezone.now(), secret_key="")
        path, written, read, before = tmp_path / "list.csv", Removals(), Removals(), fingerprint()
        with transaction.atomic():
            yield
            assert fingerprint() != before
            written.add_database()
            transaction.set_rollback(True)
        with path.open("w") as file:
            written.write(file)
        read.add_file(path)
        reapply(read, {}, manifest)
        facts = Fact.objects.count()
        assert (reapply(read, {}, manifest).entries, Fact.objects.count()) == (0, facts)

    return restored


@pytest.fixture
def family(site, village):
    family = ClientFamily(Client())
    family.post({"finding": "mci"}, f"/s/{site.code}/doctor/")
    details = {"name": "Kamla", "age": 82, "phone": "9876543210", "consent": "own"}
    family.post(details | {"village": village.pk}, f"{family.link}contact/")
    assert lists.asked_for_contact(Person.objects.all()).exists()
    return family


def test_a_request_for_a_call(family, since_the_backup):
    with since_the_backup():
        family.post({"withdraw": 1}, f"{family.link}contact/")
    person = Person.objects.get()
    assert (person.phone, person.consent, person.next_step) == ("", "", "repeat")
    assert not lists.without_worker(Person.objects.all()).exists()


def test_the_answers_of_a_family_that_has_a_worker(family, phone, reviewer, since_the_backup):
    worker = Account.objects.get(role="worker")
    services.assign(people=Person.objects.all(), worker=worker, actor=reviewer.account)
    with since_the_backup():
        family.post({}, f"{family.link}delete/")
    assert not Journey.objects.exists() and lists.list_of(worker).exists()


def test_a_finding_that_was_signed_for_the_wrong_person(clinician, refer, since_the_backup):
    refer()
    page = clinician.sign(clinician.look_up("7K4M3X"), value="none")
    with since_the_backup():
        clinician.withdraw(page)
    assert Referral.objects.get().state == "open"


def test_findings_signed_against_a_code(clinician, refer, asha, since_the_backup):
    pages = [clinician.look_up(code, **asha) for code in ("7K4M3X", "AAAAAA", "CCCCCC")]
    for page in pages:
        clinician.sign(page, **DEMENTIA)
    with since_the_backup():
        clinician.withdraw(pages[1])
        refer()
        services.erase(people=Person.objects.all(), actor=None)
    assert [each.code for each in UnplacedFinding.objects.all()] == ["CCCCCC"]


@pytest.mark.parametrize(
    ("was", "became", "is_now"),
    [
        ("worker", "reviewer", "worker"),
        ("reviewer", "admin", "reviewer"),
        ("reviewer", "worker", "worker"),
        ("admin", "reviewer", "reviewer"),
    ],
)
def test_a_role_is_taken_away_again_but_not_given_again(db, since_the_backup, was, became, is_now):
    AccountFactory(role=was)
    with since_the_backup():
        Account.objects.update(role=became, access_changed_at=timezone.now())
    assert Account.objects.get().role == is_now
