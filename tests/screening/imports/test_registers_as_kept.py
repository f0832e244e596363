"""Registers as clerks lay them out, and as spreadsheets spoil them."""

import re
from datetime import timedelta
from unittest.mock import patch

import pytest

from screening.imports import work
from screening.imports.columns import headings_for
from screening.imports.forms import NOTHING
from screening.records import services
from screening.records.models import Person, Screening, Site
from tests.screening.imports.test_asking import answer, as_csv, paper, people
from tests.support.factories import PersonFactory, VillageFactory
from tests.support.jobs import run_waiting_jobs
from tests.support.spreadsheets import lines_of, xlsx_bytes

pytestmark = pytest.mark.review


def named(*titles):
    def rename(workbook):
        for sheet, title in zip(workbook, titles, strict=True):
            sheet.title = title

    return rename


def with_ids(*lines):
    return "\n".join(["name,age,outside_id", *lines]).encode()


def test_a_sheet_gives_its_village_or_is_asked_about_and_no_ditto_crosses_to_it(desk, site):
    for name in ("East", "West"):
        VillageFactory(site=site, name=name)
    east, west = ([["name", "age", "phone"], ["Kamla", 70, cell]] for cell in (5550100001, "-do-"))
    desk.preview(xlsx_bytes(east, change=named("East")), site.pk, "people").confirm()
    assert people().get().village.name == "East"

    preview = desk.preview(xlsx_bytes(east, west, change=named("East", "W.")), site.pk, "people")
    answer(preview, {"“W.”": "West"}).confirm()

    assert set(people().values_list("village__name", "phone")) == {
        ("East", "5550100001"),
        ("West", ""),
    }


def test_a_health_id_finds_its_person_whatever_else_was_mended(desk, site):
    first = with_ids("Kamla,70,91-1111-2222-3333", "Sita,27,0123456789", "Gita,60,not made")
    desk.preview(first, site.pk, "people").confirm()
    mended = with_ids("Kamla Sharma,70,91111122223333", "Sita,72,123456789", "Hari,80,not made")

    preview = desk.preview(mended, site.pk, "people")
    assert "2 Rows left out until you say" in preview.text
    preview.confirm(others="same").confirm()

    assert sorted(people().values_list("name", flat=True)) == ["Gita", "Hari", "Kamla", "Sita"]


def test_two_who_differ_only_in_their_health_id_can_both_be_imported_once(desk, site):
    rows = ["Kamla,70,12-3456", "Kamla,70,12-9876"]
    preview = desk.preview(with_ids(*rows), site.pk, "people")
    assert "The same as: Kamla · about 70 · 12-3456" in preview.text
    preview.confirm(others="different").confirm()

    assert "2 Rows already here" in desk.preview(with_ids(*rows[::-1]), site.pk, "people").text
    assert people().count() == 2


def test_spoilt_numbers_and_rows_of_totals_are_left_out(desk, site):
    lines = [
        ["name", "age", "phone", "outside_id", "person_id"],
        ["Asha", 70, "9E+11"],
        ["Bina", 70, 919877000000],
        ["Chanda", 70, None, 1234567890123450],
        ["Deepa", 70, None, None, "1.23E+11"],
        *([name, 45] for name in ("Total de personas", "Total: 45", "Average age", "कुल लाभार्थी")),
        ["कुल बहादुर", 70, 0, 91111122223333, "2E5"],
    ]

    preview = desk.preview(xlsx_bytes(lines), site.pk, "people")
    preview.confirm()

    assert preview.text.count("cut this number short") == 4
    assert list(people().values_list("name", "phone", "outside_id")) == [
        ("कुल बहादुर", "", "91111122223333")
    ]


def test_m_under_a_spanish_heading_is_asked_about_for_that_file_alone(desk, site):
    file = "Nombre completo;Edad;Sexo\nRosa Luna;75 años;M\nJuan Gil;80;H\n".encode()
    preview = desk.preview(file, site.pk, "people")
    answer(preview, {"“M”": "female", "“H”": "male"}, remember="on").confirm(remember="on")
    desk.preview(b"name,age,sex\nMohan,70,M", site.pk, "people").confirm()

    sexes = dict(people().values_list("name", "sex"))
    assert sexes == {"Rosa Luna": "female", "Juan Gil": "male", "Mohan": "male"}


