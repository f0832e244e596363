"""Exports from other programs and clerks' files give the clean file's results, or are refused."""

import csv
import io

import pytest
import xlsxwriter
import xlwt
from django.utils import translation

from questionnaires.memory_scores import IQCODE_ITEMS, ORIENTATION_ITEMS
from questionnaires.models import QUESTIONNAIRES
from tests.support.answers import memory_answers, risk_answers
from tests.support.spreadsheets import csv_bytes, lines_of, ods_bytes, xlsx_bytes

FIELDS = QUESTIONNAIRES["memory"].answer_fields()
PEOPLE = [
    memory_answers(4, 9, id="p1", iqcode_8="na", words_recalled=2, onset="months", history="no"),
    memory_answers(
        id="p2", sex="male", country="IN", education_years=0, words_recalled=0, history="falls"
    ),
    memory_answers(id="p3", knows_date=None, onset="weeks", history="low_mood;falls"),
]
HEADER, *BODY = CLEAN = lines_of(PEOPLE)


@pytest.fixture
def score(run, tmp_path):
    def score(content, *options, form="memory"):
        path = tmp_path / "rows"
        path.write_bytes(content if isinstance(content, bytes) else csv_bytes(content))
        status, out, err = run("score", form, path, *options)
        return status, list(csv.DictReader(io.StringIO(out))), err

    return score


def label_of(name, value):
    if name == "id" or not FIELDS[name].options:
        return value
    if name == "history":
        return FIELDS[name].display([] if value == "no" else value.split(";"))
    return str(FIELDS[name].unknown) if value is None else FIELDS[name].display(value)


def in_words(language, wording):
    with translation.override(language):
        header = [str(getattr(FIELDS[n], wording)) if n in FIELDS else n for n in HEADER]
        return [header, *([*map(label_of, HEADER, row)] for row in BODY)]


def headed(pattern):
    return [[pattern.format(name) if name != "id" else name for name in HEADER], *BODY]


def retyped(names, spellings):
    return [
        HEADER,
        *(
            [spellings.get(v, v) if n in names else v for n, v in zip(HEADER, row, strict=True)]
            for row in BODY
        ),
    ]


def xls_bytes(lines):
    book, saved = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Camp")
    for row, line in enumerate(lines):
        for column, cell in enumerate(line):
            sheet.write(row, column, cell)
    book.save(saved)
    return saved.getvalue()


SAME_PEOPLE = {
    "questions and labels": lambda: in_words("en", "verbose_name"),
    "short names and labels": lambda: in_words("en", "short"),
    "Hindi questions and labels": lambda: in_words("hi", "verbose_name"),
    "Hindi short names": lambda: in_words("hi", "short"),
    "Kobo's groups": lambda: headed("visit/items/{}"),
    "ODK's groups": lambda: headed("visit-{}"),
    "Briefcase's groups": lambda: headed("data:visit:{}"),
    "Kobo's labelled groups": lambda: [
        [f"Part 1/{each}" for each in in_words("en", "verbose_name")[0]],
        *BODY,
    ],
    "numbered questions": lambda: [
        [f"{at}. {each}" for at, each in enumerate(in_words("en", "verbose_name")[0])],
        *BODY,
    ],
    "questions above codes": lambda: [in_words("en", "verbose_name")[0], *CLEAN],
    "codes above questions": lambda: [HEADER, in_words("en", "verbose_name")[0], *BODY],
    "headings on each page": lambda: [HEADER, BODY[0], HEADER, *BODY[1:]],
    "a district beside the item": lambda: [["District", *HEADER], *(["Agra", *r] for r in BODY)],
    "REDCap's bookkeeping": lambda: [
        [*("record_id" if name == "id" else name for name in HEADER), "history_complete"],
        *([*row, 2] for row in BODY),
    ],
    "correct and incorrect": lambda: retyped(
        ORIENTATION_ITEMS, {1: "Correct", 0: "Incorrect", None: "."}
    ),
    "codes with labels": lambda: retyped(
        IQCODE_ITEMS, {3: "3 - Not much change", 4: "A bit worse (4)"}
    ),
    "a clerk's words": lambda: retyped(
        ["age", "sex", "education_years", "words_recalled", "country"],
        {82: "82 Yrs.", "female": "महिला", 12: "12th pass", 0: "Nil", 2: "2/3", "IN": "भारत"},
    ),
    "a sheet for each camp": lambda: xlsx_bytes(
        [["Read me"], ["Ask for the age first"]],
        [HEADER, BODY[0]],
        [["Second camp"], headed("g/{}")[0][::-1], *(row[::-1] for row in BODY[1:])],
    ),
    "Excel 97": lambda: xls_bytes(CLEAN),
    "OpenDocument": lambda: ods_bytes(CLEAN),
}


