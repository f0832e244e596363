"""A study as a report, under the numbers of STARD 2015's items."""

from collections import Counter
from typing import Any

import numpy as np
from django.db.models import Max, Min
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _

from screening.accuracy import presenters
from screening.accuracy.study import Study
from screening.records.models import Revision
from screening.records.models.people import Finding
from screening.records.models.places import today_at
from screening.results.pdf import html_to_pdf


def quartiles(values: np.ndarray) -> str:
    if not (known := values[~np.isnan(values)]).size:
        return "–"
    low, middle, high = (f"{each:.4g}" for each in np.quantile(known, [0.25, 0.5, 0.75]))
    return f"{middle} ({low}–{high})"


def baseline(study: Study) -> list[list[Any]]:
    """Each row is a label, then the screened, then the examined."""
    examined, age = study.sample.examined, study.column("age", float)
    return [
        [_("People"), f"{len(examined):,}", f"{examined.sum():,}"],
        [_("Age: median (quartiles)"), quartiles(age), quartiles(age[examined])],
        *(
            [name, f"{members.sum():,}", f"{members[examined].sum():,}"]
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
        "days_to_finding": quartiles(study.column("days_to_finding", float)),
        "without_probability": len(study.sample) - len(study.sample.with_a_probability),
    }
    return html_to_pdf(render_to_string("review/accuracy/report.html", context))
