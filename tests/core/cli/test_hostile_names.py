"""Every file that a command writes keeps hostile names and values as text."""

import csv
import io
import re
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest

from lazypath.core import LazyTreeClassifier
from lazypath.core.criteria import CRITERIA
from lazypath.core.report.path.measures import measures
from lazypath.core.trace import Receipt
from tests.documents import Page, assert_self_contained
from tests.hostile import CLASSES, MARKUP, TARGET, assert_verbatim, hostile_table

CLEAN = "clean odd.csv --error-rate 0.1 --repeats 0"
EVALUATE = "evaluate odd.csv --method c45 --method hlazydt --jobs 1"


@pytest.fixture(autouse=True)
def odd_file(lazypath, monkeypatch):
    monkeypatch.setattr("lazypath.core.cli.output._FILE_WIDTH", 2000)  # so that no name is wrapped
    hostile_table().to_csv("odd.csv", index=False)
    hostile_table(18).iloc[:, [1, 2, 4, 5, 8, 9, 10, -1]].to_csv("small.csv", index=False)


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "inspect odd.csv",
        "explain odd.csv --row 1 --what-if",
        "explain odd.csv --row 1 --method local-ldtree",
        "compare odd.csv --row 1",
        "predict odd.csv --held-out",
        EVALUATE,
        CLEAN,
    ],
)
def test_the_terminal_shows_names_as_they_are_and_obeys_none(lazypath, line):
    assert_verbatim(lazypath(line).output)
    Path("odd.csv").write_text(Path("odd.csv").read_text().replace("zq", "z\x1b[2J\x07\u202eq"))
    shown = lazypath(line).output
    assert "\\x1b[2J" in shown and not re.search("[\x1b\x07\u202e]", shown)


@pytest.mark.parametrize(
    "line",
    ["explain odd.csv --row 1 --what-if --evidence --format html", "worksheet small.csv --row 1 --key"],
)
def test_html(lazypath, line):
    html = lazypath(line).stdout
    assert_self_contained(html)
    assert_verbatim(" ".join(Page(html).text.values()))


def test_svg(lazypath):
    drawn = ElementTree.fromstring(lazypath("explain odd.csv --row 1 --format svg").stdout)
    assert_verbatim(" ".join(drawn.itertext()))


@pytest.mark.parametrize("line", [*(f"explain odd.csv --row {row}" for row in (1, 2, 3)), CLEAN])
def test_dot(lazypath, line):
    source = lazypath(f"{line} --format dot").stdout
    # Graphviz parses <labels> as XML, and reads entities and backslashes in those and in "strings".
    text = re.compile(r'=<(.*)>(?=[] ])|="((?:[^"\\]|\\.)*)"')
    parts = (ElementTree.fromstring(f"<p>{a or b}</p>").itertext() for a, b in text.findall(source))
    drawn = re.sub(r"\\(.)", lambda found: "\\" * (found[1] == "\\"), " ".join(map(" ".join, parts)))
    assert_verbatim(drawn)
    assert "zq" not in text.sub("", source)


@pytest.mark.parametrize("line", ["explain odd.csv --row 1", "predict odd.csv --held-out", CLEAN])
def test_no_cell_of_a_csv_is_a_formula(lazypath, line):
    cells = [cell for row in csv.reader(io.StringIO(lazypath(f"{line} --format csv").stdout)) for cell in row]
    assert_verbatim("\n".join(cells))
    assert any(cell.startswith("'=zq") for cell in cells) and not any(cell.startswith("=") for cell in cells)


@pytest.mark.parametrize("line", ["predict odd.csv --held-out --output", f"{CLEAN} --repaired"])
def test_no_cell_of_a_workbook_is_a_formula(lazypath, line):
    lazypath(f"{line} out.xlsx")
    with ZipFile("out.xlsx") as book:
        texts = list(ElementTree.fromstring(book.read("xl/sharedStrings.xml")).itertext())
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")
    assert set(CLASSES) <= set(texts)
    assert_verbatim("\n".join(texts))


@pytest.mark.parametrize("criterion", CRITERIA)
def test_no_name_gets_into_latex(criterion):
    table = hostile_table()
    trace = LazyTreeClassifier(criterion=criterion).fit(table[MARKUP], table[TARGET]).explain_row(0)
    lines = [
        line
        for hellinger in (False, True)
        for candidate in trace.steps[0].candidates
        for line in measures(trace, hellinger).working(candidate, trace.receipt or Receipt())
    ]
    assert len(lines) >= len(MARKUP) and "zq" not in "".join(lines)
