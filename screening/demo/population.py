"""Fictional people, their visits, and what came of them."""

from collections import deque
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from random import Random
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone

from questionnaires.validation import Checked, Validator
from screening.demo.aftercare import Aftercare
from screening.demo.answers import choose_form, invent
from screening.demo.programme import Beat
from screening.instruments import SCORED
from screening.records import bulk
from screening.records.flags import is_too_quick
from screening.records.models import Account, Person, Referral, Screening
from screening.records.pathway import table
from screening.records.services.ledger import Author, Ledger, Origin, author_of, ledger_of
from screening.records.services.people import add_person
from screening.records.services.referrals import due_day
from screening.records.services.screenings import add_screening, check_of, scored
from screening.results.result import Advice, Result

DAYS = 730
REPEAT_DAYS = 183
BATCH = 5_000
UNREVIEWED_DAYS = 21
SENT_AFTER = timedelta(hours=1)
OUTCOMES = ["", "attended", "declined", "moved", "died"]
NAMES = {
    "female": ["Sita", "Asha", "Meera", "Ruth", "Grace", "Fatima", "लक्ष्मी", "कमला"],
    "male": ["Ravi", "Mohan", "Arjun", "John", "Peter", "Yusuf", "रमेश", "गोपाल"],
}
SURNAMES = ["Example", "Sample", "Madeup", "Notreal", "Pretend", "Specimen"]


class Visit(NamedTuple):
    screening: Screening
    checked: Checked
    person: Person
    beat: Beat
    decline: float
    is_only_visit: bool


