"""What was revoked, withdrawn or erased stays so after a restore."""

import shutil
from types import SimpleNamespace

import pytest
import requests

from tests.support.journey import complete_memory_check
from tests.support.programme import Admin, connect, fill, query
from tests.support.server import Server, wait_until
from tests.support.sync_client import SyncClient

pytestmark = pytest.mark.services


def sign_in(server, username, password):
    session = requests.Session()
    session.get(f"{server.url}/staff/login/")
    form = {"username": username, "password": password}
    form["csrfmiddlewaretoken"] = session.cookies["csrftoken"]
    reply = session.post(f"{server.url}/staff/login/", form, allow_redirects=False)
    return reply.status_code == 302


@pytest.fixture(scope="module")
def taken_away(tmp_path_factory):
    """A backup, and then every kind of removal, made through the pages."""
    server = Server(tmp_path_factory.mktemp("before"), WEB_PROCESSES="1")
    password = fill(server, 10)
    server.python(f"""
for name in "stays", "leaves", "forgets":
    Account.objects.create_user(name, password={password!r}).sites.set(Site.objects.all())""")
    with server:
        admin, family = Admin(server, password), complete_memory_check(server.url)

        def enrol(username):
            return SyncClient.over_http(server.url, username, password)

        def account_id(username):
            return query(server, f"SELECT id FROM records_account WHERE username = '{username}'")

        phones = {"kept": enrol("stays"), "revoked": enrol("stays"), "left": enrol("leaves")}
        family.post({}, f"{family.link}share/")
        [(shared,)] = query(server, "SELECT token FROM records_link WHERE kind = 'reader'")
        rejected = phones["kept"].register("Rejected Ramkali", age=3)
        phones["kept"].sync()
        backup = server.back_up()

        server.python(f"""
Account.objects.create_user("newer", password={password!r}).sites.set(Site.objects.all())""")
        phones |= {"newer": enrol("stays"), "newer, revoked": enrol("stays")}
        phones |= {"of a newer account": enrol("newer"), "stolen": enrol("forgets")}
        server.python("a = Account.objects.get(username='forgets'); a.set_password('n'); a.save()")
        for action, username in [("deactivate", "leaves"), ("reset second factor", "forgets")]:
            admin.post("/staff/accounts/", {"action": action, "ticked": account_id(username)[0]})
        family.post({"withdraw": ""}, f"{family.link}share/")
        for name in ("revoked", "newer, revoked", "of a newer account"):
            admin.post(f"/staff/phones/{phones[name].id}/revoke/", {})
        assert "Rejected Ramkali" in everything_in(server)
        admin.post(f"/staff/rejected/{rejected['id']}/", {"sure": "on"})
        assert "Rejected Ramkali" not in everything_in(server)
        listed = backup.with_name("erasures.csv")
        wait_until(lambda: rejected["person_id"] in listed.read_text(), "the list")
    return SimpleNamespace(**locals())


def everything_in(server):
    with connect(server) as database:
        return "\n".join(database.iterdump())


@pytest.mark.parametrize("how", ["over the database", "after losing the database"])
def test_what_was_taken_away_stays_away(taken_away, tmp_path, how):
    server, password = Server(tmp_path / "after", WEB_PROCESSES="1"), taken_away.password
    if how == "over the database":
        for path in taken_away.server.data_dir.iterdir():
            if path.is_file():
                shutil.copy(path, server.data_dir)
        said = server.manage("restore", shutil.copy(taken_away.backup, tmp_path), "--replace")
    else:
        said = server.manage("restore", taken_away.backup)
    assert "Rejected Ramkali" not in everything_in(server)
    server.python("""
newer = Account.objects.get(username="newer")
newer.is_active = True
newer.save()
newer.sites.set(Site.objects.all())""")
    with server:
        for phone in taken_away.phones.values():
            phone.url = server.url
            phone.sync()
        active = {name for name, phone in taken_away.phones.items() if phone.active}
        assert active == {"kept", "newer"}
        assert requests.get(f"{server.url}/c/{taken_away.shared}/").status_code == 404
        assert requests.get(server.url + taken_away.family.link).ok
        assert sign_in(server, "stays", password)
        assert not sign_in(server, "leaves", password)
        assert not sign_in(server, "forgets", password)
        assert sign_in(server, "forgets", "n") == (how == "over the database")
    assert ("forgets" in said) == (how != "over the database")


def test_the_list_holds_no_name_of_a_person_and_no_secret(taken_away):
    listed = taken_away.listed.read_text()
    for secret in ("Ramkali", taken_away.shared, "pbkdf2", taken_away.phones["kept"].token):
        assert secret not in listed
