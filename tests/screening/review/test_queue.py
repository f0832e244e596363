import io
import random
from datetime import UTC, date, datetime, timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from screening.records.models import AuditEvent, Flag, Screening
from tests.support.answers import memory_answers, risk_answers
from tests.support.console import filled_in
from tests.support.factories import AccountFactory, PersonFactory, VillageFactory, make_referral
from tests.support.sync_client import SyncClient

pytestmark = pytest.mark.review

URGENT = memory_answers(urgent_signs="stroke_signs")
BACKWARDS = dict.fromkeys(["iqcode_1", "iqcode_2", "iqcode_3"], 1)


def listed(client, address="/staff/review/"):
    return client.get(address).context["page"].rows


def page(screening):
    return f"/staff/screenings/{screening.pk}/"


def decide(client, screening, state, note="", query=""):
    """As from a page that showed `screening` as it is in memory."""
    return client.post(
        page(screening) + query, {"state": state, "note": note, "version": screening.version}
    )


def correction(client, screening, **changes):
    """What the browser would send from the correction page as it is now."""
    return filled_in(client, page(screening) + "correct/", **changes)


def test_the_queue_holds_the_urgent_then_the_flagged_then_the_sample(reviewer, visit, monkeypatch):
    urgent, flagged, ordinary = visit(URGENT), visit(memory_answers(**BACKWARDS)), visit()
    monkeypatch.setattr("screening.records.services.rows.SAMPLED_SHARE", 1)
    sampled = visit()
    assert listed(reviewer) == [urgent, flagged, sampled]
    assert ordinary in listed(reviewer, "/staff/screenings/?state=counted")


def test_about_one_in_twenty_is_sampled(db, monkeypatch):
    monkeypatch.setattr("screening.records.services.rows.random", random.Random(1))
    call_command("demo", screenings=1000, stdout=io.StringIO())
    assert 25 < Screening.objects.filter(attention=Screening.Attention.SAMPLE).count() < 70


def test_a_family_reaches_the_queue_of_the_site_whose_link_it_used(client, reviewer, admin, site):
    link = reviewer.get(f"/staff/sites/{site.pk}/").context["link"]
    for entrance in (link, "/"):
        first_screen = client.post(entrance, {"reason": "changes"}, follow=True).request[
            "PATH_INFO"
        ]
        client.post(first_screen, {"urgent_signs": "danger"})
    assert [each.site for each in listed(reviewer)] == [site]
    assert len(listed(admin)) == 2


def test_a_sites_family_is_queued_even_when_nothing_is_urgent(reviewer, visit):
    assert [visit(source="family", worker=None)] == listed(reviewer)


def test_deciding_from_the_queue_opens_the_next_one_under_the_same_filters(reviewer, visit):
    older, other_form, newer = (
        visit(URGENT),
        visit({**risk_answers(), **URGENT}, form="risk"),
        visit(URGENT),
    )
    query = "?form=memory&queue=1"
    assert decide(reviewer, newer, "approved", query=query).url == page(older) + query
    assert decide(reviewer, older, "approved", query=query).url == "/staff/review/?form=memory"
    assert listed(reviewer) == [other_form]


def test_a_note_reaches_the_phone_and_the_mended_visit_returns_to_the_queue(reviewer, worker):
    phone = SyncClient.in_process(worker)
    sent = phone.visit()
    phone.sync()
    screening = Screening.objects.get()
    assert "Say what needs fixing" in decide(reviewer, screening, "needs_fix").text
    decide(reviewer, screening, "needs_fix", "Ask the year again")
    (on_phone,) = phone.sync().people[sent["person_id"]]["screenings"]
    assert (on_phone["review_state"], on_phone["review_note"]) == (
        "needs_fix",
        "Ask the year again",
    )
    assert listed(reviewer) == []

    phone.screen(sent["person_id"], memory_answers(errors=1), screening_id=sent["screening"])
    phone.sync()
    assert listed(reviewer) == [screening]
    assert "Ask the year" not in str(list(AuditEvent.objects.values()))


def test_the_second_of_two_reviewers_is_told_and_keeps_her_note(reviewer, admin, visit):
    screening = visit()
    decide(reviewer, screening, "approved")
    second = decide(admin, screening, "rejected", "Looks invented")
    assert (second.status_code, "Looks invented" in second.text) == (409, True)
    screening.refresh_from_db()
    assert (screening.review_state, screening.reviewed_by) == ("approved", reviewer.account)


def test_nobody_approves_answers_that_were_corrected_after_they_read_them(reviewer, admin, visit):
    screening = visit()
    admin.post(page(screening) + "correct/", correction(admin, screening, knows_year=0))
    assert decide(reviewer, screening, "approved").status_code == 409


def test_a_bulk_action_skips_what_changed_and_what_is_another_sites(reviewer, admin, visit):
    fresh, changed, foreign = visit(), visit(), visit(person=PersonFactory())
    decide(admin, changed, "rejected")
    ticked = [f"{each.pk}:{each.version}" for each in (fresh, changed, foreign)]
    response = reviewer.post(
        "/staff/review/", {"state": "approved", "ticked": [*ticked, "junk"]}, follow=True
    )
    assert "someone else changed them: 2" in response.text
    states = dict(Screening.objects.values_list("pk", "review_state"))
    assert states == {fresh.pk: "approved", changed.pk: "rejected", foreign.pk: "new"}


