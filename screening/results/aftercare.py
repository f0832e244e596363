"""What a family is told after a doctor's finding. The facts are those of WHO's mhGAP guide."""

from typing import Any, NamedTuple

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from screening.results.help_lines import Directory
from screening.results.pdf import html_to_pdf, queued_pdf
from screening.results.report import paper_in
from screening.results.type_size import Sheet, type_size

TEMPLATE = "results/handout.html"
SHEET = Sheet(10, 14, on_two_sheets=10)


class Said(NamedTuple):
    # As the family picks it, and as their page then heads it.
    choice: Any
    headline: Any
    advice: Any


FINDINGS = {
    "dementia": Said(
        _("Dementia, such as Alzheimer's disease"),
        _("The doctor found dementia"),
        _("It is an illness of the brain, and no one's fault. Much can make their days better."),
    ),
    "mci": Said(
        _("Mild memory problems, but not dementia"),
        _("The doctor found mild impairment"),
        _("It does not always get worse. Keep them active and in company, and watch for changes."),
    ),
    "other": Said(
        _("Another cause, such as low mood or a medicine"),
        _("The doctor found another cause"),
        _("Follow the treatment. If their memory does not get better with it, tell the doctor."),
    ),
    "none": Said(
        _("Nothing was found"),
        _("The doctor found nothing"),
        _("Early changes can be hard to find. Go back if they get worse, or you stay worried."),
    ),
    "specialist": Said(
        _("They were sent on to a specialist"),
        _("Sent on to a specialist"),
        _("Take the report and their medicines. Afterwards, note here what the specialist said."),
    ),
}
CARE_ADVICE = {
    _("Every day"): [
        _("Keep the same times for meals, washing and sleep. Help only with what they cannot do."),
        _("Walk together, see people, and give them small jobs that they enjoy."),
        _("Offer food and drink often. Keep their glasses and hearing aid on."),
    ],
    _("Talking"): [
        _("Face them, say one thing at a time, and wait. Do not test them or argue."),
        _("If they are upset, look for pain, hunger, noise or a need for the toilet."),
    ],
    _("Keeping safe"): [
        _("Have one person give the medicines. Be there when they cook, and keep a night light."),
        _("Have them carry a phone number. Never tie them or shut them in."),
        _("Ask the doctor about driving. Arrange money and papers while they can have a say."),
    ],
    _("Looking after yourself"): [
        _("Share the care, and take breaks. If you feel low or cannot go on, tell a doctor."),
    ],
}


def handout_response(directory: Directory, country: str | None, likely: str | None) -> HttpResponse:
    """One sheet for the wall. It is the same for everyone, so it can give nothing away."""
    paper = paper_in(country or likely)
    context = {
        "advice": CARE_ADVICE,
        "rows": directory.rows(country, likely),
        "paper": paper,
        "language": translation.get_language(),
        "printed": True,
    }
    points = type_size(render_to_string(TEMPLATE, context), SHEET, paper)
    html = render_to_string(TEMPLATE, context | {"points": points})
    return queued_pdf(lambda: html_to_pdf(html), "memorycheck-care.pdf")
