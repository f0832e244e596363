from datetime import date

import pytest

from screening.records import services
from screening.records.history import history_of
from screening.records.models import Examination, Fact, Person, Referral
from screening.reporting.counting import Tally
from screening.reporting.indicators import BY_KEY, COVERAGE
from tests.support import reported_district as district
from tests.support.factories import AccountFactory, FacilityFactory, make_screening
from tests.support.programme import connect
from tests.support.reported_district import WORRYING, happens
from tests.support.server import ROOT, Server

pytestmark = pytest.mark.review
MARCH, APRIL = (date(2026, 3, 1), date(2026, 3, 31)), (date(2026, 4, 1), date(2026, 4, 30))


@pytest.fixture
def admin(db):
    return AccountFactory(role="admin")


def figures(admin, period, *keys):
    return [Tally(admin, *period).figure(BY_KEY[key]) for key in keys]


@pytest.mark.slow
def test_every_figure_equals_a_count_from_the_facts(admin):
    district.fill()
    seen = set()
    for period in ((date(2026, 2, 1), date(2026, 2, 28)), (date(2026, 1, 1), MARCH[1])):
        tally = Tally(admin, *period)
        for by in ("", "site", "village", "worker", "facility"):
            split = [key for key, each in BY_KEY.items() if each.can_split(by)]
            counted = {
                (key, group): figure
                for key in split
                for group, figure in tally.figures(BY_KEY[key], by).items()
                if figure
            }
            by_hand = district.count_by_hand(*period, by)
            assert counted == {name: n for name, n in by_hand.items() if name[0] in split}
            seen |= {key for key, _group in counted}
    assert seen == BY_KEY.keys() - {"urgent"}
    steps = [step.step for person in Person.objects.all() for step in history_of(person).steps]
    assert figures(admin, (None, None), "in_care") == [steps.count("care_visit")]


def test_a_finding_counts_in_its_own_month_and_stays_there_when_corrected(admin, site):
    person = district.register(site, date(2026, 2, 1))
    check = make_screening(person, WORRYING, taken_on=date(2026, 2, 27))
    referral = district.refer(person, date(2026, 2, 28), FacilityFactory(site=site), check)
    happens("finding", person, date(2026, 3, 10), referral=referral, value="mci")
    keys = ("screened", "referred", "diagnosed", "dementia", "days_to_finding", "in_care")
    assert figures(admin, MARCH, *keys) == [0, 0, 1, 0, 10, 0]

    about = {"referral": referral, "value": "dementia", "signed": True}
    signed = happens("finding", person, date(2026, 4, 2), **about)
    happens("left", person, date(2026, 4, 30), value="died")
    assert figures(admin, MARCH, *keys) == [0, 0, 1, 1, 10, 1]
    assert figures(admin, APRIL, *keys) == [0, 0, 0, 0, None, 0]

    services.undo(fact=Fact.objects.get(pk=signed), actor=admin)
    assert figures(admin, MARCH, *keys) == [0, 0, 1, 0, 10, 0]


def test_merging_mistakes_and_erasure_reach_the_figures(admin, site):
    kept, other, mistake = (district.register(site, date(2026, 3, day)) for day in (9, 2, 3))
    for person in (other, mistake):
        make_screening(person, taken_on=date(2026, 3, 4))
        happens("finding", person, date(2026, 3, 5), referral=None, value="dementia")
    keys = ("registered", "covered", "screened", "in_care")
    assert figures(admin, MARCH, *keys) == [3, 2, 2, 2]
    services.merge(kept=kept, other=other, actor=admin)
    services.undo(fact=mistake.facts.get(kind="registered"), actor=admin)
    assert figures(admin, MARCH, *keys) == [1, 1, 1, 1]
    services.undo(fact=Fact.objects.get(kind="merged"), actor=admin)
    assert figures(admin, MARCH, *keys) == [2, 1, 1, 1]
    services.erase(people=Person.objects.filter(pk=other.pk), actor=admin)
    assert figures(admin, MARCH, *keys) == [1, 0, 0, 0]
    assert not Examination.objects.exists()


def test_a_paper_form_entered_later_is_covered_from_its_own_day(admin, site):
    make_screening(district.register(site, APRIL[1]), taken_on=MARCH[0])
    assert figures(admin, MARCH, "registered", "coverage") == [1, 100]


def test_an_invitation_is_no_referral_but_its_finding_counts(admin, site):
    person = district.register(site, MARCH[0])
    check = make_screening(person, taken_on=MARCH[0])
    happens("drawn", person, MARCH[0], screening=str(check.pk), probability=0.1)
    invitation = district.refer(person, MARCH[0], FacilityFactory(site=site), check)
    assert Referral.objects.get().is_invitation
    assert figures(admin, MARCH, "referred", "overdue") == [0, 0]
    happens("finding", person, MARCH[1], referral=invitation, value="dementia")
    assert figures(admin, MARCH, "attended", "days_to_finding", "dementia") == [0, None, 1]


def test_rounding_never_says_nobody_or_everybody():
    shares = [COVERAGE.written(share) for share in (None, 0, 0.2, 50, 99.8, 100)]
    assert shares == ["–", "0%", "<1%", "50%", ">99%", "100%"]


COMPARE = """
from screening.records.history import load_facts
from screening.records.services.rows import Summary
people = Person.objects.in_bulk()
made = Summary(people, load_facts(people), people)
def agree(model, rows, *names):
    stored = {row.pop("id"): row for row in model.objects.values("id", *names)}
    return bool(stored) and stored == {pk: {n: row[n] for n in names} for pk, row in rows.items()}
print(agree(Person, made.people, "registered_on", "screened_on", "left_on"))
print(agree(Referral, made.referrals, "made_on"))
print(agree(Examination, made.examinations, *next(iter(made.examinations.values()))))
"""


@pytest.mark.slow
def test_the_first_releases_records_are_dated_as_their_facts_say(tmp_path):
    server = Server(tmp_path)
    with connect(server) as database:
        database.executescript((ROOT / "tests/releases/0.1.0/database.sql").read_text("utf-8"))
    server.manage("migrate")
    assert server.python(COMPARE).split() == ["True"] * 3
