"""The screens of a form: its questions, the choice of half, and checking the answers."""

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from questionnaires.answer_groups import answer_groups
from questionnaires.forms import StepForm
from questionnaires.steps import Part, Step
from screening.family import journeys, screens
from screening.family.access import ANSWERERS, opened_by
from screening.family.progress import CHECK, CHOOSE_HALF, HalfState, Progress, suitable_forms
from screening.family.standing import Standing
from screening.instruments import CARE, INSTRUMENTS, MAIN
from screening.records.models import Link

CHANGED_SINCE = _("An answer was not saved, because another phone has changed it since.")


class NameForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100, required=False)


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
    if age and form not in journey.screening_ids and not INSTRUMENTS[form].suits(age):
        form = next(other for other in suitable_forms(age) if other != MAIN.slug)
    return redirect("family:screen", link.token, form, Progress(journey, form).next_screen(part))


@opened_by(ANSWERERS)
def begin(request: HttpRequest, link: Link, form: str) -> HttpResponse:
    progress = Progress(link.journey, form)
    if progress.is_closed(link.kind):
        # They were asleep or unwilling on the first phone, which is why this link was sent.
        return redirect("family:screen", link.token, form, progress.steps(link.kind)[0].slug)
    return go_on(link, form)


def progress_for(link: Link, form: str) -> Progress:
    progress = Progress(link.journey, form)
    if screens.half_of(link) not in ("", *progress.halves):
        raise Http404
    # One that was begun can be finished or corrected, though the diagnosis is since withdrawn.
    is_begun = form in (link.journey.form, *link.journey.screening_ids)
    if form == CARE.slug and not is_begun and not Standing(link.journey.person).is_in_care:
        raise Http404
    return progress


@opened_by(ANSWERERS)
def every_screen(request: HttpRequest, link: Link, form: str) -> HttpResponse:
    return screens.response(request, link, progress_for(link, form))


@opened_by([*ANSWERERS, Link.Kind.SENT])
def screen(request: HttpRequest, link: Link, form: str, slug: str) -> HttpResponse:
    if link.kind == Link.Kind.SENT and slug == CHECK and request.method == "POST":
        return redirect("family:sent")
    is_owner, progress = link.kind == Link.Kind.OWNER, progress_for(link, form)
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
    form = StepForm(progress.questionnaire, step, posted(request), progress.offered_answers(step))
    if form.is_valid():
        version = request.POST.get("version", link.journey.changed_at.isoformat())
        if journeys.save_step(
            link=link, form=progress.form, step=step, answers=form.cleaned_data, version=version
        ):
            return go_on(link, progress.form, step.part)
        signs = Progress(link.journey, progress.form).answers["urgent_signs"]
        form = StepForm.of_answers(progress.questionnaire, step, {"urgent_signs": signs})
        form.add_error("urgent_signs", CHANGED_SINCE)
    return render(
        request, "family/step.html", screens.step_context(link, progress, step) | {"form": form}
    )


def choose_half(request: HttpRequest, link: Link, progress: Progress) -> HttpResponse:
    if progress.unanswered(Part.START):
        return go_on(link, progress.form)
    if (kind := request.POST.get("invite")) in progress.halves:
        if kind not in progress.finished_halves():
            journeys.open_link(journey=link.journey, kind=kind)
        return redirect(f"{request.path}#{kind}")
    if (kind := request.POST.get("withdraw")) in progress.halves:
        link.journey.links.filter(kind=kind).delete()
    elif (kind := request.POST.get("again")) in progress.halves:
        journeys.clear_half(journey=link.journey, form=progress.form, half=kind)
    elif (kind := request.POST.get("stop")) in progress.halves:
        journeys.stop_half(link=link, form=progress.form, half=kind)
    else:
        states = tuple(map(progress.state_of, progress.halves))
        return render(
            request, "family/halves.html", screens.halves_context(request, link, progress, states)
        )
    return redirect(request.path)


def check_answers(request: HttpRequest, link: Link, progress: Progress) -> HttpResponse:
    journey, form, is_owner = link.journey, progress.form, link.kind == Link.Kind.OWNER
    if is_owner and (journey.answers.get("urgent_signs") or not progress.is_ready):
        return go_on(link, form)
    if not is_owner and progress.next_in(link.kind):
        return go_on(link, form)

    questionnaire, counted = progress.questionnaire, progress.counted_answers()
    answers = {name: each for name, each in progress.with_worked_out().items() if name in counted}
    groups = [g for g in answer_groups(questionnaire, answers) if is_owner or g.part == link.kind]
    shown = {row.field for group in groups for row in group.rows}
    doubted = [name for name in questionnaire.to_ask_again(answers) if name in shown]
    if doubted and "look_again" in request.POST:
        journeys.ask_again(journey=journey, names=doubted)
        part = next(step.part for step in questionnaire.steps if doubted[0] in step.fields)
        return go_on(link, form, part)
    name_form = NameForm(posted(request), initial={"name": screens.name_so_far(journey)})
    if name_form.is_valid():
        name = name_form.cleaned_data["name"]
        if (step := request.POST.get("change")) in {row.step for g in groups for row in g.rows}:
            if is_owner:
                journeys.keep_name(journey=journey, name=name)
            return redirect("family:screen", link.token, form, step)
        if not is_owner:
            journeys.send_half(link=link)
            return redirect("family:sent")
        journeys.finish(journey=journey, form=form, name=name)
        return redirect("family:result", link.token)

    context = {
        **screens.common(link, form),
        "groups": groups,
        "name": name_form["name"],
        "read_backwards": bool(doubted),
        "refused": not is_owner and progress.state_of(link.kind) == HalfState.REFUSED,
        "half_missing": is_owner and len(progress.finished_halves()) == 1,
        "too_late": any(map(progress.is_too_late, questionnaire.steps))
        and link.kind != Link.Kind.INFORMANT,
        "back": groups[-1].rows[-1].step,
    }
    return render(request, "family/check.html", context)
