"""PDFs by WeasyPrint, with our own fonts and nothing fetched."""

import atexit
import gc
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.safestring import mark_safe

from screening.assets import ROOT
from screening.results.fonts import font_rules, mark_unprintable
from screening.results.report import Report
from screening.results.type_size import DOCTOR_SHEET, FAMILY_SHEET, type_size

# The fonts are shared and not thread-safe. A short queue leaves threads free for the forms.
_one_at_a_time = threading.Lock()
_places_in_queue = threading.BoundedSemaphore(3)
RETRY_SECONDS = 3


@cache
def typography() -> dict[str, Any]:
    """Parsed once: doing it for each report would take longer than the report."""
    from weasyprint import CSS
    from weasyprint.text.fonts import FontConfiguration
    from weasyprint.urls import URLFetcher

    fonts = FontConfiguration()
    rules = font_rules() + (ROOT / "static" / "print.css").read_text(encoding="utf-8")
    sheet = CSS(string=rules, font_config=fonts, url_fetcher=URLFetcher(allowed_protocols={"file"}))
    return {"stylesheets": [sheet], "font_config": fonts}


# WeasyPrint cannot remove its font folder once the interpreter has begun to shut down.
atexit.register(typography.cache_clear)


def html_to_pdf(html: str) -> bytes:
    from weasyprint import HTML
    from weasyprint.urls import URLFetcher

    with _one_at_a_time:
        document = HTML(string=mark_unprintable(html), url_fetcher=URLFetcher(allowed_protocols=()))
        content = document.write_pdf(**typography())
        # The layout is a web of cycles, which would otherwise stay until the next full collection.
        del document
        gc.collect()
        return content


def warm() -> None:
    """Call in each serving process, after any fork: the fonts live in a folder that it owns."""
    html_to_pdf("<p>a <b>a</b>")


def report_pdf(report: Report, doctor_language: str | None = None) -> bytes:
    language = translation.get_language()
    sections = report.sections()
    context = {"report": report, "sections": sections, "language": language}
    family_page = render_to_string("results/pdf_family.html", context)
    doctor_language = doctor_language or language
    with translation.override(doctor_language):
        if doctor_language != language:
            context |= {"sections": report.sections(), "language": doctor_language}
        doctor_page = render_to_string("results/pdf_doctor.html", context)
    sheets = [
        {"html": mark_safe(html), "points": type_size(html, sheet, report.paper)}
        for html, sheet in ((family_page, FAMILY_SHEET), (doctor_page, DOCTOR_SHEET))
    ]
    whole = {"report": report, "language": language, "sheets": sheets}
    return html_to_pdf(render_to_string("results/pdf.html", whole))


def pdf_response(report: Report, doctor_language: str | None = None) -> HttpResponse:
    return queued_pdf(lambda: report_pdf(report, doctor_language), f"memorycheck-{report.date}.pdf")


def queued_pdf(make: Callable[[], bytes], filename: str) -> HttpResponse:
    if not _places_in_queue.acquire(blocking=False):
        retry = {"Retry-After": str(RETRY_SECONDS), "Refresh": str(RETRY_SECONDS)}
        page = render_to_string("results/busy.html")
        return HttpResponse(page, status=503, headers=retry)
    try:
        content = make()
    finally:
        _places_in_queue.release()
    disposition = f'attachment; filename="{filename}"'
    return HttpResponse(
        content, content_type="application/pdf", headers={"Content-Disposition": disposition}
    )
