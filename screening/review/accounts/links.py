"""The one-time link with which someone chooses a password."""

from typing import Any

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from screening.records.models import Account


class LinkTokens(PasswordResetTokenGenerator):
    """As Django's, but a newer link or a change of access spends one too."""

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        moments = (each.timestamp() for each in (user.invited_at, user.access_changed_at) if each)
        return super()._make_hash_value(user, timestamp) + " ".join(map(str, moments))


tokens = LinkTokens()


def new_link(account: Account) -> str:
    account.invited_at = timezone.now()
    account.save(update_fields=["invited_at"])
    uid = urlsafe_base64_encode(str(account.pk).encode())
    return reverse("review:choose_password", args=[uid, tokens.make_token(account)])
