"""Staff in the console, in process and on a running server."""

import html
import re
from http.cookiejar import CookieJar
from typing import NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, build_opener

from tests.support.factories import PASSWORD

NEW_PASSWORD = {"new_password1": "three plain words", "new_password2": "three plain words"}

# For `Server.python`: a site with a village, a facility and one account of each role.
PROGRAMME = """
from tests.support.factories import *
site = SiteFactory()
VillageFactory(site=site), FacilityFactory(site=site)
for role in Account.Role.values:
    AccountFactory(username=role, role=role, sites=[site])
"""


def is_signed_in(client):
    return "/login/" not in client.get("/staff/").get("Location", "")


def act(admin, action, *accounts):
    return admin.post("/staff/accounts/", {"action": action, "ticked": [a.pk for a in accounts]})


def link_for(admin, account):
    page = act(admin, "invite", account).text
    assert "data:image/svg+xml" in page
    return html.unescape(re.search(r"<code>(http[^<]+)", page)[1])


def choose_password(client, link):
    opened = client.get(link, follow=True)
    return client.post(opened.request["PATH_INFO"], NEW_PASSWORD)


def sign_in(page, server, username):
    """In Chromium."""
    page.goto(f"{server.url}/staff/")
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    return page


class Reply(NamedTuple):
    status: int
    url: str
    content: bytes


class Staff:
    def __init__(self, server, username, password=PASSWORD):
        self.url, self.cookies = server.url, CookieJar()
        self.browser = build_opener(HTTPCookieProcessor(self.cookies))
        self.open("/staff/login/")
        reply = self.open("/staff/login/", username=username, password=password)
        assert reply.url.endswith("/staff/"), reply

    def open(self, path, **posted):
        """A GET, or a POST if there is anything to post. Follows redirects."""
        token = next((each.value for each in self.cookies if "csrftoken" in each.name), "")
        body = urlencode({**posted, "csrfmiddlewaretoken": token}).encode() if posted else None
        try:
            reply = self.browser.open(self.url + path, body)
        except HTTPError as refusal:
            reply = refusal
        with reply:
            return Reply(reply.status, reply.url.removeprefix(self.url), reply.read())
