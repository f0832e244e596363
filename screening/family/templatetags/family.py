"""What any of a family's pages can work out from its own link or site."""

from django import template
from django.template import Context
from django.urls import reverse

from screening.family.country import likely_country
from screening.records.families import is_taken_up
from screening.records.help_lines import current_directory
from screening.records.models import Fact
from screening.results.aftercare import FINDINGS, Said
from screening.results.urgent import Call, whom_to_call

register = template.Library()
register.filter(is_taken_up)


@register.simple_tag(takes_context=True)
def family_url(context: Context, page: str) -> str:
    """Under the page's own link or site, so that no page is a way out of the check."""
    if link := context.get("link"):
        return reverse(f"family:{'resume' if page == 'home' else page}", args=[link.token])
    if site := context.get("site"):
        return reverse(f"family:{'site' if page == 'home' else page}", kwargs={"code": site.code})
    return reverse(f"family:{page}")


@register.simple_tag(takes_context=True)
def get_emergency_call(context: Context) -> Call:
    link = context.get("link")
    site = link.journey.person.site if link else context.get("site")
    likely = likely_country(context["request"], site)
    return whom_to_call(current_directory(), context.get("country"), likely)


@register.filter
def in_words(finding: Fact) -> Said:
    return FINDINGS[finding.data["value"]]


@register.filter
def of_a_hundred(marked: int) -> list[tuple[int, int, bool]]:
    return [(10 * (place % 20), 10 * (place // 20), place < marked) for place in range(100)]
