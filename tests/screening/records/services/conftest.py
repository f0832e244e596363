import pytest

from screening.records.services import rows
from tests.support import factories
from tests.support.sync_client import OldSyncClient, SyncClient


@pytest.fixture
def site(db, monkeypatch):
    monkeypatch.setattr(rows, "SAMPLED_SHARE", 0)
    site = factories.SiteFactory()
    factories.VillageFactory.create_batch(2, site=site)
    factories.FacilityFactory(site=site)
    return site


@pytest.fixture
def worker(site):
    return factories.AccountFactory(sites=[site])


@pytest.fixture
def reviewer(site):
    return factories.AccountFactory(role="reviewer", sites=[site])


@pytest.fixture
def phone(worker):
    return SyncClient.in_process(worker)


@pytest.fixture(params=[SyncClient, OldSyncClient], ids=["format 2", "format 1"])
def either_phone(worker, request):
    return request.param.in_process(worker)
