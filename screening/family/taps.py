"""Takes in what a family tapped while the script showed the next screen."""

from datetime import datetime, timedelta
from typing import Annotated, Any

from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from pydantic import BaseModel, Field, ValidationError

from questionnaires.forms import StepForm
from questionnaires.models import Answers
from screening.family import drafts, journeys, results, screens
from screening.family.access import ANSWERERS, opened_by
from screening.family.asking import CHANGED_SINCE, NameForm, progress_for
from screening.family.progress import Progress
from screening.records.models import Link

MOST_TAPS = 40
LONGEST_AGO = timedelta(days=60)
# A tap's time is known only to within its journey here, so one phone's own may seem out of order.
LONGEST_TRANSIT = timedelta(minutes=1)


class Tap(BaseModel):
    id: Annotated[str, Field(pattern=r"^\d{1,20}$")]
    # In milliseconds.
    ago: Annotated[float, Field(allow_inf_nan=False)]
    round: int
    # Without a step, it asks for the result of these answers.
    step: str | None = None
    answers: dict[str, list[str] | str | int | float | None]
    name: str = ""

    @property
    def is_urgent(self) -> bool:
        """It is taken however old it is, and whatever has happened since."""
        return bool(self.step and self.answers.get("urgent_signs"))


class Taps(BaseModel):
    version: str
    taps: Annotated[list[Tap], Field(max_length=MOST_TAPS)]


class Refused(Exception):
    """Its message tells the family why an answer was not saved."""


def is_overtaken(progress: Progress, answers: Answers) -> bool:
    """Its question was answered again, elsewhere, while it waited for a signal."""
    keys, times = (
        drafts.keys_of(progress.questionnaire),
        progress.journey.notes.get(drafts.GIVEN_AT, {}),
    )
    latest = (datetime.fromisoformat(times[keys[name]]) for name in answers if keys[name] in times)
    return any(at - progress.now > LONGEST_TRANSIT for at in latest)


def answer(link: Link, form: str, tap: Tap, version: str) -> None:
    ago = timedelta(milliseconds=min(max(tap.ago, 0), LONGEST_AGO / timedelta(milliseconds=1)))
    progress = Progress(link.journey, form, at=timezone.now() - ago)
    steps = screens.own_steps(link, progress.questionnaire)
    step = next((each for each in steps if each.slug == tap.step), None)
    if not step or not progress.is_asked(step):
        raise Refused(_("An answer was not saved: its question no longer applies."))
    screen = StepForm.of_answers(progress.questionnaire, step, tap.answers)
    if not screen.is_valid():
        field = next(field for field in screen if field.errors)
        cause = f"{progress.questionnaire.answer_fields()[field.name].short}: {field.errors[0]}"
        raise Refused(_("An answer was not saved. %s") % cause)
    given = screen.cleaned_data
    is_blind = journeys.clears_unseen_sign(progress, given, version)
    if tap.is_urgent or not (is_blind or is_overtaken(progress, given)):
        journeys.apply_step(link, progress, step, given)
    elif not given.items() <= progress.answers.items():
        raise Refused(CHANGED_SINCE)


def require_shown(link: Link, form: str, tap: Tap) -> None:
    """No result is given for other answers than those that were checked."""
    progress = Progress(link.journey, form)
    own = screens.own_steps(link, progress.questionnaire)
    steps = [step for step in own if progress.is_asked(step) and progress.is_answered(step)]
    kept = progress.with_worked_out()
    if tap.answers != {name: kept[name] for step in steps for name in step.fields}:
        raise Refused(_("Some answers have changed since you gave them. Check them again."))


def finish(link: Link, form: str, tap: Tap) -> None:
    require_shown(link, form, tap)
    named = NameForm({"name": tap.name})
    if screens.half_of(link):
        is_finished = journeys.apply_half(link)
    elif named.is_valid():
        is_finished = journeys.apply_finish(link.journey, form, named.cleaned_data["name"])
    else:
        raise Refused(f"{named['name'].label}: {named['name'].errors[0]}")
    if not is_finished:
        raise Refused(_("Some questions are still to be answered."))


def require_this_round(link: Link, tap: Tap) -> None:
    """A half's link has no rounds: it closes if its half is begun again or given up."""
    is_old = tap.round != link.journey.notes.get(drafts.ROUND, 0)
    if is_old and not (tap.is_urgent or screens.half_of(link)):
        raise Refused(_("Your last answers were not saved: it was begun again on another phone."))


def take(link: Link, form: str, sent: Taps) -> dict[str, Any]:
    """A tap that comes twice is taken once, so that it cannot undo a later one from elsewhere."""
    journey = link.journey
    reply: dict[str, Any] = {}
    with journeys.changing(journey, by=link):
        invitations = journey.links.count()
        is_stale = journeys.is_stale(journey, sent.version)
        taken = journey.notes.get(drafts.TAPS, [])
        for tap in (tap for tap in sent.taps if tap.id not in taken):
            try:
                require_this_round(link, tap)
                if tap.step:
                    answer(link, form, tap, sent.version)
                else:
                    finish(link, form, tap)
            except Refused as refusal:
                reply.setdefault("refused", str(refusal))
            else:
                taken = [*taken, tap.id][-2 * MOST_TAPS :]
        journey.notes[drafts.TAPS] = taken
        is_stale = is_stale or journey.links.count() != invitations
    return {**reply, "is_stale": is_stale, "version": journey.changed_at.isoformat()}


# The address is the key, so another site gains nothing by posting here.
@csrf_exempt
@opened_by([*ANSWERERS, Link.Kind.SENT])
@require_POST
def receive(request: HttpRequest, link: Link, form: str) -> HttpResponse:
    try:
        sent = Taps.model_validate_json(request.body)
    except ValidationError as error:
        raise BadRequest from error
    if link.kind == Link.Kind.SENT:
        # Either the reply to the last tap was lost, or a second phone has the same link.
        if not {tap.id for tap in sent.taps} <= set(link.journey.notes.get(drafts.TAPS, [])):
            raise Http404
        return JsonResponse({"address": reverse("family:sent")})
    progress_for(link, form)
    reply = take(link, form, sent)
    if sent.taps and not sent.taps[-1].step and "refused" not in reply:
        if screens.half_of(link):
            return JsonResponse({"address": reverse("family:sent")})
        # With the reply, so that the result costs one round trip.
        reply["page"] = results.result(request, link.token).content.decode()
        reply["address"] = reverse("family:result", args=[link.token])
    return JsonResponse(reply)
