"""Reads and changes a running server's records, without starting Django for each question."""

import json
import subprocess
import sys

SHELL = """
import json, sys, traceback
from django.contrib.auth.hashers import make_password
from django.db import connection
from django.utils import timezone
from screening.records.services import erase
from screening.records.models import *
from screening.records import services
from screening.records.history import history_of
from questionnaires.validation import check
from tests.support.factories import *
password = make_password(PASSWORD)
def new_worker(**site):
    site = SiteFactory(**site)
    VillageFactory(site=site), FacilityFactory(site=site)
    return colleague(site)
def colleague(site):
    worker = Account.objects.create(username=f"worker{Account.objects.count()}", password=password)
    worker.sites.add(site)
    return worker
for line in sys.stdin:
    *statements, question = json.loads(line)
    try:
        exec("\\n".join(statements))
        answer = [eval(question), ""]
    except Exception:
        answer = [None, traceback.format_exc()]
    connection.close()
    print(json.dumps(answer, default=str), flush=True)
"""


class Office:
    """`office(*statements, expression)` returns the expression's value. Names are remembered."""

    def __init__(self, server):
        code = f"exec({SHELL!r}, {{}})"
        self.process = subprocess.Popen(
            [sys.executable, server.root / "manage.py", "shell", "--no-imports", "--command", code],
            env=server.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def __call__(self, *lines):
        print(json.dumps(lines), file=self.process.stdin, flush=True)
        value, error = json.loads(self.process.stdout.readline())
        assert not error, error
        return value

    def new_worker(self, **site):
        """In a site of her own. Sets `worker`, `site`, `people`, `screenings` and `staff`."""
        return self(
            f"worker = new_worker(**{site!r})",
            "site = worker.sites.get()",
            "people = Person.objects.filter(site=site)",
            "screenings = Screening.objects.filter(site=site)",
            "staff = Account.objects.get_or_create(username='office', role='admin')[0]",
            "worker.username",
        )

    def decide(self, state, note=""):
        """Reviews every screening of her site."""
        seen = "[(each, each.version) for each in screenings.all()]"
        assert self(
            f"len(services.decide(seen={seen}, state={state!r}, note={note!r}, actor=staff))"
        )

    def import_rescue_file(self, path):
        return self(
            "from pathlib import Path",
            "from screening.fieldwork.rescue import import_rescue_file",
            "admin = Account.objects.get_or_create(username='office', role='admin')[0]",
            f"import_rescue_file(content=Path({str(path)!r}).read_bytes(), actor=admin)",
        )

    def rows(self, queryset, *fields):
        return self(f"list({queryset}.values_list(*{fields!r}))")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.communicate()
