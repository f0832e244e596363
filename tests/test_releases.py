"""What each earlier release stored still opens. scripts/freeze_records.py adds a release."""

import json

import pytest
import requests

from tests.support.factories import PASSWORD
from tests.support.field_app import FieldApp
from tests.support.office import Office
from tests.support.programme import Admin, connect, query
from tests.support.server import ROOT, Server

RELEASES = sorted((ROOT / "tests/releases").glob("*/"))


def test_a_release_has_been_saved():
    assert RELEASES


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_its_database_and_its_phones_queue_open(release, tmp_path):
    server = Server(tmp_path, RESULT_MONTHS="1200", WEB_PROCESSES="1")
    with connect(server) as database:
        database.executescript((release / "database.sql").read_text(encoding="utf-8"))
    screenings = query(server, "SELECT id, advice, probability FROM records_screening")
    outside = json.loads((release / "outside.json").read_bytes())
    phone = outside["phone"]
    with server:
        report = requests.get(f"{server.url}{outside['family_link']}report.pdf")
        assert report.content.startswith(b"%PDF")

        batch = {
            "format": phone.get("format", 1),
            "records": phone["waiting"],
            "synced_at": phone["synced_at"],
        }
        reply = requests.post(
            f"{server.url}/field/api/sync",
            json={**batch, "sent_at": phone["waiting"][-1]["made_at"]},
            headers={"Authorization": f"Bearer {phone['token']}"},
        ).json()
        assert [each["rejected_because"] for each in reply["receipts"]] == [""] * len(
            phone["waiting"]
        )

        server.python(
            f"a = Account.objects.get(role='admin'); a.set_password({PASSWORD!r}); a.save()"
        )
        admin = Admin(server, PASSWORD)
        for pk in server.python("print(*Screening.objects.values_list('pk', flat=True))").split():
            page = admin.get(f"/staff/screenings/{pk}/")
            assert (page.status_code, page.history) == (200, [])
    now = query(server, "SELECT id, advice, probability FROM records_screening")
    assert set(screenings) < set(now)
    forms = "SELECT r.form = s.form FROM records_referral r JOIN records_screening s"
    assert set(query(server, f"{forms} ON s.id = r.screening_id")) == {(1,)}


# The first release's backup and phones have tests of their own.
@pytest.mark.browser
@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda folder: folder.name)
def test_its_backup_its_phone_and_its_rescue_file_open(release, tmp_path, new_page):
    server = Server(tmp_path, RESULT_MONTHS="1200", WEB_PROCESSES="1")
    server.manage("restore", release / "backup.zip")
    with server, Office(server) as office:
        app = FieldApp(new_page(), server.url)
        app.page.context.route("**/field/api/**", lambda route: route.abort())
        app.load_storage(json.loads((release / "storage.json").read_bytes())).unlock()
        assert app.steps("Fictional Queued") == ["chase"]
        app.open_person("Fictional Draft")
        app.begin()
        app.page.locator("[data-step=iqcode_9]").wait_for()
        assert office.import_rescue_file(release / "rescue.json") == {"new": 4}
