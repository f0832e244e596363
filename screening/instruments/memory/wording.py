"""The sentences behind the memory check's codes, for the site and the phone."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from questionnaires.fields import UNSPECIFIED_SIGN
from questionnaires.models import Answers
from screening.results.result import Result, Status
from screening.results.section import Concern, Verdict

VERDICTS = {
    "see_doctor_soon": Verdict(
        Concern.SEE_DOCTOR,
        _("Changes that come on within weeks need a doctor soon."),
        _("See a doctor in the next few days, and take this report."),
        _(
            "These changes came quickly. That is no one's fault, and the cause can often be "
            "treated. Please see a doctor in the next few days."
        ),
        _("Refer them for the next few days."),
    ),
    "see_doctor": Verdict(
        Concern.SEE_DOCTOR,
        _("These answers show changes that a doctor should look at."),
        _("Book a doctor's visit in the next few weeks, and take this report."),
        _(
            "I noticed some changes that a doctor should look at. This is a health matter and "
            "no one's fault. Some causes can be treated, and there is help for the others."
        ),
        _("Refer them to a doctor."),
    ),
    "follow_up": Verdict(
        Concern.FOLLOW_UP,
        _("These answers show some changes."),
        _("Tell a doctor or health worker about them, and check again in 6 months."),
        _(
            "There are some changes to keep an eye on. They can have many causes. I will come back "
            "in 6 months. Tell me or a doctor sooner if anything gets worse."
        ),
        _("The repeat check is booked for %(day)s."),
    ),
    "incomplete": Verdict(
        Concern.UNKNOWN,
        _("These answers are not enough to rule out a problem."),
        _("Complete the check, or tell a doctor or health worker what you have noticed."),
        _(
            "I could not learn enough today to be sure. I will come back to finish. If you are "
            "worried, please see a doctor."
        ),
        _("Come back to complete the check. It returns to your list on %(day)s."),
    ),
    "no_signs_noticed": Verdict(
        Concern.NO_SIGNS,
        _("These answers show no clear signs of dementia."),
        _("Still tell a doctor what you have noticed: this check can miss early problems."),
        _(
            "Today's answers show no clear signs of dementia. But this check can miss early "
            "problems, so do tell a doctor what you have noticed."
        ),
        _("If you or the family are worried, refer them."),
    ),
    "no_signs": Verdict(
        Concern.NO_SIGNS,
        _("These answers show no clear signs of dementia."),
        _("If you are still worried, see a doctor anyway."),
        _(
            "Today's answers show no clear signs of dementia. If you are worried, or anything "
            "changes, tell me or see a doctor."
        ),
        _("Nothing more is needed today."),
    ),
}
WARNING_ADVICE = {
    "got_lost": _(
        "Getting lost: have them carry a card with a phone number, and go out with them."
    ),
    "fire": _("Gas or fire: be there when they cook, and fit a smoke alarm."),
    "driving": _("Driving: they should not drive until a doctor has seen them."),
    "medicines": _("Medicines: have one person hand them out, and ask a pharmacist to check them."),
    "personality": _("Personality or speech: tell the doctor, even if their memory seems fine."),
    UNSPECIFIED_SIGN: _("Tell the doctor about the warning sign, and keep them safe until then."),
}
HISTORY_ADVICE = {
    "low_mood": _("Low mood can cause changes like these, and can be treated. Tell the doctor."),
    "hallucinations": _("Seeing things: stay calm, do not argue, and tell the doctor."),
    "falls": _("Falls or a changed walk: tell a doctor, and clear what they could trip on."),
    "alcohol": _(
        "Drink can cause changes like these, and can be treated. Ask a doctor how to cut "
        "down safely."
    ),
    "sedatives": _(
        "Medicines can cause changes like these, and that can be treated. Ask a doctor before you "
        "stop any."
    ),
}
# Why the advice was given, by the code of its floor.
REASONS = {
    "rapid_decline": _("The changes came on within weeks."),
    "warning_signs": _("A warning sign was reported."),
    "hallucinations": _("They see things that are not there."),
    "much_worse": _("Compared with 10 years ago, something is much worse."),
    "iqcode": _("Taken together, the changes over 10 years are more than is usual with age."),
    "own_city": _("They could not name their own city or village."),
    "errors": _("They missed more questions than is usual with their schooling."),
    "no_words": _("They recalled none of the three words."),
    "informant_ratio": _("The changes reported are, by themselves, like those seen in dementia."),
    "likelihood_ratio": _("Taken as a whole, the answers may point to a memory problem."),
    "probability": _("At their age, dementia is fairly common in people with these answers."),
    "needs_help": _("They now need help with everyday tasks."),
    "low_mood": _("They have been low, or lost interest, for two weeks or more."),
    "history": _("Something in their recent health was marked, but not named."),
    "whereabouts": _("They could not say what this place is, or give their address."),
    "year_or_month": _("They did not know the year or the month."),
    "doubtful": _("Half of the check is missing, or cannot be relied on."),
}
# What weakened a half, and how to mend it.
DOUBTS = {
    "few_asked": (
        _("Fewer than 8 of the 11 orientation questions were asked."),
        _("Ask them the 11 questions when they are rested and willing."),
    ),
    "few_rated": (
        _("Fewer than 10 of the 16 questions about change were rated."),
        _("Have someone who knows them well answer the 16 questions about change."),
    ),
    "many_dont_knows": (
        _("Four or more questions about change were answered “Don't know”."),
        _("Ask someone who sees them more often about the answers that were not known."),
    ),
    "read_backwards": (
        _("Three or more things were rated “improved”: the scale may have been read backwards."),
        _("Look again at the answers that say “improved”. They mean better than 10 years ago."),
    ),
    "short_acquaintance": (
        _("The person who answered has known them for less than 10 years."),
        _("Have someone who knew them 10 years ago answer the questions about change."),
    ),
}
WORDS = {
    "orientation_alone": _("From their own answers alone"),
    "informant_alone": _("From the answers about them alone"),
    "unusual_at_this_age": _(
        "Changes like these are unusual at this age, and often have another cause that can be "
        "treated. So see a doctor even though the number is low."
    ),
    "low_number": _("See a doctor whatever the number says: it does not weigh every danger."),
    "too_high": _(
        "They could not see, hear or follow the questions well, so this number may be too high."
    ),
    "too_young": _("There is no number for people under 60, in whom dementia is rare."),
    "no_schooling": _("There is no number, because their years of schooling are not known."),
    "not_a_diagnosis": _(
        "This is not a diagnosis. The check can miss early or mild problems, and cannot tell "
        "one cause from another."
    ),
}


def message(answers: Answers, result: Result) -> str:
    if result.status == Status.INSUFFICIENT:
        return gettext("Too few answers can be relied on. Complete at least one half.")
    if answers.get("education_years") is None:
        return gettext(
            "education_years: not given, so there is no probability. The advice is that for "
            "10 years of schooling."
        )
    if result.probability is None:
        return gettext("age: under 60 there is advice but no probability.")
    if doubts := result.detail["doubts"]:
        return gettext("One half or both is incomplete or doubtful: %s.") % ", ".join(doubts)
    return ""
