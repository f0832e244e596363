"""Ending what an account was allowed: its sessions, links, phones' sign-ins and files."""

from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext as _

from screening import jobs
from screening.records import lists
from screening.records.models import Account, Job, Person, StoredFile
from screening.records.stored_files import delete_files


def end_sign_ins(accounts: QuerySet[Account]) -> None:
    """Every session, link and phone needs the password again. Queued visits still come in."""
    accounts.update(access_changed_at=timezone.now())


@transaction.atomic
def withdraw_files(accounts: QuerySet[Account]) -> None:
    """Their exports and uploads were made with rights that they may no longer have."""
    for job in Job.objects.filter(owner__in=accounts, state__in=Job.UNFINISHED).order_by("pk"):
        jobs.cancel(job)
    delete_files(StoredFile.objects.filter(owner__in=accounts))


def ask_for_hand_over(request: HttpRequest, accounts: QuerySet[Account]) -> None:
    stranded = lists.without_worker(Person.objects.all())
    for account in accounts:
        if count := stranded.filter(worker=account).count():
            message = _("People whom %(worker)s can no longer visit: %(count)s.")
            messages.warning(
                request,
                format_html(
                    '{} <a href="{}">{}</a>',
                    message % {"worker": account, "count": count},
                    reverse("review:worker", args=[account.pk]),
                    _("Hand them over"),
                ),
            )
