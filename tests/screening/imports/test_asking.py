"""The preview's questions, mended files, undoing, and the templates."""

import html
import io
import re

import openpyxl
import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from screening.records import services
from screening.records.flags import likely_duplicates
from screening.records.models import Person, Screening, Village
from tests.support.answers import memory_answers
from tests.support.data_desk import Desk
from tests.support.factories import AccountFactory, SiteFactory, VillageFactory, make_screening
from tests.support.spreadsheets import csv_bytes, lines_of, xlsx_bytes
from tests.support.sync_client import SyncClient

pytestmark = pytest.mark.review

REGISTER = """\
Senior citizens' register,,,,,,,,,
,,,,,,,,,
Sr. No.,Name of Patient,Father/Husband Name,Age (Yrs),Sex,Village,Mobile No.,Education,Consent,DOB
1,Smt. Sample Ek,Kin Ek,72,F,East Hamlet,5550100001,Illiterate,Yes,
2,Shri Sample Do,Kin Do,,M,-do-,55501 00002,7th,Yes,9 Sept 1951
3,Sample Tin,Kin Tin,68 yrs,F,East Hamlet,,Nil,Y,
4,Sample Tin,Kin Char,68,F,East Hamlet,,Nil,Y,
5,नमूना पाँच,संबंधी पाँच,,महिला,East Hamlet,,0,हाँ,1956
1,Sample Chhah,Kin Chhah,88,F,West Hamlet,+91 55501 00006,10,Yes,
"""


def paper(name="Sita Devi", **changes):
    return {"name": name, "taken_on": "2026-06-25", **memory_answers(3, 13), **changes}


def as_csv(*rows):
    return csv_bytes(lines_of(rows))


def people():
    return Person.objects.filter(status="active")


def field_for(page, label):
    """The name of the list or the choice whose label has these words."""
    text = html.unescape(page.html)
    words = f"[^<]*{re.escape(label)}"
    pattern = rf'<label for="id_(\w+)">{words}|<legend>{words}.*?name="(\w+)"'
    return next(filter(None, re.search(pattern, text, re.DOTALL).groups()))


def answer(page, answers, **more):
    return page.confirm(
        **{field_for(page, label): value for label, value in answers.items()}, **more
    )


@pytest.fixture
def villages(site):
    return [VillageFactory(site=site, name=name) for name in ("East Hamlet", "West Hamlet")]


def test_a_clerks_register_imports_whole_and_again_with_a_phone_added(desk, site, villages):
    desk.preview(REGISTER.encode(), site.pk, "people").confirm()

    assert people().count() == 6
    assert set(people().filter(name="Sample Tin").values_list("household", flat=True)) == {
        "Kin Tin",
        "Kin Char",
    }
    by_year, by_day = people().get(name="नमूना पाँच"), people().get(sex="male")
    assert (by_year.birth_date, by_year.stated_age) == (None, site.today().year - 1956)
    assert (str(by_day.birth_date), by_day.education_years) == ("1951-09-09", 7)
    assert by_day.village == villages[0]

    mended = REGISTER.replace("68,F,East Hamlet,,", "68,F,East Hamlet,5550100004,")
    mended = mended.replace("5550100001", "+91 55501 00001")
    assert "1 Records with gaps" in desk.preview(mended.encode(), site.pk, "people").confirm().text
    assert (people().count(), people().get(household="Kin Char").phone) == (6, "5550100004")


def test_a_village_that_is_not_set_up_can_be_matched_or_added(desk, site, reviewer):
    east = VillageFactory(site=site, name="Purab Tola")
    assert "Add it" not in Desk(reviewer).preview(REGISTER.encode(), site.pk, "people").text
    preview = desk.preview(REGISTER.encode(), site.pk, "people")

    checked = answer(preview, {"East Hamlet": "Purab Tola", "West Hamlet": "(add)"})
    assert not people().exists()
    checked.confirm()

    assert people().filter(village=east).count() == 5
    assert people().filter(village=Village.objects.get(name="West Hamlet")).count() == 1


def test_matched_columns_and_values_are_remembered_for_that_site_alone(desk, site):
    def file(name):
        rows = [paper(name, iqcode_1="slightly worse", iqcode_2="Slightly worse")]
        return as_csv(*rows).replace(b"name,", b"Beneficiary,")

    preview = desk.preview(file("Sita"), site.pk)
    assert "lacks: name" in preview.text
    assert "Beneficiary Sita" in preview.text
    preview = answer(preview, {"Beneficiary": "name"}, remember="on")
    answer(preview, {"slightly worse": "4"}, remember="on").confirm()

    assert Screening.objects.get().latest().answers["iqcode_2"] == 4
    assert "Import 1 row" in desk.preview(file("Gita"), site.pk).text
    assert "lacks: name" in desk.preview(file("Gita"), SiteFactory().pk).text


