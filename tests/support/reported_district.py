"""A seeded district in which a little of everything happens, and a count of it from its facts."""

import random
from collections import defaultdict
from datetime import date, timedelta
from statistics import median

from screening.records.history import history_of
from screening.records.models import Fact, Person
from screening.records.services.ledger import THE_SYSTEM, Origin, ledger_of
from screening.records.services.people import add_person
from tests.support import factories
from tests.support.answers import UK_WOMAN, memory_answers

WORRYING = memory_answers(3, 13)
CARE_ANSWERS = UK_WOMAN | {"setbacks": [], "daily_problems": [], "carer_strain": []}


def happens(kind, person, day, **data):
    with ledger_of(person.pk) as ledger:
        return str(ledger.add(kind, person.pk, Origin(THE_SYSTEM, day=day), **data).pk)


def refer(person, day, facility, screening=None, **more):
    slip = {"facility": facility.pk, "code": "7K4M3X", "due_on": str(day + timedelta(14))}
    check = screening and str(screening.pk)
    return happens("referred", person, day, screening=check, reason="", **slip, **more)


def register(site, day, **details):
    person = Person(name="Test person", site=site, **details)
    with ledger_of() as ledger:
        add_person(ledger, person, Origin(THE_SYSTEM, day=day))
    return person


def live_a_story(person, day, facilities, chance):
    def later():
        nonlocal day
        day += timedelta(chance.randint(1, 25))
        return day

    def find(referral):
        value = chance.choice(["dementia", "dementia", "mci", "other", "none"])
        happens("finding", person, later(), referral=referral, value=value)
        return value

    story = chance.choice(["unseen", "well", "rejected", "invited", "walk_in", *["referred"] * 6])
    facility, found, then = chance.choice(facilities), None, None
    if story in ("well", "rejected"):
        state = "new" if story == "well" else "rejected"
        for _ in range(2):
            factories.make_screening(person, taken_on=later(), review_state=state)
    elif story == "invited":
        check = factories.make_screening(person, taken_on=later())
        happens("drawn", person, day, screening=str(check.pk), probability=0.1)
        invitation = refer(person, later(), facility, check)
        found = chance.random() < 0.6 and find(invitation)
    elif story == "walk_in":
        found = find(None)
    elif story == "referred":
        check = factories.make_screening(person, WORRYING, taken_on=later())
        then = chance.choice(["unreferred", "waits", "attends", "found", "found", "sent_on"])
        referral = then != "unreferred" and refer(person, later(), facility, check)
        if then in ("attends", "found"):
            happens("followed_up", person, later(), referral=referral, value="attended")
        if then == "sent_on":
            happens("finding", person, later(), referral=referral, value="specialist")
            referral = refer(person, day, chance.choice(facilities), follows=referral)
        found = then in ("found", "sent_on") and find(referral)
    if found == "dementia":
        factories.make_screening(person, CARE_ANSWERS, "care", taken_on=later())
    if chance.random() < (0.5 if then == "waits" else 0.2):
        happens("left", person, later(), value=chance.choice(["moved", "died"]))


def fill(people=90, seed=4):
    chance, sites = random.Random(seed), factories.SiteFactory.create_batch(2)
    for site in sites:
        villages = factories.VillageFactory.create_batch(2, site=site)
        facilities = factories.FacilityFactory.create_batch(2, site=site)
        workers = factories.AccountFactory.create_batch(2, role="worker", sites=[site])
        for _ in range(people // 2):
            day = date(2025, 11, 20) + timedelta(chance.randint(0, 90))
            village, worker = chance.choice([*villages, None]), chance.choice([*workers, None])
            person = register(site, day, village=village, worker=worker, sex="female")
            live_a_story(person, day, facilities, chance)
    return sites


def events_of(person):
    """Each as its indicator, day, facility and any number. It reads no summary of the facts."""
    facts = sorted(Fact.objects.filter(person=person), key=lambda fact: fact.order)
    of_kind = defaultdict(list)
    for fact in facts:
        of_kind[fact.kind].append(fact)
    rejected = {fact.data["screening"] for fact in of_kind["reviewed"]}
    for fact in of_kind["screened"]:
        if fact.data["form"] == "care":
            yield "care_visits", fact.day, None, None
        elif fact.data["screening"] not in rejected:
            yield from ((key, fact.day, None, None) for key in ("screenings", "screened"))
            if fact.data["advice"] == "see_doctor":
                yield "advised", fact.day, None, None
    first = of_kind["referred"][0] if of_kind["referred"] and not of_kind["drawn"] else None
    if first:
        went = [fact.day for fact in facts if fact.kind in ("followed_up", "finding")]
        facility = first.data["facility"]
        yield "referred", first.day, facility, None
        if went:
            yield from [
                ("arrived", first.day, facility, None),
                ("attended", went[0], facility, None),
            ]
        else:
            yield from (("left", fact.day, facility, None) for fact in of_kind["left"])
    for fact in of_kind["finding"]:
        value = fact.data["value"]
        facility = of_kind["referred"][-1].data["facility"] if of_kind["referred"] else None
        if first and value != "specialist":
            yield "answered", fact.day, facility, (fact.day - first.day).days
        if value in ("dementia", "mci", "other"):
            yield "diagnosed", fact.day, facility, None
        if value == "dementia":
            yield "dementia", fact.day, facility, None


def needs_of(person):
    history = history_of(person)
    for step in history.steps:
        if step.urgent:
            yield "urgent", None
        if step.step in ("refer", "get_help"):
            yield "not_referred", None
        is_invited = Fact.objects.filter(person=person, kind="drawn").exists()
        if step.step == "chase" and step.due < str(person.site.today()) and not is_invited:
            yield "overdue", history.by_id[step.referral].data["facility"]


def count_by_hand(first, last, by=""):
    """Figures by indicator and group. A nought is left out."""
    found = defaultdict(list)
    for person in Person.objects.all():
        events, rows = list(events_of(person)), [(*need, None) for need in needs_of(person)]
        rows += [(key, place, n) for key, day, place, n in events if first <= day <= last]
        so_far = Fact.objects.filter(person=person, day__lte=last).values_list("kind", flat=True)
        if "registered" in so_far and "left" not in so_far:
            earlier = {key: place for key, day, place, _n in events if day <= last}
            rows += [("registered", None, None)]
            rows += [("covered" if "screened" in earlier else "unscreened", None, None)]
            rows += [("in_care", earlier["dementia"], None)] if "dementia" in earlier else []
        for key, facility, number in rows:
            group = facility if by == "facility" else getattr(person, f"{by}_id", None)
            found[key, group].append((person.pk, number))
    figures = {
        (key, group): len(rows if key in ("screenings", "care_visits") else set(rows))
        for (key, group), rows in found.items()
    }
    for (key, group), rows in found.items():
        if key == "answered":
            figures["days_to_finding", group] = median(days for _person, days in rows)
        elif key in ("registered", "referred"):
            share, part = (
                ("coverage", "covered") if key == "registered" else ("completion", "arrived")
            )
            figures[share, group] = 100 * figures.get((part, group), 0) / len(rows)
    return {name: figure for name, figure in figures.items() if figure}
