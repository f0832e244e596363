"""Plainly invented records."""

from datetime import date, timedelta

import factory
from factory.django import DjangoModelFactory, Password

from questionnaires.validation import check
from screening.records import models
from screening.records.services import people, screenings
from screening.records.services.ledger import THE_SYSTEM, Origin, author_of, ledger_of
from tests.support.answers import memory_answers

PASSWORD = "correct-horse-41"


class SiteFactory(DjangoModelFactory):
    class Meta:
        model = models.Site

    name = factory.Sequence("Test site {}".format)
    country = "IN"
    time_zone = "Asia/Kolkata"


class VillageFactory(DjangoModelFactory):
    class Meta:
        model = models.Village

    name = factory.Sequence("Test village {}".format)
    site = factory.SubFactory(SiteFactory)


class FacilityFactory(DjangoModelFactory):
    class Meta:
        model = models.Facility

    name = factory.Sequence("Test clinic {}".format)
    site = factory.SubFactory(SiteFactory)


class AccountFactory(DjangoModelFactory):
    class Meta:
        model = models.Account
        skip_postgeneration_save = True

    username = factory.Sequence("account{}".format)
    password = Password(PASSWORD)

    @factory.post_generation
    def sites(self, create, sites):
        self.sites.set(sites or [])


class PersonFactory(DjangoModelFactory):
    class Meta:
        model = models.Person

    name = factory.Sequence("Test person {}".format)
    site = factory.SubFactory(SiteFactory)
    village = factory.SubFactory(VillageFactory, site=factory.SelfAttribute("..site"))
    sex = "female"
    stated_age = 82
    stated_age_on = date(2026, 6, 1)

    @classmethod
    def _create(cls, model_class, status="active", **fields):
        person = model_class(**fields)
        with ledger_of() as ledger:
            people.add_person(ledger, person, Origin(THE_SYSTEM))
            if status != "active":
                ledger.add("left", person.pk, Origin(THE_SYSTEM), value=status)
        return model_class.objects.get(pk=person.pk)


def make_screening(person=None, answers=None, form="memory", **fields):
    """Give `review_state` for one that has been reviewed."""
    person, checked = person or PersonFactory(), check(form, answers or memory_answers())
    review = {"value": fields.pop("review_state", "new"), "note": fields.pop("review_note", "")}
    usual = {"source": "field", "worker": person.worker, "taken_on": date(2026, 6, 1)}
    screening = models.Screening(person_id=person.pk, form=form, **usual | fields)
    (result,) = screenings.scored([(form, checked)])
    with ledger_of(person.pk) as ledger:
        origin = screenings.made_on(ledger, person.pk, screening.taken_on, screening.worker)
        fact = screenings.add_screening(ledger, screening, checked, result, origin)
        if review["value"] != "new":
            about = {"screening": str(screening.pk), "of": str(fact.pk)}
            ledger.add("reviewed", person.pk, Origin(THE_SYSTEM), **about, **review)
    return models.Screening.objects.get(pk=screening.pk)


def make_referral(screening, *, made_on=None, due_on=None, state="open", diagnosis="", **slip):
    """Made on its screening's day, unless `made_on` is given, and closed on its due day."""
    made_on, person_id = made_on or screening.taken_on, screening.person_id
    due_on, author = due_on or made_on + timedelta(days=14), author_of(screening.worker)
    facility = slip.pop("facility", None) or FacilityFactory(site=screening.site)
    slip = {"code": "7K4M3X", "reason": "", "due_on": str(due_on), "facility": facility.pk} | slip
    with ledger_of(person_id) as ledger:

        def add(kind, day, **data):
            return ledger.add(kind, person_id, Origin(author, day=day), **data)

        about = {"referral": str(add("referred", made_on, screening=str(screening.pk), **slip).pk)}
        if diagnosis:
            add("finding", due_on, **about, value=diagnosis)
        elif state in ("attended", "declined"):
            add("followed_up", due_on, **about, value=state)
        if state in models.Person.LEFT:
            add("left", due_on, value=state)
    return models.Referral.objects.get(pk=about["referral"])
