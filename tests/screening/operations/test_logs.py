import json
import logging
from unittest import mock

import pytest
from django.test import Client

from screening.operations.logs import JsonFormatter
from tests.support.journey import ClientFamily

pytestmark = pytest.mark.django_db


@pytest.fixture
def log(caplog):
    caplog.handler.setFormatter(JsonFormatter())
    yield caplog
    caplog.handler.setFormatter(None)


def test_a_crash_is_logged_without_its_link_or_its_values(log):
    family = ClientFamily(Client(raise_request_exception=False))
    family.start("changes")
    with mock.patch("screening.family.access.kept_until", side_effect=ValueError("Ramkali, 82")):
        assert family.open(f"{family.link}?q=Ramkali").status_code == 500
    lines = [json.loads(line) for line in log.text.splitlines()]
    [error] = [line["error"] for line in lines if "error" in line]
    assert error["type"] == "ValueError"
    assert any("family/" in place for place in error["stack"])
    assert (lines[-1]["route"], lines[-1]["status"]) == ("/c/<slug:token>/", 500)
    assert "Ramkali" not in log.text
    assert family.link.split("/")[2] not in log.text


@pytest.mark.parametrize("name", ["waitress", "celery.worker", "axes", "weasyprint"])
def test_a_library_cannot_log_a_value(log, name):
    logging.getLogger(name).error("Error handling request %s", "/c/Ramkali/")
    logging.getLogger(name).error("Invalid request /c/Ramkali/")
    assert len(log.text.splitlines()) == 2
    assert "Ramkali" not in log.text


def test_metrics_need_their_token_and_count_requests(client, settings):
    def pages():
        text = client.get("/metrics", headers={"Authorization": "Bearer a-token"}).text
        samples = dict(line.split() for line in text.splitlines() if not line.startswith("#"))
        return float(samples.get('memorycheck_requests_total{kind="page",status="2xx"}', 0))

    assert client.get("/metrics").status_code == 403
    settings.METRICS_TOKEN = "a-token"
    assert client.get("/metrics", headers={"Authorization": "Bearer b"}).status_code == 403
    before = pages()
    client.get("/")
    assert pages() == before + 1
