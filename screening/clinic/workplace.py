from datetime import timedelta
from uuid import UUID

from django.core import signing
from django.http import Http404

from screening.records import scope
from screening.records.models import Account, Facility, Referral

TICKET_LASTS = timedelta(hours=12)


def facility_in(user: Account, site_id: int) -> Facility:
    """Where she sees someone of that site."""
    if not (facility := scope.facilities_of(user).filter(site=site_id).first()):
        raise Http404
    return facility


def facility_for(user: Account, referral: Referral) -> Facility:
    """For a referral that she can see. Its person may have moved to another site since."""
    return min(
        scope.facilities_of(user),
        key=lambda each: (each.pk != referral.facility_id, each.site_id != referral.site_id),
    )


def ticket_signer(user: Account, referral_id: UUID) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"clinic {user.pk} {referral_id}")


def ticket_for(user: Account, referral: Referral, facility: Facility) -> str:
    """Proof that she had their summary open there, should the slip change while she writes."""
    return ticket_signer(user, referral.pk).sign(str(facility.pk))


def facility_on(ticket: str, user: Account, referral_id: UUID) -> Facility | None:
    try:
        pk = ticket_signer(user, referral_id).unsign(ticket, TICKET_LASTS)
    except signing.BadSignature:
        return None
    return scope.facilities_of(user).filter(pk=pk).first()
