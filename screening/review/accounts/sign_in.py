"""Signing in, for all staff. Nobody is signed in until every factor has passed."""

import time
from base64 import b32encode
from typing import Any

import segno
from axes.utils import reset as lift_lock_out
from django import forms
from django.conf import settings
from django.contrib import auth
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm
from django.contrib.auth.signals import user_logged_in, user_logged_out, user_login_failed
from django.db import transaction
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django_otp.plugins.otp_totp.models import TOTPDevice

from screening.records import audit
from screening.records.actions import Action
from screening.records.models import Account
from screening.records.permissions import Permission
from screening.review.accounts.access_changes import end_sign_ins
from screening.review.accounts.links import tokens

FIELD_APP = "/field/"
HALFWAY = "halfway_signed_in"
SECONDS_FOR_THE_CODE = 600


def qr_code(text: str) -> str:
    """The address of a picture that needs no request, so that a secret stays in its page."""
    return segno.make(text, micro=False).svg_data_uri(scale=5, light="#fff")


def finish(request: HttpRequest, account: Account, destination: str) -> HttpResponse:
    auth.login(request, account, backend="django.contrib.auth.backends.ModelBackend")
    return redirect(
        destination
        or (FIELD_APP if account.can(Permission.USE_FIELD_APP) else settings.LOGIN_REDIRECT_URL)
    )


def admit(request: HttpRequest, account: Account, destination: str = "") -> HttpResponse:
    """What follows the right password."""
    if not account.needs_second_factor:
        return finish(request, account, destination)
    request.session.cycle_key()
    request.session[HALFWAY] = {
        "account": account.pk,
        "password": account.get_session_auth_hash(),
        "destination": destination,
        "until": time.time() + SECONDS_FOR_THE_CODE,
    }
    return redirect("review:second_factor")


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": _("That username or password is wrong. Capital letters matter."),
    }


class SignIn(auth_views.LoginView):
    template_name = "review/sign_in.html"
    form_class = SignInForm

    def form_valid(self, form: Any) -> HttpResponse:
        return admit(self.request, form.get_user(), self.get_redirect_url())


class ChoosePassword(auth_views.PasswordResetConfirmView):
    """Where an invitation or a reset link leads. Choosing a password spends the link."""

    template_name = "review/choose_password.html"
    token_generator = tokens

    def get_user(self, uidb64: str) -> Any:
        account = super().get_user(uidb64)
        return account if account and account.is_active else None

    def get_form(self, form_class: Any = None) -> Any:
        form = SetPasswordForm(**self.get_form_kwargs())
        form.fields["new_password1"].help_text = _(
            "Use 8 or more characters, not only numbers. Three unrelated words work well."
        )
        return form

    def form_valid(self, form: Any) -> HttpResponse:
        account = form.save()
        end_sign_ins(Account.objects.filter(pk=account.pk))
        account.refresh_from_db()
        del self.request.session[auth_views.INTERNAL_RESET_SESSION_TOKEN]
        lift_lock_out(username=account.username)
        audit.log(account, Action.CHOOSE_PASSWORD, account.pk)
        return admit(self.request, account)


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("The 6 digits that your authenticator app shows"),
        max_length=20,
        widget=forms.TextInput({"inputmode": "numeric", "autocomplete": "one-time-code"}),
    )

    def __init__(self, device: TOTPDevice, data: Any) -> None:
        super().__init__(data)
        self.device = device

    def clean_code(self) -> None:
        if not self.device.verify_is_allowed()[0]:
            raise forms.ValidationError(_("Too many wrong codes. Wait a little, then try again."))
        if not self.device.verify_token("".join(self.cleaned_data["code"].split())):
            audit.log(None, Action.REFUSED_SECOND_FACTOR, self.device.user_id)
            raise forms.ValidationError(_("That code is wrong or too old. Try the newest one."))


def halfway_account(halfway: dict[str, Any] | None) -> Account | None:
    if not halfway or halfway["until"] < time.time():
        return None
    account = Account.objects.filter(pk=halfway["account"], is_active=True).first()
    return account if account and account.get_session_auth_hash() == halfway["password"] else None


@login_not_required
@transaction.atomic
def second_factor(request: HttpRequest) -> HttpResponse:
    """Asks for the code, and the first time shows how to set the app up."""
    account = halfway_account(request.session.get(HALFWAY))
    if account is None:
        return redirect("review:sign_in")
    # Locked, so that guesses sent together are each counted and a code works once.
    devices = TOTPDevice.objects.select_for_update().filter(user=account)
    device = devices.first() or TOTPDevice.objects.create(user=account, confirmed=False)
    form = CodeForm(device, request.POST or None)
    if form.is_valid():
        devices.update(confirmed=True)
        return finish(request, account, request.session.pop(HALFWAY)["destination"])
    context: dict[str, Any] = {"form": form}
    if not device.confirmed:
        context |= {
            "qr_code": qr_code(device.config_url),
            "key": b32encode(device.bin_key).decode(),
        }
    return render(request, "review/second_factor.html", context)


@receiver(user_logged_in)
def record_sign_in(user: Account, **_details: Any) -> None:
    audit.log(user, Action.SIGN_IN)


@receiver(user_logged_out)
def record_sign_out(user: Account | None, **_details: Any) -> None:
    if user:
        audit.log(user, Action.SIGN_OUT)


@receiver(user_login_failed)
def record_failure(credentials: dict[str, Any], **_details: Any) -> None:
    """Names the account by id, since what was typed may be a password in the wrong box."""
    named = Account.objects.filter(username=credentials.get("username"))
    audit.log(None, Action.REFUSED_SIGN_IN, *named.values_list("pk", flat=True))
