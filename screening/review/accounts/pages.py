"""The list of accounts, and what an admin does to several at once."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext_lazy as _
from django_otp.plugins.otp_totp.models import TOTPDevice

from screening.records import audit
from screening.records.actions import Action
from screening.records.models import Account
from screening.records.permissions import Permission
from screening.review.accounts.sign_in import qr_code
from screening.staff.access import StaffRequest, requires
from screening.staff.listing import PAGE_SIZE, Filters, choice, page_of

STATES: dict[str, dict[str, Any]] = {
    "invited": {"is_active": True, "password__startswith": UNUSABLE_PASSWORD_PREFIX},
    "active": {"is_active": True},
    "deactivated": {"is_active": False},
}
ACTIONS: dict[str, tuple[Any, Callable[[QuerySet[Account]], object]]] = {
    "require second factor": (
        _("Require a second factor"),
        lambda accounts: accounts.update(needs_second_factor=True),
    ),
    "reset second factor": (
        _("Reset a lost authenticator app"),
        lambda accounts: TOTPDevice.objects.filter(user__in=accounts).delete(),
    ),
    "deactivate": (_("Deactivate"), lambda accounts: accounts.update(is_active=False)),
    "activate": (_("Activate"), lambda accounts: accounts.update(is_active=True)),
}


class AccountFilters(Filters):
    site = choice(_("Site"), "sites")
    role = choice(_("Role"), choices=Account.Role.choices)
    state = choice(
        _("State"),
        choices=[
            ("invited", _("No password yet")),
            ("active", _("Active")),
            ("deactivated", _("Deactivated")),
        ],
        method=lambda accounts, _name, state: accounts.filter(**STATES[state]),
    )


def one_time_link(request: HttpRequest, account: Account) -> str:
    uid = urlsafe_base64_encode(str(account.pk).encode())
    path = reverse(
        "review:choose_password", args=[uid, default_token_generator.make_token(account)]
    )
    return request.build_absolute_uri(path)


def invite(request: StaffRequest, accounts: QuerySet[Account]) -> HttpResponse:
    links = {
        account: one_time_link(request, account) for account in accounts.filter(is_active=True)
    }
    audit.log(request.user, Action.INVITE, *links)
    cards = [(account, link, qr_code(link)) for account, link in links.items()]
    return render(request, "review/invitations.html", {"cards": cards})


@transaction.atomic
def act(request: StaffRequest, action: str, accounts: QuerySet[Account]) -> None:
    if action == "deactivate" and request.user in accounts:
        messages.warning(request, _("You cannot deactivate your own account."))
        accounts = accounts.exclude(pk=request.user.pk)
    if accounts:
        label, change = ACTIONS[action]
        change(accounts)
        audit.log(request.user, Action(action), *accounts)
        messages.success(request, f"{label}: {len(accounts)}")


@requires(Permission.MANAGE_ACCOUNTS)
def accounts(request: StaffRequest) -> HttpResponse:
    everyone = Account.objects.order_by("username")
    if request.method == "POST":
        ids = [pk[:18] for pk in request.POST.getlist("ticked")[:PAGE_SIZE] if pk.isdecimal()]
        ticked, action = everyone.filter(pk__in=ids), request.POST.get("action")
        if not ticked:
            messages.warning(request, _("Tick the accounts first."))
        elif action == "invite":
            return invite(request, ticked.prefetch_related("sites"))
        elif action in ACTIONS:
            act(request, action, ticked)
        return redirect(request.get_full_path())
    filters = AccountFilters(request, everyone)
    context = {
        "filters": filters,
        "page": page_of(request, filters.matching, lambda rows: rows.prefetch_related("sites")),
        "actions": [(action, label) for action, (label, _change) in ACTIONS.items()],
    }
    return render(request, "review/accounts.html", context)