class Population:
    """The same seed gives the same people, with their dates counted back from today."""

    def __init__(self, random: Random, beats: list[Beat]) -> None:
        self.random = random
        self.beats = beats
        self.today = timezone.localdate()
        self.aftercare = Aftercare(random, self.today)
        self.validators = {form: Validator(form) for form in SCORED}

    def fill(self, screenings: int, reviewer: Account) -> None:
        for visits in bulk.batches(self.visits(screenings), BATCH):
            results = scored([(visit.screening.form, visit.checked) for visit in visits])
            with ledger_of(*{visit.person.pk for visit in visits}) as ledger:
                for visit, result in zip(visits, results, strict=True):
                    self.add_visit(ledger, visit, result)
            self.review([visit.screening for visit in visits], reviewer)

    def origin(self, author: Author, at: datetime) -> Origin:
        return Origin(author, self.new_id(), at, is_backdated=True)

    def add_visit(self, ledger: Ledger, visit: Visit, result: Result) -> None:
        screening, worker = visit.screening, author_of(visit.beat.worker)
        finished_at = screening.received_at - SENT_AFTER
        if visit.person.pk not in ledger.people:
            add_person(ledger, visit.person, self.origin(worker, visit.person.created_at))
        origin = self.origin(worker, finished_at)
        add_screening(ledger, screening, visit.checked, result, origin, told=result.advice)
        if result.advice in (Advice.SEE_DOCTOR, Advice.URGENT) and self.random.random() < 0.8:
            self.refer(ledger, visit, self.origin(worker, finished_at + timedelta(minutes=2)))

    def new_id(self) -> UUID:
        return UUID(int=self.random.getrandbits(128), version=4)

    def visits(self, screenings: int) -> Iterator[Visit]:
        """Oldest first, as a real programme stores them. It grows, so recent days are busier."""
        random = self.random
        repeats: deque[Visit] = deque()
        for number in range(1, screenings + 1):
            day = self.today - timedelta(1 + int(DAYS * (1 - (number / screenings) ** 0.5)))
            is_repeat = bool(repeats) and (day - repeats[0].screening.taken_on).days >= REPEAT_DAYS
            if is_repeat:
                _screening, _checked, person, beat, decline, _is_only = repeats.popleft()
            else:
                beat, age = random.choice(self.beats), int(random.triangular(55, 99, 64))
                person = self.person(number, beat, day, age)
                is_ill = random.random() < 0.02 * 2 ** ((age - 60) / 8)
                decline = random.uniform(0.3, 0.95) if is_ill else 0.45 * random.random() ** 4
            will_repeat = random.random() < 0.45
            made = self.screening(person, beat, day, decline)
            visit = Visit(*made, person, beat, decline, not (is_repeat or will_repeat))
            if will_repeat:
                repeats.append(visit)
            yield visit

    def person(self, number: int, beat: Beat, day: date, age: int) -> Person:
        random = self.random
        sex = "female" if random.random() < 0.55 else "male"
        schooling = [0, 0, 0, 3, 5, 8, 12] if beat.site.country == "IN" else [9, 11, 12, 16]
        registered_at = datetime.combine(day, time(9), beat.site.zone)
        return Person(
            id=self.new_id(),
            site_id=beat.site.pk,
            village_id=random.choice(beat.villages).pk,
            worker_id=beat.worker.pk,
            name=f"{random.choice(NAMES[sex])} {random.choice(SURNAMES)} {number}",
            household=f"Demo house {number}",
            phone=f"07700900{number % 1000:03}",  # Numbers that Ofcom keeps for fiction.
            outside_id=f"DEMO-{number:06}" if number % 2 else "",
            sex=sex,
            education_years=random.choice(schooling),
            stated_age=age,
            stated_age_on=day,
            consent=Person.Consent.OWN if random.random() < 0.9 else Person.Consent.PROXY,
            consent_version=1,
            is_fictional=True,
            created_at=registered_at,
        )

    def screening(
        self, person: Person, beat: Beat, day: date, decline: float
    ) -> tuple[Screening, Checked]:
        random = self.random
        age = person.age_on(day) or 0
        form = choose_form(random, age)
        about = {
            "age": age,
            "sex": person.sex,
            "country": beat.site.country,
            "education_years": person.education_years,
        }
        is_rushed = random.random() < 0.015
        started_at = datetime.combine(day, time(random.randrange(9, 17)), beat.site.zone)
        finished_at = started_at + timedelta(
            seconds=20 if is_rushed else random.randrange(360, 1500)
        )
        screening = Screening(
            id=self.new_id(),
            person_id=person.pk,
            form=form,
            source="field",
            language=beat.site.language,
            site_id=beat.site.pk,
            worker_id=beat.worker.pk,
            taken_on=day,
            started_at=started_at,
            finished_at=finished_at,
            received_at=finished_at + SENT_AFTER,
        )
        return screening, self.validators[form].check(invent(random, form, about, decline))

    def review(self, screenings: list[Screening], reviewer: Account) -> None:
        """Reviewers have cleared their queue, but for the latest."""
        old = [each for each in screenings if (self.today - each.taken_on).days >= UNREVIEWED_DAYS]
        rejected = {each.pk for each in old if is_too_quick(each) and self.random.random() < 0.4}
        waiting = Screening.objects.filter(pk__in=[each.pk for each in old], attention__gt=0)
        people = dict(waiting.values_list("pk", "person"))
        with ledger_of(*people.values()) as ledger:
            for screening in (each for each in old if each.pk in people):
                check = check_of(ledger, screening)
                at = screening.received_at + timedelta(days=2)
                ledger.add(
                    "reviewed",
                    screening.person_id,
                    Origin(author_of(reviewer), at=at, is_backdated=True),
                    screening=str(screening.pk),
                    of=check.version["id"],
                    value="rejected" if screening.pk in rejected else "approved",
                    note="",
                )

    def refer(self, ledger: Ledger, visit: Visit, origin: Origin) -> None:
        random, person_id = self.random, visit.person.pk
        due_on = due_day(ledger.history(person_id).steps, visit.screening.taken_on)
        referral = ledger.add(
            "referred",
            person_id,
            origin,
            screening=str(visit.screening.pk),
            facility=visit.beat.facility.pk,
            code="".join(random.choices(table.CODE_SIGNS, k=table.CODE_LENGTH)),
            due_on=str(due_on),
            reason="",
        )
        closed_on = due_on + timedelta(days=random.randrange(30))
        leaves = 3 * visit.is_only_visit  # No one is visited after they have moved or died.
        (outcome,) = random.choices(OUTCOMES, [10, 70, 16, leaves, leaves])
        if closed_on >= self.today or not outcome:
            return
        origin = self.origin(
            origin.author, datetime.combine(closed_on, time(18), visit.beat.site.zone)
        )
        about = {"referral": str(referral.pk)}
        if outcome in Person.LEFT:
            ledger.add("left", person_id, origin, value=outcome)
        elif outcome == Referral.Outcome.ATTENDED and random.random() < 0.85:
            weights = [8 * visit.decline**3, visit.decline, 0.15, 0.5 * (1 - visit.decline)]
            (found,) = random.choices(Referral.Diagnosis.values, weights)
            self.aftercare.record(ledger, referral, visit.beat, found, origin)
            self.aftercare.visit_until_today(ledger, visit.person, visit.beat)
        else:
            ledger.add("followed_up", person_id, origin, **about, value=outcome)
