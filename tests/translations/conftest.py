import pytest
from django.test import Client
from django.utils import translation

from screening.languages import installed
from tests.support.checkout import copy_checkout
from tests.support.factories import AccountFactory
from tests.support.journey import ClientFamily


@pytest.fixture
def checkout(tmp_path):
    """A copy of the project, whose catalogues and fonts a test may change."""
    return copy_checkout(tmp_path / "checkout")


@pytest.fixture
def family(client, db):
    """Its browser asks for Hindi."""
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = "hi-IN,hi;q=0.9,en;q=0.8"
    return ClientFamily(client)


@pytest.fixture
def admin(db):
    """What she publishes leaves this process when the test ends, as it leaves the database."""
    client = Client()
    client.account = AccountFactory(role="admin")
    client.force_login(client.account, "django.contrib.auth.backends.ModelBackend")
    yield client
    installed.install()
    translation.deactivate()
