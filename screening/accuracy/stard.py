"""A study as a report, under the numbers of STARD 2015's items."""

from collections import Counter
from typing import Any

import numpy as np
from django.db.models import Max, Min, QuerySet
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _

from screening.accuracy import presenters
from screening.accuracy.study import EXAMINED, Study
from screening.records.models import Revision, Screening
from screening.records.models.people import Finding
from screening.records.models.places import today_at
from screening.results.pdf import html_to_pdf


def quartiles(checks: QuerySet[Screening], name: str) -> str:
    if not (known := list(checks.exclude(**{name: None}).values_list(name, flat=True))):
        return "–"
    low, middle, high = (f"{each:.4g}" for each in np.quantile(known, [0.25, 0.5, 0.75]))
    return f"{middle} ({low}–{high})"


def baseline(study: Study) -> list[list[Any]]:
    """Each row is a label, then the screened, then the examined."""
    sample, firsts = study.sample, study.firsts
    return [
        [_("People"), f"{sample.screened:,}", f"{sample.examined.sum():,}"],
        [
            _("Age: median (quartiles)"),
            *(quartiles(each, "age") for each in (firsts, firsts.filter(EXAMINED))),
        ],
        *(
            [name, f"{sample.count(members):,}", f"{sample.count(members & sample.examined):,}"]
            for name, members in study.groups()
        ),
    ]


def report_pdf(study: Study) -> bytes:
    examined = study.sample.examined
    findings = Counter(study.column("finding")[examined])
    revisions = Revision.objects.filter(screening__in=study.checks.values("pk"))
    models = revisions.values_list("result__model", flat=True).distinct()
    chances = set(study.column("draw_probability")) - {None}
    context = presenters.results(study) | {
        "language": translation.get_language(),
        "today": today_at(study.site),
        "days": study.checks.aggregate(first=Min("taken_on"), last=Max("taken_on")),
        "models": sorted(filter(None, models)),
        "chances": [f"{100 * chance:g}%" for chance in sorted(chances)],
        "baseline": baseline(study),
        "findings": [(Finding(value).label, count) for value, count in findings.most_common()],
        "days_to_finding": quartiles(study.firsts, "days_to_finding"),
        "without_probability": study.sample.screened - study.sample.with_a_probability.screened,
    }
    return html_to_pdf(render_to_string("review/accuracy/report.html", context))
