import numpy as np
import pandas as pd
import pytest

from benchmarks.tables import customers
from lazypath.core.data.dataset import learn_rows
from lazypath.core.data.dependencies import column_groups, dependencies_of

TABLE = customers(800)[0]


def groups(frame):
    return [each.names for each in column_groups(learn_rows(frame)[0])]


def changed(frame, own, **changes):
    """What else moves when the first row that meets the query `own` is changed; None if it cannot be."""
    rows = learn_rows(frame)[0]
    learned, cells = dependencies_of(rows), rows.cells[:, frame.query(own).index[0]]
    start = learned.values(cells[:, None])
    values = start.copy()
    for name, value in changes.items():
        values[rows.names.index(name)] = rows.attributes[rows.names.index(name)].cell(value)
    learned.follow(values, start[:, 0])
    if not learned.possible(values, start[:, 0])[0]:
        return None
    new = zip(rows.attributes, learned.cells(values, cells)[:, 0], cells, strict=True)
    return {
        each.name: each.value(cell)
        for each, cell, old in new
        if each.value(cell) != each.value(old) and each.name not in changes
    }


def test_copies_and_formulas_are_one_attribute():
    assert groups(TABLE) == [
        ("region code", "region"),
        ("line fee", "extras", "bill"),
        ("debt", "income", "debt ratio"),
    ]


def test_a_name_follows_its_code():
    assert changed(TABLE, "region == 'North'", **{"region code": 20}) == {"region": "South"}


def test_services_go_with_the_internet_and_come_back_with_it():
    gone = changed(TABLE, "internet == 'DSL'", internet="No")
    assert gone == dict.fromkeys(["backup", "support", "security"], "No internet")
    assert changed(TABLE, "internet == 'No'", internet="DSL") == dict.fromkeys(gone, "No")
    assert changed(TABLE, "internet == 'DSL' and backup == 'No'", backup="Yes") == {}


def test_one_typing_error_does_not_hide_a_dependency():
    frame = TABLE.copy()
    frame.loc[frame.query("internet == 'No'").index[0], "backup"] = "Yes"
    assert changed(frame, "internet == 'DSL' and backup == 'Yes'", internet="No")["backup"] == "No internet"


def test_a_total_and_a_ratio_are_worked_out_again():
    row = TABLE.iloc[0]
    assert changed(TABLE, "index == 0", extras=12.5) == {"bill": round(row["line fee"] + 12.5, 2)}
    assert changed(TABLE, "index == 0", income=50_000) == {"debt ratio": round(row["debt"] / 50_000, 2)}


def test_nobody_is_a_customer_for_longer_than_their_adult_life():
    assert changed(TABLE, "years > 20", age=25) is None
    assert changed(TABLE, "years == 1 and age > 30", age=25) == {}


def test_a_band_follows_its_number_and_a_flag_its_missing_value():
    frame = TABLE[["age"]].assign(
        band=np.where(TABLE["age"] < 40, "young", "old"),
        tested=np.where(TABLE["noise"] > 0, "yes", "no"),
        result=TABLE["income"].where(TABLE["noise"] > 0),
    )
    assert changed(frame, "age == 30", age=50) == {"band": "old"}
    assert changed(frame, "tested == 'yes'", tested="no") == {"result": None}
    assert changed(frame, "tested == 'no'", result=50_000) == {"tested": "yes"}


def test_a_copy_in_another_unit_follows_and_a_near_product_keeps_its_own_error():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"inches": random.integers(55, 80, 300), "months": random.integers(1, 72, 300)})
    frame["cm"] = (frame["inches"] * 2.54).round(1)
    frame["fee"] = random.uniform(20, 110, 300).round(2)
    frame["paid"] = (frame["months"] * frame["fee"] * random.normal(1, 0.03, 300)).round(2)
    assert changed(frame, "inches == 60", inches=70) == {"cm": 177.8}
    twice = changed(frame, "index == 0", months=2 * int(frame["months"][0]))
    assert twice == {"paid": pytest.approx(2 * frame["paid"][0])}
    assert groups(frame) == [("inches", "cm")]


def test_one_hot_groups_are_tied_to_each_other():
    wide = pd.get_dummies(TABLE[["internet", "backup"]], dtype=int)
    # The first column of a group stands for its category, and "No" is the third.
    moved = changed(wide, "internet_DSL == 1 and backup_Yes == 1", internet_DSL=2)
    assert moved == {"internet_No": 1, "backup_No internet": 1, "backup_Yes": 0}
    first = column_groups(learn_rows(wide)[0])[0]
    assert (first.name, first.value(wide.iloc[0].to_dict())) == ("internet", TABLE["internet"][0])


@pytest.mark.parametrize("rows", [3, 30, 300, 3_000])
def test_independent_columns_are_not_tied(rows):
    random = np.random.default_rng(rows)
    frame = pd.DataFrame({f"n{n}": random.lognormal(3, 1, rows).round(n % 3) for n in range(8)})
    for size in (2, 3, 5, 12, 40, 200):
        frame[f"c{size}"] = random.choice(size, rows, p=random.dirichlet(np.ones(size))).astype(str)
    assert dependencies_of(learn_rows(frame)[0])._ties == []
