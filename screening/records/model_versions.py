"""Which model scores a form at a site, with which base rates, and changing either."""

from collections.abc import Collection
from functools import lru_cache

from django.db import transaction
from django.utils.translation import gettext as _

from modeling.catalogue import Model, ModelError, parse
from modeling.documents import BaseRates, rates_key, without_rates
from screening.instruments import INSTRUMENTS, TRAINED
from screening.records import audit, bulk
from screening.records.actions import Action
from screening.records.models import Account, LocalRates, ModelVersion, Site


@lru_cache(maxsize=256)
def rates_of(key: str | None) -> BaseRates | None:
    """A key is a digest of its rates, so they never change."""
    return BaseRates.model_validate(LocalRates.objects.get(pk=key).document) if key else None


@lru_cache(maxsize=32)
def model_of(form: str, version: str | None, rates: str | None = None) -> Model:
    """A stored model, or for None the bundled one, as it scores at a site with those rates."""
    if rates:
        model = model_of(form, version)
        # A calibration has made up for the rates that it was fitted against, so it keeps them.
        if form not in TRAINED or model.is_calibrated:
            return model
        return parse(form, model.document | {"base_rates": rates_of(rates)})
    if version is None:
        return INSTRUMENTS[form].bundled_model()
    return parse(form, ModelVersion.objects.get(version=version).document)


def model_named(form: str, version: str | None) -> Model | None:
    """The one that gave a result. None once a release has replaced the bundled model."""
    if version is None:
        return None
    plain = without_rates(version)
    if plain == model_of(form, None).version:
        return model_of(form, None, rates_key(version))
    stored = ModelVersion.objects.filter(version__in=[version, plain])
    name = max(stored.values_list("version", flat=True), key=len, default=None)
    return model_of(form, name, rates_key(version)) if name else None


def overrides_rates(model: Model, site: Site) -> bool:
    """Whether it would score by the rates of its calibration, and not by the site's own."""
    return model.is_calibrated and site.base_rates_id not in (None, rates_key(model.version))


class ActiveModels:
    """Reads what is active once, for a request that may score at several sites."""

    def __init__(self, site_ids: Collection[int | None] = ()) -> None:
        active = bulk.rows("SELECT form, version FROM records_modelversion WHERE is_active", [])
        self.versions: dict[str, str] = dict(active)
        self.sites: dict[int | None, Site] = {}
        self._read(site_ids)

    def _read(self, site_ids: Collection[int | None]) -> None:
        unread = {pk for pk in site_ids if pk is not None and pk not in self.sites}
        self.sites |= {site.pk: site for site in bulk.select(Site, "id", unread)}

    def at(self, form: str, site_id: int | None) -> Model:
        self._read([site_id])
        if not (site := self.sites.get(site_id)):
            return model_of(form, self.versions.get(form))
        version = site.own_models.get(form) or self.versions.get(form)
        model = model_of(form, version, site.base_rates_id)
        # The model of all sites may have been activated while this one still had its own.
        if form in TRAINED and overrides_rates(model, site):
            return model_of(form, None, site.base_rates_id)
        return model


def active_model(form: str, site_id: int | None = None) -> Model:
    return ActiveModels().at(form, site_id)


def keep(rates: BaseRates | None) -> str | None:
    if rates is None:
        return None
    LocalRates.objects.get_or_create(pk=rates.key, defaults={"document": rates.model_dump()})
    return rates.key


@transaction.atomic
def store(
    *, model: Model, actor: Account, site: Site | None = None, card: str = ""
) -> ModelVersion:
    """Keeps a model for comparison. It scores nothing until it is activated."""
    keep(model.base_rates)
    fields = {"form": model.document["form"], "document": model.document, "card": card}
    stored, _is_new = ModelVersion.objects.get_or_create(
        version=model.version, defaults={**fields, "site": site}
    )
    audit.log(actor, Action.UPLOAD_MODEL, stored.version)
    return stored


def sites_reached(form: str, site: Site | None) -> list[Site]:
    """By an activation for that site or, with None, for all that have no model of their own."""
    return [site] if site else [each for each in Site.objects.all() if form not in each.own_models]


def refusal_of(form: str, chosen: ModelVersion | None, site: Site | None) -> str:
    """Why the model may not be activated; empty if it may."""
    model = model_of(form, chosen.version if chosen else None)
    if features := ", ".join(model.wrong_way()):
        return _("This model cannot be used: a worse answer lowers its result, on %s.") % features
    if chosen and chosen.site and not site:
        return _("It was calibrated for %s, so activate it for one site at a time.") % chosen.site
    for each in sites_reached(form, site) if model.is_calibrated else ():
        # A site's own candidate must not bring back rates that the site has since removed.
        is_outdated = (
            chosen is not None
            and chosen.site_id == each.pk
            and not each.base_rates_id
            and active_model(form, each.pk).base_rates != model.base_rates
        )
        if overrides_rates(model, each) or is_outdated:
            cause = _(
                "It was calibrated against other base rates than those of %s. Calibrate again."
            )
            return cause % each
    return ""


@transaction.atomic
def activate(
    *, form: str, chosen: ModelVersion | None, site: Site | None = None, actor: Account
) -> None:
    """
    None takes a site back to the model of all sites, or all sites back to the bundled model.
    Stored results keep the version that made them.
    """
    site = site and Site.objects.select_for_update().get(pk=site.pk)
    if refusal := refusal_of(form, chosen, site):
        raise ModelError(refusal)
    if site:
        site.own_models.pop(form, None)
        site.own_models |= {form: chosen.version} if chosen else {}
        site.save(update_fields=["own_models"])
    else:
        versions = ModelVersion.objects.filter(form=form)
        versions.update(is_active=False)
        if chosen:
            versions.filter(pk=chosen.pk).update(is_active=True)
    version = active_model(form, site.pk if site else None).version
    audit.log(actor, Action.ACTIVATE_MODEL, version, detail=site.name[:60] if site else "")


@transaction.atomic
def set_rates(*, site: Site, rates: BaseRates | None, actor: Account) -> None:
    """None goes back to the published rates of each person's country."""
    site = Site.objects.select_for_update().get(pk=site.pk)
    for model in (active_model(form, site.pk) for form in TRAINED):
        if model.is_calibrated and model.base_rates != rates:
            cause = _(
                "%s was calibrated against the present rates. Stop using it at this site first, "
                "then change the rates and calibrate again."
            )
            raise ModelError(cause % model.version)
    site.base_rates_id = keep(rates)
    site.save(update_fields=["base_rates"])
    audit.log(actor, Action.SET_BASE_RATES, site)
