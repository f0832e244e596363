"""Starting a journey, coming back to it, and deleting it."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from questionnaires.models import Answers
from screening.family import journeys
from screening.family.access import OWNER, address, opened_by
from screening.family.asking import go_on
from screening.family.notices import promises
from screening.family.standing import Standing
from screening.instruments import INSTRUMENTS, MAIN
from screening.records.models import Link, Person, Site
from screening.records.retention import kept_until
from screening.records.services import end_journeys

# By the reason for coming: the first form, and what the reason itself answers.
STARTS: dict[str, tuple[str, Answers]] = {
    "changes": (MAIN.slug, {"noticed_changes": 1}),
    "ahead": (next(form for form in INSTRUMENTS if form != MAIN.slug), {}),
}


@login_not_required
def home(request: HttpRequest, code: str | None = None) -> HttpResponse:
    site = get_object_or_404(Site, code=code) if code else None
    if (reason := request.POST.get("reason", "")) in STARTS:
        form, answers = STARTS[reason]
        return go_on(journeys.start(form=form, site=site, answers=dict(answers)), form)
    return render(request, "family/home.html", {"site": site, **promises()})


@opened_by(list(Link.Kind))
def resume(request: HttpRequest, link: Link) -> HttpResponse:
    journey = link.journey
    for half in MAIN.questionnaire.halves:
        if half.part == link.kind:
            context = {"link": link, "slug": MAIN.slug, "half": half, **promises()}
            return render(request, "family/invited.html", context)
    if link.kind == Link.Kind.OWNER and journey.form:
        return go_on(link, journey.form, journey.part)
    if not journey.form and Standing(journey.person).finding_leads:
        return redirect("family:after", link.token)
    return redirect("family:result", link.token)


@opened_by(OWNER)
def keep(request: HttpRequest, link: Link) -> HttpResponse:
    context = {"link": link, "address": address(request, link), "until": kept_until(link.journey)}
    return render(request, "family/keep.html", context)


@opened_by(OWNER)
@require_POST
def delete(request: HttpRequest, link: Link) -> HttpResponse:
    people = Person.objects.filter(pk=link.journey.person_id)
    end_journeys(people=people)
    return redirect("family:closed" if people.exists() else "family:deleted")
