"""The prevention plan."""

from django.utils.translation import gettext_lazy as _

from screening.instruments.descriptor import Instrument
from screening.instruments.plan import wording
from screening.results.entry import Entry
from screening.results.section import Section


class Plan(Instrument):
    slug = "plan"
    rank = 40
    is_scored = on_phone = False
    summary = _("It gives the few things that would do most to protect their memory.")
    offer = _("Make a prevention plan")

    def describe(self, entry: Entry, *, is_beside_main: bool = False) -> Section:
        return wording.describe(entry, is_beside_main=is_beside_main)


INSTRUMENT = Plan()
