"""The class, the ID, what is set aside, and a second file."""

import numpy as np
import pandas as pd
import pytest

from lazypath.core import read_table
from lazypath.core.data.reading import ReadOptions, read_instances
from lazypath.core.errors import InputError
from tests.core.data.reading.support import as_csv, loans, notes, refusal, remedied, values

LOANS = as_csv(loans())
PRICES = as_csv(pd.DataFrame({"area": np.arange(90) % 37, "price": np.arange(90) * 1000 + 500}))


def test_ids_constants_and_free_text_are_set_aside_with_reasons():
    table = read_table(LOANS)
    assert (table.target, table.id_column) == ("outcome", "Loan ID")
    assert list(table.X) == ["amount", "region", "collections"]
    for column, word in {"Loan ID": "ID", "country": "constant", "comment": "free text"}.items():
        assert word in table.set_aside[column]
    assert "comment" in read_table(LOANS, keep=["comment"]).X


def test_only_an_id_is_set_aside_under_30_rows():
    assert list(read_table(as_csv(loans(29))).set_aside) == ["Loan ID"]
    assert len(read_table(as_csv(loans(30))).set_aside) == 3


@pytest.mark.parametrize("column", ["Loan ID", "country", "comment"])
def test_the_only_attribute_stays(column):
    assert list(read_table(as_csv(loans()[[column, "outcome"]])).X) == [column]


def test_a_leak_is_warned_of_and_a_common_class_is_no_leak():
    assert list(read_table(LOANS).leaks) == ["collections"]
    assert not read_table(LOANS, ignore=["collections"]).leaks
    rare = pd.DataFrame({"x": np.arange(1000) % 7, "label": np.arange(1000) % 100 == 0})
    assert not read_table(as_csv(rare)).leaks


def test_numbers_and_missing_values_can_leak():
    frame = loans()[["region", "outcome"]]
    bad = frame["outcome"] == "default"
    frame = frame.assign(late=np.arange(60) / 7 + 90 * bad, fee=pd.Series(np.arange(60.0)).where(bad))
    assert list(read_table(as_csv(frame)).leaks) == ["late", "fee"]


def test_rows_are_found_by_id():
    table = read_table(LOANS)
    assert table.rows_with_id(" A-1007 ") == [7]
    with pytest.raises(InputError, match="No row has 'B-1'"):
        table.rows_with_id("B-1")


def test_a_last_column_of_one_class_is_passed_over_with_the_cause():
    text = "size,colour,play\n1,red,yes\n2,blue,yes\n"
    table = read_table(text)
    assert table.target == "colour"
    assert "'play', has only one class, 'yes'" in table.doubt and table.doubt == table.warnings[0].evidence
    for sure in (read_table(text, target="colour"), read_table(text.replace("colour", "label"))):
        assert "one class" not in notes(sure)


@pytest.mark.parametrize(
    "text", ["size,colour,y\n1,red,a\n2,blue,a\n", "Class,size,colour\na,1,red\na,2,blue\n"]
)
def test_a_column_named_as_the_class_is_taken_although_it_has_one(text):
    table = read_table(text)
    assert table.y.tolist() == ["a", "a"]
    assert "has only one class" in notes(table)


def houses(last, pattern="{}", first="garden"):
    rows = np.arange(60)
    amounts = [pattern.format(90_000 + row * 731) for row in rows]
    return as_csv(pd.DataFrame({first: np.where(rows % 3, "yes", "no"), "area": rows % 37, last: amounts}))


@pytest.mark.parametrize(
    ("last", "pattern"), [("SalePrice", "{}"), ("monthly_rent", "{}.5"), ("sold for", "£{:,}")]
)
def test_a_last_column_of_prices_is_predicted_unless_another_is_named_as_the_class(last, pattern):
    assert read_table(houses(last, pattern)).target == last
    assert remedied(houses(last, pattern), "looks like a price").target == "garden"
    assert read_table(houses(last, pattern, first="outcome")).target == "outcome"


def test_another_last_column_of_amounts_is_offered():
    assert read_table(houses("current")).target == "garden"
    table = remedied(houses("current"), "not the last column")
    assert (table.target, table.options.amount) == ("current", True)


def test_measurements_guessed_as_the_target_are_cut():
    table = read_table(PRICES)
    assert table.y.value_counts().tolist() == [30, 30, 30]
    assert "option cut_target" in notes(table)


@pytest.mark.parametrize("labels", [range(1, 27), [1.0, 1.5, 2.0]], ids=["numbered", "grades"])
def test_numbers_that_are_labels_are_not_cut(labels):
    table = read_table(as_csv(pd.DataFrame({"x": np.arange(20 * len(labels)) / 3, "grade": [*labels] * 20})))
    assert [str(label) for label in table.y[: len(labels)]] == [f"{label:g}" for label in labels]


def test_an_edge_belongs_to_the_class_below_it():
    y = read_table(PRICES, cut_target=[1500, 50_000]).y
    assert y[[1, 2, 50]].tolist() == ["up to 1500", "over 1500 to 50000", "over 50000"]


@pytest.mark.parametrize("cell", ["", "5"])
def test_a_column_without_two_values_cannot_be_cut(cell):
    assert "cannot be cut" in refusal(f"x,price\n1,{cell}\n2,{cell}\n", target="price", cut_target=2)


def test_classes_merge_and_drop_and_every_row_stays():
    text = "x,label\n1,a\n2,b\n3,c\n4,d\n5,\n"
    table = read_table(text, merge_classes={"ab": ["a", "b"]}, drop_classes=["d"])
    assert values(table.y) == ["ab", "ab", "c", None, None]
    assert "Unknown class 'e'" in refusal(text, drop_classes=["e"])


def test_options_forget_the_columns_that_are_gone():
    given = ReadOptions(target="y", cut_target=3, ignore=["a", "b"], types={"b": "date"}, sheet="2")
    assert given.for_columns(["a"]) == ReadOptions(ignore=["a"], sheet="2")
    assert given.for_columns(["a", "b", "y"]) == given


def test_a_second_file_is_matched_by_name_and_spelled_alike():
    rows = read_instances("REGION;extra;amount\nNorth;1;1.200,5\nwest;2;NA\n", read_table(LOANS))
    assert {name: values(column) for name, column in rows.items()} == {
        "amount": [1200.5, None],
        "region": ["north", "west"],
        "collections": [None, None],
    }
    told = " ".join(rows.attrs["notes"])
    assert all(f"'{word}'" in told for word in ("collections", "extra", "west"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a,b\n1,2\n", "none of the table's attributes"), ("amount\nmuch\n", "'much' in row 1")],
)
def test_a_second_file_that_does_not_fit_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_instances(text, read_table(LOANS))
