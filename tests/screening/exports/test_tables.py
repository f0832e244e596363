import errno
import io
import resource
from datetime import datetime

import pytest
from openpyxl import load_workbook

from screening.exports.tables import Table, write_workbook


def test_a_column_takes_any_kind_of_value_whatever_came_first():
    cells = [None, 3, "na", 2.5, "=1+1", "007", "<r>x</r>"]
    days = ["2026-02-01", None, "1899-12-31", *["1900-01-01"] * 4]
    rows = ({"cell": cell, "day": day} for cell, day in zip(cells, days, strict=True))
    write_workbook(file := io.BytesIO(), [Table("one", ["cell", "day"], [], rows, ["day"])])
    written, dated = load_workbook(file)["one"].iter_cols(min_row=2)
    assert [each.value for each in written] == cells
    assert "f" not in {each.data_type for each in written}
    assert [each.value for each in dated[:3]] == [datetime(2026, 2, 1), None, "1899-12-31"]


def test_a_full_disk_is_an_error_that_a_job_can_report():
    table = Table("one", ["number"], [], ({"number": n} for n in range(500_000)))
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5_000_000, usual[1]))
    try:
        with pytest.raises(OSError, match="could not be written") as raised:
            write_workbook(io.BytesIO(), [table])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert raised.value.errno == errno.EFBIG
