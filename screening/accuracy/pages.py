"""A site's accuracy page and its report, its sample, its base rates and its calibration."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from modeling.catalogue import ModelError
from screening.accuracy import presenters, stard
from screening.accuracy.forecast import outlooks
from screening.accuracy.forms import PeriodForm, RatesForm, SampleForm
from screening.accuracy.study import Study
from screening.instruments import MAIN
from screening.records import audit, model_versions, sample_settings, scope
from screening.records.actions import Action
from screening.records.models import Job, Site
from screening.records.models.places import today_at
from screening.records.permissions import Permission
from screening.records.services import CHANGED_SINCE
from screening.staff import tasks
from screening.staff.access import StaffRequest, requires

LISTED = 5


def site_of(request: StaffRequest, site_id: int) -> Site:
    return get_object_or_404(scope.sites_of(request.user), pk=site_id)


def period_of(request: StaffRequest, site: Site) -> PeriodForm:
    """Unless she says otherwise, the sample's present round."""
    return PeriodForm(request.GET if "start" in request.GET else {"start": site.sample_since})


@requires(Permission.VIEW_REPORTS)
def sites(request: StaffRequest) -> HttpResponse:
    own = scope.sites_of(request.user)
    if len(own) == 1:
        return redirect("data:accuracy", own[0].pk)
    return render(request, "review/accuracy/sites.html", {"sites": own})


@requires(Permission.VIEW_REPORTS)
def accuracy(request: StaffRequest, site_id: int) -> HttpResponse:
    site = site_of(request, site_id)
    period = period_of(request, site)
    context = {"site": site, "period": period}
    if period.is_valid():
        context |= presenters.results(Study(site, **period.cleaned_data))
    context["model"] = model_versions.active_model(MAIN.slug, site.pk)
    context["candidates"] = site.candidates.defer("document", "card").order_by("-pk")[:LISTED]
    return render(request, "review/accuracy/page.html", context)


@requires(Permission.VIEW_REPORTS)
def report(request: StaffRequest, site_id: int) -> HttpResponse:
    site = site_of(request, site_id)
    if not (period := period_of(request, site)).is_valid():
        return redirect("data:accuracy", site.pk)
    content = stard.report_pdf(Study(site, **period.cleaned_data))
    audit.log(request.user, Action.ACCURACY_REPORT, site)
    disposition = f'attachment; filename="memorycheck-accuracy-{today_at(site)}.pdf"'
    return HttpResponse(content, "application/pdf", headers={"Content-Disposition": disposition})


@requires(Permission.MANAGE_MODELS)
@require_POST
def calibrate(request: StaffRequest, site_id: int) -> HttpResponse:
    site = site_of(request, site_id)
    if not (period := period_of(request, site)).is_valid():
        return redirect("data:accuracy", site.pk)
    days = {name: str(day or "") for name, day in period.cleaned_data.items()}
    return tasks.start(request, Job.Name.CALIBRATE, Action.CALIBRATE, site=site.pk, **days)


@requires(Permission.MANAGE_SITES)
def sample(request: StaffRequest, site_id: int) -> HttpResponse:
    site = site_of(request, site_id)
    form = SampleForm(request.POST if request.method == "POST" else None, site)
    if form.is_stale():
        messages.warning(request, CHANGED_SINCE)
        return redirect("data:accuracy_sample", site.pk)
    if form.is_valid():
        del form.cleaned_data["seen"]
        share = round(form.cleaned_data.pop("percent") / 100, 3)
        sample_settings.change(site=site, share=share, actor=request.user, **form.cleaned_data)
        messages.success(request, _("Saved. It applies to checks that arrive from now on."))
        return redirect("data:accuracy_sample", site.pk)
    context = {"site": site, "form": form, "outlooks": outlooks(site)}
    return render(request, "review/accuracy/sample.html", context)


@requires(Permission.MANAGE_MODELS)
def base_rates(request: StaffRequest, site_id: int) -> HttpResponse:
    site = site_of(request, site_id)
    is_removal = "remove" in request.POST
    given = request.POST if request.method == "POST" and not is_removal else None
    form, refusal = RatesForm(given, model_versions.rates_of(site.base_rates_id)), ""
    if is_removal or form.is_valid():
        try:
            rates = None if is_removal else form.rates()
            model_versions.set_rates(site=site, rates=rates, actor=request.user)
        except ModelError as error:
            refusal = str(error)
        else:
            messages.success(request, _("Saved. Phones get the rates at their next sync."))
            return redirect("data:accuracy", site.pk)
    context = {"site": site, "form": form, "refusal": refusal}
    return render(request, "review/accuracy/rates.html", context)
