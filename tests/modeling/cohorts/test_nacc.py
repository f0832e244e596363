"""On a simulated file with NACC's real names and codes: we hold no NACC data."""

import pytest

from modeling.cohorts import nacc
from modeling.cohorts.cohort import RISK_FIELDS
from modeling.tables import TableError

EXPORT = """\
NACCID,NACCVNUM,NACCAGE,SEX,EDUC,NACCBMI,BPSYS,NACCBPSYSL,NACCBPSYSR,NACCAMD,NACCADMD,DEP,ANXIET,\
HYPOSOM,REMDIS,ANGIOPCI,NACCUDSD,NACCALZD
twice,2,73,1,12,25,130,-4,-4,3,0,0,0,0,0,0,4,1
twice,1,72,1,12,26.5,140,-4,-4,2,0,0,1,0,1,0,1,8
case,1,81,2,16,22,777,120,130,5,1,1,0,1,0,1,4,1
unknowns,1,66,2,99,888.8,888,-4,-4,-4,-4,0,-4,8,8,8,1,8
mild,1,70,1,12,25,130,-4,-4,3,0,0,0,0,0,0,3,1
other dementia,1,70,1,12,25,130,-4,-4,3,0,0,0,0,0,0,4,0
young,1,59,1,12,25,130,-4,-4,3,0,0,0,0,0,0,1,8
"""


def test_each_case_and_control_counts_once_and_no_code_is_read_as_a_measure(tmp_path):
    (tmp_path / "uds.csv").write_text(EXPORT)
    people = nacc.read(tmp_path / "uds.csv").people[[*RISK_FIELDS, "dementia"]]
    assert people.astype(object).fillna("?").T.to_dict("list") == {
        "twice": [72, "male", 12, 26.5, 140, 2, 0, 1, 0, 1, 0, 0],
        "case": [81, "female", 16, 22, 125, 4, 1, 0, 1, 0, 1, 1],
        "unknowns": [66, "female", "?", "?", "?", "?", 0, "?", "?", "?", "?", 0],
    }


def test_a_missing_outcome_column_is_named(tmp_path):
    (tmp_path / "uds.csv").write_text(EXPORT.replace("NACCALZD", "OTHER"))
    with pytest.raises(TableError, match="lacks: NACCALZD"):
        nacc.read(tmp_path / "uds.csv")


def test_the_current_export_is_read_and_what_it_lacks_is_named(tmp_path):
    (tmp_path / "uds.csv").write_text(EXPORT.replace(",SEX,", ",NACCSEX,").replace("REMDIS", "X"))
    cohort = nacc.read(tmp_path / "uds.csv")
    assert cohort.people["sex"].to_dict() == {
        "twice": "male",
        "case": "female",
        "unknowns": "female",
    }
    assert "no value for: rem_sleep_disorder (REMDIS)." in cohort.notes[-1]
