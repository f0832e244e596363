"""Starting a journey, coming back to it, and deleting it."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from questionnaires.models import Answers
from screening.family import journeys, screens, storing
from screening.family.access import ANSWERERS, OWNER, address, opened_by
from screening.family.asking import go_on
from screening.family.notices import promises
from screening.family.progress import Progress
from screening.family.standing import Standing
from screening.family.styles import STYLES, allows_styles
from screening.instruments import INSTRUMENTS, MAIN
from screening.records.models import Link, Person, Site
from screening.records.retention import kept_until
from screening.records.services import end_journeys

JSON = "application/json"
# By the reason for coming: the first form, and what the reason itself answers.
STARTS: dict[str, tuple[str, Answers]] = {
    "changes": (MAIN.slug, {"noticed_changes": 1}),
    "ahead": (next(form for form in INSTRUMENTS if form != MAIN.slug), {}),
}


@login_not_required
@allows_styles
def home(request: HttpRequest, code: str | None = None) -> HttpResponse:
    site = get_object_or_404(Site, code=code) if code else None
    if (reason := request.POST.get("reason", "")) in STARTS:
        form, answers = STARTS[reason]
        link = journeys.start(form=form, site=site, answers=dict(answers))
        if request.get_preferred_type(["text/html", JSON]) == JSON:
            return screens.response(request, link, Progress(link.journey, form))
        return go_on(link, form)
    context = {"site": site, "country": site and site.country, "first": screens.first_screen()}
    return render(request, "family/home.html", context | promises() | {"styles": STYLES})


@opened_by([*ANSWERERS, Link.Kind.READER])
def resume(request: HttpRequest, link: Link) -> HttpResponse:
    journey = link.journey
    for half in MAIN.questionnaire.halves:
        if half.part == link.kind:
            context = {"link": link, "slug": MAIN.slug, "half": half, **promises()}
            return render(request, "family/invited.html", context)
    if link.kind == Link.Kind.OWNER and journey.form and not storing.has_result(journey):
        return go_on(link, journey.form, journey.part)
    if not journey.form and Standing(journey.person).finding_leads:
        return redirect("family:after", link.token)
    return redirect("family:result", link.token)


@opened_by(OWNER)
def carry_on(request: HttpRequest, link: Link) -> HttpResponse:
    if link.journey.form:
        return go_on(link, link.journey.form, link.journey.part)
    return redirect("family:result", link.token)


@opened_by(OWNER)
@require_POST
def give_up(request: HttpRequest, link: Link) -> HttpResponse:
    journeys.give_up(journey=link.journey)
    return redirect("family:resume", link.token)


@opened_by(OWNER)
def keep(request: HttpRequest, link: Link) -> HttpResponse:
    context = {"link": link, "address": address(request, link), "until": kept_until(link.journey)}
    return render(request, "family/keep.html", context)


@opened_by(OWNER)
@require_POST
def delete_everything(request: HttpRequest, link: Link) -> HttpResponse:
    people = Person.objects.filter(pk=link.journey.person_id)
    end_journeys(people=people)
    return redirect("family:closed" if people.exists() else "family:deleted")


@login_not_required
def delete(request: HttpRequest, token: str) -> HttpResponse:
    """A second tap finds nothing left, which is what it asked for."""
    if request.method == "POST" and not Link.objects.filter(token=token).exists():
        return redirect("family:closed" if "record_stays" in request.POST else "family:deleted")
    return delete_everything(request, token)
