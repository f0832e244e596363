from django.http import Http404

from screening.records import scope
from screening.records.models import Account, Facility, Referral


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
