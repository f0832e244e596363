"""A phone's key, and whether it may still receive anything."""

from uuid import UUID

from django.utils.crypto import salted_hmac

from screening.records.models import Account, Phone
from screening.records.permissions import Permission


def unsaved_phone(phone_id: UUID, worker: Account, secret_key: str | None = None) -> Phone:
    """
    The key is derived, so that a phone enrolled after the last backup is still known after a
    restore. It is stored too, so that a new SECRET_KEY locks no one out.
    """
    name = f"{phone_id} {worker.username}"
    key = salted_hmac("phone key", name, secret_key, algorithm="sha256").digest()
    return Phone(id=phone_id, worker=worker, key=key)


def is_active(phone: Phone) -> bool:
    """Any other phone may still hand in its visits, but receives nothing."""
    worker, signed_in_at = phone.worker, phone.signed_in_again_at or phone.created_at
    is_signed_out = worker.access_changed_at and signed_in_at < worker.access_changed_at
    return not (phone.revoked_at or is_signed_out) and worker.can(Permission.USE_FIELD_APP)
