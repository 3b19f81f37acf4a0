"""Each limit refuses by name, can be raised, and does so before memory runs out."""

import gzip
import io
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import xlsxwriter
from pyarrow import parquet

from lazypath.core import read_table
from tests.core.data.reading.support import AWKWARD, refusal, workbook, zipped
from tests.core.data.reading.workbooks import TABLE_CELLS, xls, xlsb
from tests.paths import ROOT

ROWS = [[row, row % 5, "abc"[row % 3]] for row in range(12)]
BODY = "".join(",".join(map(str, row)) + "\n" for row in ROWS)
FILES = {
    "csv": "x,z,label\n" + BODY,
    "ragged csv": "x,z,label\n" + BODY + "end of file\n",
    "arff": "@relation r\n@attribute x real\n@attribute z real\n@attribute c {a,b,c}\n@data\n" + BODY,
    "orange": "x\tz\tlabel\nc\tc\td\n\t\tclass\n" + BODY.replace(",", "\t"),
    "xlsx": workbook(data=[["x", "z", "label"], *ROWS]),
    "parquet": pd.DataFrame(ROWS, columns=["x", "z", "label"]).to_parquet(),
}
# One process for all the files, since starting it takes longer than refusing them.
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (90, 90))
from lazypath import InputError, read_table
for path in sys.argv[1:]:
    try:
        print(read_table(path), flush=True)
    except InputError as fault:
        print(fault, flush=True)
