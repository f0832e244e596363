"""Each row of the next-step table, and how rows meet."""

from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from screening.records import wording
from screening.records.models import Fact
from screening.records.pathway import table
from screening.records.pathway.steps import next_steps, referral_days
from screening.records.services.trail import ACTIONS

START = date(2026, 1, 1)


def facts_of(*events):
    """Each event is a row's name, or that and its data. All are on one day, in this order."""
    facts, referral = [], None
    for at, event in enumerate(["registered", *events]):
        why, data = (event, {}) if isinstance(event, str) else event
        kind, _, value = why.partition(":")
        fact = {"id": str(at), "kind": kind, "at": at, "on": str(START)}
        if kind == "screened":
            fact |= {"screening": f"check {at}", "advice": value}
        elif kind == "referred":
            referral = fact["id"]
            fact |= {"screening": None, "due_on": str(START + timedelta(14))}
        if kind in ("referred", "referral_changed", "followed_up", "finding"):
            fact["referral"] = referral
        facts.append(fact | ({"value": value} if value else {}) | data)
    return facts


def steps(*events):
    """Each as its kind and the days until it is due, with a mark if it is urgent."""
    return [
        f"{step.step} {(date.fromisoformat(step.due) - START).days}{'!' * step.urgent}"
        for step in next_steps(facts_of(*events))
    ]


NEED, URGENT = ["screened:see_doctor", "referred"], ["screened:no_signs", "screened:urgent"]
IN_CARE = [*NEED, "finding:dementia"]


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ([], ["first_check 0"]),
        (["screened:urgent"], ["get_help 0!", "first_check 0"]),
        (["screened:see_doctor"], ["refer 0"]),
        (["screened:no_signs", "concern"], ["refer 0", "repeat 730"]),
        (["screened:no_signs", "call_requested", "finding:none"], ["call 0", "repeat 365"]),
        (["screened:see_doctor", "call_requested", "called"], ["refer 0"]),
        (["screened:see_doctor", "call_requested", "referred"], ["chase 14"]),
        (["screened:follow_up"], ["repeat 183"]),
        (["screened:incomplete"], ["repeat 7"]),
        (["screened:other"], ["first_check 0"]),
        (NEED, ["chase 14"]),
        ([*URGENT, "referred"], ["chase 0!", "repeat 730"]),
        ([*NEED, ("referral_changed", {"due_on": "2026-01-31"})], ["chase 30"]),
        ([*NEED, "followed_up:not_yet"], ["chase 7"]),
        ([*NEED, "followed_up:declined"], ["offer_again 30"]),
        ([*NEED, *["followed_up:declined"] * 2], ["offer_again 183"]),
        ([*URGENT, "referred", "followed_up:declined"], ["offer_again 0!", "repeat 730"]),
        ([*NEED, "followed_up:attended"], ["find_out 14"]),
        ([*NEED, "finding:specialist"], ["find_out 60"]),
        ([*NEED, "finding:mci"], ["repeat 183"]),
        ([*NEED, "finding:other"], ["repeat 91"]),
        ([*NEED, "finding:none"], ["repeat 365"]),
        (IN_CARE, ["care_visit 14"]),
        ([*IN_CARE, "screened:care_at_home"], ["care_visit 91"]),
        ([*IN_CARE, ("screened:care_at_home", {"unconfirmed": True})], ["care_visit 14"]),
        ([*URGENT, ("finding:none", {"unconfirmed": True})], ["get_help 0!", "repeat 365"]),
        ([*IN_CARE, "screened:care_clinic"], ["refer 0", "care_visit 91"]),
        ([*IN_CARE, "screened:care_urgent"], ["get_help 0!", "care_visit 91"]),
        (["screened:no_signs", "drawn"], ["invite 30", "repeat 730"]),
        (["screened:no_signs", "drawn", "invitation_declined"], ["repeat 730"]),
        (["screened:see_doctor", ("need_ended", {"facts": ["1"]})], ["repeat 183"]),
        ([*NEED, "left:died"], []),
        ([*NEED, "left:moved", "returned"], ["chase 14"]),
    ],
)
def test_each_row(events, expected):
    assert steps(*events) == expected


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        (["screened:urgent", "screened:no_signs"], ["get_help 0!", "repeat 730"]),
        (["screened:see_doctor", "screened:incomplete"], ["refer 0", "repeat 7"]),
        (["screened:see_doctor", "not_seen:refused"], ["refer 1"]),
        ([*URGENT, "not_seen:refused"], ["get_help 0!", "repeat 730"]),
        (["not_seen:refused"], ["first_check 90"]),
        (["not_seen:refused", "screened:incomplete"], ["repeat 7"]),
        (["not_seen:absent", "screened:see_doctor"], ["refer 0"]),
    ],
)
def test_neither_a_milder_check_nor_an_older_call_hides_a_step(events, expected):
    assert steps(*events) == expected


