"""Who runs this site. A tag, since error pages and PDFs are rendered without a request."""

import re
from typing import NamedTuple

from django import template
from django.conf import settings

from screening.results.help_lines import dialled

register = template.Library()


class Operator(NamedTuple):
    name: str
    contact: str

    @property
    def href(self) -> str:
        """Empty if the contact is nothing that a phone can open, such as a postal address."""
        if re.fullmatch(r"https?://\S+", self.contact):
            return self.contact
        if re.fullmatch(r"[^\s@:]+@[^\s@]+", self.contact):
            return f"mailto:{self.contact}"
        if re.fullmatch(r"\+?[0-9 ()-]+", self.contact):
            return f"tel:{dialled(self.contact)}"
        return ""


@register.simple_tag
def get_operator() -> Operator:
    return Operator(settings.OPERATOR_NAME, settings.OPERATOR_CONTACT)
