"""An audit entry in words, and in the time of the site where it happened."""

from collections import Counter
from collections.abc import Sequence
from datetime import tzinfo
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from screening.records.actions import Action
from screening.records.models import Account, AuditEvent, Person, Screening, Site

PAGES: dict[str, Any] = {
    "review:today": _("Today"),
    "review:search": _("Find a person"),
    "review:queue": _("Waiting for review"),
    "review:screenings": _("Screenings"),
    "review:screening": _("Screening"),
    "review:pdf": _("A screening's PDF"),
    "review:correct": _("Correct the answers"),
    "review:referral": _("Referral"),
    "review:referrals": _("Referrals"),
    "review:overdue": _("Overdue by site and worker"),
    "review:person": _("The person's page"),
    "review:edit_person": _("Change details or worker"),
    "review:merge": _("Are these the same person?"),
    "review:people": _("A list of people"),
    "review:whereabouts": _("Moved away or died"),
    "review:refer": _("Make a referral"),
    "review:outcome": _("Referral"),
    "review:change_referral": _("Change the place or day"),
    "review:finding": _("They have seen a doctor"),
    "review:end_need": _("No doctor is needed"),
    "review:called": _("I have spoken to the family"),
    "review:decline_invitation": _("They do not want to come"),
    "review:choose": _("Two versions to choose from"),
    "review:accept": _("Held visits to place"),
    "review:undo": _("Undo this?"),
    "review:move_screening": _("Give this screening to the right person"),
    "review:align": _("Correct the answers"),
    "review:told": _("Screening"),
    "review:erase": _("Erase this person"),
    "review:rejected_records": _("Records rejected at sync"),
    "review:rejected_record": _("A record rejected at sync"),
    "review:workers": _("Workers"),
    "review:worker": _("Health worker"),
    "review:revoke": _("Revoke this phone"),
    "review:accounts": _("Accounts"),
    "review:sites": _("Sites"),
    "review:site": _("Site"),
    "review:set_up": _("Set up from a spreadsheet"),
    "review:example_sheet": _("The example for setting up"),
    "review:languages": _("Languages"),
    "review:language": _("Languages"),
    "review:wording": _("Download the spreadsheet"),
    "review:preview_language": _("Preview the check"),
    "review:preview_language_pdf": _("Preview its PDF"),
    "review:help_lines": _("Help lines"),
    "review:edit_help_lines": _("Help lines"),
    "review:models": _("Models"),
    "review:model": _("Model"),
    "review:bundled_model": _("Model"),
    "review:model_file": _("Model"),
    "review:model_card": _("Model"),
    "review:audit": _("Audit trail"),
    "review:sign_in": _("Sign in"),
    "review:sign_out": _("Sign out"),
    "review:second_factor": _("Second factor"),
    "review:choose_password": _("A sign-in link"),
    "data:dashboard": _("Dashboard"),
    "data:dashboard_chart": _("Dashboard"),
    "data:dashboard_people": _("The people behind a figure"),
    "data:monthly_report": _("Monthly report"),
    "data:accuracy_sites": _("Accuracy"),
    "data:accuracy": _("Accuracy"),
    "data:accuracy_report": _("Accuracy"),
    "data:accuracy_sample": _("Accuracy sample"),
    "data:base_rates": _("Base rates"),
    "data:calibrate": _("Calibration"),
    "data:exports": _("Export"),
    "data:imports": _("Import"),
    "data:confirm_import": _("Import"),
    "data:undo_import": _("Undo an import"),
    "data:import_template": _("A template for importing"),
    "data:task": _("An export, report or import"),
    "data:cancel": _("An export, report or import"),
    "data:download": _("An export, report or import"),
    "review:unplaced_findings": _("Findings to place"),
    "review:unplaced_finding": _("Whose finding is it?"),
    "clinic:home": _("Who is expected"),
    "clinic:look_up": _("Who is expected"),
    "clinic:describe": _("Who has brought this slip?"),
    "clinic:unplaced": _("Your finding"),
    "clinic:withdraw_unplaced": _("Withdraw the finding"),
    "clinic:patient": _("For the doctor"),
    "clinic:correct": _("Correct the finding"),
    "clinic:withdraw": _("Withdraw the finding"),
    "field:rescue": _("Take in a rescue file"),
}


class Line(NamedTuple):
    event: AuditEvent
    zone: tzinfo
    detail: Any


def detail_in_words(event: AuditEvent) -> Any:
    if event.detail.startswith("admin:"):
        return _("Sites, places and accounts")
    if event.action in (Action.EXPORT_IDENTIFIED, Action.EXPORT_UNIDENTIFIED):
        return event.detail.upper()
    return {**PAGES, **dict(Screening.Review.choices)}.get(event.detail, "")


def usual_zone() -> tzinfo:
    """That of most sites."""
    zones = Counter(Site.objects.values_list("time_zone", flat=True))
    return ZoneInfo(zones.most_common(1)[0][0]) if zones else timezone.get_default_timezone()


def lines(events: Sequence[AuditEvent]) -> list[Line]:
    """Each is timed at its person's site or, failing that, its actor's."""
    people = Person.objects.filter(pk__in={event.person_id for event in events})
    actors = Account.objects.filter(pk__in={event.actor_id for event in events})
    zones: dict[Any, Any] = {
        **dict(people.values_list("pk", "site__time_zone")),
        **dict(actors.values_list("pk", "sites__time_zone")),
    }
    usual = usual_zone()
    names = (zones.get(event.person_id) or zones.get(event.actor_id) for event in events)
    return [
        Line(event, ZoneInfo(name) if name else usual, detail_in_words(event))
        for event, name in zip(events, names, strict=True)
    ]
