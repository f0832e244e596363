from hypothesis import given
from hypothesis import strategies as st

from screening.instruments import MAIN
from screening.results.floors import Adviser, advise

CONDITIONS = [each for floor in MAIN.floors for each in (floor.when, floor.only_if) if each]
ADVISER = Adviser(MAIN.floors)


def values_of(name):
    own = [each for each in CONDITIONS if each.name == name]
    named = [value for each in own for value in each.one_of]
    if named:
        return st.none() | st.sampled_from([*named, 7]) | st.lists(st.sampled_from(named))
    return st.none() | st.sampled_from([0, *(each.at_least for each in own)]) | st.floats(0, 12)


@given(st.fixed_dictionaries({}, optional={each.name: values_of(each.name) for each in CONDITIONS}))
def test_remembered_advice_is_the_tables_own(values):
    assert ADVISER(values) == advise(MAIN.floors, values)
