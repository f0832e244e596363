import io

import numpy as np
import pandas as pd
import pytest
from django.core.management import CommandError, call_command

# Field, visit and item, for: a control, Alzheimer's, vascular dementia, and dementia at the visit.
UKB = {
    (31, 0, 0): [0, 1, 0, 1],
    (21022, 0, 0): [60, 65, 62, 69],
    (53, 0, 0): ["2008-01-01"] * 4,
    (4080, 0, 0): [120, 140, None, 130],
    (4080, 0, 1): [130, None, None, 130],
    (4080, 1, 0): [200] * 4,
    (1160, 0, 0): [7, -3, 8, 6],
    (22189, 0, 0): [-2.5, 1, 0, 0],
    (6138, 0, 0): [3, -7, -3, 1],
    (6138, 0, 1): [1, None, None, None],
    (20110, 0, 0): [10, -17, None, 1],
    (41270, 0, 0): ["I10", "G309", "I109", None],
    (41270, 0, 1): [None, "I10", "I100", None],
    (41280, 0, 0): ["2010-01-01", "2018-01-01", "2012-01-01", None],
    (41280, 0, 1): [None, "2004-01-01", "2009-01-01", None],
    (42022, 0, 0): [None, None, "2020-01-01", "2005-01-01"],
    (99999, 0, 0): [1] * 4,
}


def cohort(name, data, folder):
    call_command("cohort", name, "--data", data, "--out", folder / "t.csv", stdout=io.StringIO())
    return pd.read_csv(folder / "t.csv", index_col="id")


def ukb_export(folder, naming="{}-{}.{}", fields=UKB):
    table = pd.DataFrame({naming.format(*field): values for field, values in fields.items()})
    table.assign(eid=[11, 12, 13, 14], rs7412_T=0).to_csv(folder / "ukb.csv", index=False)
    return folder / "ukb.csv"


@pytest.mark.parametrize("naming", ["{}-{}.{}", "f.{}.{}.{}", "n_{}_{}_{}", "p{}_i{}_a{}"])
def test_uk_biobank_gives_first_visit_answers_and_diagnoses_by_age(naming, tmp_path):
    table = cohort("ukb", ukb_export(tmp_path, naming), tmp_path)
    expected = {
        "age": [60, 65, 62],
        "sex": ["female", "male", "female"],
        "education": ["degree", "none", np.nan],
        "systolic_bp": [125, 140, np.nan],
        "sleep_hours": [7, np.nan, 8],
        "townsend": [-2.5, 1, 0],
        "parent_dementia": [1, 0, np.nan],
        "rs7412_t": [0, 0, 0],
        "dx_i10": [62, 61, 63],
        "onset": [np.nan, 75, 74],
        "subtype": [np.nan, "alzheimers;not vascular", "vascular;vascular only"],
        "dementia": [0, 1, 1],
    }
    expected = pd.DataFrame(expected, pd.Index([11, 12, 13], name="id"))
    pd.testing.assert_frame_equal(table, expected, check_dtype=False)


def test_the_research_platforms_packed_lists_are_unpacked(tmp_path):
    packed = {field: values for field, values in UKB.items() if field[0] not in (41270, 6138)}
    packed[41270, 0, 0] = ['["I10"]', '["G309","I10"]', "I109|I100", None]
    packed[6138, 0, 0] = ["3|1", "-7", "-3", "1"]
    expected = cohort("ukb", ukb_export(tmp_path), tmp_path)
    assert cohort("ukb", ukb_export(tmp_path, fields=packed), tmp_path).equals(expected)


def test_other_dementias_are_not_controls_for_alzheimers(tmp_path):
    table = cohort("ukb-alzheimers", ukb_export(tmp_path), tmp_path)
    assert table["alzheimers"].to_dict() == {11: 0, 12: 1}


def test_uk_biobank_needs_no_hospital_records(tmp_path):
    fields = {field: values for field, values in UKB.items() if field[0] not in (41270, 41280)}
    table = cohort("ukb", ukb_export(tmp_path, fields=fields), tmp_path)
    assert table["dementia"].tolist() == [0, 0, 1]


def test_nacc_gives_one_row_a_person_without_codes_for_unknown(tmp_path):
    (tmp_path / "nacc.csv").write_text(
        "NACCID,NACCVNUM,NACCAGE,SEX,NACCUDSD,NACCALZD,MARISTAT,DIABET,HYPERT\n"
        "N1,2,71,1,1,8,2,0,1\nN1,1,70,1,1,8,1,9,8\n=N2,1,80,2,4,1,3,2,1\nN3,1,75,2,3,1,1,0,0\n"
    )
    table = cohort("nacc", tmp_path / "nacc.csv", tmp_path).fillna(-1)
    found = table[["age", "married", "diabetes", "hypertension", "dementia"]].T.to_dict("list")
    assert found == {"N1": [70, 1, -1, -1, 0], "'=N2": [80, 0, 1, 1, 1]}


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("nhanes", ".", "holds no NHANES files"),
        ("nhanes-mortality", ".", "holds a linked mortality file"),
        ("nacc", "other.csv", "NACCID"),
        ("ukb", "other.csv", "needs the fields 31"),
        ("ukb", "t.csv", "would overwrite"),
    ],
)
def test_the_wrong_files_get_a_plain_message(name, data, message, tmp_path):
    (tmp_path / "other.csv").write_text("a,b\n1,2\n")
    with pytest.raises(CommandError, match=message):
        cohort(name, tmp_path / data, tmp_path)


def test_nhanes_alzheimers_deaths(cohorts, tmp_path):
    table = cohort("nhanes-mortality", cohorts / "nhanes", tmp_path)
    assert (len(table), table["alzheimers_death"].sum()) == (12_915, 231)
    assert (table["onset"].notna() == table["alzheimers_death"]).all()
    assert not table.filter(like="dx_").gt(table["age"], axis="index").any(axis=None)


def test_uk_biobanks_codes_for_unknown_are_neither_a_new_case_nor_a_no(tmp_path):
    unknowns = {
        (42022, 0, 0): [None, None, "1900-01-01", "2005-01-01"],
        (20107, 0, 0): [-11, -11, None, None],
    }
    table = cohort("ukb", ukb_export(tmp_path, fields=UKB | unknowns), tmp_path)
    assert table["parent_dementia"].fillna(-1).to_dict() == {11: 1, 12: -1}