def test_a_file_read_in_the_other_order_of_dates_doubles_no_screening(desk, site):
    file = as_csv(paper(taken_on="03/04/2026"))
    desk.preview(file, site.pk, dates="month").confirm()

    preview = desk.preview(file, site.pk, dates="day")
    preview.confirm()

    assert "has these answers on 2026-03-04" in preview.text
    assert Screening.objects.count() == 1


def test_a_date_against_the_stated_order_casts_doubt_on_the_others(desk, site):
    preview = desk.preview(b"name,dob\nSita,06/25/1950", site.pk, "people", dates="day")
    assert "the other way round. Check the others too." in preview.text


def test_a_preview_that_another_import_has_overtaken_is_checked_again(desk, site):
    stale = desk.preview(as_csv(paper("Lakshmi", urgent_signs="yes")), site.pk)
    desk.preview(as_csv(paper("Laxmi", taken_on="2026-06-20")), site.pk).confirm()

    checked = stale.confirm()
    assert "has an urgent sign" in checked.text
    checked.confirm(others="same").confirm()

    assert (people().count(), Screening.objects.filter(advice="urgent").count()) == (1, 1)


@pytest.mark.parametrize("mended", ["2026-06-15", "2026-05-25"])
def test_a_file_with_a_mended_date_doubles_no_screening(desk, site, mended):
    desk.preview(as_csv(paper()), site.pk).confirm()

    preview = desk.preview(as_csv(paper(taken_on=mended)), site.pk)
    preview.confirm()

    assert "has these answers on 2026-06-25" in preview.text
    assert Screening.objects.count() == 1


def test_equal_answers_are_another_visit_months_later_or_beside_the_first(desk, site):
    desk.preview(as_csv(paper(taken_on="2026-01-25")), site.pk).confirm()

    preview = desk.preview(as_csv(paper()), site.pk)
    preview.confirm()
    desk.preview(as_csv(paper(taken_on="2026-06-28"), paper()), site.pk).confirm()

    assert "has these answers on 2026-01-25" in preview.text
    assert Screening.objects.count() == 3


def test_an_import_says_so_if_someone_registered_since_its_preview_keeps_a_row_out(desk, site):
    row = paper("Lakshmi", urgent_signs="yes")
    preview = desk.preview(as_csv(row, paper("Gita")), site.pk)
    PersonFactory(site=site, name="Laxmi", sex=row["sex"], stated_age=row["age"])

    ended = preview.confirm()

    assert "more rows were left out than it showed: 1." in ended.text
    assert Screening.objects.get().person.name == "Gita"


def test_two_imports_never_add_to_a_site_at_once(desk, site, monkeypatch):
    """Each would give number 7 to its own person, and one would get the other's result."""
    files = [as_csv(paper(name, person_id=7)) for name in ("Sita", "Gita")]
    previews = [desk.preview(file, site.pk) for file in files]
    paths = [re.search(r'action="([^"]+/confirm/)"', each.html)[1] for each in previews]
    _first, second = (desk.start(path) for path in paths)
    store = work.store_all

    def store_after_the_other(*arguments, **options):
        monkeypatch.setattr(work, "store_all", store)
        run_waiting_jobs()
        store(*arguments, **options)

    monkeypatch.setattr(work, "store_all", store_after_the_other)
    run_waiting_jobs()

    assert "Another import is adding to this site" in desk.page(second.path).text
    assert people().get().name == "Sita"


@pytest.mark.parametrize(
    "file",
    [
        "Nombre;Apellido paterno;Apellido materno;Edad\nRosa;Luna;Gil;70\nRosa;Paz;;70",
        "First name,Last name,Age\nRosa,Luna Gil,70\nRosa,Paz,70",
        "Name,Surname,Age\nRosa Luna Gil,Luna,70\nRosa,Paz,70",
    ],
)
def test_surnames_in_their_own_columns_keep_two_of_one_first_name_apart(desk, site, file):
    desk.preview(file.encode(), site.pk, "people").confirm()
    assert set(people().values_list("name", flat=True)) == {"Rosa Luna Gil", "Rosa Paz"}


def test_part_of_a_redcap_record_is_not_imported_as_the_whole(desk, site):
    repeat = {"record_id": 1, "redcap_repeat_instrument": "signs", "warning_signs___fire": 1}
    file = as_csv({"record_id": 1, "redcap_repeat_instrument": "", **paper()}, repeat)
    text = desk.preview(file, site.pk).text
    assert "0 New screenings" in text and "Row 3 has other answers of this record." in text


