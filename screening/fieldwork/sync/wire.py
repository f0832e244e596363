"""What a phone and the server say to each other. Every later release must read each format."""

from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import BaseModel, Field, PlainValidator, TypeAdapter

from screening.fieldwork.sync import format_1, records
from screening.fieldwork.sync.records import Line, Moment
from screening.instruments import SCORED

FORMAT = 2
FORMS = tuple(slug for slug, instrument in SCORED.items() if instrument.on_phone)
MOST_RECORDS = 100
# A phone with more than this compares them a group at a time.
MOST_PEOPLE = 10_000
PEOPLE_A_PAGE = 250
LONGEST_REASON = records.LONGEST_REASON

# A queue may hold both, so either envelope takes either.
AnyRecord = Annotated[records.AnyRecord | format_1.AnyRecord, Field(discriminator="kind")]
RECORD: TypeAdapter[Any] = TypeAdapter(AnyRecord)


class Identified(BaseModel):
    """All that a record needs in order to get a receipt."""

    id: UUID


def identified(record: Any) -> Any:
    Identified.model_validate(record)
    return record


# The rest of each record is checked by itself later, so that a bad one blocks no other.
Sent = Annotated[Any, PlainValidator(identified, json_schema_input_type=AnyRecord)]


class Fetch(BaseModel):
    cursor: Line = Field("", description="From the last reply.")
    setup: Line = Field("", description="The version of the set-up that the phone has.")
    holding: dict[UUID, int] | None = Field(
        None, description="Each person's stamp. Sent only when the checksum did not match."
    )
    group: str = Field("", pattern="^[0-9a-f]?$", description="How the ids in `holding` begin.")
    others: list[UUID] = Field([], description="People off her list of whom it keeps records.")


class SyncRequest(BaseModel):
    format: Literal[1, 2]
    sent_at: Moment = Field(description="By the phone's clock.")
    synced_at: Moment | None = Field(None, description="From the last reply.")
    language: Line = ""
    records: list[Sent] = Field([], max_length=MOST_RECORDS)
    unsent: int = Field(0, ge=0, le=1_000_000, description="Visits waiting beyond these.")
    fetch: Fetch | None = None


class ReceiptReply(BaseModel):
    id: UUID
    received_at: datetime
    rejected_because: str = Field(description="Empty if the record was accepted.")
    fields: list[str] = Field(description="What to mend.")


class Changes(BaseModel):
    people: list[dict[str, Any]]
    gone: list[UUID] = Field(description="No longer on her list.")
    erased: list[UUID] = Field(description="The phone must forget all about these.")
    cursor: str
    more: bool
    checksum: int = Field(description="The sum of the stamps of everyone on her list.")
    tally: dict[str, Any]
    setup: dict[str, Any] | None


class SyncReply(BaseModel):
    format: Literal[1, 2] = Field(description="That of the request.")
    synced_at: datetime
    active: bool = Field(description="False for a revoked phone or a deactivated worker.")
    restored: bool = Field(
        default=False,
        description="The server has lost earlier syncs. It stored nothing: send all again.",
    )
    receipts: list[ReceiptReply] = []
    changes: Changes | None = None


class Refusal(BaseModel):
    detail: str
