"""Which model scores a form now, and changing it."""

from functools import lru_cache

from django.db import transaction
from django.utils.translation import gettext as _

from modeling.catalogue import Model, ModelError, parse
from screening.instruments import INSTRUMENTS
from screening.records import audit
from screening.records.actions import Action
from screening.records.models import Account, ModelVersion


@lru_cache(maxsize=8)
def model_of(form: str, version: str | None) -> Model:
    """An uploaded model, or for None the bundled one."""
    if version is None:
        return INSTRUMENTS[form].bundled_model()
    return parse(form, ModelVersion.objects.get(version=version).document)


def active_models(*forms: str) -> dict[str, Model]:
    versions = dict(ModelVersion.objects.filter(is_active=True).values_list("form", "version"))
    return {form: model_of(form, versions.get(form)) for form in forms}


def active_model(form: str) -> Model:
    return active_models(form)[form]


@transaction.atomic
def store(*, form: str, content: bytes, actor: Account) -> ModelVersion:
    """Keeps a model.json for comparison. It scores nothing until it is activated."""
    model = parse(form, content)
    stored, _is_new = ModelVersion.objects.get_or_create(
        version=model.version, defaults={"form": form, "document": model.document}
    )
    audit.log(actor, Action.UPLOAD_MODEL, stored.version)
    return stored


def refusal_of(model: Model) -> str:
    """Why the model may not be activated; empty if it may."""
    features = ", ".join(model.wrong_way())
    cause = _("This model cannot be used: a worse answer lowers its result, on %s.")
    return features and cause % features


@transaction.atomic
def activate(*, form: str, chosen: ModelVersion | None, actor: Account) -> None:
    """None goes back to the bundled model. Stored results keep the version that made them."""
    model = model_of(form, chosen.version if chosen else None)
    if refusal := refusal_of(model):
        raise ModelError(refusal)
    versions = ModelVersion.objects.filter(form=form)
    versions.update(is_active=False)
    if chosen:
        versions.filter(pk=chosen.pk).update(is_active=True)
    audit.log(actor, Action.ACTIVATE_MODEL, model.version)
