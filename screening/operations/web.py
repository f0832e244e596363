"""One web process. Waitress reads and writes every socket in one loop, and gives a request a
thread only when all of it has arrived, so a slow client holds up nobody.
"""

import ctypes
import resource
import socket
from collections.abc import Iterable
from contextlib import suppress
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import waitress
from django.conf import settings

THREADS = 8
CONNECTIONS = 1000
# A connection may also hold a file for its request, and two for its response.
FILES_A_CONNECTION = 4
M_ARENA_MAX = -8
KILOBYTE = 1024
MEGABYTE = 1024 * KILOBYTE
# Up to here an upload that is too large gets a page that says so. Beyond, it is not even read.
LARGEST_BODY = settings.UPLOAD_BYTES + 7 * MEGABYTE


def serve(application: WSGIApplication, listener: socket.socket) -> None:
    waitress.serve(
        without_body_for_head(application),
        sockets=[listener],
        threads=THREADS,
        ident="",
        connection_limit=allow_connections(),
        asyncore_use_poll=True,
        channel_timeout=settings.CLIENT_SILENCE_SECONDS,
        cleanup_interval=1,
        max_request_header_size=32 * KILOBYTE,
        max_request_body_size=LARGEST_BODY,
        recv_bytes=64 * KILOBYTE,
        inbuf_overflow=128 * KILOBYTE,
        # A download waits in a file without a name, and never in a thread, however large it is.
        outbuf_high_watermark=2**40,
        # What a proxy says is weighed in operations.proxy alone.
        clear_untrusted_proxy_headers=False,
        log_socket_errors=False,
    )


def share_one_heap() -> None:
    """
    glibc gives each thread its own, which costs megabytes and gains Python's threads nothing.
    Call it before any thread starts, since a heap that is once made stays in use.
    """
    with suppress(AttributeError):  # other C libraries have no such setting
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def return_free_memory() -> None:
    """glibc keeps what was freed while loading, and each forked process would count it."""
    with suppress(AttributeError):
        ctypes.CDLL(None).malloc_trim(0)


def allow_connections() -> int:
    """Raises the limit on open files, often 1,024, and returns how many connections fit."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = CONNECTIONS * FILES_A_CONNECTION
    if allowed != resource.RLIM_INFINITY and allowed < wanted:
        wanted = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
    return wanted // FILES_A_CONNECTION


def without_body_for_head(application: WSGIApplication) -> WSGIApplication:
    """Django and Waitress each leave this to the other. A body would spoil the next response."""

    def respond(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        is_head = environ["REQUEST_METHOD"] == "HEAD"
        response = application(environ, start_response)
        if not is_head:
            return response
        response.close()  # type: ignore[attr-defined]
        return []

    return respond
