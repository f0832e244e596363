"""Each stated size, just under and just over, on a server whose memory is capped."""

import io
import json
import resource
import socket
import zipfile
from types import SimpleNamespace

import psutil
import pytest
import requests
from django.conf import settings
from openpyxl import Workbook

from screening.api.rows import MAX_BYTES
from screening.fieldwork.sync.wire import MOST_RECORDS
from screening.imports.work import LIMITS
from tests.support.answers import memory_answers
from tests.support.programme import Admin, fill
from tests.support.server import Server
from tests.support.sync_client import SYNC, SyncClient, SyncFailed

pytestmark = pytest.mark.services

# Half of it is address space for threads' stacks. A workbook read whole would not fit.
HEADROOM = 190 * 1024 * 1024
JSON = {"Content-Type": "application/json"}
PEOPLE = [
    ["name", "village", "sex", "age", "consent"],
    ["Test person", "Demo village 1", "female", 80, "own"],
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("site"), WEB_PROCESSES="1")
    password = fill(server, 10)
    with server:
        processes = psutil.Process(server.process.pid).children()
        for process in processes:
            process.rlimit(resource.RLIMIT_DATA, (process.memory_info().data + HEADROOM,) * 2)
        phone = SyncClient.over_http(server.url, "demo-worker-1", password)
        yield SimpleNamespace(server=server, admin=Admin(server, password), phone=phone)
        assert all(process.is_running() for process in processes)
        assert "MemoryError" not in server.log.read_text()


def test_a_form(site):
    def post(size):
        family = requests.Session()
        family.get(site.server.url)
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        headers["X-CSRFToken"] = family.cookies["csrftoken"]
        body = "reason=changes&padding=".ljust(size, "x")
        return family.post(site.server.url, body, headers=headers).status_code

    assert post(settings.DATA_UPLOAD_MAX_MEMORY_SIZE) == 200
    assert post(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1) == 413


def test_a_huge_body_is_refused_before_it_is_sent(site):
    with socket.create_connection(("127.0.0.1", site.server.port), timeout=30) as connection:
        connection.sendall(
            b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999999999\r\n\r\n"
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_row_for_the_api(site):
    url, row = f"{site.server.url}/api/v1/score/memory", json.dumps(memory_answers())
    assert requests.post(url, row.ljust(MAX_BYTES), headers=JSON).status_code == 200
    assert requests.post(url, row.ljust(MAX_BYTES + 1), headers=JSON).status_code == 413


def test_a_sync_batch_in_records(site):
    records = [site.phone.register() for _ in range(MOST_RECORDS + 1)]
    assert len(site.phone.send(records[1:])["receipts"]) == MOST_RECORDS
    with pytest.raises(SyncFailed, match=f"422.*{MOST_RECORDS}"):
        site.phone.send(records)


def test_a_sync_batch_in_bytes(site):
    def post(size):
        body = json.dumps({"format": 1, "sent_at": site.phone.now().isoformat()}).ljust(size)
        headers = {"Authorization": f"Bearer {site.phone.token}", **JSON}
        return requests.post(site.server.url + SYNC, body, headers=headers)

    assert post(settings.DATA_UPLOAD_MAX_MEMORY_SIZE).status_code == 200
    assert "1 MB" in post(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1).json()["detail"]


def upload(site, content):
    """Why it was refused, by the page or by the task that checks it. Empty if it was not."""
    page = site.admin.post(
        "/staff/imports/", {"kind": "people", "site": 1}, files={"file": content}
    )
    return site.admin.ending(page.url.split("/")[-2])[1] if "/tasks/" in page.url else page.text


def workbook(padding, compression):
    book, file = Workbook(), io.BytesIO()
    for row in PEOPLE:
        book.active.append(row)
    book.save(file)
    with zipfile.ZipFile(file, "a", compression, compresslevel=1) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        archive.writestr("xl/media/image1.bmp", bytes(padding))
    return file.getvalue(), unpacked + padding


def test_an_upload(site):
    room = LIMITS.file_bytes - len(workbook(0, zipfile.ZIP_STORED)[0])
    # The time of saving is compressed into it, so its size varies by a byte or two.
    assert upload(site, workbook(room - 10, zipfile.ZIP_STORED)[0]) == ""
    assert "larger than 20 MB" in upload(site, workbook(room + 10, zipfile.ZIP_STORED)[0])
    assert "larger than 20 MB" in upload(site, bytes(settings.UPLOAD_BYTES - 1000))
    assert "larger than 25 MB" in upload(site, bytes(settings.UPLOAD_BYTES))


def test_what_a_workbook_unpacks_to(site):
    room = LIMITS.unpacked_bytes - workbook(0, zipfile.ZIP_DEFLATED)[1]
    assert upload(site, workbook(room, zipfile.ZIP_DEFLATED)[0]) == ""
    assert "unpacks to more than" in upload(site, workbook(room + 1, zipfile.ZIP_DEFLATED)[0])


def test_the_rows_of_an_upload(site):
    header, row = (",".join(map(str, cells)) + "\n" for cells in PEOPLE)

    def table(rows):
        return (header + row + ",,,,\n" * (rows - 2) + row).encode()

    assert upload(site, table(LIMITS.rows)) == ""
    assert "more than 100,000 rows" in upload(site, table(LIMITS.rows + 1))
