"""Sites: each one's link for families, and setting them up from a spreadsheet."""

import csv

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from modeling.tables import TableError
from screening.records import scope
from screening.records.models import Account, Facility, Site, Village
from screening.records.permissions import Permission
from screening.review.accounts.setup_sheet import COLUMNS, Setup
from screening.review.accounts.sign_in import qr_code
from screening.staff.access import StaffRequest, requires
from screening.staff.listing import page_of

FAULTS_SHOWN = 100
EXAMPLE = [
    ["North Block", "IN", "en", "Asia/Kolkata", "Hill Village", "District Hospital", "", "", ""],
    ["North Block", "", "", "", "Lake Village", "", "worker1", "First Worker", "worker"],
    ["North Block", "", "", "", "", "", "reviewer1", "First Reviewer", "reviewer"],
    ["North Block", "", "", "", "", "District Hospital", "doctor1", "First Doctor", "clinician"],
]


class SheetForm(forms.Form):
    file = forms.FileField(
        label=_("The spreadsheet"),
        help_text=_("CSV or XLSX, up to 5,000 rows and 2 MB."),
        widget=forms.FileInput({"accept": ".csv,.xlsx"}),
    )


@requires(Permission.VIEW_RECORDS)
def sites(request: StaffRequest) -> HttpResponse:
    page = page_of(
        request, scope.sites_of(request.user), lambda rows: rows.annotate(villages=Count("village"))
    )
    return render(request, "review/sites.html", {"page": page})


@requires(Permission.VIEW_RECORDS)
def site(request: StaffRequest, site_id: int) -> HttpResponse:
    site = get_object_or_404(scope.sites_of(request.user), pk=site_id)
    link = request.build_absolute_uri(reverse("family:site", args=[site.code]))
    return render(request, "review/site.html", {"site": site, "link": link, "qr": qr_code(link)})


def report_added(request: StaffRequest, setup: Setup) -> None:
    message = _(
        "Added: %(sites)s sites, %(villages)s villages, %(facilities)s facilities, "
        "%(accounts)s accounts."
    )
    kinds = {"sites": Site, "villages": Village, "facilities": Facility, "accounts": Account}
    messages.success(
        request, message % {name: len(setup.new[kind]) for name, kind in kinds.items()}
    )
    if granted := sorted(f"{account.username} ({place})" for account, place in setup.granted):
        message = _(
            "These people already had an account, and now also have the site or facility shown: "
            "%s. If it was taken away on purpose, take it away again and mend the sheet."
        )
        messages.warning(request, message % ", ".join(granted))
    if setup.ignored:
        messages.warning(request, _("Columns not used: %s.") % ", ".join(setup.ignored)[:200])


@requires(Permission.MANAGE_SITES)
def set_up(request: StaffRequest) -> HttpResponse:
    form = SheetForm(request.POST, request.FILES) if request.method == "POST" else SheetForm()
    faults = []
    if form.is_valid():
        try:
            setup = Setup(form.cleaned_data["file"])
        except TableError as error:
            form.add_error("file", error.translated(gettext))
        else:
            if not (faults := setup.faults):
                setup.save(request.user)
                report_added(request, setup)
                if setup.new[Account]:
                    return redirect(reverse("review:accounts", query={"state": "invited"}))
                return redirect("review:sites")
    context = {"form": form, "faults": faults[:FAULTS_SHOWN], "fault_count": len(faults)}
    return render(request, "review/set_up.html", context)


@requires(Permission.MANAGE_SITES)
def example_sheet(request: StaffRequest) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="set-up.csv"'}
    response = HttpResponse("\N{BYTE ORDER MARK}", "text/csv; charset=utf-8", headers=headers)
    csv.writer(response).writerows([COLUMNS, *EXAMPLE])
    return response
