import pytest
from django.core.management import call_command
from django.test import Client
from django_otp.oath import totp
from django_otp.plugins.otp_totp.models import TOTPDevice

from screening.records.models import Account, AuditEvent
from tests.support.console import NEW_PASSWORD, act, choose_password, is_signed_in, link_for
from tests.support.factories import PASSWORD, AccountFactory

pytestmark = [pytest.mark.review, pytest.mark.django_db]


def try_password(client, account, password=PASSWORD, query=""):
    return client.post(
        f"/staff/login/{query}", {"username": account.username, "password": password}
    )


def code_of(account):
    return f"{totp(TOTPDevice.objects.get(user=account).bin_key):06}"


@pytest.mark.parametrize(("role", "home"), [("worker", "/field/"), ("reviewer", "/staff/")])
def test_each_role_lands_on_its_own_home_and_never_on_another_site(client, role, home):
    response = try_password(client, AccountFactory(role=role), query="?next=https://example.org/")
    assert response.url == home


def test_createsuperuser_makes_an_admin(client, monkeypatch):
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", PASSWORD)
    call_command("createsuperuser", "--noinput", "--username=first", verbosity=0)
    first = Account.objects.get(role="admin")
    try_password(client, first)
    assert client.get("/staff/accounts/").status_code == client.get("/admin/").status_code == 200


def test_five_wrong_passwords_lock_out_that_name_only_until_a_new_link_is_used(client, admin):
    account, colleague = AccountFactory(), AccountFactory()
    for _ in range(5):
        try_password(client, account, "wrong")
    locked = try_password(client, account)
    assert (locked.status_code, "Too many tries" in locked.text) == (429, True)
    assert try_password(Client(), colleague).status_code == 302
    assert AuditEvent.objects.filter(action="refused sign in", subject=account.pk).count() >= 5

    choose_password(Client(), link_for(admin, account))
    assert try_password(client, account, NEW_PASSWORD["new_password1"]).status_code == 302


def test_a_link_works_once_and_stays_out_of_the_audit_trail(client, admin):
    link = link_for(admin, AccountFactory())
    admin.get(link)
    assert choose_password(client, link).url == "/field/"
    assert is_signed_in(client)
    assert "no longer works" in Client().get(link).text
    assert link.split("/")[-2] not in str(list(AuditEvent.objects.values()))


def test_deactivation_ends_the_session_and_the_link(client, admin):
    account = AccountFactory(role="reviewer")
    try_password(client, account)
    link = link_for(admin, account)
    act(admin, "deactivate", account, admin.account)
    assert not is_signed_in(client)
    assert "no longer works" in client.get(link).text
    assert is_signed_in(admin)


def test_requiring_a_second_factor_ends_sessions_and_a_password_alone_opens_none(client, admin):
    account = AccountFactory(role="admin")
    try_password(client, account)
    act(admin, "require second factor", account)
    assert not is_signed_in(client)

    assert try_password(client, account, query="?next=/admin/").url == "/staff/login/code/"
    assert not is_signed_in(client)
    assert "QR code" in client.get("/staff/login/code/").text
    assert client.post("/staff/login/code/", {"code": code_of(account)}).url == "/admin/"
    assert is_signed_in(client)


def test_a_code_works_once_and_the_key_is_shown_again_only_after_a_reset(admin, settings):
    settings.OTP_TOTP_THROTTLE_FACTOR = 600  # the usual second's wait could end before it is seen
    account, first, second = AccountFactory(needs_second_factor=True), Client(), Client()
    for client in (first, second):
        try_password(client, account)
        client.get("/staff/login/code/")
    code = code_of(account)
    first.post("/staff/login/code/", {"code": code})
    replayed = second.post("/staff/login/code/", {"code": code})
    assert (is_signed_in(first), is_signed_in(second)) == (True, False)
    assert "QR code" not in replayed.text
    assert "Too many wrong codes" in second.post("/staff/login/code/", {"code": "000000"}).text

    act(admin, "reset second factor", account)
    try_password(second, account)
    assert "QR code" in second.get("/staff/login/code/").text


def test_neither_a_reset_link_nor_djangos_admin_skips_the_second_factor(client, admin):
    account = AccountFactory(role="admin", needs_second_factor=True)
    assert choose_password(client, link_for(admin, account)).url == "/staff/login/code/"
    client.post("/admin/login/", {"username": account.username, "password": "three plain words"})
    assert not is_signed_in(client)


def test_djangos_admin_adds_a_worker_with_no_password_and_audits_it(admin, site):
    fields = {"username": "new", "role": "worker", "sites": site.pk, "is_active": "on"}
    admin.post("/admin/records/account/add/", fields)
    new = Account.objects.get(username="new", sites=site)
    assert not new.has_usable_password()
    admin.post(f"/admin/records/account/{new.pk}/change/", {**fields, "role": "reviewer"})
    events = AuditEvent.objects.filter(subject=new.pk, actor=admin.account)
    assert sorted(events.values_list("action", flat=True)) == ["add account", "change account"]


def test_a_superuser_can_be_demoted_but_not_by_themselves(admin, site):
    other = AccountFactory(is_superuser=True)
    for account in (other, admin.account):
        fields = {"username": account.username, "role": "reviewer", "is_active": "on"}
        fields["sites"] = site.pk
        admin.post(f"/admin/records/account/{account.pk}/change/", fields)
        account.refresh_from_db()
    assert (other.role, admin.account.role) == ("reviewer", "admin")
