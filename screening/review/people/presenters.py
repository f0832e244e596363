"""A person's steps, facts and conflicts, as their page shows them."""

from datetime import date
from typing import Any, NamedTuple

from django.urls import reverse
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from screening.records import services, wording
from screening.records.conflicts import Conflict
from screening.records.families import is_unreachable
from screening.records.findings import is_signed_upon
from screening.records.history import History
from screening.records.models import Account, Fact, Person, Revision, Screening
from screening.records.models.places import today_at
from screening.records.pathway.steps import Step
from screening.records.pathway.table import NEEDS, NOT_REFERRED
from screening.records.permissions import Permission
from screening.review.screenings.changes import changes

Link = tuple[str, str]


class ShownStep(NamedTuple):
    label: Any
    why: Any
    due: date
    is_urgent: bool
    is_overdue: bool
    tone: str
    links: list[Link]


class Entry(NamedTuple):
    fact: Fact
    words: str
    is_undone: bool = False
    is_set_aside: bool = False
    is_waiting: bool = False
    undo: str = ""
    # Where a held fact's unknown place or person is put right.
    mend: str = ""
    held_because: Any = ""


class ShownConflict(NamedTuple):
    about: str
    label: Any
    # The one in use comes first.
    versions: list[Entry]


def link(label: str, page: str, *args: Any, **query: Any) -> Link:
    return label, reverse(f"review:{page}", args=args, query=query)


def step_links(step: Step, person: Person, user: Account) -> list[Link]:
    links = []
    can_act = step.referral or not is_unreachable(person)
    if step.step in NEEDS and user.can(Permission.REFER) and can_act:
        if step.referral:
            links.append(link(_("Record the outcome"), "outcome", step.referral))
        elif step.step in NOT_REFERRED and person.site_id:
            links.append(link(_("Make a referral"), "refer", person.pk))
        if not step.referral:
            links.append(link(_("They have seen a doctor"), "finding", person.pk))
        links.append(link(_("No doctor is needed"), "end_need", person.pk))
    if step.step == "call" and user.can(Permission.REFER):
        links.append(link(_("I have spoken to the family"), "called", person.pk))
    if step.step == "invite" and user.can(Permission.REFER):
        links.append(link(_("They will come"), "refer", person.pk, screening=step.screening))
        links.append(link(_("They do not want to come"), "decline_invitation", person.pk))
    if step.screening:
        links.append(link(_("See the screening"), "screening", step.screening))
    return links


def shown_steps(steps: list[Step], person: Person, user: Account) -> list[ShownStep]:
    today = str(today_at(person.site))
    return [
        ShownStep(
            label=wording.STEPS[step.step],
            why=wording.WHY[step.why],
            due=date.fromisoformat(step.due),
            is_urgent=step.urgent,
            is_overdue=step.due < today,
            tone="urgent" if step.urgent else "see_doctor" if step.step in NEEDS else "",
            links=step_links(step, person, user),
        )
        for step in steps
    ]


def person_links(person: Person, user: Account) -> list[Link]:
    """A family's own record is theirs to change, until they ask to be contacted."""
    links, is_known = [], not is_unreachable(person)
    is_here = is_known and person.status == Person.Status.ACTIVE
    if user.can(Permission.EDIT_RECORDS) and is_known:
        links.append(link(_("Change details or worker"), "edit_person", person.pk))
        if not hasattr(person, "journey"):
            links.append(link(_("Merge with another record"), "merge", person.pk))
        if is_here or person.status == Person.Status.MOVED:
            label = _("Moved away or died") if is_here else _("Moved back, or died")
            links.append(link(label, "whereabouts", person.pk))
    if user.can(Permission.REFER) and is_here and person.site_id and not person.need:
        links.append(link(_("Make a referral"), "refer", person.pk))
    if user.can(Permission.VIEW_AUDIT):
        links.append(link(_("Who has seen this record"), "audit", subject=person.pk))
    if user.can(Permission.ERASE):
        links.append(link(_("Erase this person"), "erase", person.pk))
    return links


def disagreeing(person: Person, newest_first: list[Screening]) -> list[Link]:
    """Each form's latest screening, if it was scored with another age, sex or schooling."""
    latest = {each.form: each for each in reversed(newest_first) if not each.is_withdrawn}
    return [
        link(f"{each.form_title}, {date_format(each.taken_on, 'j M Y')}", "screening", each.pk)
        for each in latest.values()
        if services.mismatches(each, person)
    ]


def mending_page(fact: Fact, history: History) -> str:
    if fact.held == Fact.Held.PLACE and fact.data.get("referral"):
        return reverse("review:change_referral", args=[fact.data["referral"]])
    return reverse("review:edit_person", args=[history.person_id])


def why_held(fact: Fact, history: History) -> Any:
    if fact.kind == "undone" and is_signed_upon(history, fact.data["fact"]):
        return _("A clinician has signed a finding for them. If it is someone else's, undo it too.")
    return Fact.Held(fact.held).label


def entry_of(fact: Fact, history: History, user: Account) -> Entry:
    is_undone = history.is_undone(str(fact.pk))
    # An undo, a choice and an acceptance each name another fact.
    named = history.by_id.get(fact.data.get("fact", ""))
    # Records that were parted are joined again by a new merge.
    is_final = is_undone or (named and named.kind == "merged")
    can_undo = not is_final and user.can(Permission.EDIT_RECORDS)
    return Entry(
        fact,
        ": ".join(wording.describe(each) for each in (fact, named) if each),
        is_undone=is_undone,
        is_set_aside=not history.stands(fact),
        is_waiting=fact in history.held,
        mend=mending_page(fact, history) if fact.held else "",
        held_because=why_held(fact, history) if fact.held else "",
        undo=reverse("review:undo", args=[fact.pk]) if can_undo else "",
    )


def differing_answers(fact: Fact, rivals: list[Fact]) -> list[str]:
    """What this version of a screening says wherever another differs."""
    revisions = Revision.objects.filter(screening=fact.data["screening"])
    own = revisions.get(number=fact.data["revision"])
    others = revisions.filter(number__in=[rival.data["revision"] for rival in rivals])
    found = (change for other in others for change in changes(fact.data["form"], other, own))
    return list(dict.fromkeys(f"{change.what}: {change.after}" for change in found))


def shown_conflict(conflict: Conflict) -> ShownConflict:
    facts, versions = [conflict.standing, *conflict.others], []
    for fact in facts:
        lines = differing_answers(fact, facts) if fact.kind == "screened" else []
        versions.append(Entry(fact, "\n".join(lines) or wording.version_of(conflict, fact)))
    return ShownConflict(conflict.about, conflict.label, versions)
