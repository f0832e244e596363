"""The records of format 2. Each becomes the fact of its kind, under its own id."""

from datetime import UTC, date, datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import AfterValidator, AwareDatetime, BaseModel, Field

from screening.instruments import SCORED
from screening.records.models import Attempt, Person, Referral
from screening.records.models.people import Finding
from screening.results.result import Advice

LONGEST_REASON = 500
MOST_NEEDS = 100

NO_CONTROLS = r"^[^\x00-\x1f\x7f]*$"
Line = Annotated[str, Field(max_length=100, pattern=NO_CONTROLS)]
Name = Annotated[Line, Field(min_length=1)]
PhoneNumber = Annotated[str, Field(max_length=30, pattern=NO_CONTROLS)]
OutsideId = Annotated[str, Field(max_length=40, pattern=NO_CONTROLS)]
Sex = Literal["female", "male", "other"]
Years = Annotated[float, Field(allow_inf_nan=False)]
Age = Annotated[int, Field(ge=0, le=1000)]
Version = Annotated[int, Field(ge=1, le=1000)]
Reason = Annotated[str, Field(max_length=LONGEST_REASON)]
Code = Annotated[str, Field(pattern=r"^[0-9A-Z]{4,8}$")]
PlaceId = Annotated[int, Field(ge=1, lt=2**53)]
Day = Annotated[date, Field(ge=date(1900, 1, 1), le=date(2200, 1, 1))]
# Wide enough for any wrong clock, and safe to add to.
Moment = Annotated[
    AwareDatetime,
    Field(ge=datetime(1900, 1, 1, tzinfo=UTC), le=datetime(3000, 1, 1, tzinfo=UTC)),
]


def known_form(slug: str) -> str:
    if slug not in SCORED:
        raise ValueError("No form has this name.")
    return slug


Form = Annotated[str, AfterValidator(known_form)]


class Record(BaseModel):
    """One thing that a worker did. It gets one receipt, however often it is sent."""

    id: UUID
    person_id: UUID
    made_at: Moment = Field(description="By the phone's clock.")
    clock_behind: bool = Field(False, description="That clock was behind the phone's last sync.")
    on: Day | None = Field(None, description="The day, as the phone reckoned it.")
    seen: Moment | None = Field(None, description="The person's `seen`, as last fetched.")


class Described(BaseModel):
    """Lets a reviewer place someone whom a restore has lost."""

    name: Line = ""
    household: Line = ""
    village: PlaceId | None = None
    village_name: Line = ""


class DetailsChanged(Record):
    """Has only the details that she changed."""

    kind: Literal["details_changed"]
    name: Name = ""
    household: Line = ""
    village: PlaceId | None = None
    village_name: Line = ""
    phone: PhoneNumber = ""
    outside_id: OutsideId = ""
    sex: Sex = "other"
    education_years: Years | None = None
    birth_date: Day | None = None
    age: Age | None = None
    consent: Person.Consent = Person.Consent.OWN
    consent_version: Version = 1


class Details(Record):
    name: Name
    household: Line = ""
    village: PlaceId
    village_name: Line = ""
    phone: PhoneNumber = ""
    sex: Sex
    education_years: Years | None = None
    birth_date: Day | None = None
    age: Age | None = None
    consent: Person.Consent
    consent_version: Version


class Registered(Details):
    kind: Literal["registered"]
    outside_id: OutsideId = ""


class Screened(Record):
    """A filled form. A later record with the same `screening` is a correction."""

    kind: Literal["screened"]
    screening: UUID
    form: Form
    form_version: Version
    answers: dict[str, Any]
    started_at: Moment
    told: Advice | None = None
    language: Annotated[Line, Field(max_length=10)] = ""
    about: Described | None = None
    moved_from: UUID | None = Field(None, description="The same check, under the wrong name.")


class Slip(Record):
    facility: PlaceId | None
    facility_name: Line = ""
    due_on: Day


class Referred(Slip):
    kind: Literal["referred"]
    screening: UUID | None = None
    code: Code
    reason: Reason = ""


class ReferralChanged(Slip):
    kind: Literal["referral_changed"]
    referral: UUID = Field(description="Its id, or that of its screening.")


class FollowedUp(Record):
    kind: Literal["followed_up"]
    referral: UUID
    value: Referral.Outcome


class Found(Record):
    kind: Literal["finding"]
    referral: UUID | None = None
    value: Finding


class NeedEnded(Record):
    kind: Literal["need_ended"]
    reason: Annotated[Reason, Field(pattern=r"\S")]
    facts: list[UUID] = Field(max_length=MOST_NEEDS, description="Of the steps that it ends.")


class Concern(Record):
    kind: Literal["concern"]
    reason: Reason


class NotSeen(Record):
    kind: Literal["not_seen"]
    value: Attempt.Outcome


class Told(Record):
    kind: Literal["told"]
    screening: UUID
    value: Advice | Literal["withdrawn"]


class Left(Record):
    kind: Literal["left"]
    value: Literal["moved", "died"]


class Bare(Record):
    kind: Literal["returned", "invitation_declined", "called"]


class Undone(Record):
    kind: Literal["undone"]
    fact: UUID


AnyRecord = (
    Registered
    | DetailsChanged
    | Screened
    | Referred
    | ReferralChanged
    | FollowedUp
    | Found
    | NeedEnded
    | Concern
    | NotSeen
    | Told
    | Left
    | Bare
    | Undone
)
