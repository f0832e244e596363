"""What staff choose about a site's accuracy: the period, the sample and the base rates."""

from decimal import Decimal
from typing import Any

from django import forms
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

from modeling.documents import AGE_BANDS, PERCENT_LIMITS, BaseRates
from screening.records.models import Site
from screening.staff.stale import SeenForm

SEXES = {"female": _("Women"), "male": _("Men")}
FEWEST_BANDS = 3


class PeriodForm(forms.Form):
    start = forms.DateField(
        label=_("From"), required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )
    end = forms.DateField(
        label=_("To"), required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )

    def clean(self) -> None:
        start, end = self.cleaned_data.get("start"), self.cleaned_data.get("end")
        if start and end and end < start:
            self.add_error("end", _("This day is before the first one."))


class SampleForm(SeenForm):
    percent = forms.DecimalField(
        label=_("Of every 100 who are not referred, how many are invited?"),
        help_text=_("0 turns the sample off."),
        min_value=0,
        max_value=100,
        decimal_places=1,
        widget=forms.NumberInput({"class": "number"}),
    )
    clinicians_blind = forms.BooleanField(
        label=_("Clinicians record their finding before they see the scores"),
        help_text=_(
            "Slips then leave the scores out. A clinician who has seen them tends to agree with "
            "them, which flatters the check."
        ),
        required=False,
    )
    is_new_round = forms.BooleanField(
        label=_("Start a new round today"),
        help_text=_(
            "Only a person's first check of a round can be drawn. Start another to measure again, "
            "such as after a change of model."
        ),
        required=False,
    )

    def __init__(self, data: Any, site: Site) -> None:
        now = {name: getattr(site, name) for name in ("clinicians_blind", "sample_since")}
        super().__init__(data, initial=now | {"percent": Decimal(f"{100 * site.sample_share:g}")})
        if site.sample_since in (None, site.today()):
            del self.fields["is_new_round"]

    def clean_percent(self) -> float:
        if 0 < (percent := self.cleaned_data["percent"]) < 1:
            raise forms.ValidationError(_("Give 0, or from 1 to 100. For a tenth, give 10."))
        return float(percent)


class RatesForm(forms.Form):
    source = forms.CharField(
        label=_("Where they were published"),
        help_text=_("Authors, journal and year. Results and the doctor's page quote it."),
        max_length=200,
        validators=[RegexValidator(r"[\x00-\x1f]", inverse_match=True)],
        widget=forms.TextInput({"class": "wide"}),
    )

    def __init__(self, data: Any, rates: BaseRates | None) -> None:
        super().__init__(data, initial={"source": rates.source} if rates else {})
        low, high = PERCENT_LIMITS
        for sex, label in SEXES.items():
            for place, band in enumerate(AGE_BANDS):
                self.fields[f"{sex}_{place}"] = forms.FloatField(
                    label=f"{label}, {band}",
                    required=False,
                    min_value=low,
                    max_value=high,
                    initial=rates and getattr(rates, sex)[place],
                    widget=forms.NumberInput({"class": "number"}),
                )

    def bands(self) -> list[list[forms.BoundField]]:
        return [[self[f"{sex}_{place}"] for sex in SEXES] for place in range(len(AGE_BANDS))]

    def percentages(self, sex: str) -> tuple[float | None, ...]:
        return tuple(self.cleaned_data.get(f"{sex}_{place}") for place in range(len(AGE_BANDS)))

    def clean(self) -> None:
        for sex, label in SEXES.items() if not self.errors else ():
            given = list(filter(None, self.percentages(sex)))
            if len(given) < FEWEST_BANDS:
                cause = _("%(sex)s: give at least %(count)s age bands.")
                self.add_error(None, cause % {"sex": label, "count": FEWEST_BANDS})
            elif max(given) < 1:
                cause = _("%s: these look like fractions. Give percentages: 7.4, not 0.074.")
                self.add_error(None, cause % label)
            elif given[-1] < given[0]:
                cause = _("%s: the oldest have a lower rate than the youngest. Check the order.")
                self.add_error(None, cause % label)

    def rates(self) -> BaseRates:
        by_sex = {sex: self.percentages(sex) for sex in SEXES}
        return BaseRates(source=self.cleaned_data["source"], **by_sex)
