"""What the doctor said, and what follows from it."""

from datetime import date
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from questionnaires.models import Questionnaire
from screening.family import journeys
from screening.family.access import OWNER, READERS, address, opened_by
from screening.family.asking import posted
from screening.family.country import likely_country
from screening.family.notices import promises
from screening.family.reports import Reports
from screening.family.standing import Standing
from screening.records import services
from screening.records.help_lines import current_directory
from screening.records.models import Journey, Link, Site
from screening.records.retention import kept_until
from screening.results.aftercare import CARE_ADVICE, FINDINGS, handout_response

EARLIEST_VISIT = date(1980, 1, 1)


class FindingForm(forms.Form):
    finding = forms.ChoiceField(
        label=_("What did the doctor find?"),
        choices={value: said.choice for value, said in FINDINGS.items()},
        widget=forms.RadioSelect,
        error_messages={"required": _("Choose what the doctor found.")},
    )
    day = forms.DateField(
        label=_("When was that? (optional)"),
        help_text=_("A good guess is fine. Leave it empty for today."),
        required=False,
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
    )

    def clean_day(self) -> date | None:
        if (day := self.cleaned_data["day"]) and day < EARLIEST_VISIT:
            raise forms.ValidationError(_("Check the year."))
        return day


def country_field() -> forms.ChoiceField:
    asked: Any = Questionnaire.answer_fields()["country"]
    return forms.ChoiceField(
        label=asked.verbose_name, choices=asked.options, widget=forms.RadioSelect
    )


def note_finding(journey: Journey, finding: str, day: date | None) -> None:
    """It counts as a result, so that the link lasts until the reminder comes."""
    with journeys.changing(journey):
        services.report_finding(person=journey.person, finding=finding, day=day)
        journey.last_result_at = timezone.now()


@login_not_required
def diagnosed(request: HttpRequest, code: str | None = None) -> HttpResponse:
    """The way in for those who need no check."""
    site = get_object_or_404(Site, code=code) if code else None
    form = FindingForm(posted(request))
    if not site:
        form.fields["country"] = country_field()
    if form.is_valid():
        given = form.cleaned_data
        answers = {"country": site.country if site else given["country"]}
        try:
            with transaction.atomic():
                link = journeys.start(form="", site=site, answers=answers)
                note_finding(link.journey, given["finding"], given["day"])
            return redirect("family:after", link.token)
        except services.Refused as refusal:
            form.add_error(refusal.field, refusal.message)
    return render(request, "family/doctor.html", {"site": site, "form": form, **promises()})


@opened_by(OWNER)
def doctor(request: HttpRequest, link: Link) -> HttpResponse:
    if "take_back" in request.POST:
        services.take_back_finding(person=link.journey.person, fact_id=request.POST["take_back"])
        return redirect("family:doctor", link.token)
    form = FindingForm(posted(request))
    if form.is_valid():
        try:
            note_finding(link.journey, **form.cleaned_data)
            return redirect("family:after", link.token)
        except services.Refused as refusal:
            form.add_error(refusal.field, refusal.message)
    context = {"link": link, "form": form, "standing": Standing(link.journey.person)}
    return render(request, "family/doctor.html", context)


def country_of(journey: Journey) -> str | None:
    site = journey.person.site
    return journey.answers.get("country") or (site.country if site else None)


@opened_by(READERS)
def after(request: HttpRequest, link: Link) -> HttpResponse:
    journey, is_owner = link.journey, link.kind == Link.Kind.OWNER
    standing = (reports := Reports(journey)).standing
    if journey.answers.get("urgent_signs") or not (standing.finding or is_owner):
        return redirect("family:result", link.token)
    if not standing.finding:
        return redirect("family:doctor", link.token)
    context = {
        "link": link,
        "standing": standing,
        "has_result": bool(reports.screenings or journey.plan),
        "advice": CARE_ADVICE,
        "rows": current_directory().rows(country_of(journey), likely_country(request)),
    }
    if is_owner:
        context |= {"address": address(request, link), "until": kept_until(journey)}
    return render(request, "family/after.html", context)


@login_not_required
def public_handout(request: HttpRequest, code: str | None = None) -> HttpResponse:
    country = get_object_or_404(Site, code=code).country if code else None
    return handout_response(current_directory(), country, likely_country(request))


@opened_by(READERS)
def handout(request: HttpRequest, link: Link) -> HttpResponse:
    return handout_response(current_directory(), country_of(link.journey), likely_country(request))
