import re

import pandas as pd
import pytest

from lazypath.core.criteria import CRITERIA
from lazypath.core.data.reading import ReadOptions
from lazypath.core.errors import InputError
from lazypath.core.estimators import Setup
from lazypath.core.lessons.worksheet import worksheet
from lazypath.core.report.lessons.worksheet import worksheet_html
from lazypath.core.workspace import Case, Instance, Source
from tests.documents import Page, assert_self_contained

NEW_DAY = Case.suggested("weather")


def sheet_of(case):
    return worksheet(case.source.read(), case.instance, case.setup)


def printed(sheet, key):
    html = worksheet_html(sheet, "Week 3", key=key)
    assert_self_contained(html)
    return Page(html)


def own_table(text, **values):
    return sheet_of(Case(Source("mine.csv", text.encode()), instance=Instance(values=values)))


def test_the_key_has_the_textbooks_counts_and_scores():
    key = printed(sheet_of(NEW_DAY), key=True)
    assert key.tables["step-1"][0][:4] == [
        ["Attribute", "Branch", "no", "yes", "D_H", "W_H-v", "Split_H"],
        ["★ outlook", "overcast", "0", "4", "0.7344", "0.3032", "0.4719"],
        ["rainy", "2", "3"],
        ["sunny ◀", "3", "2"],
    ]
    assert "Rows that decide: 1, 2 and 8." in key.text["answer"] and "play = no" in key.text["answer"]


def test_the_worksheet_gives_nothing_away():
    """Two days with other paths and labels get the same sheet, but for their own line of the table."""
    overcast = Instance(values={**NEW_DAY.instance.values, "outlook": "overcast"})
    sheets = [sheet_of(NEW_DAY), sheet_of(Case(NEW_DAY.source, instance=overcast))]
    assert [(len(each.trace.path), each.trace.label) for each in sheets] == [(2, "no"), (1, "yes")]
    first, second = (worksheet_html(each, "Week 3") for each in sheets)
    assert first.replace("New</td><td>sunny", "New</td><td>overcast") == second


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("row", [11, 13], ids=["a blank", "a backtrack"])
def test_the_keys_scores_are_the_walks(criterion, row):
    source = Source("parcels")
    setup = Setup(options=Setup.named(criterion).options, costs=source.sample.costs())
    sheet = sheet_of(Case(source, setup, Instance(row)))
    key, blank = printed(sheet, key=True), printed(sheet, key=False)
    assert sheet.trace.criterion == criterion and row + 1 not in sheet.training.index
    for number, step in enumerate(sheet.trace.steps[: len(sheet.steps)], 1):
        shown = {line[0].removeprefix("★ "): line[-1] for line in key.tables[f"step-{number}"][0]}
        for each in step.ranked:
            assert float(shown[each.attribute].replace("−", "-").replace(",", "")) == pytest.approx(
                each.score, abs=5e-5
            )
        assert len(blank.tables[f"step-{number}"][0][0]) == len(key.tables[f"step-{number}"][0][0])
    assert f"arrival = {sheet.trace.label}" in key.text["answer"]


def test_the_keys_counts_can_be_made_from_the_printed_table():
    key = printed(sheet_of(Case(Source("weather"), instance=Instance(5))), key=True)
    headings, *rows, _ = key.tables[""][0]
    table = pd.DataFrame(rows, columns=headings)
    assert "6" not in set(table["Row"])
    for line in key.tables["step-1"][0][1:]:
        if len(line) > 3:
            attribute, *line = line
        on_branch = table[table[attribute.removeprefix("★ ")] == line[0].removesuffix(" ◀")]
        assert line[1:3] == [str((on_branch["play"] == label).sum()) for label in ("no", "yes")]


def test_options_that_cannot_be_worked_by_hand_are_left_out():
    case = Case(NEW_DAY.source, Setup(options={"neighbors": 5, "max_depth": 1}), NEW_DAY.instance)
    assert sheet_of(case).trace == sheet_of(NEW_DAY).trace


def test_a_users_text_stays_text():
    sheet = own_table("<b>x</b>,kind\n<img src=a>,<i>\n<img src=a>,<i>\nb,c\nb,c\n", **{"<b>x</b>": "b"})
    for key in (False, True):
        assert printed(sheet, key).tables[""][0][1] == ["1", "<img src=a>", "<i>"]


def test_what_cannot_be_a_worksheet_says_why():
    with pytest.raises(InputError, match="150 rows, too many to work by hand"):
        sheet_of(Case(Source("iris")))
    with pytest.raises(InputError, match="No test can be scored"):
        sheet_of(Case(Source("weather"), instance=Instance()))


@pytest.mark.parametrize("row", [2, 8])
def test_a_spare_step_has_cuts_like_a_real_one(row):
    rows = "".join(f"{n},{n * 7 % 12}.5,2024-03-{n * 5 % 12 + 10},{'ab'[n > 5]}\n" for n in range(12))
    options = ReadOptions(id_column="", keep=("size", "weight", "day"))
    source = Source("mine.csv", f"size,weight,day,kind\n{rows}".encode(), options=options)
    sheet = sheet_of(Case(source, Setup(options={"criterion": "info-gain"}), Instance(row)))
    assert len(sheet.trace.path) == len(sheet.steps) == 1
    first, spare = ([each.branches for each in step] for step in sheet.padded)
    assert len(spare) == 3 and first != spare
    shapes = [re.sub(r"[\d.]+", "9", str(each)) for each in (first, spare)]
    assert shapes[0] == shapes[1]
    # The cut of the tested attribute lies among the rows that are left.
    sizes = sheet.training["size"].loc[[each + 1 for each in sheet.trace.steps[1].rows]]
    assert sizes.min() <= float(spare[0][0].split()[-1]) < sizes.max()


def test_the_sheet_says_why_a_later_date_is_not_tested():
    days = "".join(f"2025-01-0{day},{'ab'[day % 2]},{'yes' if day > 4 else 'no'}\n" for day in range(1, 9))
    sheet = own_table(f"day,kind,class\n{days}", day="2026-01-01", kind="a")
    assert "day lies outside the dates of the table" in worksheet_html(sheet, "Week 3")
