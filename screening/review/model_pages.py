"""Model versions: upload one, compare it with the one in use, activate it, or go back."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from modeling.catalogue import MAX_BYTES, Model, ModelError, bundled
from screening import instruments
from screening.records import model_versions
from screening.records.models import ModelVersion
from screening.records.permissions import Permission
from screening.staff.access import StaffRequest, requires

TRAINED = {form: instrument.title for form, instrument in instruments.TRAINED.items()}
FIGURES = {
    "people": _("People"),
    "cases": _("With dementia"),
    "accuracy": _("Accuracy"),
    "sensitivity": _("Sensitivity"),
    "specificity": _("Specificity"),
    "see_doctor_sensitivity": _("Sensitivity of “see a doctor”"),
    "see_doctor_specificity": _("Specificity of “see a doctor”"),
    "auc": _("AUC"),
    "brier": _("Brier score (lower is better)"),
    "auc_age_alone": _("AUC of age alone"),
    "auc_logistic": _("AUC of logistic regression"),
    "auc_later_cycles": _("AUC on later survey cycles"),
    "probability_over_base_rate": _("Mean probability ÷ base rate"),
}


class UploadForm(forms.Form):
    form = forms.ChoiceField(label=_("Form"), choices=TRAINED)
    file = forms.FileField(
        label=_("The model.json that train wrote"), widget=forms.FileInput({"accept": ".json"})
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
            stored = model_versions.store(
                form=form.cleaned_data["form"], content=content, actor=request.user
            )
        except ModelError as error:
            form.add_error("file", str(error))
        else:
            return redirect("review:model", stored.form, stored.pk)
    uploads = ModelVersion.objects.defer("document").order_by("-uploaded_at")
    groups = [
        {
            "form": slug,
            "label": label,
            "bundled": bundled(slug),
            "active": model_versions.active_model(slug),
            "uploads": uploads.filter(form=slug),
        }
        for slug, label in TRAINED.items()
    ]
    return render(request, "review/models.html", {"form": form, "groups": groups})


@requires(Permission.MANAGE_MODELS)
def version(request: StaffRequest, slug: str, model_id: int | None = None) -> HttpResponse:
    """Without an id, the bundled model."""
    if slug not in TRAINED:
        raise Http404
    chosen = None if model_id is None else get_object_or_404(ModelVersion, form=slug, pk=model_id)
    model = model_versions.model_of(slug, chosen.version if chosen else None)
    form = ActivationForm(request.POST if request.method == "POST" else None)
    refusal = model_versions.refusal_of(model)
    if form.is_valid() and not refusal:
        model_versions.activate(form=slug, chosen=chosen, actor=request.user)
        message = _("%s now scores new screenings. Phones get it at their next sync.")
        messages.success(request, message % model.version)
        return redirect("review:models")
    active = model_versions.active_model(slug)
    models = [model] if model.version == active.version else [model, active]
    context = {"form": form, "models": models, "figures": side_by_side(*models), "refusal": refusal}
    return render(request, "review/model.html", context)