def test_a_column_that_may_hold_a_sign_must_be_answered_for(desk, site):
    preview = desk.preview(as_csv(paper(urgent="yes")), site.pk)
    assert "looks like urgent_signs" in preview.confirm().text
    assert not Screening.objects.exists()
    assert "Import 1 row" in answer(preview, {"urgent": "(nothing)"}, remember="on").text
    preview = desk.preview(as_csv(paper(urgent="yes")), site.pk)
    assert "looks like urgent_signs" in preview.text
    answer(preview, {"urgent": "urgent_signs"}).confirm()
    assert Screening.objects.get().advice == "urgent"


def test_two_columns_for_one_field_are_settled_in_the_preview(desk, site):
    preview = desk.preview(b"name,Age (then),Age (now)\nSita,60,70\n", site.pk, "people")
    assert "Two columns are taken for age" in preview.text
    answer(preview, {"Age (then)": "(nothing)"}).confirm()
    assert people().get().stated_age == 70


def test_another_spelling_is_shown_beside_its_likeness_and_asked_about_once(desk, site, villages):
    desk.preview(as_csv(paper("Lakshmi", village="East Hamlet")), site.pk).confirm()
    later = as_csv(
        paper("लक्ष्मी", village="East Hamlet", taken_on="2026-12-01", phone="5550100001"),
        paper("Smt. Laxmi", village="East Hamlet", age=84),
    )
    preview, known = desk.preview(later, site.pk), people().get()
    assert "The same as: Lakshmi" in preview.text
    assert "2 Rows left out until" in preview.text

    answer(preview, {"Row 2": known.pk, "Row 3": "different"}).confirm()

    assert (people().count(), known.screenings.count()) == (2, 2)
    assert people().get(pk=known.pk).phone == "5550100001"
    assert not likely_duplicates(people())
    assert "2 Rows already here" in desk.preview(later, site.pk).text


def test_a_mended_heading_or_an_added_number_doubles_no_one(desk, site, villages):
    row = paper(village="East Hamlet")
    desk.preview(as_csv(row | {"mob": "5550100001", "husbnd": "Ram"}), site.pk).confirm()
    for mended in ({"phone": "5550100001"}, {"phone": "+915550100001", "person_id": "7"}):
        desk.preview(as_csv(row | mended | {"household": ""}), site.pk).confirm()
    desk.preview(as_csv(paper("", person_id="7", taken_on="2026-12-01")), site.pk).confirm()
    assert (people().count(), Screening.objects.count()) == (1, 2)

    asked = desk.preview(as_csv(row | {"household": "Ram"}), site.pk)
    asked.confirm(others="same").confirm()
    assert (people().get().household, Screening.objects.count()) == ("Ram", 2)


def test_a_health_id_fills_its_gap_and_another_one_is_asked_about(desk, site, villages):
    row = paper(village="East Hamlet")
    desk.preview(as_csv(row), site.pk).confirm()
    desk.preview(as_csv(row | {"Health id": "91-2345-6789-0123"}), site.pk).confirm()
    assert people().get().outside_id == "91-2345-6789-0123"
    namesake = row | {"ABHA number": "91-9999-0000-1111", "age": row["age"] + 1}
    desk.preview(as_csv(namesake), site.pk).confirm(others="different").confirm()
    assert people().count() == 2


def test_one_register_number_in_two_villages_is_two_people(desk, site, villages):
    rows = [
        paper(person_id=101, village="East Hamlet", age=62),
        paper(person_id=101, village="West Hamlet", age=85),
    ]
    desk.preview(as_csv(*rows), site.pk).confirm()
    assert sorted(people().values_list("stated_age", "screenings__age")) == [(62, 62), (85, 85)]

    services.erase(people=people().filter(stated_age=62), actor=None)
    again = desk.preview(as_csv(*rows), site.pk).text
    assert "1 Rows already here 1 Rows left out for errors" in again


