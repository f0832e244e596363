"""The job that runs `calibrate` on a site's own records, and offers the result as a model."""

from collections.abc import Iterator
from datetime import date
from typing import Any, cast

from django.db.models import F
from django.utils.translation import gettext as _

from modeling.cohorts.cohort import OUTCOME, Cohort
from questionnaires.models import Answers
from questionnaires.validation import Validator
from screening.accuracy.study import Study
from screening.batch import calibration
from screening.batch.cohorts import frame_of
from screening.instruments import MAIN
from screening.jobs import JobFailed, Run
from screening.records import bulk, model_versions
from screening.records.models import Account, Revision, Site
from screening.records.models.people import Finding
from screening.records.models.screenings import NEWEST
from screening.records.permissions import Permission

BATCH = 500


def people_of(run: Run, study: Study) -> Iterator[tuple[Answers, dict[str, Any]]]:
    firsts = list(study.firsts.order_by(*NEWEST).values_list("pk", flat=True))
    check = Validator(MAIN.slug).check
    standing = Revision.objects.filter(number=F("screening__revision_number")).order_by("pk")
    columns = ("advice", "is_referred", "finding")
    for number, ids in enumerate(bulk.batches(firsts, BATCH)):
        run.progress(number * BATCH, len(firsts))
        rows = standing.filter(screening__in=ids).values_list(
            "answers", *(f"screening__{name}" for name in columns)
        )
        for answers, advice, is_referred, finding in rows:
            outcome = int(finding == Finding.DEMENTIA) if finding else None
            others = {"advice": advice, "referred": int(is_referred), OUTCOME: outcome}
            yield check(answers).answers, others


def calibrate_site(run: Run, site: int, start: str, end: str) -> dict[str, Any]:
    owner, place = cast(Account, run.job.owner), Site.objects.get(pk=site)
    if not owner.can(Permission.MANAGE_MODELS):
        raise JobFailed(_("You no longer have access to these records."))
    study = Study(place, *(date.fromisoformat(day) if day else None for day in (start, end)))
    too_few = _(
        "Too few people have been examined. Calibration needs what the accuracy page needs, "
        "and at least %s with dementia."
    )
    if not study.is_enough:
        raise JobFailed(too_few % calibration.FEWEST)
    name = "".join(filter(str.isprintable, place.name))
    cohort = Cohort(name, frame_of(MAIN.slug, people_of(run, study)))
    try:
        fitted = calibration.calibrate(
            MAIN.slug, model_versions.active_model(MAIN.slug, site), cohort
        )
    except calibration.TooFew as error:
        raise JobFailed(too_few % calibration.FEWEST) from error
    except calibration.NothingGained:
        return {"candidate": 0}
    except calibration.Implausible as error:
        cause = _(
            "The findings hardly fit the answers. Look for mistakes in how either is recorded."
        )
        raise JobFailed(cause) from error
    run.progress(len(cohort.people), len(cohort.people))
    stored = model_versions.store(model=fitted.model, actor=owner, site=place, card=fitted.card)
    return {"candidate": stored.pk, "form": stored.form}
