"""Packed files, statistical programs' files, JSON, and the corners of Parquet, ARFF and Orange."""

import bz2
import json
import lzma

import pandas as pd
import pyreadstat
import pytest

from lazypath.core import read_table
from lazypath.core.data.reading import ReadOptions
from lazypath.core.data.reading.formats.detection import encoding_previews
from tests.core.data.reading.support import AWKWARD, as_csv, cells, notes, refusal, workbook, zipped

FRAME = pd.DataFrame(
    {"dose": [0.5, None, 2.75, 4], "town": ["Łódź", "York", "York", "Bath"], "label": list("abab")}
)
RIGHT = {"dose": [0.5, None, 2.75, 4], "town": ["Łódź", "York", "York", "Bath"], "label": list("abab")}
RECORDS = FRAME.to_json(orient="records")
SAVED = {
    "zip": zipped(
        {"export/t.csv": as_csv(FRAME), "README.txt": b"Made in May. " * 50, "__MACOSX/._t.csv": b"x"}
    ),
    "zipped workbook": zipped({"t.xlsx": workbook(data=[list(RIGHT), *zip(*RIGHT.values(), strict=True)])}),
    "bzip2": bz2.compress(as_csv(FRAME)),
    "xz": lzma.compress(as_csv(FRAME)),
    "records": RECORDS.encode(),
    "lines": FRAME.to_json(orient="records", lines=True).encode(),
    "columns": FRAME.to_json().encode(),
    "wrapped": json.dumps({"status": "ok", "data": json.loads(RECORDS)}, indent=2).encode("utf-8-sig"),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_cells(form):
    assert cells(read_table(SAVED[form])) == RIGHT


@pytest.mark.parametrize("name", ["zipped.zip", "stata.dta"])
def test_the_awkward_files(name):
    assert read_table(AWKWARD / name).frame.shape == (40, 3)


def test_a_zip_of_several_tables_offers_the_others():
    data = zipped({"test.csv": b"x,y\n1,a\n2,b\n", "train.csv": as_csv(FRAME)})
    table = read_table(data)
    assert (
        cells(table) == RIGHT and table.sheets == ("test.csv", "train.csv") and "'test.csv'" in notes(table)
    )
    assert list(read_table(data, sheet="test.csv").frame) == ["x", "y"]
    pair = zipped({"t.names": b"a, b.\nsize: continuous.\n", "t.data": b"1,a\n2,b\n"})
    assert cells(read_table(pair)) == {"size": [1, 2], "class": ["a", "b"]}


@pytest.mark.parametrize("writer", ["write_dta", "write_sav", "write_xport"])
def test_statistical_files_keep_their_dates_and_labels(tmp_path, writer):
    days = pd.to_datetime(["2024-03-31"] * 4)
    labels = {"sex": {1: "male", 2: "female"}, "scale": {1: "never", 5: "always"}}
    more = {} if writer == "write_xport" else {"variable_value_labels": labels}
    frame = FRAME.assign(day=days, sex=[1, 2, 2, 1], scale=[1, 3, 5, 2])
    getattr(pyreadstat, writer)(frame, path := tmp_path / "table", **more)
    sex = ["male", "female", "female", "male"] if more else [1, 2, 2, 1]
    assert cells(read_table(path)) == {**RIGHT, "day": list(days), "sex": sex, "scale": [1, 3, 5, 2]}


def test_a_file_that_is_cut_short_or_passes_a_limit_is_refused(tmp_path):
    pyreadstat.write_sav(FRAME, path := tmp_path / "t.sav")
    assert "limit of 3 rows. Raise it with the option max_rows" in refusal(path, max_rows=3)
    assert "The SPSS file cannot be read" in refusal(path.read_bytes()[:-20])


def test_the_missing_values_that_spss_declares(tmp_path):
    pyreadstat.write_sav(FRAME.fillna(77), path := tmp_path / "t.sav", missing_ranges={"dose": [77]})
    assert cells(read_table(path)) == RIGHT


def test_nested_json():
    table = read_table(b'[{"a": {"b": 1}, "tags": [1], "ok": true}, {"a": {"b": 2}, "ok": false}]')
    assert cells(table) == {"a.b": [1, 2], "ok": ["True", "False"]} and "'tags'" in notes(table)
    assert "Line 2 is not valid JSON" in refusal(b'[{"a": 1},\n{"a": }]')
    assert "nested too deeply" in refusal(b'{"a":' + b"[" * 100_000)


def test_parquet_as_pandas_and_spark_write_it():
    indexed = read_table(AWKWARD / "named_index.parquet")
    assert indexed.target == "left" and "region" in indexed.X
    assert cells(read_table(AWKWARD / "far_dates.parquet"))["ends"][0] == pd.Timestamp("9999-12-31")
    months = FRAME.assign(month=pd.PeriodIndex(["2020-01", "2020-02", None, "2021-12"], freq="M"))
    read = cells(read_table(months.to_parquet()))["month"]
    assert read == [pd.Timestamp("2020-01-01"), pd.Timestamp("2020-02-01"), None, pd.Timestamp("2021-12-01")]


def test_arff_as_weka_reads_it():
    right = {"a": [1, 2, 3, 4], "b": list("xyxy"), "c": list("pqpq")}
    table = read_table(AWKWARD / "weights_and_comments.arff")
    assert cells(table) == right and "does not declare" not in notes(table)
    head = (AWKWARD / "weights_and_comments.arff").read_text().partition("@data")[0]
    assert cells(read_table(head + "@data\n{0 1}{2}\n{0 2 1 y 2 q}\n3,,x p\n4\ty\tq % note\n")) == right


def test_orange_flags_in_any_order():
    table = read_table(AWKWARD / "flags_in_any_order.tab")
    assert table.target == "c" and cells(table)["b"] == ["u", None, "u", "v"]


@pytest.mark.parametrize(
    ("word", "encoding"), [("Łódź", "cp1250"), ("Şişli", "cp1254"), ("Αθήνα", "cp1253"), ("天气", "gb18030")]
)
def test_the_preview_of_the_right_encoding_shows_the_right_word(word, encoding):
    data = f"town,label\n{word},a\nYork,b\n".encode(encoding)
    (offered,) = [name for name, preview in encoding_previews(data, ReadOptions()).items() if preview == word]
    assert cells(read_table(data, encoding=offered))["town"] == [word, "York"]
