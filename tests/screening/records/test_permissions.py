import re

import pytest

from screening.records import scope
from screening.records.permissions import GRANTS, Grant, Permission, Reach, Role
from tests.support.factories import AccountFactory, PersonFactory
from tests.support.server import ROOT


def test_every_role_has_its_grant():
    assert set(GRANTS) == set(Role)


def test_templates_ask_only_for_permissions_that_exist():
    text = "".join(path.read_text() for path in (ROOT / "templates").rglob("*.html"))
    asked = set(re.findall(r'"(\w+)" in user\.permissions', text))
    assert asked and asked <= set(Permission)


@pytest.mark.django_db
def test_a_new_role_is_one_grant(client, monkeypatch):
    monkeypatch.setitem(
        GRANTS, "observer", Grant(Reach.OWN_SITES, frozenset({Permission.VIEW_RECORDS}))
    )
    person, _elsewhere = PersonFactory(), PersonFactory()
    observer = AccountFactory(role="observer", sites=[person.site])
    client.force_login(observer, "django.contrib.auth.backends.ModelBackend")

    assert list(scope.people_of(observer)) == [person]
    page = client.get(f"/staff/people/{person.pk}/")
    assert page.status_code == 200
    links = set(re.findall(r'href="(/staff/[^"]*)"', page.text))
    assert dict.fromkeys(links, 200) == {link: client.get(link).status_code for link in links}
    refused = [
        client.get("/staff/exports/"),
        client.get(f"/staff/people/{person.pk}/edit/"),
        client.post("/staff/review/"),
    ]
    assert [reply.status_code for reply in refused] == [403] * 3
