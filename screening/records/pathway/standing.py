"""Which of a person's facts count, and what they make of each check and finding."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

# As a phone has it: id, kind, at (milliseconds), on (its local day), and the kind's own data.
FlatFact = dict[str, Any]


def in_order(facts: Iterable[FlatFact]) -> list[FlatFact]:
    return sorted(facts, key=lambda fact: (fact["at"], fact["id"]))


def standing(facts: list[FlatFact]) -> list[FlatFact]:
    """Without undos, and without whatever an undo that itself stands has undone."""
    is_undone = undone_among(facts)
    return [fact for fact in facts if fact["kind"] != "undone" and not is_undone(fact["id"])]


def undone_among(facts: list[FlatFact]) -> Callable[[str], bool]:
    undos: dict[str, list[str]] = {}
    for fact in facts:
        if fact["kind"] == "undone" and not fact.get("set_aside"):
            undos.setdefault(fact["fact"], []).append(fact["id"])

    def is_undone(fact_id: str) -> bool:
        # A loop, since a long run of undoing and redoing would exhaust the stack.
        chain = [fact_id]
        for each in chain:
            chain += [undo for undo in undos.get(each, ()) if undo != fact_id]
        undone: dict[str, bool] = {}
        for each in reversed(chain):
            undone[each] = any(not undone.get(undo) for undo in undos.get(each, ()))
        return undone[fact_id]

    return lambda fact_id: fact_id in undos and is_undone(fact_id)


def status_of(facts: list[FlatFact], live: list[FlatFact]) -> str:
    """`live` is what stands of `facts`."""
    status = "active"
    for fact in live:
        if fact["kind"] in ("left", "returned") and not fact.get("set_aside"):
            status = fact.get("value", "active")
    was_registered, is_registered = (
        any(fact["kind"] == "registered" for fact in each) for each in (facts, live)
    )
    return "mistake" if was_registered and not is_registered else status


@dataclass(slots=True)
class Check:
    """A screening. It keeps the place of its first fact, whatever corrects it later."""

    first: FlatFact
    # The fact with the answers that stand.
    version: FlatFact
    # The fact with the advice that stands: that one, or a later raise.
    advised: FlatFact
    told: str | None
    review: FlatFact | None = None
    is_withdrawn: bool = True
    # The undo by which staff withdrew it, after a worker had told the family its result.
    retraction: FlatFact | None = None

    @property
    def review_state(self) -> str:
        """A rejection outlasts a correction. Any other decision is of one version alone."""
        review = self.review
        if review and (review["value"] == "rejected" or review["of"] == self.version["id"]):
            return review["value"]
        return "new"

    @property
    def is_counted(self) -> bool:
        return not self.is_withdrawn and self.review_state != "rejected"


def checks_of(facts: list[FlatFact], live: list[FlatFact]) -> dict[str, Check]:
    checks: dict[str, Check] = {}
    for fact in facts:
        if fact["kind"] == "screened" and fact["screening"] not in checks:
            checks[fact["screening"]] = Check(fact, fact, fact, fact["advice"])
        elif fact.get("retracts") in checks:
            checks[fact["retracts"]].retraction = fact
    about_checks = [(f, checks[f["screening"]]) for f in live if f.get("screening") in checks]
    for fact, check in about_checks:
        if fact["kind"] == "screened":
            check.is_withdrawn &= fact is not check.first
            if not fact.get("set_aside"):
                check.version = check.advised = fact
    for fact, check in about_checks:
        match fact["kind"]:
            case "screened":
                # Even answers that were set aside: the family has heard their result.
                check.told = fact.get("told") or check.told
            case _ if fact.get("set_aside"):
                pass
            case "told":
                check.told = fact["value"]
            case "reviewed":
                check.review = fact
            case "advice_raised" if fact["of"] == check.version["id"]:
                check.advised = fact
    return checks


def findings_of(live: list[FlatFact]) -> dict[str, FlatFact]:
    """The one that stands for each referral: the last signed, or else the last reported."""
    findings: dict[str, FlatFact] = {}
    for fact in live:
        if is_final_finding(fact) and not fact.get("set_aside"):
            earlier = findings.get(fact["referral"])
            if not earlier or fact.get("signed") or not earlier.get("signed"):
                findings[fact["referral"]] = fact
    return findings


def is_final_finding(fact: FlatFact) -> bool:
    """Of a referral. Being sent on to a specialist settles nothing."""
    is_finding = fact["kind"] == "finding" and fact["value"] != "specialist"
    return is_finding and bool(fact.get("referral"))