"""


@pytest.mark.parametrize("form", FILES)
@pytest.mark.parametrize(("limit", "size"), [("rows", 12), ("columns", 3), ("cells", 36), ("classes", 3)])
def test_a_limit_is_exact(form, limit, size):
    assert len(read_table(FILES[form], **{f"max_{limit}": size}).frame) == 12
    message = refusal(FILES[form], **{f"max_{limit}": size - 1})
    assert f"limit of {size - 1} {limit}" in message and f"option max_{limit}" in message


@pytest.mark.slow
def test_2000_attributes_and_a_class_open_as_the_refusal_says():
    text = (
        pd.DataFrame(np.eye(4, 2000, dtype=int))
        .add_prefix("a")
        .assign(label=list("xyxy"))
        .to_csv(index=False)
    )
    assert "option max_columns" in refusal(text)
    assert read_table(text, max_columns=2001).X.shape == (4, 2000)


def test_megabytes_count_after_unpacking():
    packed = gzip.compress(b"x,label\n" + b"1,a\n2,b\n" * 200_000)
    assert "Once unpacked" in refusal(packed, max_megabytes=1)
    assert len(read_table(packed, max_megabytes=2).frame) == 400_000


def long_file(path):
    with path.open("wb") as file:
        file.truncate(3_000_000_000)


def packed_file(path):
    path.write_bytes(gzip.compress(b"1,a\n" * 1_000_000) * 1000)


def far_corner(path):
    path.write_bytes(FILES["xlsx"])
    with zipfile.ZipFile(path) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    corner = b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    with zipfile.ZipFile(path, "w") as book:
        for name, data in parts.items():
            book.writestr(name, data.replace(b"</sheetData>", corner))


def sparse_rows(path):
    header = "".join(f"@attribute a{place} real\n" for place in range(1000))
    path.write_text(f"@relation r\n{header}@data\n" + "{}\n" * 300_000)


def many_rows(path):
    path.write_bytes(b"x,label\n" + b"1,a\n" * 5_000_001)


def many_columns(path):
    path.write_bytes((b"1," * 300_000 + b"a\n") * 3)


def long_parquet(path):
    pd.DataFrame({"x": np.zeros(5_000_001, np.int8), "label": True}).to_parquet(path)


def packed_zip(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("t.csv", "w") as file,
    ):
        file.writelines([b"1,a\n" * 1_000_000] * 126)


def shared_text(path):
    text = "x" * 32_000
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet().write_column(0, 0, [text] * 40_000)


def stray_cells_on_other_sheets(path):
    with xlsxwriter.Workbook(path) as book:
        for place in range(21):
            sheet = book.add_worksheet()
            for row, cells in enumerate([["x", "z", "label"], *ROWS] if place == 1 else [[1]]):
                sheet.write_row(row, 0, cells)
            if place != 1:
                sheet.write("I1048576" if place else "XFD1048576", 1)


def _repeated(rows, length):
    return pa.DictionaryArray.from_arrays(np.arange(rows, dtype=np.int32) % 2, ["a" * length, "b" * length])


def parquet_categories(path):
    parquet.write_table(pa.table({"x": _repeated(100_000, 20_000), "y": [1] * 100_000}), path)


def parquet_texts(path):
    parquet.write_table(
        pa.table({"x": _repeated(4_096, 500_000), "y": [1] * 4_096}), path, store_schema=False
    )


def stata_texts(path):
    frame = pd.DataFrame({"x": pd.Series(["a" * 100_000] * 20_000, dtype=object), "y": 1})
    frame.to_stata(path, version=118, convert_strl=["x"])


def stata_labels(path):
    frame = pd.DataFrame({"x": np.arange(100_000, dtype=np.int32) % 2, "y": 1})
    frame.to_stata(path, version=118, value_labels={"x": {0: "a" * 15_000, 1: "b" * 15_000}})


def stray_cell_in_ods(path):
    path.write_bytes((AWKWARD / "stray_cell.ods").read_bytes())


def stray_cell_in_xls(path):
    path.write_bytes(xls([*TABLE_CELLS, (65_535, 1_000, 1)]))


def stray_cell_in_xlsb(path):
    path.write_bytes(xlsb([*TABLE_CELLS, (90_000, 1_000, 1)]))


def far_corner_without_an_address(path):
    """A cell may leave out its address, and then follows the one before it."""
    with zipfile.ZipFile(io.BytesIO(FILES["xlsx"])) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    corner = b'<row r="1048576">' + b"<c></c>" * 16_000 + b"<c><v>1</v></c></row></sheetData>"
    path.write_bytes(zipped({name: data.replace(b"</sheetData>", corner) for name, data in parts.items()}))


def json_lists(path):
    path.write_bytes(zipped({"t.json": b'{"a": [' + b"[]," * 20_000_000 + b"[]]}"}))


def sparse_texts(path):
    path.write_text(
        f"@relation r\n@attribute a {{{'x' * 100_000},y}}\n@attribute b real\n@data\n" + "{}\n" * 100_000
    )


def open_brace(path):
    path.write_text("@relation r\n@attribute a real\n@attribute c {p,q\n@data\n" + "1.5,p\n" * 200_000)


OUTCOMES = {
    long_file: "limit of 500 MB",
    packed_file: "limit of 500 MB",
    far_corner: "limit of 2,000 columns",
    sparse_rows: "limit of 200,000,000 cells",
    many_rows: "limit of 5,000,000 rows",
    many_columns: "limit of 2,000 columns",
    long_parquet: "limit of 5,000,000 rows",
    **dict.fromkeys((packed_zip, shared_text, parquet_categories, parquet_texts), "limit of 500 MB"),
    **dict.fromkeys((stata_texts, stata_labels, json_lists, sparse_texts), "limit of 500 MB"),
    **dict.fromkeys((stray_cell_in_ods, stray_cell_in_xls, stray_cell_in_xlsb), "stray cells"),
    far_corner_without_an_address: "stray cells",
    stray_cells_on_other_sheets: "12 rows, 2 attributes",
    open_brace: "no closing brace",
}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_the_stated_limits_hold_under_a_cap_on_memory_and_processor_time(tmp_path):
    paths = [tmp_path / make.__name__ for make in OUTCOMES]
    for make, path in zip(OUTCOMES, paths, strict=True):
        make(path)
    done = subprocess.run([sys.executable, "-c", CAPPED, *paths], cwd=ROOT, capture_output=True, text=True)
    for path in paths:
        path.unlink()
    assert done.returncode == 0, done.stdout + done.stderr
    for (make, outcome), line in zip(OUTCOMES.items(), done.stdout.splitlines(), strict=True):
        assert outcome in line, make.__name__


@pytest.mark.parametrize(("limit", "size"), [("rows", 12), ("columns", 3), ("cells", 36), ("classes", 3)])
def test_no_option_raises_a_limit_of_the_environment(monkeypatch, limit, size):
    monkeypatch.setenv(variable := f"LAZYPATH_MAX_{limit.upper()}", str(size - 1))
    message = refusal(FILES["csv"], **{f"max_{limit}": 10**6})
    assert f"limit of {size - 1} {limit}" in message and variable in message and "option max" not in message
    monkeypatch.setenv(variable, "many")
    assert "must be a whole number" in refusal(FILES["csv"])
