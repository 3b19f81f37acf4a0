import io
import re

import pandas as pd
import pytest

from lazypath.core.costs import Costs, costs_to_toml, read_costs
from lazypath.core.data.export import to_csv_bytes
from lazypath.core.errors import InputError
from lazypath.core.inspection.prices import lists as price_lists
from lazypath.core.samples import SAMPLES

HOFMANN = {("good", "bad"): 5, ("bad", "good"): 1}


def read(text, encoding="utf-8"):
    return read_costs(text.encode(encoding))


def test_turneys_heart_prices_are_the_samples(shared_data):
    found, sample = (
        read_costs(shared_data / "costs/heart-cleveland.costs.csv"),
        SAMPLES["heart-disease"].costs(),
    )
    assert (found.tests, found.groups) == (sample.tests, sample.groups)
    assert {name for name, wait in found.waits.items() if wait} == set(sample.waits)


@pytest.mark.parametrize("name", ["bupa", "hepatitis", "thyroid-ann"])
def test_published_price_lists_are_read(shared_data, name):
    path = shared_data / f"costs/{name}.costs.csv"
    listed, found = pd.read_csv(path, index_col=0), read_costs(path)
    assert dict(found.tests) == listed["cost"].to_dict()
    assert set(found.groups) == set(listed.dropna().index)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("attribute,price\nâge,1.5\nscan,1200\n", "utf-8"),
        ('Test,Cost (USD),Notes\r\nâge,$1.50,ask\r\nscan,"$1,200.00",\r\n,,\r\n', "utf-8-sig"),
        ("Merkmal;Price\nâge;1,50 €\nscan;1.200,00 €\n", "cp1252"),
        ("feature\tcost\nâge\t1.5\nscan\t1200\n", "utf-16"),
        (',Prices for 2026,\n,,\n,Name,Price\n,âge,1.5\n,scan,"1,200"\n', "utf-8"),
        ("price,attribute\n1.5,âge\n1.2e3,scan\n", "utf-8"),
    ],
)
def test_prices_as_spreadsheets_save_them(text, encoding):
    assert read(text, encoding) == Costs(tests={"âge": 1.5, "scan": 1200})


def test_every_column_of_a_price_list():
    found = read(
        "attribute,price,group,discounted,wait,blocking,check,repair\n"
        "a,4,G,1,delayed,yes,0.5,2\nb,3,,,2.5,,,\n"
    )
    assert found == Costs(
        tests={"a": 4, "b": 3},
        groups={"a": ("G", 1)},
        waits={"a": 1, "b": 2.5},
        blocking=["a"],
        checks={"a": 0.5},
        repairs={"a": 2},
    )


def test_a_workbook_is_read():
    pd.DataFrame({"Test": ["age"], "Price": [1.5]}).to_excel(book := io.BytesIO(), index=False)
    assert read_costs(book.getvalue()) == Costs(tests={"age": 1.5})


@pytest.mark.parametrize(
    "text",
    [
        "predicted \\ actual,good,bad\ngood,0,5\nbad,1,0",
        "Actual\\Predicted,good,bad\ngood,0,1\nbad,5,0",
        "predicted \\ actual;bad;good\ngood;5;-\nbad;;1",
        ",Actual good,Actual bad\nPredicted good,0,5\nPredicted bad,1,0",
        ",predicted: good,predicted: bad\ngood,0,1\nbad,5,0",
        ",,Predicted,\n,,good,bad\nActual,good,0,1\n,bad,5,0",
        ",Actual class,\n,good,bad\ngood,0,5\nbad,1,0",
        "Cost matrix,,\npredicted \\ actual,good,bad\ngood,0,5\nbad,1,0",
        "predicted,actual,cost\ngood,bad,5\nbad,good,1",
        "Cost,True class,Predicted class\n5,bad,good\n1,good,bad\n0,bad,bad",
    ],
)
def test_a_matrix_is_read_whichever_way_it_says_it_lies(text):
    assert dict(read(text).mistakes) == HOFMANN


@pytest.mark.parametrize(
    "corner", ["", "cost", "predicted", "actual", "actual/predicted", "actual → \\ predicted"]
)
def test_an_uneven_matrix_that_does_not_say_is_refused(corner):
    with pytest.raises(InputError, match="does not say which way round"):
        read(f"{corner},good,bad\ngood,0,5\nbad,1,0")


def test_an_even_matrix_need_not_say():
    assert dict(read(",a,b\na,0,3\nb,3,0").mistakes) == {("a", "b"): 3, ("b", "a"): 3}


