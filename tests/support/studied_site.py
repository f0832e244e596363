"""A site whose made-up people were screened, drawn and examined through the real services."""

import random
from datetime import timedelta

from questionnaires.validation import Validator
from screening.records.models import Person, Screening
from screening.records.services import people, screenings
from screening.records.services.ledger import THE_SYSTEM, Origin, ledger_of
from tests.support.districts import answered, true_chance
from tests.support.factories import FacilityFactory, SiteFactory, VillageFactory

DAYS = 60


def studied_site(count, shift=1.5, share=0.3, site=None, worker=None):
    """Four in five of the referred and the invited are examined, every third of them blind."""
    site = site or SiteFactory()
    site.sample_share, site.sample_since = share, site.today() - timedelta(DAYS)
    site.save()
    village, facility = VillageFactory(site=site), FacilityFactory(site=site)
    random.seed(0)
    answers, expected = answered(count)
    check = Validator("memory").check
    rows = [("memory", check(row)) for row in answers.to_dict("records")]
    chances = {}
    with ledger_of() as ledger:
        for number, ((_form, checked), result, chance) in enumerate(
            zip(rows, screenings.scored(rows), true_chance(expected, shift), strict=True)
        ):
            day = site.today() - timedelta(DAYS - number % (DAYS - 10))
            details = {name: checked.answers[name] for name in ("sex", "education_years")}
            person = Person(site=site, village=village, worker=worker, name=f"Test {number}")
            vars(person).update(details, stated_age=checked.answers["age"], stated_age_on=day)
            people.add_person(ledger, person, Origin(THE_SYSTEM))
            language = "hi" if number % 10 else "en"
            made = Screening(person_id=person.pk, form="memory", source="field", language=language)
            origin = screenings.made_on(ledger, person.pk, day, None)
            screenings.add_screening(ledger, made, checked, result, origin)
            chances[person.pk] = str(made.pk), chance
    with ledger_of(*chances) as ledger:
        for number, (pk, (screening, chance)) in enumerate(chances.items()):
            steps = {step.step for step in ledger.history(pk).steps}
            if "invite" in steps and random.random() < 0.1:
                ledger.add("invitation_declined", pk, Origin(THE_SYSTEM))
            elif steps & {"refer", "invite"}:
                slip = {"facility": facility.pk, "code": "7K4M3X", "due_on": str(site.today())}
                made = ledger.add(
                    "referred", pk, Origin(THE_SYSTEM), screening=screening, reason="", **slip
                )
                found = {"value": "dementia" if random.random() < chance else "none", "note": ""}
                found |= {"signed": random.random() < 0.85, "blind": number % 3 == 0}
                ledger.add("finding", pk, Origin(THE_SYSTEM), referral=str(made.pk), **found)
    return site