def test_each_villages_sheet_is_imported_into_that_village(desk, site, villages):
    def name_sheets(workbook):
        for sheet, village in zip(workbook.worksheets, villages, strict=True):
            sheet.title = village.name

    sheets = [lines_of([{"name": "Sita", "age": 70}])] * 2
    desk.preview(xlsx_bytes(*sheets, change=name_sheets), site.pk, "people").confirm()
    assert {person.village for person in people()} == set(villages)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"name": "???? ????"}, "letters were lost"),
        ({"name": "-do-"}, "Give the person's name"),
        ({"name": "Grand Total"}, "Give the person's name"),
        ({"phone": "9.15550E+11"}, "cut this number short"),
        ({"consent": "No"}, "without their consent"),
        (dict.fromkeys(list(memory_answers())[4:]), "No question is answered"),
        ({"taken_on": "2006-06-25"}, "Is the year right?"),
        ({"age": "old", "urgent_signs": "stroke_signs"}, "has an urgent sign"),
    ],
)
def test_what_cannot_be_right_is_queried(desk, site, changes, words):
    assert words in desk.preview(as_csv(paper() | changes), site.pk).text


def test_a_question_that_the_file_lacks_is_not_said_to_be_answered(desk, site):
    desk.preview(as_csv(paper()), site.pk).confirm()
    page = desk.page(f"/staff/screenings/{Screening.objects.get().pk}/")
    assert "Day of the week" in page.text
    assert "asleep" not in page.text


def undo(page):
    return page.desk.run(re.search(r'href="([^"]+/undo/)"', page.html)[1])


def test_an_import_is_undone_but_for_those_since_visited_and_can_be_made_again(desk, site):
    desk.preview(as_csv(paper("Old")), site.pk).confirm()
    file = as_csv(paper("Old", phone="5550100001"), paper("Visited"), paper("Wrong"))
    preview = desk.preview(file, site.pk)
    done = preview.confirm()
    assert "has been used" in desk.page(preview.path).text
    assert "Import 3" not in desk.page(preview.path).text
    visit = make_screening(people().get(name="Visited"))

    assert "worked with them: 1" in undo(done).text

    assert dict(people().values_list("name", "phone")) == {"Old": "", "Visited": ""}
    standing = Screening.objects.filter(is_withdrawn=False)
    assert set(standing.exclude(pk=visit.pk).values_list("person__name", flat=True)) == {"Old"}
    listed = desk.page("/staff/imports/").text
    assert "Undone New people: 2 · New screenings: 2 · Records with gaps filled: 1" in listed
    assert "New people: 1 · New screenings: 1" in listed

    desk.preview(file, site.pk).confirm()
    assert (Person.objects.count(), people().count(), standing.count()) == (3, 3, 4)
    assert "3 Rows already here" in desk.preview(file, site.pk).text


def test_a_visit_that_arrives_after_its_import_was_undone_still_counts(desk, site, villages):
    done = desk.preview(as_csv(paper()), site.pk).confirm()
    worker, person = AccountFactory(sites=[site]), people().get()
    services.assign(people=[person.pk], worker=worker, actor=AccountFactory(role="admin"))
    phone = SyncClient.in_process(worker)
    phone.screen(person.pk, {"urgent_signs": ["danger"]})
    undo(done)
    assert not people().exists()
    assert phone.sync().steps(person.pk)[0].step == "get_help"


def test_another_sites_reviewer_can_neither_see_nor_undo_an_import(desk, site):
    done = desk.preview(as_csv(paper()), site.pk).confirm()
    stranger = Desk(AccountFactory(role="reviewer", sites=[SiteFactory()]))
    assert "New people" not in stranger.page("/staff/imports/").text
    assert stranger.start(re.search(r'href="([^"]+/undo/)"', done.html)[1]).status == 404


@pytest.mark.parametrize("language", ["en", "hi"])
def test_a_template_filled_in_from_its_own_lists_imports(desk, site, villages, language):
    desk.client.cookies["django_language"] = language
    content = desk.get(f"/staff/imports/template/?kind=memory&format=xlsx&site={site.pk}").content
    book = openpyxl.load_workbook(io.BytesIO(content))
    sheet, guide = book.worksheets
    places = {cell.value: cell.column for cell in sheet[2]}
    for rule in sheet.data_validations.dataValidation:
        if rule.type == "list":
            options = [
                cell.value for (cell,) in guide[rule.formula1.split("!")[1].replace("$", "")]
            ]
            column = next(iter(rule.sqref.ranges)).min_col
            is_last = column in (places["urgent_signs"], places["village"])
            sheet.cell(3, column, options[-1] if is_last else options[:5][-1])
    for name, value in {"name": "Sita", "age": 70, "taken_on": "2026-06-25"}.items():
        sheet.cell(3, places[name], value)
    book.save(filled := io.BytesIO())

    desk.preview(filled.getvalue(), site.pk).confirm()

    answers = Screening.objects.get(person__village=villages[1]).latest().answers
    assert (answers["iqcode_7"], answers["warning_signs"]) == (5, ["personality"])
    if language == "en":
        assert sheet.cell(1, places["iqcode_7"]).value.startswith("Remembering where to find")