@pytest.mark.parametrize("how", SAME_PEOPLE)
def test_the_same_people_get_the_same_results(score, how):
    status, clean, _ = score(CLEAN)
    assert (status, [each["advice"] for each in clean]) == (
        0,
        ["see_doctor", "follow_up", "see_doctor"],
    )
    status, results, err = score(SAME_PEOPLE[how]())
    assert (status, results) == (0, clean), err


def well_but(heading, cells):
    return lines_of([memory_answers() | {heading: cell} for cell in cells])


@pytest.mark.parametrize(
    ("heading", "cells", "advice"),
    [
        ("urgent_signs___stroke_signs", [0, 1], "urgent"),
        ("checks/urgent_signs/danger", ["False", "True"], "urgent"),
        ("warning_signs___fire", ["", "x"], "see_doctor"),
        ("history___hallucinations", [0, 1], "see_doctor"),
        ("Warning signs [Drove unsafely]", ["", "Drove unsafely"], "see_doctor"),
        ("Seeing things that are not there", ["No", "Yes"], "see_doctor"),
        (
            "urgent_signs",
            ["None of these", "A drooping face, a weak arm or slurred speech"],
            "urgent",
        ),
        (
            "Is any of this happening now? (choice=Talk of suicide, or someone is in danger)",
            ["Unchecked", "Checked"],
            "urgent",
        ),
    ],
)
def test_a_ticked_box_raises_the_advice(score, heading, cells, advice):
    status, results, _ = score(well_but(heading, cells))
    assert (status, [each["advice"] for each in results]) == (0, ["no_signs", advice])


@pytest.mark.parametrize("heading", ["urgent_signs_danger", "Urgent Signs Stroke Signs"])
def test_a_tick_box_is_read_whatever_joins_its_two_codes(score, heading):
    _, results, _ = score(well_but(heading, [1, 0]))
    assert [each["advice"] for each in results] == ["urgent", "no_signs"]


def test_ticks_add_to_the_summary_column_and_none_of_these_adds_nothing(score):
    ticks = {"warning_signs": "", "warning_signs/none": 1, "warning_signs/fire": 0}
    rows = [ticks, ticks | {"warning_signs": "driving"}, ticks | {"warning_signs/fire": 7}]
    _, results, _ = score(lines_of([memory_answers() | row for row in rows]))
    assert [each["advice"] for each in results] == ["no_signs", "see_doctor", ""]
    assert results[2]["message"].startswith("warning_signs___fire: Answer 1")


@pytest.mark.parametrize(
    ("heading", "likely"),
    [
        ("warning_sign", "warning_signs"),
        ("Any warnings?", "warning_signs"),
        ("warning_signs___2", "warning_signs"),
        ("Has any of this happened lately? (choice=Wandered)", "warning_signs"),
        ("urgent", "urgent_signs"),
        ("Emergency", "urgent_signs"),
        ("stroke_sign", "urgent_signs___stroke_signs"),
        ("got_lost", "warning_signs___got_lost"),
        ("hallucination", "history___hallucinations"),
        ("Hallucinations present", "history___hallucinations"),
        ("Personality change", "warning_signs___personality"),
        ("Suicidal thoughts", "urgent_signs"),
        ("Stroke symptoms", "urgent_signs"),
        ("Signos de alerta", "urgent_signs"),
        ("Fits", "urgent_signs"),
        ("Any seizure?", "urgent_signs"),
        ("Confusión", "urgent_signs"),
        ("Face drooping", "urgent_signs"),
        ("Head injury", "urgent_signs"),
        ("बेहोशी", "urgent_signs"),
        ("Wandering", "warning_signs"),
        ("histroy", "history"),
        ("onset___weeks", "onset"),
        ("onset_time", "onset"),
        ("rapid", "rapid_decline"),
        ("word_recall", "words_recalled"),
        ("delayed recall", "words_recalled"),
        ("informant_yrs", "informant_years"),
    ],
)
def test_a_column_that_may_raise_the_advice_is_never_passed_over(score, heading, likely):
    status, results, err = score(well_but(heading, ["yes"]))
    assert (status, results) == (2, [])
    assert f"“{heading}” looks like {likely}," in err
    assert score(well_but(heading, ["yes"]), "--ignore", heading)[0] == 0


