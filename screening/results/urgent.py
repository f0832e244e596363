"""What is said when an urgent sign is present. There is no score."""

from django.utils.translation import gettext_lazy as _

from screening.results.entry import Entry
from screening.results.help_lines import numbers_by_country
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


def describe(entry: Entry) -> Section:
    number = numbers_by_country().get(entry.answers["country"], {}).get("emergency")
    field = entry.fields["urgent_signs"]
    signs = [field.display([sign]) for sign in entry.answers["urgent_signs"]]
    return Section(
        entry,
        VERDICT._replace(action=WORDS["call"] % number) if number else VERDICT,
        steps=[WORDS["stay"]],
        reasons=signs,
        notes=[WORDS["why"]],
        doctor=ForDoctor(
            request=_("Please see them at once. The check was stopped by an urgent sign."),
            abnormal=[Finding(field.short, sign, gravity=2) for sign in signs],
        ),
    )
