import pytest
from django.test import Client

from tests.support.journey import ClientFamily


@pytest.fixture
def family(client, db):
    return ClientFamily(client)


@pytest.fixture
def other_phone(db):
    return ClientFamily(Client())
