"""Every kind of workbook, the process that loads it, and what a refusal says about its sheets."""

import psutil
import pytest

from lazypath import InputError, read_table
from lazypath.core.data.reading import read_instances
from tests.core.data.reading.support import AWKWARD, cells, refusal, workbook, zipped
from tests.core.data.reading.workbooks import TABLE_CELLS, ods, xls, xlsb

TABLE = [["x", "label"], [1, "a"], [2, "b"]]


@pytest.mark.parametrize("write", [xls, xlsb, ods])
def test_each_kind_of_workbook_is_read(write):
    read = cells(read_table(write(TABLE_CELLS), header_row=0))
    assert list(read.values()) == [[row + 0.5 for row in range(12)], [0, 1] * 6]


def test_the_loader_is_ended_at_the_limit_and_leaves_no_process():
    before = psutil.Process().children()
    message = refusal(AWKWARD / "stray_cell.ods", max_megabytes=1)
    assert "more memory than the limit of 1 MB" in message and "option max_megabytes" in message
    assert set(psutil.Process().children()) <= set(before)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([], "is empty"),
        (TABLE[:1], "no rows of data"),
        ([["Exported in May"], ["by the sales team"]], "one column"),
        (TABLE + TABLE[1:] * 5, "limit of 5 rows"),
    ],
)
def test_a_refused_sheet_is_named_with_the_others(rows, cause):
    message = refusal(workbook(Notes=rows, May=TABLE, June=TABLE), sheet=1, max_rows=5)
    assert cause in message and "the sheet 'Notes'" in message and "('May', 'June')" in message
    assert message.count("Choose another") == 1
    assert "Choose another" not in refusal(workbook(Notes=rows), max_rows=5)


def test_so_is_a_file_in_a_zip_and_the_sheet_of_a_second_file():
    message = refusal(zipped({"notes.csv": b"remark\n" + b"none\n" * 20, "may.csv": b"x,y\n1,a\n2,b\n"}))
    assert "'notes.csv'" in message and "('may.csv')" in message
    with pytest.raises(InputError, match=r"the sheet 'Notes'. Choose another \('May'\)"):
        read_instances(
            workbook(Notes=[["a", "b"], [1, 2]], May=TABLE), read_table(workbook(May=TABLE)), sheet=1
        )
