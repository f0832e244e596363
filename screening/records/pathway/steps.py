"""A person's next steps, from their facts and the table alone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from screening.records.pathway import table
from screening.records.pathway.standing import (
    Check,
    FlatFact,
    checks_of,
    findings_of,
    in_order,
    is_final_finding,
    standing,
    status_of,
)


@dataclass(slots=True)
class Step:
    step: str
    # The table's row, or the kind of fact, that opened it.
    why: str
    due: str
    fact: str
    screening: str | None = None
    referral: str | None = None
    urgent: bool = False
    # The `at` of the fact that opened it.
    since: int = 0


def add_days(day: str, days: int) -> str:
    return str(date.fromisoformat(day) + timedelta(days)) if days else day


class Walk:
    """Takes facts in order, each ending some of the open steps and opening others."""

    def __init__(self, live: list[FlatFact], checks: dict[str, Check]) -> None:
        self.checks, self.findings = checks, findings_of(live)
        # Each with the checks that found its emergencies, which need not be the one that it names.
        self.urgent_referrals: dict[str | None, list[str | None]] = {}
        # Referrals that answer an invitation and nothing else. Declining one is the end of it.
        self.invitations: set[str] = set()
        # These are for a need from then on, even if they began as an invitation.
        self.sent_on: set[str | None] = set()
        # When each referral was first known to have reached the clinic.
        self.reached_clinic: dict[str, int] = {}
        # No one registers a family that came by a link, or someone whom only a phone has named.
        joined = [fact for fact in live if fact["kind"] == "registered"]
        joined = joined or [fact for fact in live if fact["kind"] == "assigned"]
        self.steps = [Step("first_check", "registered", f["on"], f["id"]) for f in joined[:1]]
        for fact in live:
            if fact["kind"] == "screened":
                self.take_check(fact)
            elif not fact.get("set_aside"):
                self.take(fact)

    def take_check(self, fact: FlatFact) -> None:
        check = self.checks[fact["screening"]]
        why = f"screened:{check.advised['value']}"
        if fact is not check.first or why not in table.ROWS:
            return
        # A rejected check reassures no one, but the need that it found stands.
        is_need = any(opening.step in table.NEEDS for opening in table.ROWS[why].opens)
        if is_need or check.review_state != "rejected":
            self.apply(why, fact | {"id": check.advised["id"]})

    def take(self, fact: FlatFact) -> None:
        why = f"{fact['kind']}:{fact['value']}" if "value" in fact else fact["kind"]
        if fact.get("referral") and (fact["kind"] == "finding" or why == "followed_up:attended"):
            self.reached_clinic.setdefault(fact["referral"], fact["at"])
        if why == "finding:specialist":
            self.sent_on.add(fact.get("referral"))
        if is_final_finding(fact) and self.findings[fact["referral"]] is not fact:
            # Overtaken by another, it still closes the referral to later outcomes.
            self.steps = [step for step in self.steps if not is_own_need(step, fact)]
        elif fact["kind"] == "not_seen":
            self.put_off(fact)
        elif why in table.ROWS:
            self.apply(why, fact)

    def emergencies_behind(self, step: Step) -> list[str | None]:
        """Their screenings."""
        referred_for = self.urgent_referrals.get(step.referral, [])
        return [step.screening, *referred_for] if step.urgent else []

    def is_unseen(self, step: Step, fact: FlatFact) -> bool:
        """Its author did not know of it. Word of an emergency's own referral still answers that."""
        if not (unseen := fact.get("unseen")):
            return False
        causes = [] if is_own_need(step, fact) else [step.referral, *self.emergencies_behind(step)]
        return any(pk in unseen for pk in (step.fact, *causes))

    def reaches(self, reach: str, fact: FlatFact, step: Step) -> bool:
        if self.is_unseen(step, fact):
            return False
        match reach:
            case "own_referral":
                return is_own_need(step, fact)
            case "same_check":
                return step.step != "chase" or step.screening == fact.get("screening")
            case "named":
                return step.fact in fact["facts"]
            case "if_confirmed":
                return not fact.get("unconfirmed")
            case "before_clinic" if step.urgent and fact.get("unconfirmed"):
                return False
            case "before_clinic":
                # Word of one referral says nothing of an emergency, or of another referral.
                is_hearsay = fact.get("referral") and not fact.get("signed")
                is_spared = is_hearsay and (step.urgent or step.step == "chase")
                went_at = self.reached_clinic.get(fact.get("referral") or "", int(fact["at"]))
                return is_own_need(step, fact) or (step.since <= went_at and not is_spared)
        return True

    def apply(self, why: str, fact: FlatFact) -> None:
        row, referral = table.ROWS[why], fact.get("referral")
        ended = [s for s in self.steps if s.step in row.ends and self.reaches(row.reach, fact, s)]
        self.steps = [step for step in self.steps if step not in ended]
        if why == "referred" and any(step.urgent for step in ended):
            taken_over = [pk for step in ended for pk in self.emergencies_behind(step)]
            self.urgent_referrals[referral] = taken_over
        if why == "referred" and {s.step for s in ended} == {"invite"} and not fact.get("reason"):
            self.invitations.add(fact["referral"])
        if why == "followed_up:declined" and referral in self.invitations - self.sent_on:
            return
        inherited = (step.screening for step in ended if is_own_need(step, fact))
        screening = fact.get("screening") or next(inherited, None)
        for opening in row.opens:
            if opening.replaces and not ended:
                continue
            is_urgent = opening.urgent == "yes" or (
                opening.urgent == "referral" and referral in self.urgent_referrals
            )
            is_again = opening.days_again and any(step.step == opening.step for step in ended)
            days = 0 if is_urgent else opening.days_again if is_again else opening.days
            due = fact["due_on"] if days is None else add_days(fact["on"], days)
            self.steps.append(
                Step(opening.step, why, due, fact["id"], screening, referral, is_urgent, fact["at"])
            )

    def put_off(self, fact: FlatFact) -> None:
        days = table.RETURN_DAYS[fact["value"]]
        for step in self.steps:
            if not step.urgent and not self.is_unseen(step, fact):
                wait = min(days, table.NEED_RETURN_DAYS) if step.step in table.NEEDS else days
                step.due = max(step.due, add_days(fact["on"], wait))


