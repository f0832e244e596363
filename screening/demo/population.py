"""Fictional people, their visits, and what came of them."""

from collections import deque
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from random import Random
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from questionnaires.validation import Checked, Validator
from screening.demo.answers import choose_form, invent
from screening.demo.programme import Beat
from screening.instruments import SCORED
from screening.records import bulk, flags
from screening.records.models import Flag, Person, Referral, Screening
from screening.results.result import Advice
from screening.review.referrals.pages import CODE_LENGTH, CODE_SIGNS

DAYS = 730
REPEAT_DAYS = 183
BATCH = 10_000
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
        self.validators = {form: Validator(form) for form in SCORED}

    def fill(self, screenings: int) -> None:
        for visits in bulk.batches(self.visits(screenings), BATCH):
            revisions = bulk.scored_revisions([visit[:2] for visit in visits], None)
            doubts = [flag for visit in visits if (flag := self.review(visit.screening))]
            referrals = [referral for visit in visits if (referral := self.refer(visit))]
            people = {visit.person.pk: visit.person for visit in visits}.values()
            with transaction.atomic():
                bulk.insert([person for person in people if person._state.adding])
                bulk.store(revisions)
                flags.add(doubts)
                bulk.insert(referrals)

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
            sex=sex,
            education_years=random.choice(schooling),
            stated_age=age,
            stated_age_on=day,
            consent=Person.Consent.OWN if random.random() < 0.9 else Person.Consent.PROXY,
            consent_version=1,
            is_fictional=True,
            created_at=registered_at,
            changed_at=registered_at,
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
        started_at = datetime.combine(day, time(random.randrange(9, 17)), beat.site.zone)
        finished_at = started_at + timedelta(seconds=random.randrange(360, 1500))
        screening = Screening(
            id=self.new_id(),
            person_id=person.pk,
            form=form,
            source="field",
            site_id=beat.site.pk,
            worker_id=beat.worker.pk,
            taken_on=day,
            started_at=started_at,
            finished_at=finished_at,
            received_at=finished_at + timedelta(hours=1),
        )
        return screening, self.validators[form].check(invent(random, form, about, decline))

    def review(self, screening: Screening) -> Flag | None:
        """A few visits were rushed. Reviewers have cleared their queue, but for the latest."""
        rushed = self.random.random() < 0.015
        is_recent = (self.today - screening.taken_on).days < 21
        if (rushed or screening.attention) and not is_recent:
            rejected = rushed and self.random.random() < 0.4
            screening.review_state = "rejected" if rejected else "approved"
        if not (rushed and screening.finished_at):
            return None
        screening.started_at = screening.finished_at - timedelta(seconds=20)
        return Flag(screening_id=screening.pk, kind=Flag.Kind.TOO_QUICK)

    def refer(self, visit: Visit) -> Referral | None:
        random, screening = self.random, visit.screening
        if screening.advice not in (Advice.SEE_DOCTOR, Advice.URGENT) or random.random() > 0.8:
            return None
        wait = 0 if screening.advice == Advice.URGENT else 14
        referral = Referral(
            id=self.new_id(),
            screening_id=screening.pk,
            facility_id=visit.beat.facility.pk,
            code="".join(random.choices(CODE_SIGNS, k=CODE_LENGTH)),
            due_on=screening.taken_on + timedelta(days=wait),
            created_at=screening.received_at,
        )
        closed_on = referral.due_on + timedelta(days=random.randrange(30))
        leaves = 3 * visit.is_only_visit  # No one is visited after they have moved or died.
        outcome = random.choices(Referral.State.values, [10, 70, 16, leaves, leaves])[0]
        if closed_on >= self.today or outcome == Referral.State.OPEN:
            return referral
        referral.state, referral.closed_on = outcome, closed_on
        if outcome in Person.Status.values:
            visit.person.status = outcome
        elif outcome == Referral.State.ATTENDED and random.random() < 0.85:
            weights = [8 * visit.decline**3, visit.decline, 0.15, 0.5 * (1 - visit.decline)]
            referral.diagnosis = random.choices(Referral.Diagnosis.values, weights)[0]
        return referral