def test_declining_ends_an_invitation_but_not_being_sent_on_from_it():
    invited = ["screened:no_signs", "drawn", "referred"]
    assert steps(*invited, "followed_up:declined") == ["repeat 730"]
    assert steps(*invited, "finding:specialist", "followed_up:declined") == ["offer_again 30"]


def test_a_rejected_check_keeps_its_need_and_reassures_no_one():
    rejection = ("reviewed:rejected", {"screening": "check 1", "of": "1"})
    assert steps("screened:see_doctor", rejection) == ["refer 0"]
    assert steps("screened:no_signs", rejection) == ["first_check 0"]


def test_a_finding_ends_only_the_needs_that_the_doctor_could_have_seen():
    after = [*NEED, "followed_up:attended", "screened:see_doctor", "finding:none"]
    assert steps(*after) == ["refer 0", "repeat 365"]
    assert steps(*NEED, "screened:urgent", "finding:none") == ["get_help 0!", "repeat 365"]
    assert steps(*NEED, "screened:urgent", ("finding:none", {"signed": True})) == ["repeat 365"]


def test_a_reason_ends_only_the_needs_that_its_author_saw():
    reason = ("need_ended", {"facts": ["1"]})
    assert steps("screened:see_doctor", "screened:urgent", reason)[0] == "get_help 0!"


def test_a_finding_outlasts_an_outcome_and_a_signed_one_outlasts_a_report():
    assert steps(*IN_CARE, "followed_up:declined") == ["care_visit 14"]
    assert steps(*IN_CARE, "finding:none") == ["repeat 365"]
    assert steps(*NEED, ("finding:dementia", {"signed": True}), "finding:none") == ["care_visit 14"]


def test_another_cause_of_a_later_trouble_does_not_end_care():
    back = ["screened:care_clinic", "referred", "finding:other"]
    assert steps(*IN_CARE, *back) == ["care_visit 91"]


@pytest.mark.parametrize(
    ("value", "days"), [("urgent", 0), ("see_doctor_soon", 3), ("see_doctor", 14)]
)
def test_a_referrals_wait_follows_the_most_pressing_need(value, days):
    assert referral_days(next_steps(facts_of(f"screened:{value}", "screened:see_doctor"))) == days


EVENTS = st.lists(st.sampled_from(sorted(table.ROWS.keys() - {"need_ended", "referral_changed"})))


@given(EVENTS, st.randoms(use_true_random=False))
def test_no_one_is_left_without_a_step_in_whatever_order_facts_are_read(events, random):
    facts = facts_of(*events)
    assert next_steps(facts) == next_steps(random.sample(facts, len(facts))) != []


@given(EVENTS, st.integers(0, 2000))
def test_undoing_and_redoing_any_number_of_times(events, times):
    facts = facts_of(*events, "concern")
    last = len(facts) - 1
    undos = [
        {**facts[-1], "id": str(n + 1), "kind": "undone", "at": n + 1, "fact": str(n)}
        for n in range(last, last + times)
    ]
    assert next_steps(facts + undos) == next_steps(facts[:-1] if times % 2 else facts)


def test_every_kind_and_row_has_its_words_and_its_audit_action():
    assert set(ACTIONS) == set(Fact.Kind.values) == {why.split(":")[0] for why in wording.FACTS}
    assert table.ROWS.keys() <= wording.WHY.keys() and tuple(wording.STEPS) == table.STEPS
