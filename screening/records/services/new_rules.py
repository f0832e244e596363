"""After an upgrade: finding those whose latest answers would now get stronger advice."""

from collections.abc import Callable
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from screening.instruments import SCORED
from screening.instruments.assess import stronger_now
from screening.records import bulk
from screening.records.model_versions import ActiveModels
from screening.records.models import Revision, Screening
from screening.records.services.ledger import THE_SYSTEM, Origin, ledger_of
from screening.records.services.screenings import grade
from screening.results.result import Advice, Result, Status, is_stronger

BATCH = 500


def untried(form: str) -> QuerySet[Screening]:
    """Each person's latest, if older rules judged it and the advice could be stronger."""
    counted = Screening.objects.filter(form=form).exclude(status=Status.URGENT)
    counted = counted.exclude(review_state=Screening.Review.REJECTED)
    is_later = Q(taken_on__gt=OuterRef("taken_on")) | Q(
        taken_on=OuterRef("taken_on"), received_at__gt=OuterRef("received_at")
    )
    return counted.filter(
        ~Exists(counted.filter(is_later, person=OuterRef("person"))),
        rules_tried__lt=SCORED[form].rules_version,
    ).exclude(advice=Advice.SEE_DOCTOR)


def try_batch(form: str, ids: list[UUID]) -> None:
    models, stronger = ActiveModels(), []
    revisions = Revision.objects.filter(screening__in=ids, number=F("screening__revision_number"))
    for pk, person_id, site_id, number, version, answers, stored in revisions.values_list(
        *("screening", "screening__person", "screening__site"),
        "number",
        "form_version",
        "answers",
        "result",
    ):
        if result := stronger_now(
            form, version, answers, Result(**stored), models.at(form, site_id)
        ):
            stronger.append(
                (str(pk), person_id, number, str(result.advice), grade(form, answers, result))
            )
    owners = set(Screening.objects.filter(pk__in=ids).values_list("person", flat=True))
    with ledger_of(*owners) as ledger:
        for pk, person_id, number, advice, value in stronger:
            check = ledger.history(person_id).checks.get(pk) if person_id in ledger.people else None
            if (
                check
                and check.version["revision"] == number
                and is_stronger(advice, check.advised["advice"])
            ):
                data = {
                    "screening": pk,
                    "of": check.version["id"],
                    "advice": advice,
                    "value": value,
                }
                ledger.add("advice_raised", person_id, Origin(THE_SYSTEM), **data)
        Screening.objects.filter(pk__in=ids).update(rules_tried=SCORED[form].rules_version)


def apply_new_rules(progress: Callable[[int, int], object] = lambda done, total: None) -> None:
    """No stored result changes. It does no harm to run this twice, or to stop it halfway."""
    for form in SCORED:
        ids = list(untried(form).values_list("pk", flat=True))
        for number, batch in enumerate(bulk.batches(ids, BATCH)):
            progress(number * BATCH, len(ids))
            try_batch(form, batch)
