from django.http import Http404

from screening.records import scope
from screening.records.models import Account, Facility


def facility_in(user: Account, site_id: int | None, preferred: int | None = None) -> Facility:
    """Where she sees someone of that site."""
    hers = [each for each in scope.facilities_of(user) if each.site_id == site_id]
    if not hers:
        raise Http404
    return next((each for each in hers if each.pk == preferred), hers[0])
