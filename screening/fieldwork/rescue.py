"""Takes in a rescue file: the unsent records of a phone that cannot sync, still encrypted."""

import json
from collections import Counter
from datetime import timedelta
from typing import Annotated, Any, Literal, cast
from uuid import UUID

from django import forms
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Base64Bytes, BaseModel, Field

from screening.fieldwork.phones import find_phone, keep
from screening.fieldwork.sync import wire
from screening.fieldwork.sync.receipts import Arrival, read, take_in
from screening.fieldwork.sync.workplace import Workplace
from screening.records import audit
from screening.records.actions import Action
from screening.records.models import Account, Phone
from screening.records.permissions import Permission
from screening.records.scope import colleagues_of
from screening.records.services.locks import lock_worker

MOST_BYTES = 10 * 1024 * 1024
MOST_RECORDS = 3000
NONCE_BYTES = 12


class RescueFile(BaseModel):
    format: Literal[1, 2]
    phone: UUID
    worker: wire.Line
    records: Annotated[list[Base64Bytes], Field(max_length=MOST_RECORDS)]


class Queued(BaseModel):
    """A row of the phone's outbox."""

    order: int
    record: wire.Sent


def open_file(content: bytes, actor: Account) -> tuple[Phone, list[Arrival]]:
    try:
        file = RescueFile.model_validate(json.loads(content))
    except (ValueError, RecursionError) as error:
        why = _("This is not a rescue file from the field app, or it has more than %s records.")
        raise forms.ValidationError(why % MOST_RECORDS) from error
    phone = find_phone(file.phone, file.worker)
    if not phone or not colleagues_of(actor).filter(pk=phone.worker_id).exists():
        raise forms.ValidationError(_("This file is not from a health worker of your sites."))
    # Seldom needed, and it would add megabytes to every server.
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    cipher = AESGCM(bytes(phone.key))
    try:
        opened = (cipher.decrypt(r[:NONCE_BYTES], r[NONCE_BYTES:], None) for r in file.records)
        queue = [Queued.model_validate(json.loads(row)) for row in opened]
    except (InvalidTag, ValueError, RecursionError) as error:
        why = _("This file is damaged, or from another server. Save it again on the phone.")
        raise forms.ValidationError(why) from error
    return phone, [read(row.record) for row in sorted(queue, key=lambda row: row.order)]


def import_rescue_file(*, content: bytes, actor: Account) -> Counter[str]:
    """Counts the new, the known and the rejected. Records share their receipts with sync."""
    phone, arrivals = open_file(content, actor)
    counts: Counter[str] = Counter()
    for start in range(0, len(arrivals), wire.MOST_RECORDS):
        batch = arrivals[start : start + wire.MOST_RECORDS]
        with transaction.atomic():
            lock_worker(keep(phone).worker_id)
            workplace = Workplace(phone.worker)
            outcomes = take_in(phone, workplace, batch, timedelta(), phone.last_sync_at)
        counts.update(
            "rejected" if receipt.rejected_because else "new" if is_new else "known"
            for receipt, is_new in outcomes
        )
    audit.log(actor, Action.RESCUE, phone.pk)
    return counts


class RescueForm(forms.Form):
    file = forms.FileField(label=gettext_lazy("Rescue file"))

    def clean_file(self) -> Any:
        file = self.cleaned_data["file"]
        if file.size > MOST_BYTES:
            raise forms.ValidationError(_("A rescue file is at most %s MB.") % (MOST_BYTES >> 20))
        return file


def import_page(request: HttpRequest) -> HttpResponse:
    actor = cast(Account, request.user)
    if not actor.can(Permission.RESCUE):
        raise PermissionDenied
    form = RescueForm(request.POST, request.FILES) if request.method == "POST" else RescueForm()
    counts = None
    if form.is_valid():
        try:
            counts = import_rescue_file(content=form.cleaned_data["file"].read(), actor=actor)
        except forms.ValidationError as error:
            form.add_error("file", error)
    return render(request, "field/rescue.html", {"form": form, "counts": counts})
