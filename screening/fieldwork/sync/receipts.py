"""Gives each record one receipt, so that none is stored twice and none is dropped unseen."""

import hashlib
import json
import re
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID, uuid5

from django.utils.translation import gettext as _
from pydantic import ValidationError

from screening.fieldwork.sync import wire
from screening.fieldwork.sync.storing import Rejected, Store
from screening.fieldwork.sync.workplace import Workplace
from screening.records import bulk, services
from screening.records.models import Erasure, Phone, Receipt

# PostgreSQL refuses these in JSON.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
DEEPEST = 4


class Arrival(NamedTuple):
    id: UUID
    person_id: UUID | None
    raw: dict[str, Any]
    digest: str
    # None if it cannot be read, and then `faults` names the fields.
    record: Any
    faults: list[str]


class Outcome(NamedTuple):
    receipt: wire.ReceiptReply
    is_new: bool


def storable(value: Any, depth: int = DEEPEST) -> Any:
    if isinstance(value, str):
        return value if value.isprintable() else UNSTORABLE.sub("\ufffd", value)
    if isinstance(value, int):
        return value
    if isinstance(value, dict | list) and not depth:
        return "…"
    if isinstance(value, dict):
        return {storable(key): storable(inner, depth - 1) for key, inner in value.items()}
    if isinstance(value, list):
        return [storable(inner, depth - 1) for inner in value]
    if isinstance(value, float) and value - value != 0:  # Infinite, or not a number.
        return str(value)
    return value


def read(sent: dict[str, Any]) -> Arrival:
    raw = storable(sent)
    digest = hashlib.sha256(json.dumps(raw, sort_keys=True).encode()).hexdigest()
    try:
        record = wire.RECORD.validate_python(raw)
    except ValidationError as error:
        faults = [str(fault["loc"][1]) if fault["loc"][1:] else "kind" for fault in error.errors()]
        person_id = None
        with suppress(ValueError):
            person_id = UUID(str(raw.get("person_id")))
        return Arrival(wire.Identified(id=raw["id"]).id, person_id, raw, digest, None, faults)
    return Arrival(record.id, record.person_id, raw, digest, record, [])


class Receipts:
    """Those of one batch."""

    def __init__(self, phone: Phone, arrivals: list[Arrival], store: Store) -> None:
        self.phone, self.store, self.now = phone, store, store.ledger.now
        unstored = {arrival.person_id for arrival in arrivals} - store.ledger.people.keys()
        self.erased = {each.pk for each in bulk.select(Erasure, "person_id", unstored - {None})}
        stored = bulk.select(Receipt, "id", [arrival.id for arrival in arrivals])
        self.known = {receipt.pk: receipt for receipt in stored}
        self.replaced: set[UUID] = set()
        self.written: dict[UUID, Receipt] = {}

    def take(self, arrival: Arrival) -> Outcome:
        if arrival.person_id in self.erased:
            if code := getattr(arrival.record, "code", None):
                site_ids = self.store.workplace.site_ids
                services.erase_findings(code=code, site_ids=site_ids, actor=None)
            return self.outcome(arrival, Receipt(received_at=self.now), is_new=False)
        key, earlier = arrival.id, self.known.get(arrival.id)
        if earlier and self.clashes(earlier, arrival):
            # The second version gets a receipt of its own, so that retrying either adds nothing.
            key = uuid5(arrival.id, f"{self.phone.worker_id} {arrival.digest}")
            earlier = self.known.get(key) or Receipt.objects.filter(pk=key).first()
        if earlier and not earlier.rejected_because:
            return self.outcome(arrival, earlier, is_new=False)
        if earlier:
            self.replaced.add(key)

        receipt = self.known[key] = self.written[key] = bulk.new(
            Receipt,
            id=key,
            phone_id=self.phone.pk,
            person_id=arrival.person_id,
            digest=arrival.digest,
            received_at=self.now,
        )
        try:
            self.hand_over(arrival, key)
        except Rejected as rejected:
            receipt.rejected_because, receipt.rejected_record = rejected.reason, arrival.raw
            return self.outcome(arrival, receipt, is_new=False, fields=rejected.fields)
        return self.outcome(arrival, receipt, is_new=True)

    def clashes(self, earlier: Receipt, arrival: Arrival) -> bool:
        """A mended record is no clash: it takes the place of the rejected one."""
        if earlier.phone_id != self.phone.pk and earlier.phone.worker_id != self.phone.worker_id:
            return True
        return not earlier.rejected_because and earlier.digest != arrival.digest

    def hand_over(self, arrival: Arrival, key: UUID) -> None:
        if not arrival.record:
            names = ", ".join(arrival.faults)
            raise Rejected(_("These are missing or not valid: %s.") % names, arrival.faults)
        if key == arrival.id:
            self.store.add(arrival.record)
        elif arrival.record.kind in ("screened", "screening"):
            self.store.add(arrival.record, second_version=key)
        else:
            raise Rejected(_("Another record was already sent under this id."))

    def outcome(
        self, arrival: Arrival, receipt: Receipt, is_new: bool, fields: list[str] | None = None
    ) -> Outcome:
        reply = wire.ReceiptReply(
            id=arrival.id,
            received_at=receipt.received_at,
            rejected_because=receipt.rejected_because,
            fields=fields or [],
        )
        return Outcome(reply, is_new)

    def finish(self) -> None:
        if self.replaced:
            Receipt.objects.filter(pk__in=self.replaced).delete()
        bulk.insert(list(self.written.values()))
        self.store.finish()


def take_in(
    phone: Phone,
    workplace: Workplace,
    arrivals: list[Arrival],
    clock_error: timedelta,
    fetched_at: datetime | None,
) -> list[Outcome]:
    """Call with the worker locked. `clock_error` is how far ahead the phone's clock is now."""
    if not arrivals:
        return []
    readable = [arrival.record for arrival in arrivals if arrival.record]
    store = Store(phone, workplace, readable, clock_error, fetched_at)
    receipts = Receipts(phone, arrivals, store)
    outcomes = [receipts.take(arrival) for arrival in arrivals]
    receipts.finish()
    return outcomes