def test_columns_about_other_things_are_only_named(score):
    others = ["village", "consent", "alcohol", "stroke", "informant_name", "mmse", "_uuid", "start"]
    others += ["emergency_contact", "number_of_medicines", "conclusion", "visits", "kits"]
    status, _, err = score(lines_of([memory_answers() | dict.fromkeys(others, "a")]))
    assert (status, err.strip()) == (0, f"Ignored columns: {', '.join(others)}.")


def test_a_sheet_with_a_misspelt_heading_is_not_read_as_blank(score):
    misspelt = [name.replace("iqcode_7", "iqcde_7") for name in HEADER]
    status, _, err = score(xlsx_bytes(CLEAN, [misspelt, *BODY]))
    assert status == 2
    assert "“Sheet1” lacks: iqcode_7 (“iqcde_7”?)" in err


@pytest.mark.parametrize(
    ("whose", "signs"),
    [
        ("id", "urgent_signs"),
        ("Name", "urgent_signs"),
        ("_parent_index", "warning_signs"),
        ("id", "Danger signs"),
    ],
)
def test_signs_on_a_sheet_of_their_own_stop_the_file(score, whose, signs):
    status, _, err = score(xlsx_bytes(CLEAN, [[whose, signs], ["p2", "yes"]]))
    assert status == 2
    assert f"“Sheet1” has {signs}" in err


def test_a_codebook_beside_the_answers_is_left_out(score):
    codebook = [["urgent_signs", "Anything that cannot wait"], ["age", "In years"]]
    assert score(xlsx_bytes(CLEAN, codebook))[0] == 0


@pytest.mark.parametrize("heading", ["setbacks___1", "setbacks_fall", "Falls", "Elder abuse"])
def test_one_tick_box_that_is_read_does_not_excuse_another_that_is_not(score, heading):
    visit = {"age": 80, "sex": "f", "country": "IN", "education_years": 0, "Carer name": "Ram"}
    visit |= {"setbacks___pain": 0, "daily_problems": "no", "carer_strain": "no"}
    assert score(lines_of([visit]), form="care")[0] == 0
    status, _, err = score(lines_of([visit | {heading: 1}]), form="care")
    assert status == 2
    assert f"“{heading}” looks like" in err


@pytest.mark.parametrize("own", ["How old are they?", "patient/age", "A1. Age", "(1) Age"])
def test_the_informants_age_is_not_taken_for_theirs(score, own):
    header = [own if name == "age" else name for name in HEADER]
    lines = [[*header, "informant/age"], *([*row, 40] for row in BODY)]
    assert score(lines)[1] == score(CLEAN)[1]


def test_other_programs_and_languages_words_for_yes_no_and_nothing_are_read(score):
    clean = memory_answers(knows_year=1, knows_date=0, iqcode_1="", iqcode_2="", history="no")
    typed = {"knows_year": "✔️", "knows_date": "FALSO", "iqcode_1": ".a", "iqcode_2": "No sabe"}
    rows = [clean | typed | {"history": word} for word in ("None of the above", "कोई नहीं")]
    status, (first, *others), _ = score(lines_of([clean, *rows]))
    assert (status, others) == (0, [first, first])


