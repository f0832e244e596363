"""Every address in the URL table against every role. A new one is for admins until listed."""

import re
from typing import NamedTuple
from uuid import uuid4

import pytest
from django.db import transaction
from django.test import Client
from django.urls import get_resolver
from django.utils.regex_helper import normalize

from modeling.catalogue import bundled
from screening import jobs
from screening.records.models import AuditEvent, ModelVersion, Phone, Receipt, UnplacedFinding
from tests.support import factories
from tests.support.answers import memory_answers
from tests.support.jobs import run_waiting_jobs

pytestmark = [pytest.mark.review, pytest.mark.clinic, pytest.mark.slow]

SECRET = "Hiddenname"
# These need no session. What they guard, they guard by a private link or a phone's own secret.
OPEN = (
    r"family:.*|api/.*|field/api/.*|field:(app|pack|service_worker|manifest)|set_language"
    r"|admin:login|review:(sign_in|second_factor|choose_password)"
)
ANY_STAFF = r"review:(today|sign_out)|admin:logout"
WORKERS = r"field:enrol"
CLINICIANS = r"clinic:.*"
REVIEWERS = (
    r"data:(?!accuracy_sample|calibrate|base_rates).*|field:rescue"
    r"|review:(search|queue|screenings?|pdf|correct|referrals?|overdue|person|decline_invitation"
    r"|edit_person|merge|rejected_records?|workers?|sites?|people|whereabouts|refer|outcome"
    r"|change_referral|finding|end_need|choose|accept|undo|move_screening|align|told"
    r"|unplaced_findings?|called)"
)
# The parameters that name a record of one site, or of one owner.
SCOPED = {"screening_id", "person_id", "receipt_id", "account_id", "phone_id", "site_id", "pk"}
SCOPED |= {"referral_id", "fact_id", "unplaced_id"}


class Address(NamedTuple):
    name: str
    template: str
    parameters: list[str]

    def among(self, names):
        return re.fullmatch(names, self.name) or re.fullmatch(names, self.template)

    def admits(self, role):
        if self.among(OPEN):
            return True
        if self.among(WORKERS):
            return role == "worker"
        if self.among(CLINICIANS):
            return role == "clinician"
        if role == "clinician":
            return bool(self.among(ANY_STAFF))
        least = (
            "worker" if self.among(ANY_STAFF) else "reviewer" if self.among(REVIEWERS) else "admin"
        )
        ranks = ["nobody", "worker", "reviewer", "admin"]
        return ranks.index(role) >= ranks.index(least)


def addresses(patterns, prefix="", namespace=""):
    for pattern in patterns:
        expression = prefix + pattern.pattern.regex.pattern.removeprefix("^")
        if hasattr(pattern, "url_patterns"):
            inner = f"{namespace}{pattern.namespace}:" if pattern.namespace else namespace
            yield from addresses(pattern.url_patterns, expression, inner)
        else:
            template, parameters = normalize(expression.replace("|docs/?", ""))[0]
            yield Address(f"{namespace}{pattern.name}", template, parameters)


ADDRESSES = list(addresses(get_resolver().url_patterns))


@pytest.fixture
def ids(site, visit, worker, reviewer, admin):
    """A value for every parameter in the URL table. A new parameter fails until it has one."""
    screening = visit(memory_answers(urgent_signs="danger"), name=SECRET)
    referral = factories.make_referral(screening, facility=site.facility_set.get())
    phone = Phone.objects.create(worker=worker, key=b"k" * 32)
    receipt = Receipt.objects.create(
        id=uuid4(), phone=phone, rejected_because=SECRET, rejected_record={"name": SECRET}
    )
    model = bundled("memory")
    stored = ModelVersion.objects.create(version="memory-x", form="memory", document=model.document)
    job = jobs.enqueue("export", owner=reviewer.account, choices={}, kind="csv", identified=True)
    run_waiting_jobs()
    unplaced = UnplacedFinding.objects.create(
        **{"code": "9XX9XX", "age": 80, "sex": "male", "day": site.today()},
        facility=referral.facility,
        clinician=factories.AccountFactory(role="clinician"),
        versions=[{"assessment": {"value": "none", "note": SECRET}}],
    )
    return {
        **dict.fromkeys(["unplaced_id", "key"], unplaced.pk),
        "screening_id": screening.pk,
        "person_id": screening.person_id,
        "referral_id": referral.pk,
        "fact_id": referral.pk,
        "queue": "urgent",
        "figure": "urgent",
        "chart": "worker",
        "receipt_id": receipt.pk,
        "account_id": worker.pk,
        "phone_id": phone.pk,
        "site_id": site.pk,
        "pk": job.pk,
        "file_id": job.files.earliest("expires_at").pk,
        "model_id": stored.pk,
        "code": site.code,
        "country": "GB",
        "language": "en",
        "app_label": "records",
        **dict.fromkeys(["slug", "form"], "memory"),
        "object_id": 1,
        **dict.fromkeys(["token", "uidb64", "url"], "unknown"),
    }


