"""What a family reads about a memory check."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from questionnaires.memory_scores import score_informant, score_orientation
from screening.instruments.memory import doctor, plots, rules
from screening.instruments.memory.wording import (
    DOUBTS,
    HISTORY_ADVICE,
    REASONS,
    VERDICTS,
    WARNING_ADVICE,
    WORDS,
)
from screening.results import numbers
from screening.results.base_rates import YOUNGEST
from screening.results.entry import Entry
from screening.results.result import Advice
from screening.results.section import Section, Topic

# Under this age dementia is rare enough that the advice and the number seem to disagree.
UNUSUAL_BEFORE_AGE = 70
# The hindrances that make someone miss questions that they know the answer to.
RAISE_THE_NUMBER = ["sight_or_hearing", "language"]
# These say much the same, so only the first that holds is given.
OF_THE_MODEL = ("informant_ratio", "likelihood_ratio", "probability")
TOPICS = [
    (_("Memory"), [f"iqcode_{number}" for number in (1, 2, 3, 6, 7, 10, 11)] + ["knows_leader"]),
    (_("Everyday tasks"), [f"iqcode_{number}" for number in (8, 9, 12, 13, 14, 15, 16)]),
    (
        _("Finding their way in time and place"),
        [
            *("iqcode_4", "iqcode_5", "knows_year", "knows_season", "knows_month", "knows_date"),
            *("knows_weekday", "knows_state", "knows_city", "knows_district", "knows_place"),
            "knows_address",
        ],
    ),
]
# By answer. A 0 is a missed question, since ratings begin at 1.
FOUND = {5: _("Much worse"), 4: _("A bit worse"), 0: _("Did not know")}


def before_number(entry: Entry) -> list[Any]:
    answers, result = entry.answers, entry.result
    if answers["age"] < YOUNGEST:
        return [WORDS["too_young"]]
    if answers["education_years"] is None:
        return [WORDS["no_schooling"]]
    if result.probability is None:
        return []
    lines = []
    if result.advice == Advice.SEE_DOCTOR and result.probability < rules.HIGH_PROBABILITY:
        is_young = answers["age"] < UNUSUAL_BEFORE_AGE
        lines.append(WORDS["unusual_at_this_age" if is_young else "low_number"])
    if any(each in RAISE_THE_NUMBER for each in answers["hindrances"] or ()):
        lines.append(WORDS["too_high"])
    return lines


def reasons(entry: Entry, verdict: str) -> list[Any]:
    codes, doubts = entry.result.detail["reasons"], entry.result.detail["doubts"]
    said = [code for code in codes if code not in (*OF_THE_MODEL, "doubtful")]
    # The ratio of one faultless half says only that the other half is missing.
    if verdict != "incomplete":
        said += [code for code in codes if code in OF_THE_MODEL][:1]
    is_decided_by_doubt = verdict in ("incomplete", "follow_up")
    return [*map(REASONS.get, said), *(DOUBTS[each][0] for each in doubts if is_decided_by_doubt)]


def topics(entry: Entry) -> list[Topic]:
    answers, fields = entry.answers, entry.fields
    found = [
        Topic(
            title,
            [
                (label, items)
                for answer, label in FOUND.items()
                if (items := [fields[name].short for name in names if answers[name] == answer])
            ],
        )
        for title, names in TOPICS
    ]
    if (recalled := answers.get("words_recalled")) in (0, 1, 2):
        field = fields["words_recalled"]
        found[0].lines.append((field.short, [field.display(recalled)]))
    return [topic for topic in found if topic.lines]


def unremarkable(entry: Entry) -> list[Any]:
    orientation, informant = score_orientation(entry.answers), score_informant(entry.answers)
    lines: list[Any] = []
    if orientation.asked and not orientation.wrong:
        lines.append(_("They got every question right (%s asked).") % orientation.asked)
    if entry.answers.get("words_recalled") == 3:
        lines.append(_("They recalled all three words."))
    if informant.rated and not informant.points_worse:
        lines.append(_("Nothing was rated worse than 10 years ago."))
    return lines


def comparison(entry: Entry) -> list[tuple[Any, ...]]:
    def column(check: Entry) -> list[Any]:
        chance = check.result.probability
        return [
            check.taken_on,
            doctor.errors_in_words(check.answers),
            doctor.iqcode_in_words(check.answers),
            _("Not given") if chance is None else numbers.WORDS["in_100"] % numbers.said(chance),
            check.advice_label,
        ]

    if not entry.earlier:
        return []
    headings = [_("Date"), _("Their answers"), _("Change (1 to 5)"), _("Chance"), _("Advice")]
    return list(zip(headings, column(entry.earlier[-1]), column(entry), strict=True))


def describe(entry: Entry) -> Section:
    answers, result = entry.answers, entry.result
    asked, rated = score_orientation(answers).asked, score_informant(answers).rated
    verdict = rules.verdict(answers, result)
    return Section(
        entry,
        VERDICTS[verdict],
        label=WORDS["orientation_alone" if asked else "informant_alone"]
        if bool(asked) != bool(rated)
        else "",
        steps=[
            *(WARNING_ADVICE[sign] for sign in answers["warning_signs"] or ()),
            *filter(None, map(HISTORY_ADVICE.get, answers.get("history") or ())),
            *(DOUBTS[doubt][1] for doubt in result.detail["doubts"]),
        ],
        before_number=before_number(entry),
        chart=numbers.probability_chart(entry),
        reasons=reasons(entry, verdict),
        topics=topics(entry),
        unremarkable=unremarkable(entry),
        comparison=comparison(entry),
        plots=plots.plots(entry),
        notes=[WORDS["not_a_diagnosis"]],
        doctor=doctor.describe(entry, verdict),
    )
