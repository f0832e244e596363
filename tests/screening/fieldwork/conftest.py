import pytest

from tests.support.factories import AccountFactory, FacilityFactory, SiteFactory, VillageFactory
from tests.support.sync_client import OldSyncClient, SyncClient


@pytest.fixture
def site(db):
    site = SiteFactory()
    VillageFactory(site=site)
    FacilityFactory(site=site)
    return site


@pytest.fixture
def worker(site):
    return AccountFactory(sites=[site])


@pytest.fixture(params=[SyncClient, OldSyncClient], ids=["format 2", "format 1"])
def phone(worker, request):
    return request.param.in_process(worker)


@pytest.fixture
def other_phone(site, phone):
    """Another worker's, in the same site."""
    return type(phone).in_process(AccountFactory(sites=[site]))
