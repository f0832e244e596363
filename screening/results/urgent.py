"""What is said when an urgent sign is present. There is no score."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from screening.results.entry import Entry
from screening.results.help_lines import EMERGENCY, Directory, HelpLine
from screening.results.section import Concern, Finding, ForDoctor, Section, Verdict

WORDS = {
    "call": _("Call %s, or go to the nearest hospital."),
    "call_anywhere": _("Call your emergency number, or go to the nearest hospital."),
    "stay": _("Stay with them. Note when it began, and take their medicines with you."),
    "why": _(
        "A sudden change can have a cause that must be treated at once, so there is no score."
    ),
}
VERDICT = Verdict(
    Concern.URGENT,
    _("This needs medical help now."),
    WORDS["call_anywhere"],
    say=_("This needs medical help now. Let us arrange it together."),
    next_step=_("Stay with them, call for help, and refer them now."),
)


class Call(NamedTuple):
    """The emergency number to lead with, and the others while the country is only a guess."""

    first: HelpLine | None
    others: list[HelpLine]
    is_certain: bool

    @property
    def meanwhile(self) -> str:
        return str(WORDS["stay"])

    @property
    def verdict(self) -> Verdict:
        if self.first and self.is_certain:
            return VERDICT._replace(action=WORDS["call"] % self.first.shown)
        return VERDICT


def whom_to_call(directory: Directory, country: str | None, likely: str | None) -> Call:
    if known := directory.line(country, EMERGENCY):
        return Call(known, [], is_certain=True)
    # Once they have named a country that has no number here, a guess would be a wrong one.
    guess = None if country else directory.line(likely, EMERGENCY)
    others = [line for line in directory.of_kind(EMERGENCY) if line != guess]
    return Call(guess, others, is_certain=False)


def describe(entry: Entry, call: Call) -> Section:
    field = entry.fields["urgent_signs"]
    signs = [field.display([sign]) for sign in entry.answers["urgent_signs"]]
    return Section(
        entry,
        call.verdict,
        steps=[call.meanwhile],
        reasons=signs,
        notes=[WORDS["why"]],
        doctor=ForDoctor(
            request=_("Please see them at once. The check was stopped by an urgent sign."),
            abnormal=[Finding(field.short, sign, gravity=2) for sign in signs],
        ),
    )
