"""The care visit's advice, what it does to the next step, and who may learn of harm."""

from datetime import timedelta

import pytest
from django.utils import timezone

from questionnaires.models.care import CARER_STRAIN, DAILY_PROBLEMS, SETBACKS
from screening.instruments import CARE
from screening.instruments.care.wording import TO_TRY
from screening.records.models import Fact, Person, Screening
from screening.records.reports import screening_report
from tests.support.answers import UK_WOMAN, memory_answers
from tests.support.factories import AccountFactory, make_referral, make_screening
from tests.support.reports import entry, pdf_pages, pdf_words, section, words
from tests.support.shortcuts import quick_check

pytestmark = pytest.mark.clinic
NOTHING = {**UK_WOMAN, "age": 80, "setbacks": [], "daily_problems": [], "carer_strain": []}


@pytest.mark.parametrize(
    ("name", "code", "advice"),
    [
        *(("setbacks", code, "see_doctor") for code, _label in SETBACKS),
        *(("daily_problems", code, None) for code, _label in DAILY_PROBLEMS),
        *(("carer_strain", c, None if c == "alone" else "see_doctor") for c, _ in CARER_STRAIN),
    ],
)
def test_each_problem_has_its_line_and_some_need_the_clinic(name, code, advice):
    answers = NOTHING | {name: [code]}
    assert entry("care", answers).result.advice == advice
    assert section("care", answers).steps == [TO_TRY[name][code]]


def test_a_yes_that_names_no_setback_still_needs_the_clinic():
    assert entry("care", NOTHING | {"setbacks": "yes"}).result.advice == "see_doctor"


def test_with_every_problem_the_three_most_pressing_are_given():
    answers = NOTHING | {name: list(lines) for name, lines in TO_TRY.items()}
    assert section("care", answers).steps == [*TO_TRY["setbacks"].values()][:3]


@pytest.mark.django_db
def test_harm_is_shown_to_staff_and_is_in_no_pdf(client):
    first = make_screening(answers=memory_answers(3, 13))
    make_referral(first, state="attended", diagnosis="dementia")
    visit = make_screening(first.person, NOTHING | {"harm": 1}, "care", taken_on=first.site.today())
    assert Person.objects.get().need == "get_help"
    printed = " ".join(map(words, pdf_pages(screening_report(visit))))
    assert "seen at the clinic today" in printed
    assert not any(word in printed.lower() for word in ("of harm", "concern", "household"))
    client.force_login(AccountFactory(role="reviewer", sites=[visit.site]))
    assert "Signs of harm" in client.get(f"/staff/screenings/{visit.pk}/").text


def check_in(family, **answers):
    family.post({"form": CARE.slug}, f"{family.link}again/")
    screens = []
    while step := family.step:
        screens.append(step.slug)
        family.answer(step, NOTHING | answers)
    family.finish()
    return screens


def test_a_family_checks_in_and_is_never_asked_about_harm(family):
    quick_check(family, memory_answers(3, 13))
    link = family.link
    assert family.client.get(f"{link}care/setbacks/").status_code == 404
    family.post({"finding": "dementia"}, f"{link}doctor/")
    assert "harm" not in check_in(family, daily_problems=["wetting"])
    family.post({"harm": "1"}, f"{link}care/harm/")
    family.open(f"{link}result/")
    assert "every two hours" in family.text and "What happens next" not in family.text
    visit, person = Screening.objects.get(form="care"), Person.objects.get()
    assert "harm" not in visit.answers
    assert (person.next_step, person.next_due) == ("care_visit", visit.taken_on + timedelta(91))

    check_in(family, setbacks=["pain"])
    for line in ("New since the last visit: Pain.", "No longer reported: Wetting themselves."):
        assert line in family.text
    assert "Take the memory check" not in family.text
    assert Person.objects.get().need == "refer"


def test_a_check_in_does_not_hide_the_need_once_the_diagnosis_is_taken_back(family):
    quick_check(family, memory_answers(3, 13))
    link = family.link
    family.post({"finding": "dementia"}, f"{link}doctor/")
    check_in(family)
    finding = Person.objects.get().facts.get(kind="finding")
    family.post({"take_back": finding.pk}, f"{link}doctor/")
    family.open(f"{link}result/")
    assert "What happens next" in family.text and "Care visit" not in family.text
    assert Person.objects.get().need == "refer"


def test_earlier_results_stay_within_reach_of_a_check_in(family):
    quick_check(family, memory_answers(3, 13))
    link = family.link
    family.fill("plan", memory_answers())
    family.post({"finding": "dementia"}, f"{link}doctor/")
    assert "Earlier results" not in family.open(f"{link}result/").text
    check_in(family)
    assert f"{link}earlier/" in family.text and "About 41 in 100" not in family.text
    page = family.open(f"{link}earlier/").text
    assert f"{link}earlier.pdf" in page
    for text in (page, " ".join(pdf_words(family.open(f"{link}earlier.pdf").content))):
        assert "About 41 in 100" in text and "Prevention plan" in text


@pytest.mark.parametrize(
    ("setbacks", "said"), [([], "The doctor found nothing"), (["falls"], "back to the clinic")]
)
def test_a_corrected_diagnosis_leads_unless_a_check_in_needs_the_clinic(family, setbacks, said):
    quick_check(family, memory_answers(3, 13))
    link = family.link
    family.post({"finding": "none"}, f"{link}doctor/")
    family.post({"finding": "dementia"}, f"{link}doctor/")
    check_in(family, setbacks=setbacks)
    family.post({"take_back": Fact.objects.get(data__value="dementia").pk}, f"{link}doctor/")
    assert said in family.open(link).text


def test_what_the_doctor_said_of_a_later_trouble_is_shown_and_can_be_taken_back(family):
    family.post({"finding": "dementia", "country": "GB"}, "/doctor/")
    link = family.link
    check_in(family, setbacks=["falls"])
    family.post({"finding": "other"}, f"{link}doctor/")
    page = family.open(link).text
    assert "The doctor found dementia" in page and "The doctor found another cause" in page
    assert "Your own answers are newer" not in page
    assert f'value="{Fact.objects.get(data__value="other").pk}"' in page


def test_a_check_in_that_was_begun_outlasts_the_diagnosis(family):
    family.post({"finding": "dementia", "country": "GB"}, "/doctor/")
    link = family.link
    family.post({"form": CARE.slug}, f"{link}again/")
    family.post({"take_back": Fact.objects.get().pk}, f"{link}doctor/")
    assert family.open(link).status_code == 200
    family.answer_all(NOTHING | {"setbacks": ["falls"]})
    family.finish()
    assert "back to the clinic" in family.text


def test_the_link_asks_for_the_next_check_in_once_it_is_due(family, monkeypatch):
    family.post({"finding": "dementia", "country": "GB"}, "/doctor/")
    link = family.link
    check_in(family)
    assert "It is due now" not in family.open(link).text
    assert "14 years" not in family.open(f"{link}care/setbacks/").text
    later = timezone.now() + timedelta(100)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert "It is due now" in family.open(link).text
