"""Packed files, statistical programs' files, JSON, and the corners of Parquet, ARFF and Orange."""

import bz2
import json
import lzma
import warnings
from datetime import time

import pandas as pd
import pyreadstat
import pytest

from lazypath.core import read_table
from lazypath.core.data.reading import ReadOptions, read_instances
from lazypath.core.data.reading.formats.detection import encoding_previews
from tests.core.data.reading.support import (
    AWKWARD,
    as_csv,
    cells,
    notes,
    refusal,
    remedied,
    values,
    workbook,
    zipped,
)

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
    "index": FRAME.to_json(orient="index").encode(),
    "split": FRAME.to_json(orient="split").encode(),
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


def test_an_spss_duration_does_not_wrap_at_24_hours():
    table = read_table(AWKWARD / "long_durations.sav")
    assert ((table.X["took"] > pd.Timedelta(hours=30)) == (table.y == "late")).all()


DAYS = pd.to_datetime(["2024-01-01", "2024-04-01", None, "1969-10-01"])
SPSS_DAYS = (DAYS - pd.Timestamp("1582-10-14")).total_seconds()
SAS_DAYS = (DAYS - pd.Timestamp("1960-01-01")).days
HOURS = pd.to_timedelta([1, 36.5, None, -2], unit="h")
LATER = pd.Timedelta("10:30:00.1")
CLOCK = [time(0), time(17, 30), None, time(23, 59, 59)]


@pytest.mark.parametrize(
    ("writer", "formats"),
    [
        (
            "write_sav",
            {
                **dict.fromkeys(["MOYR8", "QYR8", "WKYR10", "EDATE10"], (SPSS_DAYS, DAYS)),
                **dict.fromkeys(["TIME11.2", "DTIME11"], (HOURS.total_seconds(), HOURS)),
                "DATETIME22.1": (SPSS_DAYS + LATER.total_seconds(), DAYS + LATER),
                "TIME8": ([0, 63_000, None, 86_399], CLOCK),
                "MONTH9": ([1, 12, None, 2], ["January", "December", None, "February"]),
                "WKDAY9": ([1, 7, None, 2], ["Sunday", "Saturday", None, "Monday"]),
            },
        ),
        (
            "write_xport",
            {
                **dict.fromkeys(["MONYY7.", "YYQ6.", "DATE9."], (SAS_DAYS, DAYS)),
                "TIME8.": (HOURS.total_seconds(), HOURS),
                "DATETIME20.": (SAS_DAYS * 86_400 + LATER.total_seconds(), DAYS + LATER),
                "TOD8.": ([0, 63_000, None, 86_399], CLOCK),
            },
        ),
    ],
    ids=["SPSS", "SAS"],
)
def test_a_display_format_says_what_a_number_means(tmp_path, writer, formats):
    names = {f"v{place}": each for place, each in enumerate(formats)}
    frame = pd.DataFrame({name: formats[each][0] for name, each in names.items()}, dtype=float)
    getattr(pyreadstat, writer)(
        frame.assign(label=list("abab")), path := tmp_path / "t", variable_format=names
    )
    read = cells(read_table(path))
    for name, each in names.items():
        assert read[name] == values(pd.Series(formats[each][1])), each


@pytest.mark.parametrize("version", [114, 118])
def test_stata_keeps_long_texts_beside_labels(tmp_path, version):
    frame = pd.DataFrame({"town": ["York", "Bath"], "sex": [2, 1]})
    long_texts = {"convert_strl": ["town"]} if version > 114 else {}
    labels = {"sex": {1: "male", 2: "female"}}
    frame.to_stata(
        path := tmp_path / "t.dta", write_index=False, version=version, value_labels=labels, **long_texts
    )
    assert cells(read_table(path)) == {"town": ["York", "Bath"], "sex": ["female", "male"]}


def test_codes_that_share_a_stata_label_are_one_value():
    assert set(cells(read_table(AWKWARD / "repeated_label.dta"))["answer"]) == {
        "agree",
        "disagree",
        "no answer",
    }


@pytest.mark.parametrize("orient", ["index", "columns"])
@pytest.mark.parametrize("frame", [FRAME, pd.DataFrame({"x": range(9), "label": [0, 1, 1] * 3})])
def test_pandas_json_with_named_rows(frame, orient):
    named = frame.rename(index="P{}".format)
    assert cells(read_table(named.to_json(orient=orient).encode())) == {
        name: values(column) for name, column in named.reset_index().items()
    }


def test_json_of_rows_by_index_is_read_and_an_unclear_layout_is_named():
    assert read_table(AWKWARD / "rows_by_index.json").frame.shape == (40, 2)
    assert 'orient="index"' in refusal(b'{"a": {"x": 1, "y": 2}, "b": {"x": 3, "y": 4}}')


def as_json(**columns):
    with warnings.catch_warnings(action="ignore"):  # pandas means to change this default
        return pd.DataFrame({**columns, "label": list("abab")}).to_json(date_format="epoch").encode()


def test_dates_in_milliseconds():
    recent = pd.to_datetime(["2024-01-01", "2024-04-01", None, "2001-10-01"])
    right = {"born": DAYS, "seen": recent + pd.Timedelta("9:30:07"), "paid_at": DAYS + LATER}
    read = cells(read_table(as_json(**right)))
    assert all(read[name] == values(column) for name, column in right.items())
    assert cells(remedied(as_json(born=DAYS), "read as dates"))["born"][0] == 1_704_067_200_000

    unclear = as_json(code=recent + pd.Timedelta("123ms"))
    assert cells(read_table(unclear))["code"][0] == 1_704_067_200_123
    table = remedied(unclear, "may be dates")
    assert (
        values(read_instances(unclear, table)["code"])
        == cells(table)["code"]
        == values(recent + pd.Timedelta("123ms"))
    )


@pytest.mark.parametrize(
    "numbers", [[86_400_000, 259_200_000], [1_200_000_000_000, 2_345_678_000_000], [0, 7]]
)
def test_durations_and_round_sums_in_json_stay_numbers(numbers):
    records = [{"x": each, "label": str(place)} for place, each in enumerate(numbers)]
    assert cells(read_table(json.dumps(records).encode()))["x"] == numbers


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
