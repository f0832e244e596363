import pytest
from django.test import Client

from tests.support import factories
from tests.support.journey import ClientFamily


@pytest.fixture
def family(client, db):
    return ClientFamily(client)


@pytest.fixture
def other_phone(db):
    return ClientFamily(Client())


@pytest.fixture
def site(db):
    site = factories.SiteFactory(country="IN")
    factories.VillageFactory(site=site)
    factories.FacilityFactory(site=site)
    return site
