"""What a model would change: the latest checks, scored by it and by the model in use."""

from bisect import bisect_right
from collections import Counter, defaultdict
from statistics import fmean
from typing import Any

from questionnaires.validation import Validator
from screening.instruments.assess import assess_many
from screening.records import bulk, model_versions
from screening.records.models import ModelVersion, Revision, Screening, Site
from screening.results.result import Advice, Result, Status

LATEST = 1000
# Bands of the probability in use, in 100.
EDGES = (0, 1, 5, 20, 50, 100)


def rescored(
    form: str, chosen: ModelVersion | None, site: Site | None
) -> list[tuple[Result, Result]]:
    """Each pair is by the model in use, then by this one."""
    checks = Screening.objects.filter(form=form, status=Status.SCORED)
    if site:
        checks = checks.filter(site=site)
    else:
        checks = checks.exclude(site__in=Site.objects.filter(own_models__has_key=form))
    checks = checks.exclude(review_state=Screening.Review.REJECTED)
    latest = checks.order_by("-taken_on", "-received_at")[:LATEST]
    sites = {row[:2]: row[2] for row in latest.values_list("pk", "revision_number", "site")}
    check, rows = Validator(form).check, defaultdict(list)
    for each in bulk.select(Revision, "screening_id", [pk for pk, _number in sites]):
        if (key := (each.screening_id, each.number)) in sites:
            rows[sites[key]].append(check(each.answers))

    active = model_versions.ActiveModels(list(rows))
    pairs: list[tuple[Result, Result]] = []
    for site_id, checked in rows.items():
        rates = active.sites[site_id].base_rates_id if site_id else None
        new = model_versions.model_of(form, chosen.version if chosen else None, rates)
        before, after = (
            assess_many(form, checked, each) for each in (active.at(form, site_id), new)
        )
        pairs += zip(before, after, strict=True)
    return pairs


def preview(form: str, chosen: ModelVersion | None, site: Site | None) -> dict[str, Any]:
    """Empty if there is no check to try it on."""
    if not (pairs := rescored(form, chosen, site)):
        return {}
    before, after = (Counter(pair[side].advice for pair in pairs) for side in (0, 1))
    sent = Counter(tuple(each.advice == Advice.SEE_DOCTOR for each in pair) for pair in pairs)
    bands = defaultdict(list)
    for old, new in pairs:
        if old.probability is not None and new.probability is not None:
            place = bisect_right(EDGES[1:-1], 100 * old.probability)
            bands[place].append((100 * old.probability, 100 * new.probability))
    return {
        "checks": len(pairs),
        "newly_sent": sent[False, True],
        "no_longer_sent": sent[True, False],
        "advice": [
            (advice.label, before[advice], after[advice])
            for advice in reversed(Advice)
            if before[advice] or after[advice]
        ],
        "bands": [
            (f"{EDGES[place]}–{EDGES[place + 1]}", *map(fmean, zip(*bands[place], strict=True)))
            for place in sorted(bands)
        ],
    }