def replies(client, ids):
    """Each address by GET and by POST, each on the same records."""
    cookies = str(client.cookies.get("sessionid") and client.cookies["sessionid"].value)
    for address in ADDRESSES:
        for method in (client.get, client.post):
            client.cookies["sessionid"] = cookies
            with transaction.atomic():
                response = method("/" + address.template % ids)
                response.body, response.audited = response.getvalue(), AuditEvent.objects.last()
                transaction.set_rollback(True)
            yield address, response


def is_refused(response):
    return response.status_code == 403 or "/login/" in response.get("Location", "")


@pytest.fixture(autouse=True)
def quick_pdf(monkeypatch):
    monkeypatch.setattr("screening.results.pdf.report_pdf", lambda report, *_: report.name.encode())


@pytest.mark.parametrize("role", ["nobody", "worker", "clinician", "reviewer", "admin"])
def test_each_role_is_let_into_its_own_pages_and_no_others(role, ids, site, sign_in):
    client = Client() if role == "nobody" else sign_in(role, [site])
    for address, response in replies(client, ids):
        assert response.status_code < 500, address
        if not address.admits(role):
            assert is_refused(response), address
        elif not address.among(f"{OPEN}|.*(logout|sign_out|_delete).*"):
            assert not is_refused(response), address
        if role in ("nobody", "worker"):
            assert SECRET.encode() not in response.body, address


def test_a_reviewer_reaches_nothing_of_another_site(ids, sign_in):
    outsider = sign_in("reviewer", [factories.SiteFactory()])
    for address, response in replies(outsider, ids):
        assert SECRET.encode() not in response.body, address
        if SCOPED.intersection(address.parameters) and not is_refused(response):
            assert response.status_code in (401, 404, 405), address


def test_a_clinician_sees_only_her_own_facilitys_people_and_each_look_is_audited(
    ids, site, sign_in
):
    clinician = sign_in("clinician", [site])
    referred_to = site.facility_set.get()
    clinician.account.facilities.add(factories.FacilityFactory(site=site))
    for address, response in replies(clinician, ids):
        assert SECRET.encode() not in response.body, address

    clinician.account.facilities.add(referred_to)
    showing = [(a, r) for a, r in replies(clinician, ids) if SECRET.encode() in r.body]
    assert {address.name for address, _reply in showing} == {
        *("clinic:home", "clinic:look_up", "clinic:patient", "clinic:unplaced")
    }
    for address, response in showing:
        assert (response.audited.actor, response.audited.detail) == (
            clinician.account,
            address.name,
        )
        if "referral_id" in address.parameters:
            assert response.audited.person_id == ids["person_id"]


def test_the_same_addresses_do_show_those_records_to_their_own_reviewer(ids, reviewer):
    showing = {
        address.name for address, reply in replies(reviewer, ids) if SECRET.encode() in reply.body
    }
    assert showing >= {
        "review:queue",
        "review:pdf",
        "review:people",
        "review:outcome",
        "review:undo",
        "review:referrals",
        "review:rejected_record",
        "data:dashboard_people",
        "data:download",
    }


def test_every_staff_page_that_is_shown_is_audited(ids, admin):
    shown = [(a, r) for a, r in replies(admin, ids) if r.status_code == 200 and not a.among(OPEN)]
    assert len(shown) > 60
    for address, response in shown:
        assert response.audited.actor == admin.account, address
        assert response.audited.detail == address.name
        for name in SCOPED.intersection(address.parameters):
            assert response.audited.subject == str(ids[name])