def is_own_need(step: Step, fact: FlatFact) -> bool:
    is_own = step.referral is not None and step.referral == fact.get("referral")
    return is_own and step.step in table.NEEDS


def notices(checks: dict[str, Check]) -> Iterator[Step]:
    for screening, check in checks.items():
        if check.is_withdrawn:
            if (undo := check.retraction) and check.told != table.WITHDRAWN:
                yield Step("tell", "undone", undo["on"], undo["id"], screening)
            continue
        advised, review = check.advised, check.review
        if check.told and advised["advice"] and check.told != advised["advice"]:
            yield Step("tell", advised["kind"], advised["on"], advised["id"], screening)
        if review and check.review_state == "needs_fix":
            yield Step("fix", "reviewed", review["on"], review["id"], screening)


def open_steps(live: list[FlatFact], checks: dict[str, Check]) -> list[Step]:
    """As if they had not left. The leading step is first."""
    steps = [*Walk(live, checks).steps, *notices(checks)]
    uncounted = [screening for screening, check in checks.items() if not check.is_counted]
    steps = [step for step in steps if not (step.step == "invite" and step.screening in uncounted)]
    if any(step.step == "care_visit" for step in steps):
        steps = [step for step in steps if step.step not in table.CHECKS]
    return sorted(steps, key=lambda s: (not s.urgent, s.due, table.STEPS.index(s.step), s.fact))


def next_steps(facts: Iterable[FlatFact]) -> list[Step]:
    facts = in_order(facts)
    live = standing(facts)
    return open_steps(live, checks_of(facts, live)) if status_of(facts, live) == "active" else []


def referral_days(steps: Iterable[Step]) -> int:
    """How long a referral that is made now may usually wait."""
    usual = table.REFERRAL_DAYS["usual"]
    waits = (0 if step.urgent else table.REFERRAL_DAYS.get(step.why, usual) for step in steps)
    return min(waits, default=usual)
