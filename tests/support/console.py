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
    def __init__(self, server, username, password=PASSWORD, lands_on="/staff/"):
        self.url, self.cookies = server.url, CookieJar()
        self.browser = build_opener(HTTPCookieProcessor(self.cookies))
        self.open("/staff/login/")
        reply = self.open("/staff/login/", username=username, password=password)
        assert reply.url.endswith(lands_on), reply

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


def filled_in(client, address, **changes):
    """What a browser would send from that page's form as it is now, with some fields changed."""
    sent = {}
    for field in client.get(address).context["form"]:
        if (value := field.value()) is None:
            continue
        sent[field.name] = value
        if field.field.show_hidden_initial:
            sent[field.html_initial_name] = value
    return sent | changes


def submit(client, address, **changes):
    return client.post(address, filled_in(client, address, **changes), follow=True)


def person_page(client, person_id):
    return client.get(f"/staff/people/{person_id}/", follow=True)


def steps_shown(client, person_id):
    return [str(step.label) for step in person_page(client, person_id).context["steps"]]


def undo_last(client, person_id, kind):
    """As from the person's history. Returns what the page said that it would do."""
    entries = person_page(client, person_id).context["entries"]
    address = next(entry.undo for entry in entries if entry.fact.kind == kind and entry.undo)
    effect = client.get(address).context["effect"]
    assert client.post(address).status_code == 302
    return effect


def in_queue(client, name, query=""):
    return [
        person.pk for person in client.get(f"/staff/lists/{name}/?{query}").context["page"].rows
    ]
