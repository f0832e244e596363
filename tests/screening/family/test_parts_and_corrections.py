"""Each part of a report has its own date, can be redone, and follows the answers that it used."""

from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.formats import date_format

from questionnaires.models import questionnaire_of
from questionnaires.validation import check
from screening.records import services
from screening.records.models import Journey, Link, Revision, Screening
from tests.support.answers import UK_WOMAN, future_answers, memory_answers, risk_answers
from tests.support.factories import AccountFactory
from tests.support.reports import plain
from tests.support.shortcuts import printed, quick_check

WORRYING = memory_answers(3, 13)
AGED_65 = {"age": 65, "education_years": 14}


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock on, and gives the new day in words."""

    def move_on(**span):
        then = timezone.now() + timedelta(**span)
        monkeypatch.setattr("django.utils.timezone.now", lambda: then)
        return date_format(then, "j F Y")

    noon = timezone.now().replace(hour=12)
    monkeypatch.setattr("django.utils.timezone.now", lambda: noon)
    return move_on


def informant_alone(family, answers):
    family.start("changes")
    family.answer_all(answers)
    family.do_half("informant", answers)
    family.open(f"{family.link}memory/onset/")
    family.answer_all(answers)
    family.finish()


def change(family, form, **answers):
    for name, answer in answers.items():
        family.post({name: answer}, f"{family.link}{form}/{name}/")
    family.finish()


def pdf_of(family):
    return " ".join(printed(family))


def stored(form):
    return Screening.objects.filter(form=form).latest("received_at").latest().answers


def test_a_whole_check_is_at_most_42_screens_from_the_first_page_to_the_result(family, monkeypatch):
    seen, arrive = [], family.arrive
    monkeypatch.setattr(family, "arrive", lambda response: seen.append(arrive(response)))
    family.memory_check(WORRYING)
    assert family.screen == "result" and len(seen) <= 42
    assert {"words_recalled", "history"} <= stored("memory").keys()


def test_a_repeat_gets_other_words(family):
    def words_of_the_next_check():
        family.answer_all(WORRYING)
        family.begin_half("orientation")
        family.answer_all(WORRYING, stop_at="words_repeated")
        shown = family.response.context["form"].shown
        family.answer_all(WORRYING, stop_at="words_recalled")
        assert str(shown) in family.text
        family.answer_all(WORRYING)
        family.do_half("informant", WORRYING)
        family.finish()
        return str(shown)

    family.start("changes")
    first = words_of_the_next_check()
    family.post({}, f"{family.link}again/")
    assert words_of_the_next_check() not in ("", first)


@pytest.mark.parametrize(("minutes", "recalled"), [(19, 0), (21, None)])
def test_the_words_count_only_within_20_minutes(family, wait, minutes, recalled):
    answers = memory_answers(words_recalled=0)
    family.start("changes")
    family.answer_all(answers)
    family.begin_half("orientation")
    family.answer_all(answers, stop_at="words_recalled")
    wait(minutes=minutes)
    family.answer_all(answers)
    family.do_half("informant", answers)
    assert ("Over 20 minutes passed" in family.text) == (recalled is None)
    family.finish()
    assert stored("memory").get("words_recalled") == recalled
    assert Screening.objects.get().advice == ("no_signs" if recalled is None else "see_doctor")


@pytest.mark.parametrize("repeated", [0, "unknown"])
def test_words_that_were_not_repeated_are_not_asked_for_or_counted(family, repeated):
    quick_check(family, memory_answers(words_recalled=0))
    change(family, "memory", words_repeated=repeated)
    assert "words_recalled" not in stored("memory")
    family.open(f"{family.link}memory/words_recalled/")
    assert family.screen != "words_recalled"


def test_a_family_that_came_with_changes_is_told_to_mention_them(family):
    quick_check(family, memory_answers())
    assert "no clear signs" in family.text and "Still tell a doctor" in family.text


def test_a_corrected_answer_reaches_the_plan(family):
    family.start("ahead")
    family.answer_all(risk_answers(**AGED_65))
    family.finish()
    family.fill("future", future_answers(depression=0))
    family.fill("plan", {})
    assert "diabetes checks" in family.text
    change(family, "future", diabetes=0, hypertension=0)
    assert "diabetes checks" not in family.text and "blood pressure checked" not in family.text
    assert "Diabetes No" in pdf_of(family) and "Diabetes Yes" not in pdf_of(family)


def test_an_answer_that_was_only_implied_becomes_unknown_and_is_asked(family):
    family.start("ahead")
    family.answer_all(risk_answers(depression=1, **AGED_65))
    family.finish()
    family.fill("future", future_answers())
    change(family, "risk", depression=0)
    assert "depression" not in stored("future") and "only a range" in family.text
    assert "ever Yes" not in pdf_of(family)
    family.open(f"{family.link}future/")
    assert family.screen == "depression"


def test_a_half_added_weeks_later_bears_its_own_date(family, wait):
    first_day = wait(days=0)
    informant_alone(family, WORRYING)
    later = wait(days=21)
    family.do_half("orientation", WORRYING)
    family.finish()
    dates = f"Memory questions: {later} · Everyday changes: {first_day}"
    assert dates in plain(family.text) and dates in pdf_of(family)


def test_an_older_form_keeps_its_date_beside_a_repeat_and_can_be_redone(family, wait):
    first_day = wait(days=0)
    family.memory_check(WORRYING)
    family.fill("risk", risk_answers())
    later = wait(days=180)
    family.post({}, f"{family.link}again/")
    family.answer_all(WORRYING | {"age": 83})
    family.both_halves(WORRYING)
    assert f"Health and dementia today {first_day}" in plain(family.text)
    assert stored("risk")["age"] == 82

    for _tap in range(2):
        family.post({"form": "risk"}, f"{family.link}again/")
    family.answer_all(risk_answers(medications=9))
    family.finish()
    assert f"Health and dementia today {later}" in plain(family.text)
    assert Screening.objects.filter(form="risk").count() == 2


def test_a_half_that_is_redone_invents_no_last_check_and_says_that_the_advice_softened(family):
    family.memory_check(memory_answers(points_worse=20))
    family.post({"again": "informant"}, f"{family.link}memory/halves/")
    family.fill("risk", risk_answers())
    assert Screening.objects.get(form="memory").revision_number == 1

    family.do_half("informant", memory_answers())
    family.finish()
    assert "Beside the last check" not in family.text
    assert "softer than before, when it was “See a doctor”. 16 answers were changed" in family.text
    advice = Revision.objects.filter(screening__form="memory").order_by("number")
    assert [revision.result["advice"] for revision in advice] == ["see_doctor", "no_signs"]


def test_a_later_half_that_softens_the_advice_says_so(family):
    informant_alone(family, memory_answers(words_recalled=3))
    assert "not enough to rule out" in family.text
    family.do_half("orientation", memory_answers())
    family.finish()
    assert "softer than before" in family.text and "added: Memory questions" in family.text


def test_a_reviewers_correction_is_told_and_outlasts_the_familys_own(family):
    quick_check(family, memory_answers(iqcode_2=5, iqcode_3=5))
    screening, reviewer = Screening.objects.get(), AccountFactory(role="admin", first_name="Test")
    corrected = check("memory", screening.answers | {"iqcode_2": 3, "iqcode_3": 3})
    services.correct(screening=screening, checked=corrected, actor=reviewer)
    family.open(family.link)
    assert "Test of the staff corrected" in family.text and "softer than before" in family.text

    change(family, "memory", knows_date=0)
    change(family, "memory", knows_season=0)
    now = stored("memory")
    assert (now["iqcode_2"], now["knows_date"], now["knows_season"]) == (3, 0, 0)


def test_a_link_to_a_half_closes_when_the_owner_answers_that_half(family, other_phone):
    family.start("changes")
    family.answer_all(WORRYING)
    family.post({"invite": "informant"})
    invitation = f"/c/{Link.objects.get(kind='informant').token}/"
    other_phone.open(f"{invitation}memory/")
    family.do_half("informant", WORRYING)
    assert other_phone.post({"informant": "friend", "informant_years": 20}).status_code == 404
    assert other_phone.open(f"{invitation}memory/iqcode_1/").status_code == 404


def test_a_draft_of_the_first_version_is_finished_and_scored_on_it(family):
    family.start("changes")
    begun = {"urgent_signs": [], **UK_WOMAN, "agreed": 1, "hindrances": [], "knows_year": 0}
    Journey.objects.update(answers=begun, notes={})
    family.open(f"{family.link}memory/knows_season/")
    family.answer_all(WORRYING)
    family.do_half("informant", WORRYING | {"rapid_decline": 1})
    family.finish()
    assert "next few days" in family.text
    assert Revision.objects.get().form_version == 1
    assert (
        stored("memory").keys() - {"answered_on"}
        <= questionnaire_of("memory", 1).answer_fields().keys()
    )


def test_an_old_result_says_that_the_advice_is_now_stronger_and_is_not_changed(family):
    quick_check(family, memory_answers(iqcode_2=5, iqcode_3=5))
    old = Revision.objects.get().result | {"advice": "no_signs"}
    old["detail"] = {"reasons": [], "doubts": []}
    Revision.objects.update(result=old)
    family.open(family.link)
    for text in (plain(family.text), pdf_of(family)):
        assert "a doctor should look at" in text and "were told “No clear signs”" in text
    assert Revision.objects.get().result == old
