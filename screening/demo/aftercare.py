"""What the fictional clinics sign, and the care visits that follow."""

from datetime import date, datetime, time, timedelta
from random import Random
from uuid import UUID

from questionnaires.validation import Validator
from screening.demo.programme import Beat
from screening.instruments import CARE
from screening.instruments.assess import assess
from screening.records.findings import Assessment, RuledOut, Severity, Subtype
from screening.records.models import Fact, Person, Referral, Screening
from screening.records.models.people import Finding
from screening.records.services.clinic import add_finding
from screening.records.services.ledger import Ledger, Origin, author_of
from screening.records.services.screenings import add_screening

SIGNED_SHARE = 0.7
# After each care visit, so many are not visited again.
LAPSING_SHARE = 0.15
CAUSES = ["Depression", "Hypothyroidism", "Sedatives"]
VISIT_LENGTH = timedelta(minutes=12)


class Aftercare:
    def __init__(self, random: Random, today: date) -> None:
        self.random, self.today = random, today
        self.validator = Validator(CARE.slug)

    def new_id(self) -> UUID:
        return UUID(int=self.random.getrandbits(128), version=4)

    def assessment(self, found: str) -> Assessment:
        random, is_dementia = self.random, found == Finding.DEMENTIA
        return {
            "value": found,
            "severity": random.choices(Severity.values, [5, 3, 1])[0] if is_dementia else "",
            "subtype": random.choice(["", *Subtype.values]) if is_dementia else "",
            "cause": random.choice(CAUSES) if found == Finding.OTHER_CAUSE else "",
            "ruled_out": [RuledOut.DELIRIUM.value],
            "note": "",
            "next_on": None,
            "next_at": None,
        }

    def record(
        self, ledger: Ledger, referred: Fact, beat: Beat, found: str, origin: Origin
    ) -> None:
        """Signed at the clinic, or else as the worker heard it."""
        person_id = referred.person_id
        if self.random.random() < SIGNED_SHARE:
            referral = Referral(id=referred.pk, person_id=person_id)
            origin = origin._replace(author=author_of(beat.clinician))
            add_finding(ledger, referral, self.assessment(found), origin, facility=beat.facility.pk)
        else:
            ledger.add("finding", person_id, origin, referral=str(referred.pk), value=found)

    def visit_until_today(self, ledger: Ledger, person: Person, beat: Beat) -> None:
        while self.random.random() > LAPSING_SHARE:
            steps = ledger.history(person.pk).steps
            due = next((step.due for step in steps if step.step == CARE.for_step), None)
            day = due and date.fromisoformat(due) + timedelta(self.random.randrange(10))
            if not day or day >= self.today:
                return
            self.visit(ledger, person, beat, day)

    def visit(self, ledger: Ledger, person: Person, beat: Beat, day: date) -> None:
        about = {"age": person.age_on(day), "sex": person.sex, "country": beat.site.country}
        answers = {**about, "urgent_signs": "no", **CARE.invent(self.random, about, 1)}
        checked, at = self.validator.check(answers), datetime.combine(day, time(11), beat.site.zone)
        screening = Screening(
            id=self.new_id(),
            person_id=person.pk,
            form=CARE.slug,
            source="field",
            site_id=beat.site.pk,
            worker_id=beat.worker.pk,
            taken_on=day,
            started_at=at - VISIT_LENGTH,
            finished_at=at,
            received_at=at + VISIT_LENGTH,
        )
        result = assess(CARE.slug, checked)
        origin = Origin(author_of(beat.worker), self.new_id(), at, is_backdated=True)
        add_screening(ledger, screening, checked, result, origin, told=result.advice)
