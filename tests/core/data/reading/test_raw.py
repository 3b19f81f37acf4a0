"""A table's raw columns are those that pandas reads."""

import io
import pickle

import pandas as pd
import pytest

from lazypath import read_table
from lazypath.core.data.reading.instances import read_raw_columns

TEXT = (
    "zip, term,rate,flag,job,income,day,outcome\n"
    "02134, 36 months,15%,True,?,-999,01/02/2024,good\n"
    "10001, 60 months,7.5%,False,None,1.50,13/02/2024,bad\n"
    "10002, 36 months,9%,False,clerk,12,14/02/2024,good\n"
    "10001, 60 months,8%,True,clerk,14,15/02/2024,bad\n"
)
FRAME = pd.read_csv(io.StringIO(TEXT))


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        f"Loans of February\n\n{TEXT}",
        f"{TEXT},,,,,,,\nSource: the loan book of the branch\n",
        TEXT.replace("\n", ",\n"),
    ],
    ids=["plain", "title", "footnote", "empty column"],
)
def test_a_text_file(text):
    text = text.replace(" 36 months", '" 36 months"').replace(" 60 months", '" 60 months"')
    table = pickle.loads(pickle.dumps(read_table(text)))
    pd.testing.assert_frame_equal(table.raw.frame, FRAME)
    assert table.raw.column("term").name == " term"
    assert table.raw.verbatim.iloc[1, 4:6].tolist() == ["None", "1.50"]


def test_the_separator_decimal_mark_and_encoding_are_ours():
    data = "größe;länge;art\n1,5;2;grün\n2,25;3;weiß\n".encode("cp1252")
    expected = pd.read_csv(io.BytesIO(data), sep=";", decimal=",", encoding="cp1252")
    pd.testing.assert_frame_equal(read_table(data).raw.frame, expected)


@pytest.mark.parametrize(
    ("write", "read"),
    [
        (lambda frame, file: frame.to_parquet(file), pd.read_parquet),
        (lambda frame, file: frame.to_excel(file, index=False), pd.read_excel),
        (lambda frame, file: frame.to_json(file, orient="records"), pd.read_json),
    ],
)
def test_other_formats(write, read):
    write(FRAME.astype({"job": "category", "income": "float32"}), file := io.BytesIO())
    pd.testing.assert_frame_equal(read_table(file.getvalue()).raw.frame, read(io.BytesIO(file.getvalue())))


def test_a_frame_keeps_its_dtypes_and_its_index():
    frame = FRAME.astype({"zip": "category", "income": "float32"}).set_index("day")
    table, before = read_table(frame), frame.reset_index()
    frame.iloc[0, 1] = "changed later"
    pd.testing.assert_frame_equal(table.raw.frame, before)
    assert table.raw.is_index("day") and not table.raw.is_index("zip")


def test_a_table_of_counts_repeats_its_rows():
    table = read_table("a,b,n\n x,y,2\n z,w,1\n", count_column="n")
    assert table.raw.column("a").tolist() == [" x", " x", " z"]


def test_a_second_file():
    raw = read_raw_columns("note;rate\n007;5%\n", read_table(TEXT))
    assert raw.verbatim.to_dict("records") == [{"note": "007", "rate": "5%"}]
