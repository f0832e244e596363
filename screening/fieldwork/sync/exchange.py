"""One round of sync: a batch in, receipts and changes out."""

from django.db import transaction
from django.utils import timezone

from screening.fieldwork.sync import wire
from screening.fieldwork.sync.changes import changes_for
from screening.fieldwork.sync.receipts import read, take_in
from screening.fieldwork.sync.workplace import Workplace
from screening.records import bulk
from screening.records.models import Phone
from screening.records.models.facts import MILLISECOND
from screening.records.phones import is_active
from screening.records.services.locks import lock_worker


def exchange(phone: Phone, sent: wire.SyncRequest) -> wire.SyncReply:
    now, workplace = timezone.now(), Workplace(phone.worker)
    reply = wire.SyncReply(format=sent.format, synced_at=now, active=is_active(phone))
    arrivals = [read(record) for record in sent.records]
    with transaction.atomic():
        lock_worker(phone.worker_id)
        last_sync_at = next(bulk.select(Phone, "id", [phone.pk])).last_sync_at
        # Only a restore from a backup makes the phone remember a later sync than the server.
        if sent.synced_at and (last_sync_at is None or sent.synced_at > last_sync_at):
            reply.restored = True
            return reply
        outcomes = take_in(
            phone, workplace, arrivals, sent.sent_at - now, sent.synced_at or last_sync_at
        )
        reply.receipts = [outcome.receipt for outcome in outcomes]
        pairs = zip(arrivals, reply.receipts, strict=True)
        rejected = len({each.person_id for each, receipt in pairs if receipt.rejected_because})
        # Whole milliseconds survive JSON, and each sync must be later than the last.
        tick = max(timezone.now(), last_sync_at or now) + MILLISECOND
        reply.synced_at = tick.replace(microsecond=tick.microsecond // 1000 * 1000)
        state = {"last_sync_at": reply.synced_at, "unsent": sent.unsent + rejected}
        bulk.update(Phone, {phone.pk: state})
    if sent.fetch and reply.active:
        reply.changes = changes_for(workplace, sent, sent.fetch, now)
    return reply
