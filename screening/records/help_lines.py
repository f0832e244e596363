"""The help lines that are in force, and an admin's changes to them."""

from collections.abc import Iterable

from django.db import transaction

from screening.records import audit
from screening.records.actions import Action
from screening.records.models import Account, HelpLineEdit
from screening.results.help_lines import Directory, HelpLine, installed_directory


def current_directory() -> Directory:
    edits = HelpLineEdit.objects.order_by("country", "kind").values_list(*HelpLine._fields)
    return installed_directory().changed_by(HelpLine(*edit) for edit in edits)


@transaction.atomic
def save(*, lines: Iterable[HelpLine], actor: Account) -> None:
    """Only what differs is kept, so that a later release can still correct the rest."""
    for line in lines:
        key = {"country": line.country, "kind": line.kind}
        installed = installed_directory().line(**key)
        if installed == (line if line.number else None):
            HelpLineEdit.objects.filter(**key).delete()
        else:
            HelpLineEdit.objects.update_or_create(
                country=line.country, kind=line.kind, defaults=line._asdict()
            )
        audit.log(actor, Action.CHANGE_HELP_LINE, f"{line.country} {line.kind}", detail=line.number)


@transaction.atomic
def put_back(*, country: str, actor: Account) -> None:
    removed, _by_model = HelpLineEdit.objects.filter(country=country).delete()
    if removed:
        audit.log(actor, Action.CHANGE_HELP_LINE, country)
