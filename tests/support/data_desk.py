"""Someone at the console's export and import pages, in this process or over HTTP."""

import csv
import html
import io
import re
from http import HTTPStatus

import requests
from django.test import Client

from tests.support.jobs import run_waiting_jobs
from tests.support.server import wait_until


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


class Page:
    def __init__(self, desk, path, response):
        self.desk, self.path, self.status = desk, path, response.status_code
        self.html = response.content.decode()
        self.text = " ".join(html.unescape(re.sub("<[^>]+>", " ", self.html)).split())

    @property
    def downloads(self):
        return re.findall(r'href="([^"]+/files/[^"]+)"', self.html)

    def files(self):
        """Contents by name."""
        return dict(map(self.desk.download, self.downloads))

    def file(self, part_of_name):
        (content,) = (content for name, content in self.files().items() if part_of_name in name)
        return content

    def confirm(self, **answers):
        return self.desk.run(re.search(r'action="([^"]+/confirm/)"', self.html)[1], **answers)


class Desk:
    """Runs the waiting jobs itself, inside the test's transaction."""

    def __init__(self, account):
        self.client = Client()
        self.client.force_login(account, "django.contrib.auth.backends.ModelBackend")

    def get(self, path):
        return self.client.get(path)

    def post(self, path, fields, file=None):
        return self.client.post(path, {**fields, **({"file": io.BytesIO(file)} if file else {})})

    def page(self, path):
        return Page(self, path, self.get(path))

    def download(self, path):
        response = self.get(path)
        name = re.search('filename="(.*)"', response.headers["Content-Disposition"])[1]
        return name, response.getvalue() if hasattr(response, "getvalue") else response.content

    def start(self, path, file=None, **fields):
        """The task's page, or the form's own if it was refused."""
        response = self.post(path, fields, file)
        if response.status_code == HTTPStatus.FOUND:
            return self.page(response.headers["Location"])
        return Page(self, path, response)

    def finished(self, path):
        run_waiting_jobs()
        return self.page(path)

    def run(self, path, file=None, **fields):
        page = self.start(path, file, **fields)
        return self.finished(page.path) if page.status == HTTPStatus.ACCEPTED else page

    def export(self, kind="csv", identified=True, **filters):
        ticked = {"identified": "on"} if identified else {}
        return self.run("/staff/exports/", kind=kind, **ticked, **filters)

    def preview(self, file, site_id, kind="memory", **fields):
        return self.run("/staff/imports/", file, kind=kind, site=site_id, **fields)


class RemoteDesk(Desk):
    """Signed in to a running server, whose own workers run the jobs."""

    def __init__(self, server, username, password):
        self.url, self.session = server.url, requests.Session()
        self.get("/staff/login/")
        signed_in = self.post("/staff/login/", {"username": username, "password": password})
        assert signed_in.status_code == HTTPStatus.FOUND

    def get(self, path):
        return self.session.get(self.url + path, allow_redirects=False)

    def post(self, path, fields, file=None):
        return self.session.post(
            self.url + path,
            {**fields, "csrfmiddlewaretoken": self.session.cookies["csrftoken"]},
            files=file and {"file": file},
            allow_redirects=False,
        )

    def finished(self, path):
        def has_ended():
            return self.get(path).status_code != HTTPStatus.ACCEPTED

        wait_until(has_ended, "the task", seconds=900)
        return self.page(path)
