import html
import re
from unittest import mock

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.test import Client, RequestFactory

from screening.operations import proxy, rates
from screening.records.models import Journey
from tests.support.answers import memory_answers
from tests.support.factories import PASSWORD
from tests.support.journey import ClientFamily

pytestmark = pytest.mark.django_db
FORM = "application/x-www-form-urlencoded"
JSON = "application/json"


@pytest.fixture
def clock(settings, monkeypatch, request):
    """The real limits, at the start of a minute in which nothing has been counted."""
    settings.RATE_LIMIT_FACTOR = 1
    settings.SECRET_KEY = request.node.name
    fake = mock.Mock(wraps=rates.time)
    fake.time.return_value = 0
    monkeypatch.setattr(rates, "time", fake)
    return fake.time


def use_up(kind, leave=0):
    for _ in range(rates.PER_MINUTE[kind] - leave):
        assert rates.seconds_to_wait(kind, "127.0.0.1") == 0


@pytest.mark.parametrize(
    ("kind", "method", "path"),
    [
        ("page", "get", "/"),
        ("form", "post", "/"),
        ("pdf", "get", "/c/unknown/report.pdf"),
        ("pdf", "get", "/field/api/report/unknown"),
        ("api", "post", "/api/v1/score/memory"),
        ("sync", "post", "/field/api/sync"),
        ("login", "post", "/staff/login/"),
    ],
)
def test_each_rate_just_under_and_just_over(client, clock, kind, method, path):
    ask = getattr(client, method)
    use_up(kind, leave=1)
    assert ask(path).status_code != 429
    clock.return_value = 45
    refused = ask(path)
    assert (refused.status_code, refused["Retry-After"]) == (429, "15")
    assert ask(path, REMOTE_ADDR="127.0.0.2").status_code != 429
    clock.return_value = 60
    assert ask(path).status_code != 429


def test_a_camp_of_100_phones_behind_one_address_meets_no_limit(client, clock):
    with mock.patch.object(rates, "seconds_to_wait", return_value=0) as counted:
        family = ClientFamily(client)
        family.memory_check(memory_answers())
    journey = [call.args[0] for call in counted.call_args_list] + ["pdf"]
    assert journey.count("form") > 27
    # All start together, and each finishes in a hurried three minutes.
    for number, kind in enumerate(journey):
        clock.return_value = 180 * number / len(journey)
        assert not any(rates.seconds_to_wait(kind, "127.0.0.1") for _ in range(100))


def test_an_ipv6_customer_is_one_address(clock):
    for number in range(rates.PER_MINUTE["login"]):
        rates.seconds_to_wait("login", f"2001:db8::{number:x}")
    assert rates.seconds_to_wait("login", "2001:db8::ffff")
    assert not rates.seconds_to_wait("login", "2001:db8:0:1::1")


def send_again(client, response, path):
    fields = re.findall(r'type="hidden" name="(.*?)" value="(.*?)"', response.text, re.DOTALL)
    return client.post(path, {name: html.unescape(value) for name, value in fields})


def test_a_refused_form_keeps_what_was_typed(client, clock):
    use_up("form")
    refused = client.post("/", "reason=changes&note=%22%3E%3Cscript%3E", FORM)
    assert refused.status_code == 429
    assert "<script>" not in refused.text
    clock.return_value = 60
    assert send_again(client, refused, "/").status_code == 302
    assert Journey.objects.count() == 1


def test_a_form_sent_while_the_database_is_down_keeps_what_was_typed():
    client = Client(raise_request_exception=False)
    with mock.patch.object(Journey, "save", side_effect=OperationalError):
        refused = client.post("/", "reason=changes", FORM)
    assert refused.status_code == 503
    assert send_again(client, refused, "/").status_code == 302


def test_a_refusal_gives_away_neither_a_password_nor_a_csrf_token(client, clock):
    use_up("login")
    use_up("form")
    assert PASSWORD not in client.post("/staff/login/", f"password={PASSWORD}", FORM).text
    assert "csrfmiddlewaretoken" not in client.post("/", "reason=changes", FORM).text


def test_the_api_is_refused_in_the_shape_of_a_result(client, clock):
    scored = client.post("/api/v1/score/memory", memory_answers(), JSON)
    use_up("api", leave=1)
    refused = client.post("/api/v1/score/memory", memory_answers(), JSON)
    assert refused.json().keys() == scored.json().keys()
    assert refused.json()["status"] == "invalid"


def test_only_staff_may_send_a_large_upload(client, settings):
    upload = SimpleUploadedFile("a.csv", bytes(settings.DATA_UPLOAD_MAX_MEMORY_SIZE))
    assert client.post("/", {"file": upload}).status_code == 413


@pytest.mark.parametrize(
    ("peer", "forwarded", "client_address"),
    [
        ("127.0.0.1", "192.0.2.7", "192.0.2.7"),
        ("::ffff:127.0.0.1", "192.0.2.7", "192.0.2.7"),
        ("127.0.0.1", "192.0.2.99, 192.0.2.7", "192.0.2.7"),
        ("127.0.0.1", "192.0.2.7, 127.0.0.1", "192.0.2.7"),
        ("127.0.0.1", "unknown", "127.0.0.1"),
        ("192.0.2.7", "192.0.2.99", "192.0.2.7"),
    ],
)
def test_only_our_own_proxy_may_name_the_client(peer, forwarded, client_address):
    headers = {"X-Forwarded-For": forwarded, "X-Forwarded-Proto": "https"}
    request = RequestFactory().get("/", REMOTE_ADDR=peer, headers=headers)
    proxy.look_through_proxy(request)
    assert request.META["REMOTE_ADDR"] == client_address
    assert ("HTTP_X_FORWARDED_PROTO" in request.META) == peer.endswith("127.0.0.1")
