import json
from datetime import UTC, datetime

import pytest

from tests.support.field_app import FieldApp
from tests.support.office import Office
from tests.support.relay import Relay
from tests.support.server import Server


@pytest.fixture(scope="session")
def field_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("field"), WEB_PROCESSES="1") as server:
        yield server


@pytest.fixture
def server(field_server):
    """A test may leave it stopped."""
    return field_server if field_server.process.poll() is None else field_server.start()


@pytest.fixture(scope="session")
def office(field_server):
    with Office(field_server) as office:
        yield office


@pytest.fixture
def network(server):
    with Relay(server) as relay:
        yield relay


@pytest.fixture
def username(office):
    """It is about noon at her site, so that no test runs over its midnight."""
    return office.new_worker(time_zone=f"Etc/GMT{datetime.now(UTC).hour - 12:+d}")


@pytest.fixture
def blank_app(new_page, network):
    """On a phone where no one has signed in yet."""
    page, errors = new_page(), []
    page.on("pageerror", lambda error: errors.append(error.stack))
    app = FieldApp(page, network.url)
    app.errors = errors
    yield app
    assert errors == []


@pytest.fixture
def app(blank_app, username):
    return blank_app.sign_in(username)


MODULES = ["scoring/assess.js", "../forms/answers.js", "people.js", "forms.js", "pathway/steps.js"]
RUN = """async ([modules, argument]) => {
  const base = document.querySelector("script[type=module]").src;
  const loaded = await Promise.all(modules.map((name) => import(new URL(name, base))));
  return JSON.stringify(await (%s)(Object.assign({}, ...loaded), JSON.parse(argument)));
}"""


@pytest.fixture
def in_app(blank_app):
    """Runs a function of the app's exports and one argument."""
    page = blank_app.open().page

    def run(function, argument, modules=()):
        arguments = [[*MODULES, *modules], json.dumps(argument)]
        return json.loads(page.evaluate(RUN % function, arguments))

    return run