def test_a_care_visit_that_found_nothing_wrong_is_imported(desk, site):
    about = {"taken_on": "2026-06-25", "age": 80, "sex": "", "education_years": ""}
    lists = ["setbacks", "daily_problems", "carer_strain"]
    rows = [
        {"name": "Sita Devi", **about, **dict.fromkeys(lists, "no")},
        {"name": "Mohan Lal", **about, "setbacks___none": 1},
        {"name": "Not Seen", **about, "setbacks___none": 0, "urgent_signs": "no"},
    ]
    desk.preview(as_csv(*rows), site.pk, "care").confirm()
    assert {each.person.name for each in Screening.objects.all()} == {"Sita Devi", "Mohan Lal"}


@pytest.mark.parametrize("since", ["renamed", "erased"])
def test_a_paper_that_joined_a_workers_record_is_never_imported_afresh(desk, site, since):
    sita, file = PersonFactory(site=site, name="Sita Devi"), as_csv(paper())
    desk.preview(file, site.pk).confirm()
    assert sita.screenings.exists()
    if since == "renamed":
        services.change_details(person=sita, changes={"name": "Gita Bai"}, actor=None)
    else:
        services.erase(people=Person.objects.all(), actor=None)
    assert "0 New people 0 New screenings" in desk.preview(file, site.pk).text


def test_a_record_that_was_merged_into_another_sites_does_not_stop_an_import(desk, site, reviewer):
    guessed = PersonFactory(site=site, name="Sita Devi")
    with patch("screening.records.services.mistakes.check_mergeable"):  # As it allows a held one.
        services.merge(kept=PersonFactory(), other=guessed, actor=reviewer)
    assert "1 New people 1 New screenings" in desk.preview(as_csv(paper()), site.pk).text


def test_an_urgent_sign_beyond_the_last_heading_is_announced(desk, site):
    header, row = lines_of([paper()])
    text = desk.preview(xlsx_bytes([header, [*row, "stroke_signs"]]), site.pk).text
    assert "0 New screenings" in text and "has an urgent sign" in text


@pytest.mark.parametrize("since", ["renamed", "erased"])
def test_a_listed_person_who_was_a_workers_record_is_never_imported_afresh(desk, site, since):
    sita, file = PersonFactory(site=site, name="Sita Devi"), b"name,age\nSita Devi,82"
    desk.preview(file, site.pk, "people").confirm()
    if since == "renamed":
        services.change_details(person=sita, changes={"name": "Gita Bai"}, actor=None)
    else:
        services.erase(people=Person.objects.all(), actor=None)
    with patch.object(Site, "today", return_value=site.today() + timedelta(days=1)):
        text = desk.preview(file, site.pk, "people").text
    assert "0 New people" in text and "nothing new" in text


def test_two_of_one_name_are_told_apart_by_their_husbands_names(desk, site):
    file = b"Name,Husband's Name,Age\nKamla,Ram,70\nKamla,Shyam,70"
    assert "2 New people" in desk.preview(file, site.pk, "people").text


@pytest.mark.parametrize(
    ("heading", "word"), [("ReviewState", "rejected"), ("_validation_status", "Not Approved")]
)
def test_a_rejected_submission_gives_way_to_the_one_that_replaced_it(desk, site, heading, word):
    rows = paper(**{heading: word}), paper(urgent_signs="yes", **{heading: "approved"})
    desk.preview(as_csv(*rows), site.pk).confirm()
    assert Screening.objects.get().advice == "urgent"


def test_an_urgent_sign_in_a_row_with_a_surplus_cell_is_announced(desk, site):
    file = as_csv(paper(remark="a-b", urgent_signs="stroke_signs")).replace(b"a-b", b"a,b")
    assert "has an urgent sign" in desk.preview(file, site.pk).text


def test_urgent_signs_are_not_passed_over_in_a_list_of_people(desk, site):
    preview = desk.preview(as_csv(paper(urgent_signs="danger")), site.pk, "people")
    assert "holds urgent signs" in preview.text
    assert "1 New people" in answer(preview, {"urgent_signs": NOTHING}).text


def test_another_persons_name_or_another_days_date_is_not_read_as_the_rows():
    headings = ["ASHA/Name", "daughter/age", "Age (at diagnosis)", "Date (next visit)"]
    assert headings_for("memory", {})(headings) == [None] * 4
