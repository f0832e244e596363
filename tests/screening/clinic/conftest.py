import pytest

from screening.records.models import Referral
from tests.support import factories
from tests.support.answers import memory_answers
from tests.support.clinic import Clinician, signed_in
from tests.support.sync_client import SyncClient


@pytest.fixture
def site(db):
    return factories.SiteFactory()


@pytest.fixture
def village(site):
    return factories.VillageFactory(site=site)


@pytest.fixture
def facility(site):
    return factories.FacilityFactory(site=site, name="Block clinic")


@pytest.fixture
def hospital(site):
    return factories.FacilityFactory(site=site, name="District hospital")


@pytest.fixture
def clinician(facility):
    return Clinician(facility)


@pytest.fixture
def reviewer(site):
    return signed_in("reviewer", site)


@pytest.fixture
def phone(site, village, facility, hospital):
    return SyncClient.in_process(factories.AccountFactory(sites=[site]))


@pytest.fixture
def asha(village):
    """As she describes herself at the clinic."""
    return {"age": 80, "sex": "female", "village": village.pk}


@pytest.fixture
def refer(phone, facility):
    """A visit and a referral. Unless it is still on the phone, returns the referral."""

    def referred(name="Asha", code="7K4M3X", to=facility, answers=None, sync=True, **details):
        person = phone.register(name, **details)["person_id"]
        screened = phone.screen(person, answers or memory_answers(errors=3, points_worse=13))
        record = phone.refer(screened, code=code, facility=to.pk)
        if sync:
            phone.sync()
            return Referral.objects.get(pk=record["id"])
        return record

    return referred
