"""Pages that ask nothing. Each opens at the root, under a site's link and under a private one."""

from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from screening.family.access import ANSWERERS, opened_by
from screening.instruments import MAIN
from screening.records.model_versions import active_model
from screening.records.models import Link, Site

QUOTED = {"people", "cases", "see_doctor_sensitivity", "see_doctor_specificity"}


def promises() -> dict[str, int]:
    return {
        "draft_days": settings.DRAFT_DAYS,
        "result_months": settings.RESULT_MONTHS,
        "backup_days": settings.BACKUP_DAYS,
    }


def track_record(site: Site | None) -> dict[str, Any]:
    """How the advice to see a doctor did, from the model's own document.

    A calibrated model has no such figures, so the bundled one's are quoted, and said to be so.
    """
    active, bundled = active_model(MAIN.slug, site.pk if site else None), MAIN.bundled_model()
    model = active if active.figures.keys() >= QUOTED else bundled
    figures = model.figures
    # No sample can show that the check is never wrong.
    missed, alarmed = (
        max(round(100 * (1 - figures[f"see_doctor_{name}"])), 1)
        for name in ("sensitivity", "specificity")
    )
    return {
        "model": model,
        "is_bundled": model.version == bundled.version,
        "is_in_use": model.version == active.version,
        **{name: int(figures[name]) for name in ("people", "cases")},
        **{"found": 100 - missed, "missed": missed, "alarmed": alarmed},
    }


def show(request: HttpRequest, page: str, **context: Any) -> HttpResponse:
    site = context["link"].journey.person.site if "link" in context else context["site"]
    own = track_record(site) if page == "about" else promises()
    return render(request, f"family/{page}.html", own | context)


@login_not_required
def public(request: HttpRequest, page: str, code: str | None = None) -> HttpResponse:
    return show(request, page, site=code and get_object_or_404(Site, code=code))


@opened_by([*ANSWERERS, Link.Kind.READER])
def private(request: HttpRequest, link: Link, page: str) -> HttpResponse:
    return show(request, page, link=link)
