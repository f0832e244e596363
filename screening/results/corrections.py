"""Telling the reader of a result that it has changed, why, and by whom."""

from datetime import date

from django.utils.translation import gettext as _

from screening.languages import written_day
from screening.results.entry import Entry
from screening.results.result import Advice, is_stronger

MOST_NAMED = 5


def what_changed(before: Entry, now: Entry) -> str:
    had = {group.part for group in before.answer_groups()}
    if added := [str(group.part.label) for group in now.answer_groups() if group.part not in had]:
        return _("These were added: %s.") % "; ".join(added)
    changed = [
        f"{field.short} ({field.display(now.answers[name])})"
        for name, field in now.fields.items()
        if before.answers.get(name) != now.answers[name]
    ]
    if len(changed) > MOST_NAMED:
        return _("%s answers were changed.") % len(changed)
    return _("These answers were changed: %s.") % "; ".join(changed) if changed else ""


def describe_correction(entry: Entry) -> list[str]:
    """Nothing if the family changed an answer themselves and the advice is no softer."""
    if not entry.correction:
        return []
    before, day, author = entry.correction
    is_softer = is_stronger(before.result.advice, entry.result.advice)
    if not (author or is_softer):
        return []
    sentences = []
    if author:
        when = {"day": written_day(day), "name": author}
        sentences.append(_("On %(day)s, %(name)s of the staff corrected the answers.") % when)
    if is_softer:
        sentences.append(
            _("The advice is softer than before, when it was “%s”.") % before.advice_label
        )
    elif before.result.advice and before.result.advice != entry.result.advice:
        sentences.append(
            _("The advice is stronger than before, when it was “%s”.") % before.advice_label
        )
    sentences.append(what_changed(before, entry))
    if is_softer:
        sentences.append(_("If the earlier answers were right, follow the earlier advice."))
    return [sentence for sentence in sentences if sentence]


def describe_softer_repeat(entry: Entry) -> list[str]:
    """From any earlier check, or repeating it twice would talk the advice away."""
    advice = (entry.stronger or entry.result).advice
    days = [each.taken_on for each in entry.earlier if each.result.advice == Advice.SEE_DOCTOR]
    if not (days and entry.instrument.is_main and is_stronger(Advice.SEE_DOCTOR, advice)):
        return []
    still_go = _("The check of %s advised seeing a doctor. If none has seen them since, still go.")
    return [still_go % written_day(days[-1])]


def describe_changes(entry: Entry) -> list[str]:
    rejection = _(
        "The staff have marked these answers as unreliable, so they cannot show that all is well. "
        "If the advice is to see a doctor, still go."
    )
    return (
        [rejection] * entry.is_rejected + describe_correction(entry) + describe_softer_repeat(entry)
    )


def describe_diagnosis(day: date) -> str:
    stands = _("A doctor found dementia on %s. No result here overrules that.")
    return stands % written_day(day)
