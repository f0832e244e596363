"""Tags, since error pages and PDFs are rendered without a request."""

from django import template
from django.http import HttpRequest
from django.utils import translation

from screening import languages
from screening.languages.choice import readers_of
from screening.languages.credit import credit

register = template.Library()
register.simple_tag(languages.active, name="active_language")
register.simple_tag(credit, name="wording_credit")
register.filter(languages.written_day, expects_localtime=True)


@register.simple_tag
def other_languages(request: HttpRequest) -> list[languages.Language]:
    offered = languages.offered_to(readers_of(request.path)).values()
    return [each for each in offered if each.code != languages.active().code]


@register.filter
def direction(code: str) -> str:
    """A draft's tag, and a language that was withdrawn, are not among the known."""
    if code == translation.get_language():
        return languages.active().direction
    return languages.known()[code].direction if code in languages.known() else "ltr"


@register.filter
def language_own_name(code: str) -> str:
    return languages.known()[code].name if code in languages.known() else code
