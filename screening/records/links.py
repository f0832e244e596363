"""Notes each link that ends before its journey does, so that a restore cannot bring it back."""

import hashlib
from typing import Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

from screening.records import audit
from screening.records.actions import Action
from screening.records.models import Link


def digest(token: str) -> str:
    """Names a link without opening it."""
    return hashlib.sha256(token.encode()).hexdigest()[:32]


@receiver(post_delete, sender=Link)
def note_ending(instance: Link, origin: Any, **_: Any) -> None:
    """A signal, so that no way of withdrawing a link can leave it out."""
    is_part_of_an_erasure = getattr(origin, "model", type(origin)) is not Link
    if not is_part_of_an_erasure:
        audit.log(None, Action.WITHDRAW_LINK, digest(instance.token))
