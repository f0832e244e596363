import csv
import io
import json
import os
import subprocess
import sys

import pytest

from modeling.catalogue import bundled
from modeling.tables import Limits
from screening.batch.scoring import BATCH_ROWS, BATCHES_ALONE
from tests.support.answers import WORKED_CASES, future_answers, memory_answers, risk_answers
from tests.support.server import ROOT
from tests.support.spreadsheets import csv_bytes, lines_of, xlsx_bytes

HINDI_DIGITS = str.maketrans("0123456789.", "०१२३४५६७८९,")
ROWS = {
    "memory": [memory_answers(3, 13, iqcode_9="na"), memory_answers(knows_date=None)],
    "risk": [risk_answers(bmi=22.5, depression=1), risk_answers(bmi=None)],
    "future": [future_answers(), future_answers(apoe4=1, stroke=None)],
}


@pytest.fixture
def score(run, tmp_path):
    def score(form, content, *options):
        path = tmp_path / "rows"
        path.write_bytes(content if isinstance(content, bytes) else csv_bytes(lines_of(content)))
        status, out, err = run("score", form, path, *options)
        return status, list(csv.DictReader(io.StringIO(out))), err

    return score


def test_the_worked_cases(score):
    rows = [memory_answers(*case[1:3], education_years=case[0]) for case in WORKED_CASES]
    status, results, err = score("memory", rows)
    assert (status, err) == (0, "")
    for result, (*_, ratio, in_100, advice) in zip(results, WORKED_CASES, strict=True):
        assert float(result["likelihood_ratio"]) == pytest.approx(ratio, rel=0.05)
        assert (round(100 * float(result["probability"])), result["advice"]) == (in_100, advice)


@pytest.mark.parametrize("form", ROWS)
def test_files_as_people_save_them_score_as_the_clean_file(score, form):
    header, *body = lines_of(ROWS[form])
    loose = [["Camp, June"], [], [name.replace("_", " ").title() for name in header], *body, []]
    local = [
        [str(cell).translate(HINDI_DIGITS).replace("None", "") for cell in row] for row in body
    ]
    clean = score(form, ROWS[form])
    assert [result["status"] for result in clean[1]] == ["scored", "scored"]
    assert score(form, xlsx_bytes(loose)) == clean
    assert score(form, csv_bytes(loose, "utf-16", delimiter="\t")) == clean
    assert score(form, csv_bytes([header, *local], "utf-8-sig", delimiter=";")) == clean


def test_a_bad_row_gets_its_field_and_cause_and_spoils_no_other(score):
    rows = [risk_answers(id=number) for number in range(BATCH_ROWS + 2)]
    rows[1]["age"] = "old"
    shifted = csv_bytes(lines_of(rows)).replace(b",26,", b",23,5,", 1)
    status, results, err = score("risk", shifted)
    assert status == 1
    assert "cells for" in results[0]["message"]
    assert results[1]["message"].startswith("age: Enter a number")
    assert [result["status"] for result in results] == ["invalid"] * 2 + ["scored"] * BATCH_ROWS
    assert [int(result["id"]) for result in results[1:]] == list(range(1, len(rows)))
    assert "Row 3: age:" in err


def test_an_unusual_value_is_scored_with_a_message(score):
    status, [result], _ = score("risk", [risk_answers(bmi=62)])
    assert (status, result["status"]) == (0, "scored")
    assert result["message"].startswith("bmi: 62 is unusual")


def test_a_misspelt_header_is_not_read_as_dont_know(score):
    content = csv_bytes(lines_of(ROWS["memory"])).replace(b"iqcode_7", b"iqcod_7")
    status, results, err = score("memory", content)
    assert (status, results) == (2, [])
    assert "Ignored columns: iqcod_7" in err
    assert "lacks: iqcode_7" in err


def test_ids_come_back_as_text(score):
    _, results, _ = score("risk", [risk_answers(id=each) for each in ["=1+1", "007", "-5"]])
    assert [result["id"] for result in results] == ["'=1+1", "007", "-5"]


def test_a_file_of_one_row_too_many_is_refused_before_any_output(score):
    blank_rows = csv_bytes(lines_of([risk_answers()])) + b"\n" * (Limits().rows - 1)
    assert score("risk", blank_rows)[0] == 0
    status, results, err = score("risk", blank_rows + b"\n")
    assert (status, results) == (2, [])
    assert "more than 1,000,000 rows" in err


def test_another_model_can_be_named(score, tmp_path):
    document = bundled("risk").document | {"limit": {"low": 1, "high": 1}}
    (tmp_path / "model.json").write_text(json.dumps(document))
    _, [result, _], _ = score("risk", ROWS["risk"], "--model", tmp_path)
    assert float(result["likelihood_ratio"]) == 1
    assert result["model"] != bundled("risk").version
    assert score("memory", ROWS["memory"], "--model", tmp_path)[0] == 2


def test_the_real_command_writes_utf8_in_any_locale_and_makes_no_database(tmp_path):
    path = tmp_path / "rows.csv"
    path.write_bytes(csv_bytes(lines_of([risk_answers(id="सीता"), risk_answers(age=7)])))
    done = subprocess.run(
        [sys.executable, ROOT / "manage.py", "score", "risk", path],
        env=os.environ
        | {
            "DJANGO_SETTINGS_MODULE": "screening.settings",
            "DATA_DIR": str(tmp_path),
            "PYTHONIOENCODING": "cp1252",
        },
        capture_output=True,
    )
    assert done.returncode == 1
    assert "\nसीता,scored," in done.stdout.decode()
    assert not list(tmp_path.glob("*.sqlite3"))


def test_a_long_file_shared_among_processes_keeps_its_order_and_its_faults(score):
    few = [memory_answers(errors, 2 * errors, age=17 + 9 * errors) for errors in range(11)]
    repeats = (BATCHES_ALONE + 12) * BATCH_ROWS // len(few)
    _, expected, _ = score("memory", few)
    status, results, err = score("memory", few * repeats)
    assert (status, results) == (1, expected * repeats)
    assert f"Invalid rows: {repeats} of" in err
