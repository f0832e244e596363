"""The shipped Caddyfile in front of the real server, with Caddy's own certificates."""

import pytest
import requests

from tests.support.answers import memory_answers
from tests.support.caddy import PHONE_ADDRESS, Caddy
from tests.support.server import Server, free_port
from tests.support.slow_clients import stalled_uploads

pytestmark = pytest.mark.services


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    url = f"https://localhost:{free_port()}"
    with (
        Server(tmp_path_factory.mktemp("site"), PUBLIC_URL=url, WEB_PROCESSES="1") as server,
        Caddy(tmp_path_factory.mktemp("caddy"), url, f"127.0.0.1:{server.port}") as caddy,
    ):
        yield server, caddy


def test_the_journey_runs_over_https_with_secure_cookies(site):
    _, caddy = site
    family = caddy.family()
    family.memory_check(memory_answers())
    assert family.pdf().startswith(b"%PDF")
    assert {cookie.secure for cookie in family.session.cookies} == {True}
    page = family.session.get(f"{caddy.url}{family.link}link/")
    assert caddy.url + family.link in page.text
    assert "max-age=31536000" in page.headers["Strict-Transport-Security"]


def test_the_clients_address_is_the_real_one(site):
    server, caddy = site
    stranger = caddy.family()
    stranger.session.headers["X-Forwarded-For"] = "192.0.2.1"
    stranger.open("/staff/login/")
    stranger.post({"username": "nobody", "password": "wrong"})
    attempt = "from axes.models import AccessAttempt as A; print(A.objects.get().ip_address)"
    assert server.python(attempt) == PHONE_ADDRESS


def test_plain_http_and_other_hosts_are_turned_away(site):
    server, caddy = site
    own_host = {"Host": caddy.url.removeprefix("https://")}
    plain = requests.get(f"{server.url}/privacy/", headers=own_host, allow_redirects=False)
    assert plain.headers["Location"] == f"{caddy.url}/privacy/"
    other_host = {"Host": "example.org", "X-Forwarded-Proto": "https"}
    assert requests.get(server.url, headers=other_host).status_code == 400


def test_the_proxy_logs_no_private_link_when_the_server_is_down(site):
    server, caddy = site
    server.stop()
    try:
        assert caddy.family().session.get(f"{caddy.url}/c/a-private-token/").status_code == 502
    finally:
        server.start()
    assert "502" in caddy.log.read_text()
    assert "a-private-token" not in caddy.log.read_text()


def test_stalled_uploads_hold_up_nobody(site):
    _, caddy = site
    with stalled_uploads(caddy.url, 100, caddy.certificate):
        assert caddy.family().session.get(caddy.url, timeout=30).ok