def test_a_correction_is_a_new_revision_scored_again_and_shown_as_a_difference(reviewer, visit):
    screening = visit(memory_answers(knows_date=0, warning_signs=[], country="FR"))
    first = screening.latest()
    sent = correction(reviewer, screening, knows_month=0, age="८३")
    ((_, changes),) = reviewer.post(page(screening) + "correct/", sent, follow=True).context[
        "history"
    ]
    assert [change.what for change in changes] == ["Age", "Month", "Advice", "Probability"]
    assert changes[2][1:] == ("No clear signs", "Follow up")
    assert screening.revisions.get(number=1).answers == first.answers
    assert screening.revisions.get(number=2).author == reviewer.account


def test_a_wrong_or_empty_correction_is_refused_with_what_was_typed(reviewer, visit):
    screening = visit()
    address = page(screening) + "correct/"
    refused = reviewer.post(address, correction(reviewer, screening, age="820"))
    assert "18 to 120" in refused.text
    assert 'value="820"' in refused.text
    assert "Nothing was changed" in reviewer.post(address, correction(reviewer, screening)).text
    assert screening.revisions.count() == 1


def test_a_corrected_weight_changes_the_bmi_that_was_worked_out_from_it(reviewer, visit):
    screening = visit(risk_answers(bmi=None, height_cm=200, weight_kg=80), form="risk")
    reviewer.post(page(screening) + "correct/", correction(reviewer, screening, weight_kg="100"))
    assert Screening.objects.get().answers["bmi"] == 25


def test_two_corrections_at_once_lose_neither(reviewer, admin, visit):
    screening = visit()
    address, late = page(screening) + "correct/", correction(reviewer, screening, knows_year=0)
    admin.post(address, correction(admin, screening, age="70"))
    told = reviewer.post(address, late)
    assert told.status_code == 409
    again = {
        field.name: field.value() for field in told.context["form"] if field.value() is not None
    }
    reviewer.post(address, again)
    answers = Screening.objects.get().answers
    assert (answers["age"], answers["knows_year"]) == (70, 0)


def test_filters_in_the_address_narrow_the_list(reviewer, visit, site):
    colleague = AccountFactory(sites=[site])
    plain, hers = visit(), visit(worker=colleague, taken_on=date(2026, 7, 1))
    worrying, rejected = visit(memory_answers(8, 30)), visit(URGENT, review_state="rejected")
    for query, expected in {
        f"worker={colleague.pk}": {hers},
        "date_from=2026-07-01&date_to=2026-07-01": {hers},
        "advice=see_doctor&advice=urgent": {worrying, rejected},
        "state=counted": {plain, hers, worrying},
        "date_from=yesterday": set(),
        "site=999999": set(),
    }.items():
        assert set(listed(reviewer, f"/staff/screenings/?{query}")) == expected, query


def test_a_visit_after_local_midnight_is_listed_under_its_local_date(reviewer, worker):
    evening = (datetime.now(UTC) - timedelta(days=3)).replace(hour=19, minute=0)  # 00:30 in India
    phone = SyncClient.in_process(worker)
    phone.visit(
        made_at=evening.isoformat(), started_at=(evening - timedelta(minutes=9)).isoformat()
    )
    phone.sync()
    local = evening.date() + timedelta(days=1)
    shown = reviewer.get(f"/staff/screenings/?date_from={local}&date_to={local}")
    assert f">{local.day} {local:%b %Y}<" in shown.text
    assert listed(reviewer, f"/staff/screenings/?date_to={evening.date()}") == []


def test_search_finds_by_name_phone_code_and_id_and_keeps_none_of_it(reviewer, visit, site):
    screening = visit(person=PersonFactory(site=site, name="Ram Kali <b>", phone="07700900123"))
    visit(), visit(person=PersonFactory(name="Ram Kali"))
    make_referral(screening, code="7K4M2X")
    for text in (
        "kali RAM",
        "ramkali",
        "07700 900123",
        "7k4-m2x",
        str(screening.pk),
        str(screening.person_id),
    ):
        found = reviewer.post("/staff/search/", {"text": text}, follow=True)
        assert found.context["page"].rows == [screening.person], text
        assert "Ram Kali &lt;b&gt;" in found.text
        kept = (
            f"{found.redirect_chain} {dict(reviewer.session)} {list(AuditEvent.objects.values())}"
        )
        assert "kali" not in kept.lower()


def test_pages_hold_fifty_each_and_their_queries_do_not_grow(admin, visit, site):
    def add(count):
        for _ in range(count):
            person = PersonFactory(
                site=site, village=VillageFactory(site=site), worker=AccountFactory(sites=[site])
            )
            screening = visit(URGENT, person)
            Flag.objects.create(screening=screening, kind=Flag.Kind.TOO_QUICK)
            make_referral(screening, facility=facility)

    def queries():
        pages = [
            "",
            "review/",
            "screenings/",
            "referrals/",
            "referrals/by-worker/",
            "lists/urgent/",
            "workers/",
            "accounts/",
        ]
        with CaptureQueriesContext(connection) as made:
            for address in pages:
                admin.get(f"/staff/{address}")
            admin.post("/staff/search/", {"text": "Test"}, follow=True)
        return len(made)

    facility = site.facility_set.get()
    add(2)
    few = queries()
    add(20)
    assert queries() == few
    add(29)
    both = listed(admin) + listed(admin, "/staff/review/?page=2")
    assert len(set(both)) == len(both) == 51
    assert listed(admin, "/staff/review/?page=99999999999999999999") == []