def test_sheets_that_are_left_out_are_named_and_a_bad_row_names_its_sheet(score):
    bad = lines_of([memory_answers(age="old")])
    status, _, err = score(xlsx_bytes(CLEAN, [["Totals"], [3]], bad))
    assert status == 1
    assert "Sheets left out: Sheet1." in err
    assert "Row 2 (Sheet2): age:" in err


def test_rs_na_counts_as_dont_know_and_is_queried(score):
    rows = [memory_answers(**dict.fromkeys(IQCODE_ITEMS[:5], word)) for word in ("NA", "", "na")]
    _, (from_r, blank, never_did), _ = score(lines_of(rows))
    assert (from_r["advice"], never_did["advice"]) == (blank["advice"], "no_signs")
    assert blank["advice"] == "follow_up"
    assert "iqcode_5: NA is read as" in from_r["message"]


def test_a_formula_that_was_never_calculated_is_no_answer(score):
    lines = lines_of([memory_answers(warning_signs="=IF(1,1,0)"), memory_answers(note="=1+1")])
    zeros = io.BytesIO()
    with xlsxwriter.Workbook(zeros) as book:
        sheet = book.add_worksheet()
        for row, line in enumerate(lines):
            sheet.write_row(row + 2, 1, line)
    for content in (xlsx_bytes(lines), zeros.getvalue()):
        _, (formula, other), _ = score(content)
        assert formula["message"].startswith("warning_signs: This formula has no result")
        assert other["advice"] == "no_signs"


def test_measures_are_read_as_a_nurse_writes_them(score):
    clean = risk_answers(bmi=None, height_cm=177.8, weight_kg=70, systolic_bp=130, medications=0)
    typed = clean | {"height_cm": "5'10\"", "weight_kg": "70 kg", "systolic_bp": "130/80"}
    _, (first, second), _ = score(lines_of([clean, typed | {"medications": "Nil"}]), form="risk")
    assert first == second
    assert first["status"] == "scored"


@pytest.mark.parametrize("is_lower_whole", [False, True])
def test_signs_under_a_merged_heading_are_read_or_stop_the_file(score, is_lower_whole):
    def file(*signs):
        header, row = lines_of([memory_answers()])
        tiers = [header, [""] * len(header)][:: -1 if is_lower_whole else 1]
        return [[*tiers[0], "Urgent signs"], [*tiers[1], *signs], [*row, "", "√"]]

    status, results, _ = score(file("danger", "stroke_signs"))
    assert (status, [each["advice"] for each in results]) == (0, ["urgent"])
    status, _, err = score(file("Fits", "Face drooping"))
    assert status == 2
    assert "looks like urgent_signs" in err


@pytest.mark.parametrize("heading", ["Signos de alarma", "खतरे के लक्षण", "आपातकालीन लक्षण"])
def test_a_column_of_danger_signs_in_another_language_stops_the_file(score, heading):
    assert score(lines_of([memory_answers() | {heading: 1}]))[0] == 2


@pytest.mark.parametrize("language", ["en", "hi"])
@pytest.mark.parametrize("heading", ["Symptoms", ""])
def test_a_sign_in_a_column_that_is_not_read_is_never_passed_over(score, heading, language):
    with translation.override(language):
        stroke = FIELDS["urgent_signs"].display(["stroke_signs"])
    cells = [stroke, "got_lost fire", "Got lost", "driving", "No stroke signs", ""]
    header, well, lost = lines_of([memory_answers(), memory_answers(warning_signs="got_lost")])
    rows = [[cell, *(lost if cell == "Got lost" else well)] for cell in cells]

    status, results, _ = score([[heading, *header], *rows])
    assert status == 1
    assert [each["status"] for each in results] == ["urgent", "invalid", *["scored"] * 4]
    assert results[1]["message"].endswith("Put it under warning_signs.")


def test_signs_in_a_column_that_is_said_to_be_something_else_are_passed_over(score):
    lines = lines_of([memory_answers() | {"Last year": "stroke_signs"}])
    status, (result,), _ = score(lines, "--ignore", "last year")
    assert (status, result["advice"]) == (0, "no_signs")


