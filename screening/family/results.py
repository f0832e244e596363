"""The result page, and what a family can do from it."""

import uuid
from datetime import timedelta
from functools import partial

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from screening.family import journeys, storing
from screening.family.access import OWNER, READERS, address, opened_by
from screening.family.asking import go_on
from screening.family.country import likely_country
from screening.family.progress import Progress, suitable_forms
from screening.family.reports import Reports
from screening.instruments import INSTRUMENTS, MAIN
from screening.languages import Readers, offered_to
from screening.records.models import Link
from screening.records.pathway.table import MONTHS_3, MONTHS_6
from screening.results.pdf import pdf_response
from screening.results.report import Report


def existing(report: Report | None) -> Report:
    if report is None:
        raise Http404
    return report


def as_pdf(request: HttpRequest, link: Link, report: Report) -> HttpResponse:
    language = request.GET.get("doctor")
    known = language in offered_to(Readers.FAMILIES)
    report.likely_country = likely_country(request, link.journey.person.site)
    return pdf_response(report, doctor_language=language if known else None)


@opened_by(READERS)
def result(request: HttpRequest, link: Link) -> HttpResponse:
    journey, reports = link.journey, Reports(link.journey)
    report, standing = reports.current(), reports.standing
    if report is None and link.kind == Link.Kind.OWNER:
        if journey.form:
            return go_on(link, journey.form, journey.part)
        return redirect("family:after", link.token)
    if report is None and standing.finding and not journey.answers.get("urgent_signs"):
        return redirect("family:after", link.token)
    report = existing(report)
    report.likely_country = likely_country(request, journey.person.site)
    report.slips = standing.slips
    context = {"link": link, "report": report, "main": MAIN, "standing": standing}
    context["has_earlier"] = reports.has_earlier and not report.urgent
    context["has_unused_answers"] = reports.has_unused_answers
    if link.kind == Link.Kind.OWNER:
        context["unfinished"] = INSTRUMENTS.get(journey.form)
    if link.kind == Link.Kind.OWNER and not report.urgent:
        reader = journey.links.filter(kind=Link.Kind.READER).first()
        untaken = (
            INSTRUMENTS[f] for f in suitable_forms(report.answer("age")) if not report.entry(f)
        )
        ready = [entry for entry in report.entries if Progress(journey, entry.form).is_ready]
        context |= {
            "address": address(request, link),
            "reader_address": reader and address(request, reader),
            "offers": [
                each
                for each in untaken
                if not (each.is_main or standing.is_in_care or reports.check_in)
                and (each.is_offered_before_a_visit or not report.leads_to_a_visit)
            ],
            "can_complete": report.main in ready and report.main.result.detail["doubts"],
            "changeable": ready,
        }
    return render(request, "family/result.html", context)


@opened_by(READERS)
def pdf(request: HttpRequest, link: Link) -> HttpResponse:
    reports = Reports(link.journey)
    report = existing(reports.current())
    report.slips = reports.standing.slips
    if not report.urgent:
        context = {"standing": reports.standing, "reports": reports, "main": MAIN}
        report.caveats = partial(render_to_string, "family/pdf_caveats.html", context)
    return as_pdf(request, link, report)


@opened_by(READERS)
def earlier(request: HttpRequest, link: Link) -> HttpResponse:
    report = Reports(link.journey).earlier()
    # It must not be read in place of the call for help.
    if report is None or link.journey.answers.get("urgent_signs"):
        return redirect("family:result", link.token)
    report.likely_country = likely_country(request, link.journey.person.site)
    return render(request, "family/earlier.html", {"link": link, "report": report})


@opened_by(READERS)
def earlier_pdf(request: HttpRequest, link: Link) -> HttpResponse:
    return as_pdf(request, link, existing(Reports(link.journey).earlier()))


@opened_by(OWNER)
def reminder(request: HttpRequest, link: Link) -> HttpResponse:
    """Others may see a calendar, so the event says nothing of the result."""
    from icalendar import Calendar, Event

    reports, event = Reports(link.journey), Event()
    if due := reports.standing.finding and reports.standing.due:
        day = max(due.day, storing.today(link.journey))
        if due.is_check_in:
            event.add("rrule", {"freq": "daily", "interval": MONTHS_3})
    else:
        report = existing(reports.current())
        day = (report.main or report.entries[0]).taken_on + timedelta(MONTHS_6)
    event.add("uid", uuid.uuid5(link.journey.person_id, str(day)))
    event.add("dtstamp", timezone.now())
    event.add("dtstart", day)
    event.add("summary", _("MemoryCheck: time to check again"))
    event.add("description", address(request, link))
    event.add("class", "PRIVATE")
    calendar = Calendar({"version": "2.0", "prodid": "-//MemoryCheck//EN"})
    calendar.add_component(event)
    return HttpResponse(
        calendar.to_ical(),
        content_type="text/calendar; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="reminder.ics"'},
    )


@opened_by(OWNER)
@require_POST
def share(request: HttpRequest, link: Link) -> HttpResponse:
    if "withdraw" in request.POST:
        link.journey.links.filter(kind=Link.Kind.READER).delete()
    else:
        journeys.open_link(journey=link.journey, kind=Link.Kind.READER)
    return redirect(reverse("family:result", args=[link.token]) + "#share")


@opened_by(OWNER)
@require_POST
def again(request: HttpRequest, link: Link) -> HttpResponse:
    form = request.POST.get("form", MAIN.slug)
    reports = Reports(link.journey)
    due = reports.standing.due
    if not (due and due.form == form) and not existing(reports.current()).entry(form):
        raise Http404
    journeys.start_again(journey=link.journey, form=form)
    return go_on(link, form)
