"""One link on two phones, and a half on a sister's: no word is lost, and no result is softened."""

import json
import re
from itertools import count

import pytest
from django.utils import timezone

from questionnaires.forms import NONE
from screening.records.models import Journey, Link, Screening
from screening.records.retention import drop_abandoned_forms
from tests.support.answers import memory_answers, risk_answers
from tests.support.shortcuts import finish_at_once, printed, quick_check

WELL, DAY = memory_answers(), 86_400_000
URGENT, UNUSED = "This needs medical help now", "Some newer answers are not in this result yet"
IDS = count()


def tap(family, link, step, answer, *, ago=0, has_seen_all=False, tap_id=None):
    """As the script sends it, from a page of the first round."""
    version = Journey.objects.get().changed_at.isoformat() if has_seen_all else ""
    tapped = {"id": tap_id or str(next(IDS)), "ago": ago, "round": 0, "step": step}
    body = json.dumps({"version": version, "taps": [tapped | {"answers": {step: answer}}]})
    return family.client.post(f"{link}memory/answers/", body, "application/json")


def page(family):
    return family.open(family.link).content.decode()


def invite(family):
    family.post({"invite": "informant"}, f"{family.link}memory/halves/")
    return f"/c/{Link.objects.get(kind='informant').token}/"


def result_of_one_half(family, answers=WELL):
    """Returns the link to the other half."""
    family.start("changes")
    family.answer_all(answers)
    half = invite(family)
    family.post({"agreed": 1}, f"{family.link}memory/agreed/")
    finish_at_once(family, answers, without="informant")
    return half


def test_an_urgent_sign_counts_though_the_check_was_since_begun_again(family):
    quick_check(family, WELL)
    family.post({}, f"{family.link}again/")
    family.answer_all(WELL)
    tap(family, family.link, "urgent_signs", ["danger"], ago=DAY)
    assert URGENT in page(family)


def test_only_a_phone_that_has_seen_an_urgent_sign_can_clear_it(family):
    quick_check(family, WELL)
    family.post({"urgent_signs": "danger"}, f"{family.link}memory/urgent_signs/")
    family.post({}, f"{family.link}again/")
    assert URGENT in page(family)
    assert "changed it since" in tap(family, family.link, "urgent_signs", []).json()["refused"]
    assert URGENT in page(family)
    tap(family, family.link, "urgent_signs", [], has_seen_all=True)
    assert URGENT not in page(family)


def test_without_scripts_too_only_a_page_that_shows_the_sign_can_clear_it(family, other_phone):
    def say_none(phone):
        version = re.search(r'name="version" value="(.*?)"', phone.text)[1]
        phone.post({"urgent_signs": NONE, "version": version})

    quick_check(family, WELL)
    other_phone.open(f"{family.link}memory/urgent_signs/")
    family.post({"urgent_signs": "danger"}, f"{family.link}memory/urgent_signs/")
    say_none(other_phone)
    assert "changed it since" in other_phone.text
    assert re.search(r'value="danger"[^>]* checked', other_phone.text)
    assert URGENT in page(family)
    say_none(other_phone)
    assert URGENT not in page(family)


@pytest.mark.parametrize(
    ("answer", "ago", "kept", "is_refused"),
    [(3, DAY, 5, True), (5, DAY, 5, False), (3, 9000, 3, False)],
)
def test_an_answer_that_waited_for_a_signal_replaces_no_later_one(
    family, answer, ago, kept, is_refused
):
    quick_check(family, WELL)
    family.post({"iqcode_3": 5}, f"{family.link}memory/iqcode_3/")
    family.finish()
    reply = tap(family, family.link, "iqcode_3", answer, ago=ago).json()
    assert ("refused" in reply) == is_refused
    assert Journey.objects.get().answers["iqcode_3"] == kept
    assert (UNUSED in page(family)) == (kept != 5)


def test_a_half_that_is_answered_and_not_sent_is_named_and_can_be_added(family, other_phone):
    half = result_of_one_half(family)
    assert UNUSED not in family.text
    other_phone.open(f"{half}memory/")
    other_phone.answer_all(memory_answers(0, 30))
    assert UNUSED in page(family) and f'href="{family.link}memory/"' in family.text
    assert UNUSED in printed(family)[0]
    family.open(f"{family.link}memory/")
    family.finish()
    assert "See a doctor" in family.text and UNUSED not in family.text


def test_a_half_that_is_sent_takes_along_nothing_that_the_owner_left_unfinished(
    family, other_phone
):
    half = result_of_one_half(family, memory_answers(8, 0))
    family.post({"again": "orientation"}, f"{family.link}memory/halves/")
    other_phone.open(f"{half}memory/")
    other_phone.answer_all(WELL)
    other_phone.post({})
    stored = Screening.objects.get().latest().answers
    assert (stored["knows_year"], stored["iqcode_1"]) == (0, 3)
    assert stored["answered_on"].keys() == {"orientation", "informant"}
    family.post({}, f"{family.link}give-up/")
    assert "See a doctor" in family.text and UNUSED not in family.text


def test_a_second_phone_is_not_thanked_for_answers_to_a_half_that_was_sent(family, other_phone):
    half = result_of_one_half(family)
    tap(other_phone, half, "iqcode_1", 3, tap_id="77777")
    other_phone.open(f"{half}memory/")
    other_phone.answer_all(WELL)
    other_phone.post({})
    assert tap(family, half, "iqcode_1", 5).status_code == 404
    assert tap(other_phone, half, "iqcode_1", 3, tap_id="77777").json() == {"address": "/sent/"}


def test_giving_up_another_form_costs_a_sister_none_of_her_answers(family):
    half = result_of_one_half(family)
    family.fill("risk", risk_answers())
    family.post({"form": "risk"}, f"{family.link}again/")
    tap(family, half, "iqcode_1", 5)
    family.post({}, f"{family.link}give-up/")
    assert "refused" not in tap(family, half, "iqcode_2", 4).json()
    assert Journey.objects.values_list("answers__iqcode_1", "answers__iqcode_2").get() == (5, 4)


@pytest.mark.parametrize("ending", ["given up", "abandoned"])
def test_a_repeat_that_is_dropped_closes_the_link_to_its_half(family, other_phone, ending):
    quick_check(family, WELL)
    family.post({}, f"{family.link}again/")
    family.answer_all(WELL)
    half = invite(family)
    if ending == "given up":
        family.post({}, f"{family.link}give-up/")
    else:
        drop_abandoned_forms(since=timezone.now())
    assert other_phone.open(f"{half}memory/").status_code == 404
