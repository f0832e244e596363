import io

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction

from questionnaires.validation import check
from screening.instruments.assess import assess
from screening.records.models import Account, Person, Referral, Revision, Screening
from tests.support.factories import PersonFactory

pytestmark = [pytest.mark.review, pytest.mark.django_db]


def demo(screenings, **options):
    printed = io.StringIO()
    call_command("demo", screenings=screenings, stdout=printed, **options)
    return printed.getvalue()


def test_it_makes_that_many_screenings_of_fictional_people_by_the_real_scoring():
    password = demo(400).split()[-1]

    assert Screening.objects.exclude(form="care").count() == 400
    cared_for = Person.objects.filter(screenings__form="care")
    assert set(cared_for.values_list("finding", flat=True)) == {"dementia"}
    signed_at = Referral.objects.filter(is_signed=True).values("facility")
    assert Account.objects.filter(role="clinician", facilities__in=signed_at).exists()
    assert not Person.objects.filter(is_fictional=False).exists()
    assert Referral.objects.exclude(diagnosis="").exists()
    assert Account.objects.get(username="demo-admin").check_password(password)
    for revision in Revision.objects.select_related("screening"):
        form = revision.screening.form
        again = assess(form, check(form, revision.answers))
        assert (again.advice, again.probability) == (
            revision.result["advice"],
            revision.result["probability"],
        )


def test_a_seed_repeats_the_people_but_never_the_password():
    def attempt(seed):
        with transaction.atomic():
            password = demo(30, seed=seed).split()[-1]
            people = set(Screening.objects.values_list("pk", "person__name", "probability"))
            transaction.set_rollback(True)
        return people, password

    (people, password), (same_people, other_password) = attempt(1), attempt(1)
    assert people == same_people != attempt(2)[0]
    assert password != other_password


def test_it_refuses_a_database_with_real_records():
    PersonFactory()
    with pytest.raises(CommandError, match="already holds records"):
        demo(10)
    assert (Person.objects.count(), Account.objects.count()) == (1, 0)
