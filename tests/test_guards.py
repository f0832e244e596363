"""What every test runs under."""

import socket
import warnings
from unittest import mock

import pytest
from playwright.sync_api import Error
from pytest_socket import SocketConnectBlockedError

from tests.support.relay import Relay


def test_a_warning_is_an_error():
    with pytest.raises(DeprecationWarning):
        warnings.warn("old", DeprecationWarning, stacklevel=1)


def test_only_loopback_is_connected_to():
    # Neither the socket nor the call beneath the guard is real, so nothing can be sent.
    fake = mock.Mock(family=socket.AF_INET)
    with mock.patch("pytest_socket._true_connect") as connect:
        with pytest.warns(UserWarning, match="tried"), pytest.raises(SocketConnectBlockedError):
            socket.socket.connect(fake, ("192.0.2.1", 80))
        connect.assert_not_called()
        socket.socket.connect(fake, ("127.0.0.1", 80))
        connect.assert_called_once()


@pytest.mark.browser
def test_chromium_resolves_no_other_name(new_page):
    with Relay(mock.Mock()) as relay:
        relay.fault = lambda path, forward: (200, [], b"here")
        page = new_page()
        assert page.goto(relay.url).ok
        # Unguarded, Chromium takes this name to the same listener, without asking anyone.
        with pytest.raises(Error, match="ERR_NAME_NOT_RESOLVED"):
            page.goto(f"http://other.localhost:{relay.server_port}")
