"""Model versions: upload one, compare it with the one in use, activate it, or go back."""

import json
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from modeling.catalogue import MAX_BYTES, Model, ModelError, bundled, parse
from screening import instruments
from screening.records import model_versions
from screening.records.models import ModelVersion, Site
from screening.records.permissions import Permission
from screening.review.model_preview import preview
from screening.staff.access import StaffRequest, requires

TRAINED = {form: instrument.title for form, instrument in instruments.TRAINED.items()}
FIGURES = {
    "people": _("People"),
    "examined": _("Examined"),
    "cases": _("With dementia"),
    "accuracy": _("Accuracy"),
    "sensitivity": _("Sensitivity"),
    "specificity": _("Specificity"),
    "see_doctor_sensitivity": _("Sensitivity of “see a doctor”"),
    "see_doctor_specificity": _("Specificity of “see a doctor”"),
    "auc": _("AUC"),
    "brier": _("Brier score (lower is better)"),
    "brier_before": _("Brier score on the same people before"),
    "auc_age_alone": _("AUC of age alone"),
    "auc_logistic": _("AUC of logistic regression"),
    "auc_later_cycles": _("AUC on later survey cycles"),
    "probability_over_base_rate": _("Mean probability ÷ base rate"),
}


class UploadForm(forms.Form):
    form = forms.ChoiceField(label=_("Form"), choices=TRAINED)
    file = forms.FileField(
        label=_("The model.json that train or calibrate wrote"),
        widget=forms.FileInput({"accept": ".json"}),
    )


class WhereForm(forms.Form):
    site = forms.ModelChoiceField(
        Site.objects.all(),
        label=_("Site"),
        required=False,
        empty_label=_("All sites with no model of their own"),
    )


class ActivationForm(forms.Form):
    sure = forms.BooleanField(
        label=_("Score every new screening with this model"),
        error_messages={"required": _("Tick the box to go ahead.")},
    )


def side_by_side(*models: Model) -> list[tuple[Any, list[str]]]:
    names = dict.fromkeys(name for model in models for name in model.figures)
    return [
        (
            FIGURES.get(name, name),
            [
                f"{round(model.figures[name], 3):,g}" if name in model.figures else "–"
                for model in models
            ],
        )
        for name in names
    ]


@requires(Permission.MANAGE_MODELS)
def versions(request: StaffRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        content = form.cleaned_data["file"].read(MAX_BYTES + 1)
        try:
            model = parse(form.cleaned_data["form"], content)
        except ModelError as error:
            form.add_error("file", str(error))
        else:
            stored = model_versions.store(model=model, actor=request.user)
            return redirect("review:model", stored.form, stored.pk)
    uploads = ModelVersion.objects.defer("document", "card").order_by("-uploaded_at")
    sites = Site.objects.all()
    groups = [
        {
            "form": slug,
            "label": label,
            "bundled": bundled(slug),
            "active": model_versions.active_model(slug),
            "uploads": [
                (upload, [site for site in sites if site.own_models.get(slug) == upload.version])
                for upload in uploads.filter(form=slug)
            ],
        }
        for slug, label in TRAINED.items()
    ]
    return render(request, "review/models.html", {"form": form, "groups": groups})


@requires(Permission.MANAGE_MODELS)
def version(request: StaffRequest, slug: str, model_id: int | None = None) -> HttpResponse:
    """Without an id, the bundled model, which is for all sites or none."""
    if slug not in TRAINED:
        raise Http404
    chosen = None if model_id is None else get_object_or_404(ModelVersion, form=slug, pk=model_id)
    asked = request.GET.get("site", chosen.site_id) if chosen else None
    if not (where := WhereForm({"site": asked})).is_valid():
        raise Http404
    site = where.cleaned_data["site"]
    is_its_own = bool(chosen and site and site.own_models.get(slug) == chosen.version)
    is_undo = "undo" in request.POST
    form = ActivationForm(request.POST if request.method == "POST" and not is_undo else None)
    refusal = model_versions.refusal_of(slug, chosen, site)
    if is_undo:
        # Sent twice, or from an old page, it must not undo another model.
        return activated(request, slug, None, site) if is_its_own else redirect("review:models")
    if form.is_valid() and not refusal:
        return activated(request, slug, chosen, site)
    rates = site.base_rates_id if site else None
    model = model_versions.model_of(slug, chosen.version if chosen else None, rates)
    active = model_versions.active_model(slug, site.pk if site else None)
    models = [model] if model.version == active.version else [model, active]
    context = {"form": form, "models": models, "figures": side_by_side(*models), "refusal": refusal}
    context |= {"chosen": chosen, "where": where, "site": site, "is_its_own": is_its_own}
    if len(models) > 1 and not refusal:
        context["preview"] = preview(slug, chosen, site)
    return render(request, "review/model.html", context)


def activated(
    request: StaffRequest, slug: str, chosen: ModelVersion | None, site: Site | None
) -> HttpResponse:
    try:
        model_versions.activate(form=slug, chosen=chosen, site=site, actor=request.user)
    except ModelError as error:
        messages.warning(request, str(error))
    else:
        now = model_versions.active_model(slug, site.pk if site else None).version
        message = _("%s now scores new screenings. Phones get it at their next sync.") % now
        messages.success(request, f"{site}: {message}" if site else message)
    return redirect("review:models")


@requires(Permission.MANAGE_MODELS)
def document(request: StaffRequest, slug: str, model_id: int) -> HttpResponse:
    stored = get_object_or_404(ModelVersion, form=slug, pk=model_id)
    return attachment("model.json", json.dumps(stored.document), "application/json")


@requires(Permission.MANAGE_MODELS)
def card(request: StaffRequest, slug: str, model_id: int) -> HttpResponse:
    stored = get_object_or_404(ModelVersion.objects.exclude(card=""), form=slug, pk=model_id)
    return attachment("card.md", stored.card, "text/markdown; charset=utf-8")


def attachment(name: str, content: str, content_type: str) -> HttpResponse:
    disposition = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(content, content_type, headers=disposition)
