import gc
import os
from pathlib import Path

import pytest
from django.db import connection
from django.utils import translation
from hypothesis import settings

from tests.support.browser import PHONE, chromium
from tests.support.only_services_write import guard
from tests.support.same_start import reset_draws_and_names, wait_if_midnight_is_within
from tests.support.server import Server, Service

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Playwright's event loop makes Django think that these plain tests are asynchronous.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
NOT_QUICK = {"browser", "services", "slow", "server", "cohorts"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="no browser, service or long fit")


def is_quick(item):
    return NOT_QUICK.isdisjoint([*item.fixturenames, *(m.name for m in item.iter_markers())])


def pytest_collection_modifyitems(config, items):
    if config.getoption("--quick"):
        config.hook.pytest_deselected(items=[item for item in items if not is_quick(item)])
        items[:] = filter(is_quick, items)


def pytest_configure():
    gc.set_threshold(50_000)


@pytest.fixture(scope="module", autouse=True)
def earlier_objects_frozen():
    """As in `serve`, or the search for cycles after each PDF would go through everything."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def no_service_when_quick(pytestconfig):
    """For a test that makes its own without saying so in a marker."""
    with pytest.MonkeyPatch.context() as patch:
        if pytestconfig.getoption("--quick"):
            patch.setattr(Service, "start", lambda _: pytest.skip("needs a service"))
        yield


@pytest.fixture(autouse=True)
def same_start(request):
    wait_if_midnight_is_within(seconds=10 if is_quick(request.node) else 30)
    reset_draws_and_names()


@pytest.fixture(autouse=True)
def only_services_write():
    connection.execute_wrappers.insert(0, guard)
    yield
    connection.execute_wrappers.remove(guard)


@pytest.fixture(autouse=True)
def no_language_outlives_its_test():
    """Django leaves the language of the test client's last request active."""
    yield
    translation.deactivate()


@pytest.fixture(scope="session")
def cohorts():
    if not os.environ.get("COHORTS_DIR"):
        pytest.skip("needs real cohorts: set COHORTS_DIR")
    return Path(os.environ["COHORTS_DIR"])


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared by the tests that neither stop it nor count its records."""
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture
def new_page(browser):
    """Opens a page on a phone of its own."""
    contexts = []

    def open_page(**options):
        contexts.append(browser.new_context(**{**PHONE, **options}))
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
