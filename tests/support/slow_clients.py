"""Phones on a bad line, for the tests' own servers."""

import json
import socket
import ssl
import time
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPResponse
from urllib.parse import urlsplit

from tests.support.answers import memory_answers

PIECES_A_SECOND = 10


def connect(url, certificate=None):
    connection = socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=60)
    if not certificate:
        return connection
    context = ssl.create_default_context(cafile=certificate)
    return context.wrap_socket(connection, server_hostname=urlsplit(url).hostname)


def post(url, path, body, token=""):
    lines = [f"POST {path} HTTP/1.1", f"Host: {urlsplit(url).netloc}"]
    lines += ["Content-Type: application/json", f"Content-Length: {len(body)}"]
    return "\r\n".join([*lines, f"Authorization: Bearer {token}", "", body]).encode()


@contextmanager
def stalled_uploads(url, count, certificate=None):
    """Of every four, one stops inside its headers and the others inside their bodies."""
    request = post(url, "/api/v1/score/memory", json.dumps(memory_answers()))
    with ExitStack() as stack:
        connections = [stack.enter_context(connect(url, certificate)) for _ in range(count)]
        for number, connection in enumerate(connections):
            connection.sendall(request[:-100] if number % 4 else request[:50])
        yield connections


def send_slowly(url, request, bytes_a_second, certificate=None):
    """The reply's status and JSON."""
    piece = bytes_a_second // PIECES_A_SECOND
    with connect(url, certificate) as connection, closing(HTTPResponse(connection)) as reply:
        for start in range(0, len(request), piece):
            time.sleep(1 / PIECES_A_SECOND)
            connection.sendall(request[start : start + piece])
        reply.begin()
        return reply.status, json.loads(reply.read())
