"""Findings that were signed before the worker's phone had sent the visit."""

from collections.abc import Collection
from uuid import UUID, uuid4

from django.db import transaction
from django.utils.translation import gettext as _

from screening.records import audit, slips
from screening.records.actions import Action
from screening.records.findings import Assessment
from screening.records.models import Account, Facility, Fact, Person, Referral, UnplacedFinding
from screening.records.models.facts import MILLISECOND
from screening.records.services import clinic
from screening.records.services.errors import Gone, Refused
from screening.records.services.ledger import Origin, author_of, ledger_of
from screening.records.services.referrals import slip_of
from screening.records.unseen import FROM_THE_SLIP


def sign_against_code(
    *, pk: UUID, bearer: slips.Bearer, assessment: Assessment, facility: Facility, actor: Account
) -> None:
    """Signing under the same `pk` again is a correction."""
    with transaction.atomic():
        first = {"facility": facility, "day": facility.site.today(), "clinician": actor}
        unplaced, is_new = UnplacedFinding.objects.select_for_update().get_or_create(
            pk=pk, defaults=first | bearer._asdict()
        )
        if is_new and Fact.objects.filter(pk=pk).exists():
            raise Refused(_("Their visit has just arrived. Look the code up again."))
        if is_new or unplaced.versions[-1]["assessment"] != assessment:
            version = {"id": str(pk if is_new else uuid4()), "author": actor.pk}
            unplaced.versions.append(version | {"assessment": assessment})
            unplaced.clinician = actor
            unplaced.save()
            audit.log(actor, Action.SIGN_AGAINST_CODE, pk)
    # The visit may have come while she was writing.
    place_findings(codes=[bearer.code])


@transaction.atomic
def place_findings(*, codes: Collection[str], among: Collection[UUID] | None = None) -> None:
    """Where code, age, sex and village agree with one person. A sync holds the locks of `among`."""
    waiting = UnplacedFinding.objects.filter(code__in=codes).select_related("facility")
    for unplaced in waiting.order_by("signed_at"):
        theirs = slips.borne_by(
            slips.bearer_of(unplaced), [unplaced.facility.site_id], unplaced.day
        )
        # No one brings a slip before it is written.
        if not theirs or theirs[-1].made_on > unplaced.day:
            continue
        if among is None or theirs[-1].person_id in among:
            place(unplaced.pk, referral_answered(unplaced, theirs), None)


def referral_answered(unplaced: UnplacedFinding, theirs: list[Referral]) -> Referral:
    """Of one person's, newest first: their slip, or an appointment that they had by then."""
    *later, first = theirs
    given = (each for each in reversed(later) if each.created_at <= unplaced.signed_at)
    return next((each for each in (first, *given) if not each.signed_finding), first)


def place_finding(*, unplaced: UnplacedFinding, referral: Referral, actor: Account) -> None:
    """A reviewer has found out whose it is."""
    if referral.site_id != unplaced.facility.site_id:
        raise Refused(_("These records belong to different sites."))
    if not place(unplaced.pk, referral, actor):
        raise Gone


def place(pk: UUID, referral: Referral, actor: Account | None) -> bool:
    """If the referral has a signed finding, that one stays, and this is a visit of its own."""
    with ledger_of(referral.person_id) as ledger:
        if not (unplaced := UnplacedFinding.objects.select_for_update().filter(pk=pk).first()):
            return False
        history, person = ledger.history(referral.person_id), ledger.person(referral.person_id)
        slip_of(history, referral)
        at = max(unplaced.signed_at, history.by_id[str(referral.pk)].happened_at + MILLISECOND)
        marks = {FROM_THE_SLIP: True}
        more = marks | {"blind": slips.is_blind(person, history), "facility": unplaced.facility_id}
        clinic.present_slip(referral=referral, facility=unplaced.facility)
        if clinic.signed_findings(history, referral.pk):
            came = Origin(author_of(unplaced.clinician), at=at, day=unplaced.day, is_backdated=True)
            referral = clinic.add_return(ledger, referral, unplaced.facility, came, **marks)
            at += MILLISECOND
        for number, version in enumerate(unplaced.versions):
            author = author_of(Account.objects.get(pk=version["author"]))
            moment, fact_id = at + number * MILLISECOND, UUID(version["id"])
            origin = Origin(author, fact_id, moment, unplaced.day, ledger.now, is_backdated=True)
            clinic.add_finding(ledger, referral, version["assessment"], origin, **more)
        if history.status == Person.Status.ACTIVE:
            last = unplaced.versions[-1]["assessment"]
            clinic.set_appointment(ledger, referral, last, unplaced.clinician, at)
        audit.log(actor, Action.PLACE_FINDING, audit.About(person.pk, pk))
        unplaced.delete()
    return True


@transaction.atomic
def discard_finding(*, unplaced: UnplacedFinding, actor: Account | None) -> None:
    if UnplacedFinding.objects.filter(pk=unplaced.pk).delete()[0]:
        audit.log(actor, Action.DISCARD_FINDING, unplaced.pk)


def erase_findings(*, code: str, site_ids: Collection[int], actor: Account | None) -> None:
    """Those signed against an erased person's code, unless someone else with it awaits one."""
    waiting = UnplacedFinding.objects.filter(code=code, facility__site__in=site_ids)
    for unplaced in waiting.select_related("facility"):
        others = slips.with_code(code, [unplaced.facility.site_id])
        if all(each.signed_finding for each in others):
            discard_finding(unplaced=unplaced, actor=actor)
