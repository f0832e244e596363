"""Records that sync refused. Each waits here, and on its phone, until the worker mends it."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from screening.records import scope, services
from screening.records.models import Person
from screening.records.permissions import Permission
from screening.review.people.erasure import ErasureForm
from screening.staff.access import StaffRequest, requires
from screening.staff.listing import Filters, choice, page_of


class RejectedFilters(Filters):
    worker = choice(_("Health worker"), "phone__worker")


@requires(Permission.VIEW_RECORDS)
def records(request: StaffRequest) -> HttpResponse:
    filters = RejectedFilters(
        request, scope.rejected_records_of(request.user).order_by("-received_at", "pk")
    )
    page = page_of(request, filters.matching, lambda rows: rows.select_related("phone__worker"))
    return render(request, "review/rejected_records.html", {"filters": filters, "page": page})


@requires(Permission.VIEW_RECORDS)
def record(request: StaffRequest, receipt_id: UUID) -> HttpResponse:
    receipt = get_object_or_404(scope.rejected_records_of(request.user), pk=receipt_id)
    person = Person.objects.filter(pk__in=[receipt.person_id]).first()
    form = None
    # Anyone who is registered is erased from their own page.
    if request.user.can(Permission.ERASE) and receipt.person_id and not person:
        form = ErasureForm(request.POST if request.method == "POST" else None)
        if form.is_valid():
            services.erase_unregistered(person_id=receipt.person_id, actor=request.user)
            messages.success(request, _("Erased. Phones forget them at their next sync."))
            return redirect("review:rejected_records")
    content = dict(receipt.rejected_record or {})
    answers = content.pop("answers") if isinstance(content.get("answers"), dict) else {}
    rows = [*content.items(), *answers.items()]
    context = {"receipt": receipt, "person": person, "form": form, "content": rows}
    return render(request, "review/rejected_record.html", context)
