"""Files that other tools got wrong, and other projects' samples of every format."""

import csv
import io

import pytest

from lazypath.core import read_table
from lazypath.core.data.profile import profile_column
from lazypath.core.errors import InputError
from lazypath.core.report.export.findings import Findings
from lazypath.core.report.export.formats import EXPORTS
from lazypath.core.workspace import Case, Source
from tests.core.data.reading.support import AWKWARD, cells, fitted

EXPECTED = {
    "decimal_comma.csv": {
        "dose": [0.5, 1.5, 2.75, -3],
        "weight": [61.25, 70, 80.5, 92.1],
        "outcome": ["low", "low", "high", "high"],
    },
    "bom.csv": {"colour": ["red", "blue"], "size": [1, 2], "label": ["a", "b"]},
    "na_is_a_value.csv": {
        "country": ["NA", "DE", "NA", "FR"],
        "cover": ["None", "Basic", "Full", "None"],
        "age": [30, None, 41, 25],
        "label": ["yes", "no", "yes", "no"],
    },
    "dot_in_name.csv": {"Sepal.Length": [1, 4], "dose[mg]": [2, 5], "ratio:a": [3, 6], "label": ["a", "b"]},
    "html_characters.csv": {"R&D <share>": [1, 2, 8, 9], "label": ["<=50K"] * 2 + [">50K & up"] * 2},
    "quotes.csv": {'size "in"': ['6"', '8"'], "label": ["Don't", "Do"]},
    "colons.csv": {"slot": ["am:early", "am:late", "1:2:3"], "label": ["a", "b", "a"]},
    "sparse_nominal.arff": {
        "n": [2, 0, 0, None],
        "colour": ["red", "green", "red", "green"],
        "label": ["go ahead", "no go", "no go", "go ahead"],
    },
    "class_name.csv": {"Decision": ["keep", "drop", "keep"], "x": [1, 2, 3], "outcome": ["a", "b", "a"]},
}
NO_TABLE = {
    "arff/scipy_nodata.arff": "no rows",
    "arff/scipy_test2.arff": "5 values, but the header declares 10",
    "arff/scipy_test3.arff": "unknown type",
    "arff/scipy_test9.arff": "relational",
}


@pytest.mark.parametrize("name", EXPECTED)
def test_every_cell_is_right_and_the_last_column_is_the_class(name):
    table = read_table(AWKWARD / name)
    assert cells(table) == EXPECTED[name]
    assert table.target == list(EXPECTED[name])[-1]
    assert list(table.frame) == list(EXPECTED[name])


def test_gbk():
    assert list(read_table(AWKWARD / "gbk.csv").frame) == ["天气", "温度", "出门"]


def test_a_workbook_with_numbers_among_codes_and_a_year_for_a_name():
    read = cells(read_table(AWKWARD / "mixed_types.xlsx"))
    assert read["grade"] == ["1", "2b", "3", "4.5"]
    assert "2024" in read


def test_one_open_file_can_be_read_twice():
    upload = io.BytesIO((AWKWARD / "read_twice.csv").read_bytes())
    assert cells(read_table(upload)) == cells(read_table(upload)) == {"x": [1, 2], "label": ["a", "b"]}


def test_labels_keep_their_numbers():
    _, model = fitted("labels_not_0_to_k.csv")
    assert model.classes_.tolist() == [-1, 4, 10]
    assert model.explain({"x": 9}).label == 10


def test_a_printed_threshold_sorts_the_rows():
    table, model = fitted("rounded_threshold.csv")
    cut = float(str(model.explain({"x": 0.0011}).path[0]).split()[-1])
    assert (table.X["x"] <= cut).tolist() == (table.y == "a").tolist()


def test_a_report_keeps_the_users_characters():
    table, model = fitted("html_characters.csv")
    source = Source("given.csv", (AWKWARD / "html_characters.csv").read_bytes())
    report = EXPORTS["html"].make(Findings(Case(source), table, model.explain({"R&D <share>": 9}), True))
    text = report if isinstance(report, str) else report.decode()
    assert "R&amp;D &lt;share&gt;" in text and "&gt;50K &amp; up" in text
    assert "<share>" not in text


@pytest.mark.slow
def test_other_projects_samples_have_their_counted_shapes(shared_data):
    folder = shared_data / "formats"
    with (folder / "INDEX.csv").open(encoding="utf-8") as index:
        entries = [entry for entry in csv.DictReader(index) if entry["rows"]]
    assert len(entries) > len(NO_TABLE)
    for entry in entries:
        name = entry["file"]
        if name in NO_TABLE:
            with pytest.raises(InputError, match=NO_TABLE[name]):
                read_table(folder / name)
            continue
        table = read_table(folder / name)
        assert table.all_columns.shape == (int(entry["rows"]), int(entry["columns_incl_class"])), name
        for column in list(table.all_columns)[:10]:
            profile = profile_column(table, column)
            groups = [*profile.spread, *filter(None, [profile.missing_group])]
            assert sum(sum(group.counts.values()) for group in groups) == table.y.count(), (name, column)


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("arff/wine.arff", "class"),
        ("orange/wine.tab", "Wine"),
        ("keel/glass-0-4_vs_5.dat", "typeGlass"),
        ("excel/user_knowledge.xls", "UNS"),
        ("csv/watermelon_gbk.csv", "好瓜"),
    ],
)
def test_the_class_is_found_wherever_it_stands(shared_data, name, target):
    assert read_table(shared_data / "formats" / name).target == target