# People with a husband's name, which a register always gives. Their other details come and go.
VILLAGERS = st.lists(
    st.fixed_dictionaries(
        {
            "name": st.sampled_from([("Lakshmi", "Laxmi", "लक्ष्मी"), ("Kamla", "Smt. Kamala")]),
            "household": st.sampled_from(["Ram", "Ram Lal", "Mohan", "Suresh"]),
            "village": st.sampled_from(["East Hamlet", "West Hamlet"]),
            "age": st.sampled_from([65, 66, 80]),
        }
    ),
    min_size=1,
    max_size=5,
    unique_by=lambda person: (person["name"], person["household"], person["village"]),
)


@pytest.mark.slow
@settings(max_examples=20, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(VILLAGERS, st.data())
def test_a_register_in_any_order_of_parts_mended_or_twice_ends_with_the_same_people(
    desk, site, villages, villagers, data
):
    def written(number, is_whole):
        person = villagers[number]
        phone = data.draw(st.sampled_from(["555010000{}", "+91 55501 0000{}"])).format(number)
        extras = {"phone": phone, "person_id": number, "education_years": 3, "sex": "f"}
        kept = extras if is_whole else data.draw(st.sets(st.sampled_from(sorted(extras))))
        name = data.draw(st.sampled_from(person["name"]))
        return person | {"name": name} | {key: extras[key] for key in kept}

    def who(text):
        name, _age, *facts = html.unescape(text).split(" · ")
        return next(
            number
            for number, each in enumerate(villagers)
            if name in each["name"] and {each["household"], each["village"]} <= set(facts)
        )

    def truthful_answers(page):
        for block in re.findall(r"<fieldset.*?</fieldset>", page.html, re.DOTALL):
            row = who(re.search(r"Row \d+: (.*?)</legend>", block)[1])
            options = re.findall(r'value="([^"]+)"[^>]*> <span>The same as: (.*?)</span>', block)
            truth = next((pk for pk, text in options if who(text) == row), "different")
            yield re.search(r'name="(\w+)"', block)[1], truth

    numbers = range(len(villagers))
    parts = data.draw(
        st.lists(st.lists(st.sampled_from(numbers), min_size=1, max_size=4), max_size=3)
    )
    files = [[written(number, False) for number in part] for part in parts]
    files.append([written(number, True) for number in data.draw(st.permutations(numbers))])
    with transaction.atomic():
        for rows in data.draw(st.permutations([*files, files[-1]])):
            page = desk.preview(as_csv(*rows), site.pk, "people")
            while "/confirm/" in page.html:
                page = page.confirm(**dict(truthful_answers(page)))
        found = sorted(
            (each.phone[-1:], each.household, each.village.name, each.stated_age, each.sex)
            for each in people()
        )
        transaction.set_rollback(True)
    assert found == [
        (str(number), each["household"], each["village"], each["age"], "female")
        for number, each in enumerate(villagers)
    ]


def test_the_language_that_a_form_was_asked_in_is_kept(desk, site):
    said = {"Sita Devi": "Hindi", "Mohan Lal": "ml", "Rukmini Bai": "Español", "Abdul": "ours?"}
    rows = [paper(name, language=language) for name, language in said.items()]
    desk.preview(as_csv(*rows), site.pk, "memory").confirm()
    stored = dict(Screening.objects.values_list("person__name", "language"))
    assert [stored[name] for name in said] == ["hi", "ml", "es", ""]


def test_a_sign_under_another_heading_leaves_its_row_out_until_the_column_is_named(desk, site):
    rows = [paper(q7="stroke_signs"), paper("Mohan Lal", q7="")]
    page = desk.preview(as_csv(*rows), site.pk, "memory")
    assert "This row is left out, and has an urgent sign." in page.text
    assert "Put it under urgent_signs." in page.text

    page.confirm(**{f"column{list(rows[0]).index('q7')}": "urgent_signs"}).confirm()
    stored = dict(Screening.objects.values_list("person__name", "status"))
    assert stored == {"Sita Devi": "urgent", "Mohan Lal": "scored"}
