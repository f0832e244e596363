"""What each kind of screen shows: for a page, or all at once for the script."""

from datetime import datetime
from itertools import product
from typing import Any

from django.http import HttpRequest, JsonResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from questionnaires import as_data
from questionnaires.models import Questionnaire
from questionnaires.steps import Part, Step
from screening.family import drafts
from screening.family.access import address
from screening.family.progress import CHECK, HalfState, Progress
from screening.instruments import INSTRUMENTS, MAIN
from screening.languages import cached_in_language
from screening.records.models import Journey, Link

WORDS = {
    **as_data.WORDS,
    "where": _("%(part)s: %(number)s of %(total)s"),
    "change": _("Change"),
    "halves": _("The check has two halves"),
    "check": _("Check your answers"),
    "one_moment": _("One moment…"),
    "unsaved": _("No signal. Answers not yet saved: %s. Carry on: they are kept on this phone."),
    "no_result_yet": _("No signal. The result will come as soon as there is one (to send: %s)."),
    "changed_elsewhere": _("Another phone has changed these answers: %s."),
    "gone": _("This link was deleted or closed, so your last answers could not be saved."),
}


def half_of(link: Link) -> str:
    """The one half that a link may answer. Empty for the owner's, which may answer all."""
    return "" if link.kind == Link.Kind.OWNER else link.kind


def name_so_far(journey: Journey) -> str:
    return journey.notes.get(drafts.NAME, journey.person.name)


def own_steps(link: Link, questionnaire: type[Questionnaire]) -> list[Step]:
    asked = (step for step in questionnaire.steps if not step.is_confidential)
    return [step for step in asked if half_of(link) in ("", step.part)]


def common(link: Link, form: str) -> dict[str, Any]:
    root = reverse("family:begin", args=[link.token, form])
    return {"link": link, "slug": form, "instrument": INSTRUMENTS[form], "root": root}


def introduction(progress: Progress) -> dict[str, Any]:
    """Why this form was chosen: some others are not for their age."""
    if INSTRUMENTS[progress.form].for_step:
        return {"unsuited": []}
    age = progress.answers.get("age")
    return {"unsuited": [each for each in INSTRUMENTS.values() if age and not each.suits(age)]}


def step_context(link: Link, progress: Progress, step: Step) -> dict[str, Any]:
    steps, half = own_steps(link, progress.questionnaire), half_of(link)
    place = progress.questionnaire.steps_in(step.part).index(step)
    number = steps.index(step) + 1 if half else progress.number_of(step)
    return {
        **common(link, progress.form),
        **introduction(progress),
        "where": WORDS["where"] % {"part": step.part.label, "number": number, "total": len(steps)},
        "number": number,
        "total": len(steps),
        "back": None if half and not place else progress.previous_screen(step),
        "can_stop": not half and step.part in progress.halves[:1] and place > 1,
        "is_first": not progress.halves and step is next(s for s in steps if s.part != Part.START),
    }


def halves_context(
    request: HttpRequest, link: Link, progress: Progress, states: tuple[HalfState, ...]
) -> dict[str, Any]:
    invitations = {other.kind: address(request, other) for other in link.journey.links.all()}
    closing = progress.next_in(Part.CLOSING)
    halves = [
        {
            **half._asdict(),
            "state": state,
            "screen": (progress.next_in(half.part) or progress.steps(half.part)[0]).slug,
            "address": invitations.get(half.part),
        }
        for half, state in zip(progress.questionnaire.halves, states, strict=True)
    ]
    return {
        **common(link, progress.form),
        "halves": halves,
        "states": states,
        "done": states.count(HalfState.DONE),
        "own_address": invitations[Link.Kind.OWNER],
        "result_screen": closing.slug if closing else CHECK,
    }


def every_halves_screen(request: HttpRequest, link: Link, progress: Progress) -> dict[str, str]:
    """They differ in few words, so compressed they cost little more than one."""

    def possible(half: str) -> list[HalfState]:
        can_be_closed = not progress.questionnaire.steps_in(half)[0].required
        return [state for state in HalfState if can_be_closed or not state.is_closed]

    if half_of(link) or not progress.halves:
        return {}
    return {
        " ".join(states): render_to_string(
            "family/screens/halves.html", halves_context(request, link, progress, states), request
        )
        for states in product(*map(possible, progress.halves))
    }


@cached_in_language
def described(questionnaire: type[Questionnaire]) -> dict[str, dict[str, Any]]:
    return {step.slug: as_data.describe_step(questionnaire, step) for step in questionnaire.steps}


def first_screen() -> dict[str, Any]:
    """Every form opens alike, so the home page can hold that screen before there is a link."""
    steps = described(MAIN.questionnaire)
    first = next(iter(steps.values()))
    return {"part": first["title"], "html": first["html"], "total": len(steps)}


def for_script(request: HttpRequest, link: Link, progress: Progress) -> dict[str, Any]:
    """Each screen has all its optional parts, and the script drops those that do not apply."""
    journey, questionnaire, half = link.journey, progress.questionnaire, half_of(link)
    steps, context = own_steps(link, questionnaire), common(link, progress.form)
    names = {name for step in steps for name in step.fields}
    answers = progress.offered_answers(*steps)
    turns = {step.shows.field for step in steps if step.shows}
    page = {
        **introduction(progress),
        "total": len(steps),
        "back": CHECK,
        "can_stop": True,
        "is_first": not progress.halves,
    }
    cases = dict.fromkeys(["refused", "read_backwards", "too_late", "half_missing"], True)
    second_look, now = questionnaire.second_look, timezone.now()
    return {
        "root": context["root"],
        "onward": reverse("family:carry_on", args=[link.token]),
        "half": half,
        "halves": progress.halves,
        "may_change_form": not INSTRUMENTS[progress.form].is_main,
        "steps": [described(questionnaire)[s.slug] for s in steps],
        "fields": {
            name: as_data.describe_field(field)
            for name, field in questionnaire.answer_fields().items()
            if name in names
        },
        "second_look": second_look and second_look._asdict(),
        "words": WORDS,
        "markup": {
            "page": render_to_string("family/step.html", context | page, request),
            "check": render_to_string("family/screens/check.html", context | cases, request),
            "urgent": render_to_string(
                "family/urgent_now.html", context | {"country": answers.get("country")}, request
            ),
            "halves": every_halves_screen(request, link, progress),
        },
        "answers": {
            n: each
            for n, each in (answers | progress.with_worked_out()).items()
            if n in names | turns
        },
        "answered_ago": {
            slug: 1000 * (now - datetime.fromisoformat(at)).total_seconds()
            for slug, at in progress.answered_at.items()
        },
        "name": "" if half else name_so_far(journey),
        "round": journey.notes.get(drafts.ROUND, 0),
        "version": journey.changed_at.isoformat(),
    }


def response(request: HttpRequest, link: Link, progress: Progress) -> JsonResponse:
    compact = {"ensure_ascii": False, "separators": (",", ":")}
    return JsonResponse(for_script(request, link, progress), json_dumps_params=compact)
