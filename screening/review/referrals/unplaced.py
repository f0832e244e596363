"""Signed findings that the server could not join to a visit."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from screening.records import scope, services, slips, wording
from screening.records.models import Referral, UnplacedFinding
from screening.records.permissions import Permission
from screening.review.acting import attempt
from screening.staff.access import StaffRequest, requires
from screening.staff.listing import page_of

MOST_OFFERED = 20


class ChoiceForm(forms.Form):
    referral = forms.ChoiceField(
        label=_("Whose finding is it?"),
        help_text=_("Ask the worker or the clinician first. Do not guess."),
        widget=forms.RadioSelect,
    )


def candidates(unplaced: UnplacedFinding, other_code: str) -> list[Referral]:
    """By its code, by a code that the reviewer gives, and those like them who are awaited."""
    site_id, bearer = unplaced.facility.site_id, slips.bearer_of(unplaced)
    waiting = Referral.objects.filter(
        site=site_id, person__village=unplaced.village_id or 0, state=Referral.State.OPEN
    ).select_related("person__village")
    alike = [each for each in waiting if bearer.is_like(each.person, unplaced.day)]
    coded = [
        each for code in (other_code, bearer.code) for each in slips.with_code(code, [site_id])
    ]
    found = dict.fromkeys([*coded, *alike])
    unsigned = [each for each in found if not each.signed_finding]
    awaited = {each.person_id for each in unsigned}
    # For someone who is not awaited, it becomes another visit under their first slip.
    seen_before = {each.person_id: each for each in found if each.person_id not in awaited}
    return [*unsigned, *seen_before.values()][:MOST_OFFERED]


def in_words(referral: Referral, unplaced: UnplacedFinding) -> str:
    person = referral.person
    about = [person.age_on(unplaced.day), wording.SEXES.get(person.sex), person.village]
    return " · ".join(map(str, filter(None, [referral.code, person.name, *about])))


@requires(Permission.VIEW_RECORDS)
def findings(request: StaffRequest) -> HttpResponse:
    waiting = scope.unplaced_findings_of(request.user).order_by("signed_at")
    page = page_of(request, waiting, lambda rows: rows.select_related("facility", "village"))
    arrived = scope.referrals_of(request.user).filter(code__in=[each.code for each in page.rows])
    context = {"page": page, "arrived": set(arrived.values_list("code", flat=True))}
    return render(request, "review/unplaced/list.html", context)


@requires(Permission.REVIEW)
def finding(request: StaffRequest, unplaced_id: UUID) -> HttpResponse:
    user, sent = request.user, request.POST
    if not UnplacedFinding.objects.filter(pk=unplaced_id).exists():
        messages.info(request, _("That finding has already been placed or withdrawn."))
        return redirect("review:unplaced_findings")
    unplaced = get_object_or_404(scope.unplaced_findings_of(user), pk=unplaced_id)
    if "discard" in sent and "sure" in sent:
        services.discard_finding(unplaced=unplaced, actor=user)
        messages.success(request, _("The finding is withdrawn."))
        return redirect("review:unplaced_findings")
    other_code = slips.plain_code(sent.get("code", "")[:20])
    offered = {str(each.pk): each for each in candidates(unplaced, other_code)}
    form = ChoiceForm(sent if "place" in sent else None)
    form.fields["referral"].choices = [  # type: ignore[attr-defined]
        (pk, in_words(each, unplaced)) for pk, each in offered.items()
    ]
    if form.is_valid():
        referral = offered[form.cleaned_data["referral"]]
        done = str(_("Saved. The worker's phone follows at its next sync."))
        if attempt(
            request,
            lambda: services.place_finding(unplaced=unplaced, referral=referral, actor=user),
            done,
        ):
            return redirect("review:person", referral.person_id)
    context = {
        "unplaced": unplaced,
        "sex": wording.SEXES[unplaced.sex],
        "found": wording.describe_finding(unplaced.versions[-1]["assessment"]),
        "form": form if offered else None,
        "other_code": other_code,
    }
    return render(request, "review/unplaced/finding.html", context)
