from datetime import UTC, datetime

import pytest
from django.urls import get_resolver

from screening.records.models import AuditEvent
from screening.review.trail.wording import PAGES
from tests.support.sync_client import SyncClient

pytestmark = pytest.mark.review


@pytest.fixture(autouse=True)
def quick_pdf(monkeypatch):
    monkeypatch.setattr("screening.results.pdf.report_pdf", lambda *_: b"%PDF")


def trail(admin, query):
    return admin.get(f"/staff/audit/?{query}").context["page"].rows


@pytest.mark.parametrize("is_erased", [False, True])
def test_who_has_seen_a_person_is_whole_after_a_merge_and_an_erasure(
    admin, reviewer, visit, is_erased
):
    kept, other, stranger = visit(), visit(), visit()
    for screening in (kept, other, stranger):
        for page in ("", "report.pdf", "correct/"):
            reviewer.get(f"/staff/screenings/{screening.pk}/{page}")
    admin.post(
        f"/staff/people/{kept.person_id}/merge/?with={other.person_id}", {"keep": kept.person_id}
    )
    if is_erased:
        admin.post(f"/staff/people/{kept.person_id}/erase/", {"sure": "on"})

    for person_id in (kept.person_id, other.person_id):
        seen = trail(admin, f"subject={person_id}&actor={reviewer.account.pk}")
        assert sorted(event.subject for event in seen) == sorted(3 * [str(kept.pk), str(other.pk)])


def test_a_pdf_fetched_by_a_phone_is_a_download(admin, client, worker, visit):
    screening, phone = visit(), SyncClient.in_process(worker)
    client.get(f"/field/api/report/{screening.pk}", HTTP_AUTHORIZATION=f"Bearer {phone.token}")
    (event,) = trail(admin, f"kind=export&subject={screening.person_id}")
    assert (event.actor, event.get_action_display()) == (worker, "Downloaded a PDF on a phone")


def test_entries_are_in_words_and_in_the_sites_time(admin, reviewer, visit):
    reviewer.get(f"/staff/screenings/{visit().pk}/report.pdf")
    AuditEvent.objects.update(at=datetime(2026, 6, 1, 20, tzinfo=UTC))
    page = admin.get("/staff/audit/?date_from=2026-06-02&date_to=2026-06-02").text
    assert all(words in page for words in ("2 Jun 2026, 01:30:00 IST", "Downloaded a file", "PDF"))
    assert not any(code in page for code in ("review:pdf", "UTC"))


def test_every_staff_page_has_its_words():
    spaces = get_resolver().namespace_dict
    names = {
        f"{space}:{name}"
        for space in ("review", "data")
        for name in spaces[space][1].reverse_dict
        if isinstance(name, str)
    }
    assert names - PAGES.keys() == set()
