"""A reviewer's decision on a screening."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import F

from screening.records import audit
from screening.records.actions import Action
from screening.records.models import Account, Person, Screening
from screening.records.people import mark_changed


@transaction.atomic
def decide(
    *, seen: Sequence[tuple[Screening, str]], state: str, note: str, actor: Account
) -> list[Screening]:
    """
    `seen` pairs each screening with the version that the reviewer had before her. Returns those
    that were decided: any that someone else has changed since is left as it is.
    """
    decided = []
    # In one order, so that two bulk actions cannot each wait for the other.
    for screening, version in sorted(seen, key=lambda pair: pair[0].pk):
        unchanged = Screening.objects.filter(
            pk=screening.pk,
            revision_number=screening.revision_number,
            review_number=screening.review_number,
        )
        if version == screening.version and unchanged.update(
            review_state=state,
            review_note=note,
            review_number=F("review_number") + 1,
            reviewed_by=actor,
        ):
            decided.append(screening)
    if decided:
        mark_changed(Person.objects.filter(pk__in=[each.person_id for each in decided]))
        audit.log(actor, Action.REVIEW, *decided, detail=state)
    return decided
