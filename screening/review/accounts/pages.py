"""The list of accounts, and what an admin does to several at once."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django_otp.plugins.otp_totp.models import TOTPDevice

from screening.records import audit
from screening.records.actions import Action
from screening.records.models import Account
from screening.records.permissions import Permission
from screening.review.accounts.access_changes import ask_for_hand_over, end_sign_ins, withdraw_files
from screening.review.accounts.links import new_link
from screening.review.accounts.sign_in import qr_code
from screening.staff.access import StaffRequest, requires
from screening.staff.listing import PAGE_SIZE, Filters, choice, page_of

STATES: dict[str, dict[str, Any]] = {
    "invited": {"is_active": True, "password__startswith": UNUSABLE_PASSWORD_PREFIX},
    "active": {"is_active": True},
    "deactivated": {"is_active": False},
}
ACTIONS: dict[Action, Any] = {
    Action.REQUIRE_SECOND_FACTOR: _("Require a second factor"),
    Action.RESET_SECOND_FACTOR: _("Reset a lost authenticator app"),
    Action.DEACTIVATE: _("Deactivate"),
    Action.ACTIVATE: _("Activate"),
}
SETTINGS = {
    Action.REQUIRE_SECOND_FACTOR: {"needs_second_factor": True},
    Action.DEACTIVATE: {"is_active": False},
    Action.ACTIVATE: {"is_active": True},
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


def invite(request: StaffRequest, accounts: QuerySet[Account]) -> HttpResponse:
    links = {
        account: request.build_absolute_uri(new_link(account))
        for account in accounts.filter(is_active=True)
    }
    audit.log(request.user, Action.INVITE, *links)
    cards = [(account, link, qr_code(link)) for account, link in links.items()]
    return render(request, "review/invitations.html", {"cards": cards})


@transaction.atomic
def act(request: StaffRequest, action: Action, accounts: QuerySet[Account]) -> None:
    if action == Action.DEACTIVATE and request.user in accounts:
        messages.warning(request, _("You cannot deactivate your own account."))
        accounts = accounts.exclude(pk=request.user.pk)
    if not accounts:
        return
    if action == Action.RESET_SECOND_FACTOR:
        TOTPDevice.objects.filter(user__in=accounts).delete()
        end_sign_ins(accounts)
    else:
        end_sign_ins(accounts.exclude(**SETTINGS[action]))
        accounts.all().update(**SETTINGS[action])
    audit.log(request.user, action, *accounts)
    messages.success(request, f"{ACTIONS[action]}: {len(accounts)}")
    if action == Action.DEACTIVATE:
        withdraw_files(accounts)
        ask_for_hand_over(request, accounts)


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
            act(request, next(each for each in ACTIONS if each == action), ticked)
        return redirect(request.get_full_path())
    filters = AccountFilters(request, everyone)
    context = {
        "filters": filters,
        "page": page_of(request, filters.matching, lambda rows: rows.prefetch_related("sites")),
        "actions": ACTIONS.items(),
    }
    return render(request, "review/accounts.html", context)
