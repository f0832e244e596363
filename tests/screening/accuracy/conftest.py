import pytest

from tests.support.data_desk import Desk
from tests.support.factories import AccountFactory, FacilityFactory, SiteFactory, VillageFactory


@pytest.fixture
def site(db):
    site = SiteFactory()
    VillageFactory(site=site), FacilityFactory(site=site)
    return site


@pytest.fixture
def admin(db):
    return AccountFactory(role="admin")


@pytest.fixture
def desk(admin):
    return Desk(admin)


@pytest.fixture
def worker(site):
    return AccountFactory(role="worker", sites=[site])
