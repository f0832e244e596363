"""The prevention plan: at most three things to do first. It adds up to no number."""

from django.utils.translation import gettext_lazy as _

from questionnaires.models import Answers
from screening.results.entry import Entry
from screening.results.section import ForDoctor, Section, Verdict, answers_for_doctor

AT_MOST = 3
LATE_LIFE = 65
LITTLE_SCHOOLING = 8

# The Lancet Commission's 14 factors (2024). What is easy to treat and helps health most is first.
ACTIONS = {
    "hearing": _("Get their hearing tested, and try a hearing aid if one is offered."),
    "smoking": _("Ask a doctor or pharmacist for help to stop tobacco. It helps at any age."),
    "hypertension": _("Have their blood pressure checked regularly, and keep up its treatment."),
    "sight": _("Get their eyes tested. Glasses or cataract surgery may help."),
    "diabetes": _("Keep up their diabetes checks and treatment."),
    "high_cholesterol": _("Ask a doctor whether their cholesterol needs treating."),
    "isolated": _("Plan some company for most days: a visit, a call or a group."),
    "inactive": _("Add a daily walk, or any movement that they enjoy. Start small."),
    "alcohol": _("Cut down on alcohol. If they drink heavily, ask a doctor how to do it safely."),
    "depression": _("Watch their mood, and get help early if it is low. Treatment works."),
    "head_injury": _(
        "Protect their head: clear what they could trip on, and wear a helmet to ride."
    ),
    "air": _("Keep smoke out of the home, with a chimney or cleaner fuel if you can."),
    "weight": _("Ask a doctor or nurse for help to reach a healthier weight."),
    "less_education": _("Keep the mind busy with something new: a craft, a game or a class."),
}
UNCHECKED = _("Ask for a check of their blood pressure, blood sugar and cholesterol.")
KEEP_GOING = _("Keep active, keep in touch with people, and have regular health checks.")


def factors(answers: Answers) -> list[str]:
    present = {*(answers["everyday_factors"] or ()), *(n for n in ACTIONS if answers.get(n))}
    if answers["age"] >= LATE_LIFE:
        present.discard("weight")  # Losing weight late in life can do harm.
    schooling = answers["education_years"]
    if schooling is not None and schooling < LITTLE_SCHOOLING:
        present.add("less_education")
    return [name for name in ACTIONS if name in present]


def describe(entry: Entry, *, is_beside_main: bool) -> Section:
    answers = entry.answers
    steps = [ACTIONS[name] for name in factors(answers)]
    if None in (answers["hypertension"], answers["diabetes"], answers["high_cholesterol"]):
        steps.append(UNCHECKED)
    return Section(
        entry,
        Verdict(None, _("These are the things to do first."), ""),
        doctor=ForDoctor(other_answers=answers_for_doctor(entry, in_brief=is_beside_main)),
        steps=steps[:AT_MOST] or [KEEP_GOING],
        notes=[
            _(
                "These steps go with less dementia across whole populations (Lancet Commission, "
                "2024). They are no promise for one person, and dementia is no one's fault."
            )
        ],
    )
