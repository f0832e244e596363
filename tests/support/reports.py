"""Reports made straight from answers, with nothing stored."""

import html
import io
from datetime import date

from django.template.loader import render_to_string
from django.utils.html import strip_tags
from pypdf import PdfReader

from questionnaires.validation import check
from screening.instruments import INSTRUMENTS
from screening.instruments.assess import assess
from screening.results.entry import Entry
from screening.results.pdf import report_pdf
from screening.results.report import Report


def entry(form, answers, day=date(2026, 6, 1), **more):
    checked = check(form, answers)
    assert not checked.errors
    return Entry(INSTRUMENTS[form], checked.known(), assess(form, checked), day, **more)


def section(form, answers):
    return Report([entry(form, answers)]).sections()[0]


def page(*entries):
    return render_to_string("results/report.html", {"report": Report(list(entries))})


def plain(markup):
    return " ".join(html.unescape(strip_tags(markup)).split())


def words(pdf_page):
    return " ".join(pdf_page.extract_text().split())


def pdf_pages(report):
    return PdfReader(io.BytesIO(report_pdf(report))).pages


def pdf_words(content):
    return [words(each) for each in PdfReader(io.BytesIO(content)).pages]