@pytest.mark.parametrize(
    "classes", [("0", "1"), ("true", "false"), ("cost", "price"), ("true pos", "true neg")]
)
def test_classes_may_look_like_numbers_or_headings(classes):
    a, b = classes
    found = read(f"actual \\ predicted,{a},{b}\n{a},0,2\n{b},7,0")
    assert dict(found.mistakes) == {(b, a): 2, (a, b): 7}


def test_every_bad_cell_is_named():
    with pytest.raises(InputError) as caught:
        read("attribute,price,blocking\n\na,-1,\nb,,\nc,cheap,\nd,5%,\ne,1,perhaps\na,2,\n,3,\n")
    assert str(caught.value) == (
        "Row 3 ('a'), column 'price' is -1, but a cost cannot be negative or infinite. "
        "Row 4 ('b'), column 'price' is missing. Give a number, 0 or more. "
        "Row 5 ('c'), column 'price' must be a number, not 'cheap'. "
        "Row 6 ('d'), column 'price' must be a number, not '5%'. "
        "Row 7 ('e'), column 'blocking' must be yes or no, not 'perhaps'. "
        "Row 8 repeats 'a' from row 3. Row 9 names no attribute."
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("attribute,price,grup\na,1,G", "Did you mean 'group'?"),
        ("attribute,price,cost\na,1,2", "'price' and 'cost' mean the same"),
        ("attribute,price,group\na,1,G", "Row 2 ('a'), the discounted price of its group, is missing"),
        ("attribute,price,discounted\na,3,1", "gives a discount, but the test is in no group"),
        ("attribute;price\na;1.200", "could be for thousands or for decimals"),
        ("attribute,price\n", "no costs under the headings"),
        ("age,1\nscan,2", "neither prices nor a cost matrix"),
        ("predicted \\ actual,a,b\na,0,x\nb,1,0", "Row 2 ('a'), column 'b' must be a number, not 'x'"),
        ("predicted \\ actual,a,b\na,0,\nb,1,0", "Row 2 ('a'), column 'b' is missing"),
        ("predicted \\ actual,a,b\na,2,1\nb,1,0", "Row 2 ('a'), column 'a' must be 0"),
        ("predicted \\ actual,a,b\na,0,1\nc,1,0", "'a', 'b' across, and 'a', 'c' down"),
        ("predicted \\ actual,predicted a,predicted b\na,0,1\nb,2,0", "labels disagree"),
        ("predicted,actual,cost\na,b,1\na,b,2", "Row 3 repeats predicting 'a' when it is 'b'"),
    ],
)
def test_a_bad_sheet_names_its_fault(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(text)


@pytest.mark.parametrize("classes", [("disease", "healthy"), ("=1+1", "true x"), ("class 1", "class 2")])
def test_the_editors_downloads_are_read_back(classes):
    costs = Costs(mistakes={classes: 1.125, classes[::-1]: 1200}).overlaid(
        Costs(tests={"=a": 2, "b": 3}, groups={"b": ("G", 1)}, blocking=["b"])
    )
    files = {
        "mistakes.csv": to_csv_bytes(price_lists.matrix_frame(costs, classes)),
        "prices.csv": to_csv_bytes(price_lists.prices_frame(costs, ["=a", "b"])),
    }
    found = price_lists.files_loaded(Costs(), files)
    for part in ("mistakes", "tests", "groups", "blocking"):
        assert getattr(found, part) == getattr(costs, part)


def test_a_sheet_replaces_its_own_half_and_a_cost_file_everything():
    old = Costs(mistakes=HOFMANN, tests={"a": 1, "b": 2}, blocking=["b"])
    assert price_lists.files_loaded(old, {"p.csv": b"test,price\na,9"}) == Costs(
        mistakes=HOFMANN, tests={"a": 9}
    )
    new = Costs(tests={"b": 4})
    assert price_lists.files_loaded(old, {"c.toml": costs_to_toml(new).encode()}) == new
    with pytest.raises(InputError, match=r"^p\.csv: Row 2"):
        price_lists.files_loaded(old, {"p.csv": b"test,price\na,-9"})


def test_edits_to_the_price_list():
    old = Costs(tests={"a": 4, "b": 3}, groups={"b": ("G", 1)})
    new = price_lists.prices_edited(
        old, "ab", {0: {"Group": "G", "Blocking": True}, 1: {"Group": None, "Wait": 2}}
    )
    assert new == Costs(tests={"a": 4, "b": 3}, groups={"a": ("G", 4)}, blocking=["a"], waits={"b": 2})
    with pytest.raises(InputError, match="'a' is in no group"):
        price_lists.prices_edited(old, "ab", {0: {"Discounted": 1}})
    with pytest.raises(InputError, match="The price of 'b' is missing"):
        price_lists.prices_edited(old, "ab", {1: {"Price": None}})
