"""Which of a person's checks counts, as their record changes."""

from datetime import timedelta

import pytest

from screening.accuracy.study import Study
from screening.records import services
from screening.records.models import Fact
from screening.records.services.ledger import Origin, author_of, ledger_of
from tests.support.factories import PersonFactory, make_screening

TOO_LITTLE = {"age": 82, "country": "IN"}


@pytest.fixture
def person(site):
    return PersonFactory(site=site, education_years=3)


def checked(person, days_ago, answers=None, **fields):
    day = person.site.today() - timedelta(days_ago)
    return make_screening(person, answers, taken_on=day, **fields)


def counted(site, days_back=400):
    return set(Study(site, site.today() - timedelta(days_back)).firsts)


def test_the_first_in_the_period_counts_whenever_it_arrives(site, person):
    last, _same_day, first = checked(person, 10), checked(person, 10), checked(person, 200)
    assert (counted(site, 200), counted(site, 199)) == ({first}, {last})
    assert Study(site).intake()["repeats"] == 2


def test_one_that_does_not_count_hides_no_later_one(site, person):
    checked(person, 30, TOO_LITTLE), checked(person, 20, review_state="rejected")
    later = checked(person, 10)
    assert counted(site) == {later}


def test_undoing_the_first_lets_the_second_count(site, person, admin):
    first, second = checked(person, 20), checked(person, 10)
    services.undo(fact=Fact.objects.get(data__screening=str(first.pk)), actor=admin)
    assert counted(site) == {second}


def test_merged_records_count_once_and_twice_again_when_parted(site, person, admin):
    twin = PersonFactory(site=site, education_years=12)
    later, earlier = checked(person, 10), checked(twin, 20)
    services.merge(kept=person, other=twin, actor=admin)
    assert counted(site) == {earlier}
    services.undo(fact=Fact.objects.get(kind="merged"), actor=admin)
    assert {each.pk: each.schooling for each in counted(site)} == {later.pk: 3, earlier.pk: 12}


def test_corrected_schooling_moves_them_to_another_group(site, person, admin):
    checked(person, 10)
    assert "Under 5 years of school" in dict(Study(site).groups())
    with ledger_of(person.pk) as ledger:
        ledger.add("details_changed", person.pk, Origin(author_of(admin)), education_years=11)
    groups = [name for name, _members in Study(site).groups() if "school" in name]
    assert groups == ["10 or more years of school"]
