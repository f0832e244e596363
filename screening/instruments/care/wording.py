"""What is said after a care visit. It proposes no diagnosis and no drug."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext_lazy as _

from screening.results.entry import Entry
from screening.results.floors import Floor
from screening.results.result import Advice
from screening.results.section import (
    Concern,
    Finding,
    ForDoctor,
    Section,
    Verdict,
    answers_for_doctor,
)

MOST_TO_TRY = 3
# By question and answer, the most pressing first.
TO_TRY = {
    "setbacks": {
        "much_worse": _("Note what changed and when. Take all their medicines to the clinic."),
        "falls": _("Clear the floor, light the way to the toilet, and walk beside them."),
        "not_eating": _("Sit them upright to eat. Give soft food, a little and often."),
        "pain": _("Watch when they wince or hold a part of the body, and tell the doctor."),
        "hallucinations": _("Stay calm and give them room. Do not argue about what they see."),
    },
    "carer_strain": {
        "cannot_go_on": _("Ask a relative or neighbour today to take over for a while."),
        "low_mood": _("The carer should see a doctor too. Low mood can be treated."),
        "alone": _("Ask one person for one fixed job or afternoon each week."),
    },
    "daily_problems": {
        "fire": _("Be there when they cook. Turn the gas off and put matches away afterwards."),
        "got_lost": _("Tell the neighbours, and sew a phone number into their clothes."),
        "medicines": _("Let one person keep the medicines and give each dose."),
        "wetting": _("Take them to the toilet every two hours, and before bed."),
        "poor_sleep": _("Get them into daylight each morning. Keep naps short, and no late tea."),
        "idle": _("Give them a small job that they always knew, and a walk each day."),
        "papers": _("Settle who will manage money and papers, while they can still have a say."),
    },
}
WORDS = {
    "nothing_to_try": _("Keep to the same routine, and see that the carer gets breaks."),
    "new": _("New since the last visit: %s."),
    "gone": _("No longer reported: %s."),
    "same": _("The answers are the same as at the last visit."),
}
REASONS = {
    "harm": _("You noted a private concern. Do not raise it here. Tell your supervisor today."),
    "setback": _("A setback can have a cause that a doctor can treat."),
    "carer": _("The carer needs help too."),
}

# Each is a row of the next-step table.
AT_HOME = "care_at_home"
VERDICT_OF: dict[str, str] = {Advice.SEE_DOCTOR: "care_clinic", Advice.URGENT: "care_urgent"}
VERDICTS = {
    AT_HOME: Verdict(
        None,
        _("Nothing that you reported needs the clinic now."),
        _("Look again in 3 months, or sooner if anything changes."),
        say=_("Nothing that you told me needs the clinic now. Tell me if anything changes."),
        next_step=_("Visit again on %(day)s."),
    ),
    "care_clinic": Verdict(
        Concern.SEE_DOCTOR,
        _("They should go back to the clinic."),
        _("Book a visit this week. Take this report and their medicines."),
        say=_("The doctor should hear about this. Let us arrange a visit to the clinic."),
        next_step=_("Refer them back to the clinic."),
    ),
    # The household reads and hears this, so it must not say why.
    "care_urgent": Verdict(
        Concern.URGENT,
        _("They should be seen at the clinic today."),
        _("Go with them, and take their medicines."),
        say=_("I would like the doctor to see them today. Let us arrange it together."),
        next_step=_("Refer them now."),
    ),
}


def problems(entry: Entry) -> dict[Any, Any]:
    """The label of each, and what to try."""
    return {
        str(entry.fields[name].display([code])): line
        for name, lines in TO_TRY.items()
        for code, line in lines.items()
        if code in (entry.answers[name] or ())
    }


def changes(entry: Entry) -> list[str]:
    if not entry.earlier:
        return []
    now, before = problems(entry), problems(entry.earlier[-1])
    differences = {
        "new": [label for label in now if label not in before],
        "gone": [label for label in before if label not in now],
    }
    said = [WORDS[kind] % "; ".join(labels) for kind, labels in differences.items() if labels]
    return said or [str(WORDS["same"])]


def abnormal(entry: Entry, floors: Sequence[Floor]) -> list[Finding]:
    """Marked twice if the answer by itself sends them to the clinic."""
    decisive = {floor.when.name for floor in floors if floor.when.holds(entry.answers)}
    found = [
        Finding(field.short, field.display(entry.answers[name]), 2 if name in decisive else 1)
        for name, field in entry.fields.items()
        if name in TO_TRY and entry.answers[name]
    ]
    return sorted(found, key=lambda each: -each.gravity)


def describe(entry: Entry, verdict: Verdict, floors: Sequence[Floor]) -> Section:
    # The answer is absent from whatever a household may see.
    is_harmed = bool(entry.answers["harm"])
    codes = [code for code in entry.result.detail["reasons"] if code != "harm"]
    harm = Finding(entry.fields["harm"].short, _("Not to be shown to the household."), gravity=2)
    marked = abnormal(entry, floors)
    headings = [each.heading for each in marked]
    return Section(
        entry,
        verdict,
        steps=[*problems(entry).values()][:MOST_TO_TRY] or [WORDS["nothing_to_try"]],
        before_number=changes(entry),
        reasons=[*([f"{harm.heading}. {harm.text}"] * is_harmed), *map(REASONS.get, codes)],
        doctor=ForDoctor(
            request=_("These problems were reported at a home visit for dementia care."),
            abnormal=[harm] * is_harmed + marked,
            other_answers=[row for row in answers_for_doctor(entry) if row.heading not in headings],
        ),
    )
