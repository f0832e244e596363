from datetime import timedelta

import pytest
from django.apps import apps
from django.test import Client
from django.utils import timezone

from screening.family.urls import private
from screening.records.models import Journey, Link, Person, Screening
from screening.records.retention import remove_expired
from tests.support.answers import memory_answers
from tests.support.factories import make_screening
from tests.support.shortcuts import quick_check

ANSWERS = memory_answers(3, 13, examples="A private example")
PATHS = [
    *(str(pattern.pattern) for pattern in private if "(" not in str(pattern.pattern)),
    *(f"memory/{slug}/" for slug in ("about", "halves", "knows_year", "iqcode_1", "warning_signs")),
    "risk/check/",
    "risk/stent/",
]
NOTICES = ["about/", "asking/", "privacy/"]
OPENS = {
    "reader": {"", "result/", "report.pdf", "earlier/", "after/", "advice.pdf"},
    "orientation": {"", "memory/knows_year/"},
    "informant": {"", "memory/iqcode_1/"},
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", OPENS)
def test_a_shared_link_opens_only_its_own_pages_and_never_reveals_the_private_one(family, kind):
    quick_check(family, ANSWERS)
    token = Link.objects.create(journey=Journey.objects.get(), kind=kind).token
    opens = {*OPENS[kind], *NOTICES}
    for path in PATHS:
        response = Client().get(f"/c/{token}/{path}", follow=True)
        assert response.status_code == (200 if path in opens else 404), path
        assert family.link.encode() not in response.content
        if path not in opens:
            assert Client().post(f"/c/{token}/{path}").status_code == 404, path


def test_a_read_only_link_can_be_withdrawn(family, other_phone):
    quick_check(family, ANSWERS)
    family.post({}, f"{family.link}share/")
    reader = f"/c/{Link.objects.get(kind='reader').token}/"
    other_phone.open(reader)
    assert "About 41 in 100 people" in other_phone.text
    family.post({"withdraw": 1}, f"{family.link}share/")
    assert other_phone.open(reader).status_code == 404


@pytest.mark.parametrize("path", ["result/", "report.pdf", "memory/iqcode_1/", "reminder.ics"])
def test_a_private_page_is_not_cached_indexed_or_named_to_other_sites(family, path):
    quick_check(family, ANSWERS)
    headers = family.client.get(family.link + path).headers
    assert "no-store" in headers["Cache-Control"] and "noindex" in headers["X-Robots-Tag"]
    assert headers["Referrer-Policy"] == "same-origin"
    policy = headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy and "unsafe" not in policy


def test_the_first_page_says_who_sees_the_answers_and_for_how_long(family, settings):
    settings.DRAFT_DAYS = 7
    family.open("/")
    assert "staff who run this site" in family.text
    assert "after 7 days, and results after 13 months" in family.text


def test_one_button_deletes_everything(family):
    family.memory_check(ANSWERS, name="Test Name")
    link = family.link
    assert family.client.get(f"{link}delete/").status_code == 405
    family.post({}, f"{link}delete/")
    assert family.open(link).status_code == 404
    left = {m.__name__ for m in apps.get_app_config("records").get_models() if m.objects.exists()}
    assert left <= {"Erasure", "AuditEvent", "Job"}


@pytest.mark.parametrize(("days", "is_kept"), [(29, True), (31, False)])
def test_a_draft_is_removed_after_30_days(family, days, is_kept):
    family.start("changes")
    Journey.objects.update(changed_at=timezone.now() - timedelta(days))
    assert (family.open(family.link).status_code == 200) == is_kept
    remove_expired()
    assert Person.objects.exists() == is_kept


@pytest.mark.parametrize(("days", "is_kept"), [(394, True), (396, False)])
def test_a_result_is_removed_after_13_months_and_a_workers_visit_is_not(family, days, is_kept):
    long_ago = timezone.now() - timedelta(days)
    make_screening(received_at=long_ago)
    quick_check(family, ANSWERS)
    Journey.objects.update(changed_at=long_ago, last_result_at=long_ago)
    remove_expired()
    assert Screening.objects.filter(source="family").exists() == is_kept
    assert Screening.objects.filter(source="field").exists()


def test_a_stored_result_cannot_be_changed(db):
    with pytest.raises(TypeError, match="never changes"):
        make_screening().latest().save()
