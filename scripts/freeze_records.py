"""Saves a fictional database, backup and phone, which every later release must open.

Run it once for each release that changes a stored format, and commit what it writes:
python -m scripts.freeze_records tests/releases/VERSION
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import django


def freeze_phone(url: str, password: str, folder: Path) -> None:
    """The real app's storage and rescue file, with a referral and an unfinished check unsent."""
    from tests.support.answers import memory_answers
    from tests.support.browser import PHONE, chromium
    from tests.support.field_app import SAVE_STORAGE, FieldApp

    with chromium() as browser:
        app = FieldApp(browser.new_page(**PHONE), url).sign_in("demo-worker-2", password)
        app.page.context.set_offline(True)
        app.register("Fictional Queued")
        app.screen(memory_answers(3, 13))
        app.refer()
        app.register("Fictional Draft")
        app.begin()
        app.answer(memory_answers(), until="iqcode_9")
        app.go("phone")
        with app.page.expect_download() as saved:
            app.tap("rescue")
        saved.value.save_as(folder / "rescue.json")
        (folder / "storage.json").write_text(app.page.evaluate(SAVE_STORAGE), encoding="utf-8")


def freeze(folder: Path) -> None:
    from tests.support.answers import risk_answers
    from tests.support.journey import complete_memory_check
    from tests.support.programme import connect, fill
    from tests.support.server import Server
    from tests.support.sync_client import SyncClient

    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as data_dir:
        server = Server(data_dir)
        password = fill(server, 12)
        with server:
            link = complete_memory_check(server.url).link
            phone = SyncClient.over_http(server.url, "demo-worker-1", password)
            earlier = phone.visit("Fictional Devi")
            phone.refer(earlier)
            phone.sync()
            phone.close_referral(earlier)
            phone.screen(earlier["person_id"], risk_answers(), "risk")
            phone.refer(phone.visit("काल्पनिक देवी"), code="9Q2W7T")
            phone.call(earlier["person_id"], "absent")
            phone.leave(earlier["person_id"], "moved")
            freeze_phone(server.url, password, folder)
        shutil.copy(server.back_up(), folder / "backup.zip")
        with connect(server) as database:
            dump = "\n".join(database.iterdump())
    (folder / "database.sql").write_text(dump + "\n", encoding="utf-8")
    state = {
        "format": phone.FORMAT,
        "token": phone.token,
        "synced_at": phone.synced_at,
        "waiting": phone.waiting,
    }
    outside = json.dumps({"family_link": link, "phone": state}, ensure_ascii=False, indent=1)
    (folder / "outside.json").write_text(outside + "\n", encoding="utf-8")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    freeze(Path(sys.argv[1]))
