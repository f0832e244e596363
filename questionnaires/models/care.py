"""A visit to someone with dementia. Its topics are those of WHO's mhGAP guide."""

from django.utils.translation import gettext_lazy as _

from questionnaires import fields
from questionnaires.models.base import Questionnaire
from questionnaires.steps import ABOUT, URGENT, Part, one_each

SETBACKS = [
    ("much_worse", _("Much worse within a few weeks")),
    ("falls", _("A fall with an injury")),
    ("not_eating", _("Losing weight, or choking on food")),
    ("pain", _("Pain")),
    ("hallucinations", _("Hitting out, or seeing things that are not there")),
]
DAILY_PROBLEMS = [
    ("got_lost", _("Wandering off")),
    ("fire", _("Unsafe with fire or gas")),
    ("medicines", _("Muddled medicines")),
    ("poor_sleep", _("Poor sleep")),
    ("wetting", _("Wetting themselves")),
    ("idle", _("Nothing to do all day")),
    ("papers", _("Money and papers are not arranged")),
]
CARER_STRAIN = [
    ("cannot_go_on", _("The carer cannot go on")),
    ("low_mood", _("The carer feels low on most days")),
    ("alone", _("No one shares the care")),
]


class CareVisit(Questionnaire):
    slug = "care"
    steps = [
        URGENT,
        ABOUT,
        *one_each(Part.HEALTH, ["setbacks", "daily_problems", "carer_strain"]),
        *one_each(Part.CLOSING, ["harm"], is_confidential=True),
    ]

    setbacks = fields.Signs(
        _("Has any of this happened since the last visit?"),
        short=_("Setbacks"),
        help_text=_("If this is the first, think of the last 3 months."),
        options=SETBACKS,
    )
    daily_problems = fields.Signs(
        _("Is any of this a problem at home?"), short=_("Problems at home"), options=DAILY_PROBLEMS
    )
    carer_strain = fields.Signs(
        _("How is the person who looks after them?"), short=_("The carer"), options=CARER_STRAIN
    )
    harm = fields.YesNo(
        _("For you alone: have you seen signs of harm?"),
        short=_("Signs of harm"),
        help_text=_("Being hit, tied, shut in or left without food. Do not read this out."),
        column=False,
    )

    class Meta(Questionnaire.Meta):
        verbose_name = _("Care visit")
