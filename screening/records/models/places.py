"""Where a programme works."""

import secrets
from datetime import date
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from questionnaires.fields import country_codes


def site_code() -> str:
    return secrets.token_urlsafe(6)


def place_id() -> int:
    """Random, so that a restore cannot give a phone's id to another place. Scripts can hold it."""
    return 2**32 + secrets.randbits(52)


@cache
def time_zones() -> set[str]:
    return available_timezones()


def validate_country(code: str) -> None:
    if code not in country_codes().values():
        raise ValidationError(_("Give a two-letter country code, such as IN, GB or US."))


def validate_time_zone(name: str) -> None:
    if name not in time_zones():
        raise ValidationError(_("Give a time zone such as Asia/Kolkata or Europe/London."))


def validate_language(code: str) -> None:
    if code not in dict(settings.LANGUAGES):
        raise ValidationError(_("Choose one of: %s.") % ", ".join(dict(settings.LANGUAGES)))


class Site(models.Model):
    name = models.CharField(_("name"), max_length=100, unique=True)
    # Names the site in its own link to the family journey.
    code = models.CharField(max_length=16, unique=True, default=site_code, editable=False)
    country = models.CharField(_("country"), max_length=2, validators=[validate_country])
    language = models.CharField(
        _("language"), max_length=10, default="en", validators=[validate_language]
    )
    time_zone = models.CharField(_("time zone"), max_length=60, validators=[validate_time_zone])
    dhis2_code = models.CharField(
        _("code in DHIS2"),
        max_length=50,
        blank=True,
        help_text=_("The code of its organisation unit, if you send reports to DHIS2."),
    )

    # Of those not referred, the share who are invited to the clinic, and the day its round began.
    sample_share = models.FloatField(default=0, editable=False)
    sample_since = models.DateField(null=True, editable=False)
    # Its clinicians record their finding before they see the scores.
    clinicians_blind = models.BooleanField(default=False, editable=False)
    base_rates = models.ForeignKey("LocalRates", models.PROTECT, null=True, editable=False)
    # A version for each form that it scores with another model than the other sites do.
    own_models = models.JSONField(default=dict, editable=False)

    class Meta:
        ordering = ["name"]
        verbose_name, verbose_name_plural = _("site"), _("sites")

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def org_unit(self) -> str:
        return self.dhis2_code or self.code

    def today(self) -> date:
        return timezone.localdate(timezone=self.zone)


def today_at(site: Site | None) -> date:
    return site.today() if site else timezone.localdate()


class PlaceInSite(models.Model):
    id = models.BigAutoField(primary_key=True, default=place_id, editable=False)
    site = models.ForeignKey(Site, models.PROTECT, verbose_name=_("site"))
    name = models.CharField(_("name"), max_length=100)

    class Meta:
        abstract = True
        ordering = ["name"]
        constraints = [models.UniqueConstraint("site", "name", name="one_%(class)s_of_a_name")]

    def __str__(self) -> str:
        return self.name


class Village(PlaceInSite):
    class Meta(PlaceInSite.Meta):
        verbose_name, verbose_name_plural = _("village"), _("villages")


class Facility(PlaceInSite):
    class Meta(PlaceInSite.Meta):
        verbose_name, verbose_name_plural = _("facility"), _("facilities")
