"""Requests made from the published schemas, valid and not, against the real server."""

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis import GenerationMode

from tests.support.programme import fill
from tests.support.server import Server
from tests.support.services import Postgres
from tests.support.sync_client import SyncClient

pytestmark = pytest.mark.services


@pytest.fixture(scope="module")
def phone(tmp_path_factory):
    """On PostgreSQL, which refuses text and numbers that SQLite would take."""
    with Postgres() as postgres:
        place = {"DATABASE_URL": postgres.migrated_database(), "WEB_PROCESSES": "1"}
        server = Server(tmp_path_factory.mktemp("site"), **place)
        password = fill(server, 10)
        with server:
            yield SyncClient.over_http(server.url, "demo-worker-1", password)


@pytest.mark.parametrize("mode", GenerationMode)
@pytest.mark.parametrize(("api", "examples"), [("/field/api", 150), ("/api/v1", 20)])
def test_none_is_a_server_error(phone, api, examples, mode):
    schema = schemathesis.openapi.from_url(f"{phone.url}{api}/openapi.json")
    schema.config.generation.update(with_security_parameters=False)
    statuses = set()

    @given(schema.as_strategy(generation_mode=mode))
    @settings(max_examples=examples, suppress_health_check=list(HealthCheck))
    def send(case):
        response = case.call(headers={"Authorization": f"Bearer {phone.token}"})
        statuses.add(response.status_code)
        assert response.status_code < 500

    send()
    assert 401 not in statuses
    assert (200 if mode == GenerationMode.POSITIVE else 422) in statuses
