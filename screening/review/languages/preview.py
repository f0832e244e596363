"""A check and its report in a draft's wording, for an invented person. Nothing is stored."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from random import Random

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from questionnaires.forms import StepForm
from questionnaires.models.base import URGENT_SIGNS
from questionnaires.validation import check
from screening.instruments import INSTRUMENTS, MAIN
from screening.instruments.assess import assess
from screening.instruments.descriptor import Instrument
from screening.languages.coverage import Coverage
from screening.languages.installed import trying_out
from screening.records import translations
from screening.records.help_lines import current_directory
from screening.records.models import Site
from screening.records.permissions import Permission
from screening.results.entry import Entry
from screening.results.pdf import pdf_response
from screening.results.report import Report
from screening.review.languages.pages import name_of
from screening.staff.access import StaffRequest, requires

# How far each example has declined, from 0 to 1. The last has an urgent sign.
EXAMPLES = {"changes": 0.6, "few_changes": 0.0, "urgent": 0.6}


@contextmanager
def newest_wording(code: str) -> Iterator[None]:
    row = translations.latest(code)
    if row is None:
        with translation.override(code):
            yield
        return
    language = translations.language_of(row, Coverage(code, row.wording))
    with trying_out(replace(language, reviewed_by=row.reviewed_by or "…"), row.wording):
        yield


def chosen(request: StaffRequest) -> tuple[Instrument, str]:
    form, example = request.GET.get("form", MAIN.slug), request.GET.get("example", "changes")
    if form not in INSTRUMENTS or example not in EXAMPLES:
        raise Http404
    return INSTRUMENTS[form], example


def example_report(instrument: Instrument, example: str, code: str) -> Report:
    site = Site.objects.filter(language=code).first() or Site.objects.first()
    about = {
        "age": (max(instrument.ages[0], 60) + min(instrument.ages[1], 90)) // 2,
        "sex": "female",
        "country": site.country if site else "IN",
        "education_years": 8,
    }
    answers = about | instrument.invent(Random(0), about, EXAMPLES[example])
    answers["urgent_signs"] = URGENT_SIGNS[0][0] if example == "urgent" else "no"
    checked, model = check(instrument.slug, answers), instrument.bundled_model()
    result = assess(instrument.slug, checked, model)
    entry = Entry(instrument, checked.known(), result, timezone.localdate(), model=model)
    return Report([entry], directory=current_directory())


def screens(instrument: Instrument) -> Iterator[str]:
    """One for each question, and for each list of words that it may show."""
    form = instrument.questionnaire
    for number, step in enumerate(form.steps):
        turns = range(1, len(step.shows.texts) + 1) if step.shows else [0]
        for turn in turns:
            screen = StepForm(form, step, saved={step.shows.field: turn} if step.shows else None)
            screen.auto_id = f"id_{number}_{turn}_%s"
            yield render_to_string("questions/step.html", {"form": screen})


@requires(Permission.MANAGE_LANGUAGES)
def page(request: StaffRequest, code: str) -> HttpResponse:
    name, (instrument, example) = name_of(code), chosen(request)
    with newest_wording(code):
        shown = {
            "screens": list(screens(instrument)),
            "report": example_report(instrument, example, code),
        }
        content = render_to_string("review/languages/preview_content.html", shown)
    context = {
        "code": code,
        "name": name,
        "content": content,
        "forms": INSTRUMENTS.values(),
        "form": instrument.slug,
        "example": example,
        "examples": {
            "changes": _("Someone with changes"),
            "few_changes": _("Someone with few changes"),
            "urgent": _("Someone with an urgent sign"),
        },
    }
    return render(request, "review/languages/preview.html", context)


@requires(Permission.MANAGE_LANGUAGES)
def pdf(request: StaffRequest, code: str) -> HttpResponse:
    name_of(code)
    with newest_wording(code):
        return pdf_response(example_report(*chosen(request), code))
