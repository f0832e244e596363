from datetime import UTC, date, datetime, timedelta

import pytest

from screening.records.models import Flag
from tests.support.answers import memory_answers
from tests.support.factories import AccountFactory, PersonFactory, VillageFactory, make_screening
from tests.support.sync_client import SyncClient

pytestmark = [pytest.mark.review, pytest.mark.django_db]

START = datetime(2026, 6, 1, 9, tzinfo=UTC)


def kinds(screening):
    return set(screening.flags.values_list("kind", flat=True))


@pytest.mark.parametrize(
    ("answers", "seconds", "expected"),
    [
        (memory_answers(), 80, {"too_quick"}),
        (memory_answers(), 81, set()),
        ({"age": 80, "urgent_signs": "danger"}, 2, set()),
        (memory_answers(iqcode_1=1, iqcode_2=2, iqcode_3=1), 600, {"read_backwards"}),
        (memory_answers(iqcode_1=1, iqcode_2=2), 600, set()),
    ],
)
def test_quick_visits_and_reversed_scales(answers, seconds, expected):
    times = {"started_at": START, "finished_at": START + timedelta(seconds=seconds)}
    assert kinds(make_screening(answers=answers, **times)) == expected


@pytest.mark.parametrize("batch_size", [2, 100])
def test_the_fifth_identical_check_in_a_row_is_flagged_however_they_arrive(batch_size):
    site = VillageFactory().site
    phone, other = (SyncClient.in_process(AccountFactory(sites=[site])) for _ in range(2))
    sent = []
    for errors in (2, 2, 2, 2, 1, 2, 2, 2, 2, 2, 2):
        phone.clock_error += timedelta(seconds=1)
        sent.append(phone.visit(f"Person {len(sent)}", memory_answers(errors))["screening"])
    other.visit(answers=memory_answers(2))
    other.sync()
    phone.sync(batch_size)
    flagged = Flag.objects.filter(kind="same_answers")
    assert {str(flag.screening_id) for flag in flagged} == set(sent[-2:])


@pytest.mark.parametrize(
    ("differences", "is_flagged"),
    [
        ({"name": "ram kalee", "stated_age": 80}, True),
        ({"stated_age": None, "stated_age_on": None, "birth_date": date(1944, 3, 1)}, True),
        ({"name": "Ramkala"}, False),
        ({"stated_age": 62}, False),
        ({"sex": "male"}, False),
        ({"village": None}, False),
    ],
)
def test_a_like_name_village_sex_and_age_suggest_a_duplicate(differences, is_flagged):
    first = PersonFactory(name="Ramkali")
    second = PersonFactory(
        **{"name": "Ramkali", "site": first.site, "village": first.village} | differences
    )
    assert kinds(make_screening(second)) == ({"duplicate"} if is_flagged else set())


@pytest.mark.parametrize(
    "names", [("Isha", "Eesha"), ("Wasim", "Vasim"), ("Ooma", "Uma"), ("Smt. Laxmi", "लक्ष्मी")]
)
def test_a_duplicate_may_begin_with_another_letter(names):
    first = PersonFactory(name=names[0])
    second = PersonFactory(name=names[1], site=first.site, village=first.village)
    assert kinds(make_screening(second)) == {"duplicate"}


def test_names_that_only_share_their_letters_are_not_flagged():
    first = PersonFactory(name="रामकली")
    second = PersonFactory(name="रामकला", site=first.site, village=first.village)
    assert kinds(make_screening(second)) == set()
