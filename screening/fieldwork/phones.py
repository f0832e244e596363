"""Enrolling a phone, and the secret with which it syncs for weeks without a session."""

import hmac
from base64 import b64encode
from uuid import UUID, uuid4

from django.core.signing import b64_decode, b64_encode
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from screening.records import audit, bulk
from screening.records.actions import Action
from screening.records.models import Account, Phone
from screening.records.phones import unsaved_phone


def find_phone(phone_id: UUID, username: str) -> Phone | None:
    """Unsaved if the database does not know it. Save it only once its key has been proved."""
    for phone in bulk.select(Phone, "id", [phone_id]):
        (phone.worker,) = bulk.select(Account, "id", [phone.worker_id])
        return phone
    worker = Account.objects.filter(username=username).first() if username.isprintable() else None
    return unsaved_phone(phone_id, worker) if worker else None


def keep(phone: Phone) -> Phone:
    if phone._state.adding:
        Phone.objects.bulk_create([phone], ignore_conflicts=True)
    return phone


def proof(phone: Phone) -> str:
    return hmac.new(bytes(phone.key), b"sync", "sha256").hexdigest()


def authenticate(token: str) -> Phone | None:
    try:
        phone_id, username, given_proof = token.split(".")
        phone = find_phone(UUID(phone_id), b64_decode(username.encode()).decode())
    except ValueError:
        return None
    return keep(phone) if phone and constant_time_compare(given_proof, proof(phone)) else None


def enrol(worker: Account, known: dict[UUID, str]) -> dict[str, str]:
    """Gives back her key if this phone has one of hers, so a forgotten PIN loses nothing."""
    found = (find_phone(phone_id, username) for phone_id, username in known.items())
    hers = (phone for phone in found if phone and phone.worker == worker and not phone.revoked_at)
    phone = keep(next(hers, None) or unsaved_phone(uuid4(), worker))
    Phone.objects.filter(pk=phone.pk).update(signed_in_again_at=timezone.now())
    audit.log(worker, Action.ENROL_PHONE, phone.pk)
    return {
        "id": str(phone.pk),
        "worker": worker.username,
        "name": str(worker),
        "key": b64encode(phone.key).decode(),
        "token": f"{phone.pk}.{b64_encode(worker.username.encode()).decode()}.{proof(phone)}",
    }
