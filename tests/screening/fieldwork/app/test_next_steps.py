"""Phone and server, given the same facts, name the same steps."""

import random
from dataclasses import asdict
from datetime import date, timedelta
from pathlib import Path

import pytest

from screening.records.pathway import table
from screening.records.pathway.steps import next_steps, referral_days
from tests.support.answers import memory_answers, risk_answers
from tests.support.field_app import PIN

pytestmark = [pytest.mark.offline, pytest.mark.browser]
ADVICE = {"see_doctor_soon": "see_doctor", "incomplete": "follow_up", "other": None}
CHECKS = [row.partition(":")[2] for row in table.ROWS if row.startswith("screened:")] + ["other"]
ROWS = [
    *table.ROWS,
    *["referred"] * 4,
    *["drawn", "followed_up:declined"] * 2,
    *(f"not_seen:{value}" for value in table.RETURN_DAYS),
    *(f"reviewed:{state}" for state in ("approved", "needs_fix", "rejected")),
    *("screened:other", "advice_raised", "told:see_doctor", "told:follow_up"),
    *("left:moved", "returned", "returned", "undone", "undone", "undone"),
]


def invent_fact(draw, earlier, number):
    def any_of(kind, key="id"):
        return draw.choice([fact[key] for fact in earlier if fact["kind"] == kind] or [None])

    kind, _, value = draw.choice(ROWS).partition(":")
    at = draw.choice([number, number, draw.randint(0, 30)])
    day = date(2030, 1, 1) + timedelta(days=5 * at)
    fact = {"id": f"{draw.random():.9f}", "kind": kind, "at": at, "on": str(day)}
    if kind == "advice_raised":
        value = draw.choice(CHECKS[:-1])
    if kind in ("screened", "advice_raised"):
        fact["advice"] = ADVICE.get(value, value)
    if kind == "screened":
        fact["screening"] = draw.choice([None, None, any_of(kind, "screening")]) or fact["id"]
        fact["told"] = draw.choice([None, fact["advice"]])
    if kind in ("reviewed", "advice_raised", "told", "referred", "drawn"):
        fact |= {"screening": any_of("screened", "screening"), "of": any_of("screened")}
    if kind in ("referred", "referral_changed", "followed_up", "finding"):
        fact["referral"] = fact["id"] if kind == "referred" else any_of("referred")
        fact |= {"due_on": str(day + timedelta(draw.randint(0, 20))), "signed": draw.random() < 0.3}
    if kind == "referred":
        fact["reason"] = draw.choice(["", "", "Her own worry"])
    if kind == "undone":
        fact["fact"] = draw.choice(earlier[-4:])["id"]
    if kind == "need_ended":
        fact["facts"] = [each["id"] for each in earlier if draw.random() < 0.7]
    if draw.random() < 0.2:
        fact["unseen"] = [each["id"] for each in earlier if draw.random() < 0.5]
    return fact | ({"value": value} if value else {}) | {"set_aside": draw.random() < 0.05}


def invent_history(draw):
    joined = draw.choice(["registered", "assigned"])
    facts = [{"id": "0", "kind": joined, "at": -1, "on": "2029-12-01"}]
    for number in range(draw.randint(0, 25)):
        facts.append(invent_fact(draw, facts, number))
    return draw.sample(facts, len(facts))


def test_they_agree_on_generated_histories(in_app):
    draw = random.Random(11)
    histories = [invent_history(draw) for _history in range(4000)]
    walk = """({ historyOf, referralDays }, histories) =>
      histories.map(historyOf).map(({ steps }) => [steps, referralDays(steps)])"""
    seen = set()
    for facts, phone in zip(histories, in_app(walk, histories), strict=True):
        steps = next_steps(facts)
        assert phone == [[asdict(step) for step in steps], referral_days(steps)], facts
        seen.update(step.step for step in steps)
    assert seen == set(table.STEPS)


WORK = Path(__file__).with_name("random-work.js").read_text().replace("export ", "")
MODULES = ["sync.js", "drafts.js", "dates.js", "pack.js"]
MODULES += [f"storage/{name}.js" for name in ("vaults", "database", "sealing")]


def test_what_she_sees_offline_is_what_the_server_makes_of_her_records(app, in_app, office):
    draw = random.Random(11)
    checks = [
        *(("memory", memory_answers(errors=errors)) for errors in (0, 2, 5)),
        ("memory", memory_answers(rapid_decline=1)),
        ("memory", memory_answers(informant_years=2)),
        ("risk", risk_answers()),
        ("risk", risk_answers(urgent_signs=["danger"])),
    ]
    turns = [[draw.random() for _pick in range(12)] for _turn in range(240)]
    phone = in_app(WORK, {"pin": PIN, "turns": turns, "checks": checks}, MODULES)
    steps = "[[s.step, s.why, s.due, s.urgent] for s in history_of(person).steps]"
    assert phone["unsent"] == []
    assert phone["before"] == office(f"{{str(person.pk): {steps} for person in people}}")
    assert phone["before"] == phone["after"]
