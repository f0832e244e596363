"""Making one person of two records."""

from django.db import transaction
from django.utils.translation import gettext as _

from screening.records import audit
from screening.records.actions import Action
from screening.records.flags import likely_duplicates
from screening.records.models import Account, Attempt, Flag, Person, Screening
from screening.records.models.places import today_at
from screening.records.people import mark_changed
from screening.records.referrals import LEFT, record_leaving

# Each group is taken whole from the other record, if the kept one lacks it.
FILLED_IN = [
    ["name"],
    ["household"],
    ["phone"],
    ["sex"],
    ["village"],
    ["worker"],
    ["education_years"],
    ["birth_date", "stated_age", "stated_age_on"],
    ["consent", "consent_version"],
]


class CannotMerge(Exception):
    """Its message says why, for a reviewer."""


def check_mergeable(kept: Person, other: Person) -> None:
    if kept.pk == other.pk:
        raise CannotMerge(_("That is the same record."))
    if kept.merged_into_id or other.merged_into_id:
        raise CannotMerge(_("One of these records has already been merged."))
    if kept.site_id != other.site_id:
        raise CannotMerge(_("These records belong to different sites."))
    # A family's link would then read, and delete, a worker's records.
    if hasattr(kept, "journey") or hasattr(other, "journey"):
        raise CannotMerge(_("A family's own record stays theirs, and cannot be merged."))


@transaction.atomic
def merge(*, kept: Person, other: Person, actor: Account) -> None:
    """All screenings go to `kept`. `other` stays as a pointer, for visits still on a phone."""
    both = Person.objects.filter(pk__in=[kept.pk, other.pk])
    locked = both.select_for_update().order_by("pk").in_bulk()
    kept, other = locked[kept.pk], locked[other.pk]
    check_mergeable(kept, other)
    for group in FILLED_IN:
        if all(getattr(kept, name) in (None, "") for name in group):
            for name in group:
                setattr(kept, name, getattr(other, name))
    kept.save()
    Screening.objects.filter(person=other).update(person=kept)
    Attempt.objects.filter(person=other).update(person=kept)
    status = Person.Status.DIED if other.status == Person.Status.DIED else kept.status
    if status in LEFT:
        record_leaving(person=kept, status=status, day=today_at(kept.site), actor=actor)
    other.duplicates.update(merged_into=kept)
    both.filter(pk=other.pk).update(status=Person.Status.MERGED, merged_into=kept)
    if not likely_duplicates([kept]):
        Flag.objects.filter(screening__person=kept, kind=Flag.Kind.DUPLICATE).delete()
        settled = kept.screenings.filter(attention=Screening.Attention.FLAGGED, flags=None)
        settled.update(attention=Screening.Attention.CHANGED)
    mark_changed(both)
    audit.log(actor, Action.MERGE, audit.About(kept.pk, other.pk), audit.About(other.pk, kept.pk))
