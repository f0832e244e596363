"""Looking ahead: the UK Biobank Dementia Risk Score's questions, and the prevention plan's."""

from django.utils.translation import gettext_lazy as _

from questionnaires import fields
from questionnaires.models.base import Questionnaire
from questionnaires.steps import ABOUT, URGENT, Part, one_each

HISTORY = one_each(Part.HEALTH, ["diabetes", "hypertension", "high_cholesterol", "depression"])


class HealthHistory(Questionnaire):
    """What both the future risk and the plan need to know."""

    journey_keys = {"depression": "depression_ever"}
    implied_by = {"depression": "depression"}

    diabetes = fields.YesNo(_("Do they have diabetes?"), short=_("Diabetes"))
    hypertension = fields.YesNo(
        _("Do they have high blood pressure?"),
        short=_("High blood pressure"),
        help_text=_("Choose yes even if medicine now controls it."),
    )
    high_cholesterol = fields.YesNo(
        _("Do they have high cholesterol?"),
        short=_("High cholesterol"),
        help_text=_("Choose yes even if medicine now controls it."),
    )
    depression = fields.YesNo(_("Have they ever had depression?"), short=_("Depression, ever"))

    class Meta(Questionnaire.Meta):
        abstract = True


class FutureRisk(HealthHistory):
    slug = "future"
    steps = [
        URGENT,
        ABOUT,
        *HISTORY,
        *one_each(Part.HEALTH, ["stroke", "parent_dementia", "lives_alone", "deprived", "apoe4"]),
    ]

    stroke = fields.YesNo(
        _("Have they ever had a stroke or a mini-stroke (TIA)?"), short=_("Stroke or TIA")
    )
    parent_dementia = fields.YesNo(
        _("Did their mother or father have dementia?"), short=_("A parent had dementia")
    )
    lives_alone = fields.YesNo(_("Do they live alone?"), short=_("Lives alone"))
    deprived = fields.YesNo(
        _("Do they live in one of the poorest areas of the country?"),
        short=_("Lives in a poor area"),
        help_text=_("That is, among the poorest one in five."),
    )
    apoe4 = fields.YesNo(
        _("Has a gene test shown that they carry APOE4?"),
        short=_("Carries APOE4"),
        help_text=_("Most people have never had this test. There is no need to get one."),
        options=[(1, _("Tested: they carry it")), (0, _("Tested: they do not"))],
        unknown=_("Not tested"),
    )

    class Meta(Questionnaire.Meta):
        verbose_name = _("The next 14 years")


class PreventionPlan(HealthHistory):
    slug = "plan"
    steps = [URGENT, ABOUT, *HISTORY, *one_each(Part.HEALTH, ["everyday_factors"])]

    everyday_factors = fields.Signs(
        _("Is any of this true for them?"),
        short=_("Everyday life"),
        help_text=_("No one is to blame for any of these. They show where a change may help."),
        options=[
            ("hearing", _("Trouble hearing, with no hearing aid that helps")),
            ("sight", _("Trouble seeing, not yet treated")),
            ("smoking", _("Smokes or uses tobacco")),
            ("alcohol", _("Has more than two alcoholic drinks on most days")),
            ("inactive", _("Walks or exercises for less than 20 minutes on most days")),
            ("isolated", _("Goes most days without company")),
            ("head_injury", _("Has had falls, or rides without a helmet")),
            ("air", _("Often breathes cooking smoke or heavy traffic fumes")),
            ("weight", _("Is very overweight")),
        ],
    )

    class Meta(Questionnaire.Meta):
        verbose_name = _("Prevention plan")
