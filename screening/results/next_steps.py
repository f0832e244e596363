"""What happens after the advice to see a doctor, by country, and a message that books the visit."""

from typing import Any, NamedTuple

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from screening.languages import written_day
from screening.results.section import Section


class Route(NamedTuple):
    book_with: Any
    afterwards: Any


ROUTES = {
    "GB": Route(
        _("Book with their GP. Say that it is about memory, and ask for a double appointment."),
        _(
            "The GP may refer them to a memory clinic. That is free on the NHS, and the wait can "
            "be weeks or months. Go back to the GP if things get worse meanwhile."
        ),
    ),
    "US": Route(
        _("Book with their primary care doctor, and ask for a memory assessment."),
        _(
            "The doctor may refer them to a neurologist or a geriatrician. Ask Medicare or their "
            "insurer what is covered. The office may need their consent to talk with you."
        ),
    ),
    "IN": Route(
        _("Go to their usual doctor or the nearest health centre. An ASHA or ANM can guide you."),
        _(
            "The doctor may send them to a psychiatrist or neurologist at the district hospital "
            "or a medical college. Keep all their papers in one file, and take it each time."
        ),
    ),
}
ELSEWHERE = Route(
    _("Book with their usual doctor, or go to the nearest health centre."),
    _("The doctor may refer them to a specialist in memory, the brain or old age."),
)


def route_in(country: str | None) -> Route:
    return ROUTES.get(country or "", ELSEWHERE)


def message_to_doctor(section: Section, name: str, examples: str) -> list[str]:
    """Its paragraphs. It holds no link, since whoever has one can read everything."""
    now, entry = section.stronger or section, section.entry
    about = {"name": name, "age": int(entry.answers["age"])}
    if name:
        opening = gettext("Hello. I would like an appointment for %(name)s, aged %(age)s.") % about
    else:
        opening = gettext("Hello. I would like an appointment for someone aged %(age)s.") % about
    check = gettext("It is about their memory. A screening check on %(day)s advised: “%(advice)s”")
    paragraphs = [
        opening,
        check % {"day": written_day(entry.taken_on), "advice": now.verdict.action},
        " ".join(map(str, now.reasons)),
        examples and gettext("What we have noticed: %s") % examples,
        gettext("The check is not a diagnosis. I will bring its report. Thank you."),
    ]
    return [paragraph for paragraph in paragraphs if paragraph]
