import pytest
from django.test import Client

from screening.records.services import rows
from tests.support import factories
from tests.support.console import PROGRAMME
from tests.support.server import Server


@pytest.fixture
def no_sample(monkeypatch):
    """Nothing joins the queue by chance."""
    monkeypatch.setattr(rows, "SAMPLED_SHARE", 0)


@pytest.fixture
def site(db, no_sample):
    site = factories.SiteFactory()
    factories.VillageFactory(site=site)
    factories.FacilityFactory(site=site)
    return site


@pytest.fixture
def worker(site):
    return factories.AccountFactory(sites=[site])


@pytest.fixture
def sign_in(db):
    """Gives a client that is signed in to a new account, which is its `account`."""

    def signed_in(role, sites=()):
        client = Client()
        client.account = factories.AccountFactory(role=role, sites=sites)
        client.force_login(client.account, "django.contrib.auth.backends.ModelBackend")
        return client

    return signed_in


@pytest.fixture
def admin(sign_in):
    return sign_in("admin")


@pytest.fixture
def reviewer(sign_in, site):
    return sign_in("reviewer", [site])


@pytest.fixture
def visit(site, worker):
    """Stores a screening of a new person on the worker's list."""

    def store(answers=None, person=None, name=None, **fields):
        details = {"name": name} if name else {}
        village = site.village_set.first()
        person = person or factories.PersonFactory(
            site=site, village=village, worker=worker, **details
        )
        return factories.make_screening(person, answers, **fields)

    return store


@pytest.fixture(scope="session")
def programme(tmp_path_factory):
    """A running server with accounts called admin, reviewer and worker."""
    with Server(tmp_path_factory.mktemp("programme")) as server:
        server.python(PROGRAMME)
        yield server
