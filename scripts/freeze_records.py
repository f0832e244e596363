"""Saves a small fictional database and phone queue, which every later release must open.

Run it once for each release that changes a stored format, and commit what it writes:
python -m scripts.freeze_records tests/releases/VERSION
"""

import json
import os
import sys
import tempfile
from pathlib import Path

import django


def freeze(folder: Path) -> None:
    from tests.support.answers import risk_answers
    from tests.support.journey import complete_memory_check
    from tests.support.programme import connect, fill
    from tests.support.server import Server
    from tests.support.sync_client import SyncClient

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
        with connect(server) as database:
            dump = "\n".join(database.iterdump())
    folder.mkdir(parents=True)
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
