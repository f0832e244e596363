"""The screens of a form: its questions, the choice of half, and checking the answers."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from questionnaires.answer_groups import answer_groups
from questionnaires.forms import StepForm
from questionnaires.steps import Half, Part, Step
from questionnaires.validation import check
from screening.family import journeys
from screening.family.access import ANSWERERS, address, opened_by
from screening.family.progress import CHECK, CHOOSE_HALF, Progress, suitable_forms
from screening.instruments import MAIN
from screening.records.models import Link


class NameForm(forms.Form):
    name = forms.CharField(
        label=_("Their name, for the report (optional)"),
        label_suffix="",
        max_length=100,
        required=False,
        widget=forms.TextInput({"class": "wide"}),
    )


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def go_on(link: Link, form: str, part: str = "") -> HttpResponse:
    """To whichever screen this link needs next."""
    journey = link.journey
    if link.kind != Link.Kind.OWNER:
        step = Progress(journey, form).next_in(link.kind)
        return redirect("family:screen", link.token, form, step.slug if step else CHECK)
    if journey.answers.get("urgent_signs"):
        return redirect("family:result", link.token)
    age = journey.answers.get("age")
    if age and form not in journey.screening_ids and form not in suitable_forms(age):
        form = next(other for other in suitable_forms(age) if other != MAIN.slug)
    return redirect("family:screen", link.token, form, Progress(journey, form).next_screen(part))


@opened_by(ANSWERERS)
def begin(request: HttpRequest, link: Link, form: str) -> HttpResponse:
    progress = Progress(link.journey, form)
    if progress.is_closed(link.kind):
        # They were asleep or unwilling on the first phone, which is why this link was sent.
        return redirect("family:screen", link.token, form, progress.steps(link.kind)[0].slug)
    return go_on(link, form)


@opened_by(ANSWERERS)
def screen(request: HttpRequest, link: Link, form: str, slug: str) -> HttpResponse:
    is_owner, progress = link.kind == Link.Kind.OWNER, Progress(link.journey, form)
    if not is_owner and link.kind not in progress.halves:
        raise Http404
    if slug == CHECK:
        return check_answers(request, link, progress)
    if slug == CHOOSE_HALF and is_owner and progress.halves:
        return choose_half(request, link, progress)
    for step in progress.questionnaire.steps:
        if step.slug == slug and (is_owner or step.part == link.kind):
            if not progress.is_asked(step):
                return go_on(link, form, step.part)
            return ask(request, link, progress, step)
    raise Http404


def ask(request: HttpRequest, link: Link, progress: Progress, step: Step) -> HttpResponse:
    saved = progress.answers | journeys.rotation_turn(link.journey, step)
    if site := link.journey.person.site:
        saved = {"country": site.country, **saved}
    form = StepForm(progress.questionnaire, step, posted(request), saved)
    if form.is_valid():
        journeys.save_step(link=link, form=progress.form, step=step, answers=form.cleaned_data)
        return go_on(link, progress.form, step.part)
    steps = progress.questionnaire.steps_in(step.part)
    context = {
        "link": link,
        "slug": progress.form,
        "form": form,
        "number": steps.index(step) + 1,
        "total": len(steps),
        "back": progress.previous_screen(step),
    }
    if link.kind != Link.Kind.OWNER and step is steps[0]:
        context["back"] = None
    return render(request, "family/step.html", context)


def choose_half(request: HttpRequest, link: Link, progress: Progress) -> HttpResponse:
    if progress.unanswered(Part.START):
        return go_on(link, progress.form)
    finished = progress.finished_halves()
    if (kind := request.POST.get("invite")) in progress.halves and kind not in finished:
        journeys.open_link(journey=link.journey, kind=kind)
        return redirect(f"{request.path}#{kind}")
    if (kind := request.POST.get("withdraw")) in progress.halves:
        link.journey.links.filter(kind=kind).delete()
        return redirect(request.path)
    if (kind := request.POST.get("again")) in progress.halves:
        journeys.clear_half(journey=link.journey, form=progress.form, half=kind)
        return redirect(request.path)
    invitations = {other.kind: other for other in link.journey.links.all()}

    def describe(half: Half) -> dict[str, Any]:
        part = half.part
        steps, left = progress.steps(part), progress.unanswered(part)
        return {
            **half._asdict(),
            "is_done": part in finished,
            "is_begun": 1 < len(steps) - len(left) < len(steps),
            "must_wait": progress.is_closed(part),
            "screen": (progress.next_in(part) or steps[0]).slug,
            "address": part in invitations and address(request, invitations[part]),
        }

    closing = progress.next_in(Part.CLOSING)
    context = {
        "link": link,
        "slug": progress.form,
        "halves": [describe(half) for half in progress.questionnaire.halves],
        "finished": finished,
        "refused": progress.answers.get("agreed") == 0,
        "away": progress.answers.get("agreed", 1) is None,
        "result_screen": closing.slug if closing else CHECK,
    }
    return render(request, "family/halves.html", context)


def check_answers(request: HttpRequest, link: Link, progress: Progress) -> HttpResponse:
    journey, form, is_owner = link.journey, progress.form, link.kind == Link.Kind.OWNER
    if is_owner and (journey.answers.get("urgent_signs") or not progress.is_ready):
        return go_on(link, form)
    if not is_owner and progress.next_in(link.kind):
        return go_on(link, form)

    questionnaire, answers = progress.questionnaire, progress.counted_answers()
    answers |= check(form, answers, questionnaire.version).known()
    groups = [g for g in answer_groups(questionnaire, answers) if is_owner or g.part == link.kind]
    shown = {row.field for group in groups for row in group.rows}
    doubted = [name for name in questionnaire.to_ask_again(answers) if name in shown]
    if doubted and "look_again" in request.POST:
        journeys.ask_again(journey=journey, names=doubted)
        part = next(step.part for step in questionnaire.steps if doubted[0] in step.fields)
        return go_on(link, form, part)
    if request.method == "POST" and not is_owner:
        journeys.send_half(link=link)
        return redirect("family:sent")
    name_form = NameForm(posted(request), initial={"name": journey.person.name})
    if name_form.is_valid():
        journeys.finish(journey=journey, form=form, name=name_form.cleaned_data["name"])
        return redirect("family:result", link.token)

    context = {
        "link": link,
        "slug": form,
        "groups": groups,
        "name_form": name_form,
        "read_backwards": bool(doubted),
        "refused": link.kind == Link.Kind.ORIENTATION and progress.answers.get("agreed") == 0,
        "half_missing": is_owner and len(progress.finished_halves()) == 1,
        "too_late": any(map(progress.is_too_late, questionnaire.steps))
        and link.kind != Link.Kind.INFORMANT,
        "back": groups[-1].rows[-1].step,
    }
    return render(request, "family/check.html", context)
