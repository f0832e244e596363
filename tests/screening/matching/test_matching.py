import pytest
from hypothesis import given
from hypothesis import strategies as st

from screening.matching.names import name_key, same_name, search_terms, search_text
from screening.matching.phones import numbers_in, same_phone, search_digits
from screening.review.search import matching_people
from tests.support.factories import AccountFactory, PersonFactory
from tests.support.names import SAME


def is_found(name, query):
    return any(all(term in search_text(name) for term in terms) for terms in search_terms(query))


@pytest.mark.parametrize("spellings", SAME, ids=lambda spellings: spellings[0])
def test_a_name_is_the_same_however_it_is_written_and_is_no_other(spellings):
    others = [name for each in SAME if each is not spellings for name in each]
    for name in spellings:
        assert [each for each in spellings if not same_name(name, each)] == []
        assert [each for each in others if same_name(name, each)] == []
        assert is_found(name, spellings[0])


@pytest.mark.parametrize(
    ("query", "expected"),
    [("लक्ष", True), ("tripathi laxmi", True), ("Smt Laxmi", True), ("devi", True), ("Ram", False)],
)
def test_search_takes_the_start_of_any_words(query, expected):
    assert is_found("Lakshmi Devi Tripathi Sharma", query) is expected


@given(st.text(max_size=20), st.text(max_size=20))
def test_sameness_goes_both_ways_and_an_index_can_find_it(first, second):
    assert same_name(first, second) == same_name(second, first)
    assert same_name(first, first) == bool(name_key(first))
    assert not same_name(first, second) or name_key(first) == name_key(second)


@pytest.mark.parametrize(
    "written",
    [
        "55500 00006",
        "+91 55500-00006",
        "0091 5550000006",
        "915550000006",
        "05550000006",
        "५५५००००००६",
    ],
)
def test_a_number_is_the_same_however_it_is_written(written):
    assert same_phone(written, "5550000006")
    assert same_phone(written, "5550000001 / +915550000006")
    assert not same_phone(written, "5550000007")
    assert not same_phone(written, "0006")
    assert search_digits(written) in numbers_in("+91 55500 00006")


@pytest.mark.django_db
@pytest.mark.parametrize(
    "query", ["लक्ष्मी", "tripathi Smt. Laxmi", "+91 55500 00006", "55500 00006", "5550000006"]
)
def test_the_console_finds_a_person_however_they_are_typed(query):
    wanted = PersonFactory(name="Lakshmi Tripathi", phone="55500 00006")
    PersonFactory(name="Lakshman Yadav", phone="55500 00007")
    assert list(matching_people(AccountFactory(role="admin"), query)) == [wanted]