def test_a_sign_is_not_hidden_by_what_is_listed_beside_it(score):
    cells = ["stroke_signs got_lost", "stroke_signs other", "Drove unsafely; Heavy drinking"]
    cells += ["no stroke_signs", "falls other"]
    _, results, _ = score(lines_of([memory_answers(symptoms=cell) for cell in cells]))
    assert [each["status"] for each in results] == ["urgent", "urgent", "invalid", *["scored"] * 2]


@pytest.mark.parametrize("heading", ["redcap_repeat_instrument", "Event Name"])
def test_the_name_of_a_redcap_form_or_event_is_no_sign(score, heading):
    status, (result,), _ = score(lines_of([{"id": 1, heading: "stroke_signs", **memory_answers()}]))
    assert (status, result["advice"]) == (0, "no_signs")


@pytest.mark.parametrize("heading", ["redcap_repeat_instrument", "Event Name"])
def test_part_of_a_redcap_record_is_not_scored_as_the_whole(score, heading):
    well = memory_answers(warning_signs___fire=0)
    records = {
        "split": [well, {"age": 82, "warning_signs___fire": 1}],
        "urgent": [well, {"urgent_signs": "danger"}],
        "two visits": [well, memory_answers(9)],
        "nothing to add": [well, {"warning_signs___fire": 0}],
    }
    rows = [
        {"who": who, heading: at, **row} for who in records for at, row in enumerate(records[who])
    ]
    camp = [{"who": "North", heading: "Camp", **row} for row in records["split"]]

    _, results, _ = score(lines_of(rows + camp))

    assert [each["advice"] or each["status"] for each in results] == [
        *("invalid", "invalid", "invalid", "urgent"),
        *("no_signs", "see_doctor", "no_signs", "invalid", "no_signs", "see_doctor"),
    ]
    assert "Row 3 has other answers of this record." in results[0]["message"]


def test_a_question_that_stands_again_in_a_group_stops_the_file(score):
    lines = lines_of([memory_answers(knows_city=None) | {"place/knows_city": 0}])
    status, _, err = score(lines)
    assert status == 2 and "“place/knows_city” looks like knows_city" in err
    assert score(lines, "--ignore", "place/knows_city")[0] == 0


@pytest.mark.parametrize("sheets", [1, 2])
def test_a_sign_or_an_answer_beyond_a_workbooks_last_heading_is_not_passed_over(score, sheets):
    header, well = lines_of([memory_answers()])
    beside = ["stroke_signs", "Drove unsafely", "yes", 5, "Much worse", "Came with her son", None]
    lines = [header, *([*well, None, cell] for cell in beside)]
    _, results, _ = score(xlsx_bytes(lines, *[[header]] * (sheets - 1)))
    assert [each["status"] for each in results] == ["urgent", *["invalid"] * 4, *["scored"] * 2]


@pytest.mark.parametrize(
    "heading",
    [
        *("iqcode_1_2", "iqcode_1.1", "g/iqcode_1_001", "iqcode_1b", "wife_iqcode_1", "iqcode2_1"),
        *("iqcode_17", "Finding things that were moved (son)", "Which month are we in? 2nd try"),
    ],
)
def test_a_second_answer_to_a_question_stops_the_file(score, heading):
    status, _, err = score(well_but(heading, [5]))
    assert status == 2 and "in a row of their own" in err


def test_remarks_on_an_answer_and_sums_are_no_second_answer(score):
    others = dict.fromkeys(["iqcode_1_notes", "iqcode_mean", "IQCODE-16 total", "District"], "a")
    assert score(lines_of([memory_answers() | others]))[0] == 0


def test_a_second_informants_item_does_not_stand_in_for_a_missing_one(score):
    header = ["iqcode_1_2" if name == "iqcode_12" else name for name in HEADER]
    assert "lacks: iqcode_12" in score([header, *BODY])[2]


def test_m_is_not_taken_for_male_under_genero(score):
    header, row = lines_of([memory_answers(sex="M")])
    header[header.index("sex")] = "Género"
    assert "M may be male or female" in score([header, row])[2]
