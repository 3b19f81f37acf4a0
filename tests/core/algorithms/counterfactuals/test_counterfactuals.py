import numpy as np
import pandas as pd
import pytest

from benchmarks.tables import customers
from lazypath import Explainer, LazyTreeClassifier, make_method
from lazypath.core.algorithms.counterfactuals import ChangeLimits
from lazypath.core.base import path_model as path_estimator
from lazypath.core.data.dataset import learn_dataset
from lazypath.core.data.dependencies.one_hot import group_names, one_hot_groups
from lazypath.core.errors import InputError

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(
    {
        "age": RANDOM.integers(18, 80, 600),
        "income": RANDOM.integers(10_000, 90_000, 600),
        "ratio": RANDOM.random(600).round(2),
        "plan": RANDOM.choice(["basic", "plus", "pro_max"], 600),
        "city": RANDOM.choice(["A", "B", "C"], 600),
    }
)
ROW = {"age": 40, "income": 30_000, "ratio": 0.5, "plan": "basic", "city": "A"}


def offers(model, row=ROW, table=X, **limits):
    return [each.changes for each in Explainer(model, table).counterfactuals(row, **limits)]


def outside_middle_age(rows):
    return ~rows["age"].between(30, 55)


def test_the_nearest_value_on_each_side_is_found():
    assert offers(outside_middle_age) == [{"age": 29}, {"age": 56}]


@pytest.mark.parametrize(
    ("limits", "ages"),
    [
        ({"increase_only": ["age"]}, [56]),
        ({"decrease_only": "age"}, [29]),
        ({"increase_only": ["age"], "decrease_only": ["age"]}, []),
        ({"locked": ["age"]}, []),
    ],
)
def test_an_attribute_moves_only_as_it_may(limits, ages):
    assert offers(outside_middle_age, **limits) == [{"age": age} for age in ages]


def test_a_missing_value_has_no_direction():
    row = ROW | {"ratio": None}
    assert offers(lambda rows: rows["ratio"] > 0.5, row)
    assert not offers(lambda rows: rows["ratio"] > 0.5, row, increase_only=["ratio"])


def test_a_limit_that_cannot_apply_is_refused():
    with pytest.raises(InputError, match="'plan' holds categories"):
        offers(outside_middle_age, increase_only=["plan"])
    with pytest.raises(InputError, match="agee"):
        offers(outside_middle_age, decrease_only=["agee"])


def test_values_are_round_whole_and_in_range():
    assert offers(lambda rows: rows["income"] > 61_234) == [{"income": 62_000}]
    assert offers(lambda rows: rows["ratio"] > 0.777) == [{"ratio": 0.78}]
    assert offers(lambda rows: rows["income"] >= X["income"].max()) == [{"income": X["income"].max()}]
    assert (
        offers(lambda rows: rows["income"] > 95_000, ROW | {"income": 96_000})[0]["income"]
        <= X["income"].max()
    )


def test_a_new_value_lies_within_its_range():
    def rich(rows):
        return rows["income"] > 61_234

    assert offers(rich, within={"income": (70_500, None)}) == [{"income": 70_500}]
    assert offers(rich, within={"income": (20_000, 60_000)}) == []
    (change,) = offers(rich, within={"income": (61_100, 61_900)})
    assert 61_234 < change["income"] <= 61_900


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        ({"within": {"plan": ("a", "b")}}, "holds categories"),
        ({"within": {"age": (60, 20)}}, "lower end first"),
        ({"within": {"age": ("young", 20)}}, "needs a number, but is 'young'"),
        ({"within": {"age": 20}}, "a lowest and a highest"),
        ({"within": ["age"]}, "a range for each name"),
        ({"goal": "maybe"}, "Unknown class 'maybe'"),
    ],
)
def test_a_range_or_goal_that_means_nothing_is_refused(limits, message):
    with pytest.raises(InputError, match=message):
        offers(outside_middle_age, **limits)


def test_the_class_to_aim_for_can_be_chosen():
    explainer = Explainer(lambda rows: pd.cut(rows["age"], [0, 45, 60, 99], labels=[*"abc"]).astype(str), X)
    assert [(each.changes, each.label) for each in explainer.counterfactuals(ROW, goal="c")] == [
        ({"age": 61}, "c")
    ]
    already = explainer.counterfactuals(ROW, goal="a")
    assert not already and "has that class already" in repr(already)


def test_a_change_clears_the_line_by_a_margin_where_it_can():
    def risk(rows):
        return 1 / (1 + np.exp((rows["income"] - 50_500) / 20_000))

    explainer = Explainer(risk, X)
    (change,) = explainer.counterfactuals(ROW)
    assert 0.43 < risk(change.changes) < 0.46 and not change.narrow
    (change,) = explainer.counterfactuals(ROW, within={"income": (None, 52_000)})
    assert 50_500 < change.changes["income"] <= 52_000 and change.narrow


def test_many_attributes_change_where_two_are_not_enough():
    def accepts(rows):
        return (
            (rows["age"] > 40) & (rows["income"] > 40_000) & (rows["plan"] != "basic") & (rows["city"] == "C")
        )

    found = offers(accepts)
    assert found and all(
        accepts(ROW | each) and set(each) == {"age", "income", "plan", "city"} for each in found
    )
    assert found[0]["age"] == 41


def test_a_value_of_few_rows_can_be_kept_back():
    table = X.assign(city=["Z"] * 2 + [*X["city"][2:]])

    def model(rows):
        return (rows["city"] == "Z") | (rows["income"] > 89_500)

    assert {"city": "Z"} in offers(model, table=table)
    assert all(
        not 0 < (table[name] == value).sum() < 5
        for each in offers(model, table=table, min_rows=5)
        for name, value in each.items()
    )


def test_no_change_describes_a_customer_who_cannot_exist():
    table, _ = customers(800)

    def leaves(rows):
        return (
            (rows["internet"] != "No")
            & (rows["bill"] > 40)
            & (rows["region"] != "West")
            & (rows["years"] < 30)
        )

    row = table[leaves(table) & (table["age"] < 40)].iloc[0].to_dict()
    found = Explainer(leaves, table).counterfactuals(row)
    new = pd.DataFrame([row | each.changes for each in found])
    assert {each.parts[0][0] for each in found if len(each.parts) == 1} >= {"internet", "region code"}
    assert (new["bill"] <= 40).any() and not leaves(new).any()
    assert ((new["internet"] == "No") == (new["support"] == "No internet")).all()
    assert (new["region"] == new["region code"].map({10: "North", 20: "South", 30: "West"})).all()
    assert np.allclose(new["bill"], new["line fee"] + new["extras"])
    assert (new["years"] <= new["age"] - 18).all()
    assert not any("bill" in each for each in offers(leaves, row, table, locked=["bill"]))


@pytest.mark.slow
def test_a_guided_change_moves_the_guide_and_not_only_the_walk(monkeypatch):
    table, y = customers(3_000)
    model, rows = make_method("guided").fit(table[6:], y[6:]), table[:6].to_dict("records")

    def idle_share():
        idle = {"sex", "noise", "region", "debt", "income"}
        found = [each for row in rows for each in model.counterfactuals(row)]
        return np.mean([bool(idle & {*each.changes}) for each in found])

    guided = idle_share()
    monkeypatch.setattr(model, "_guide", lambda: None)
    assert guided < 0.1 and idle_share() > 3 * guided


def test_two_changes_are_offered_where_one_is_not_enough():
    assert offers(lambda rows: (rows["age"] > 50) & (rows["city"] == "C")) == [{"age": 51, "city": "C"}]


@pytest.mark.parametrize("options", [{}, {"dtype": int}, {"drop_first": True}, {"prefix_sep": "="}])
def test_one_hot_groups_are_found(options):
    data, *_ = learn_dataset(pd.get_dummies(X, **options), X["age"] > 50)
    groups = one_hot_groups(data)
    named = dict(group_names([data.names[place] for place in each.columns]) for each in groups)
    first = "drop_first" in options
    assert named == {"plan": ["basic", "plus", "pro_max"][first:], "city": ["A", "B", "C"][first:]}
    assert [each.complete for each in groups] == [not first] * 2


def test_groups_need_no_names_and_chance_makes_none():
    wide = pd.get_dummies(X, dtype=int)
    data, *_ = learn_dataset(wide.set_axis([f"x{n}" for n in range(9)], axis=1), X["age"] > 50)
    assert [each.columns for each in one_hot_groups(data)] == [(3, 4, 5), (6, 7, 8)]
    flags = {
        "has_car": X.index < 3,
        "has_boat": X.index > 596,
        "is_a": X["age"] > 40,
        "is_b": X["ratio"] > 0.4,
    }
    assert one_hot_groups(learn_dataset(pd.DataFrame(flags), X["age"] > 50)[0]) == []


@pytest.mark.parametrize("method", ["guided", "c45", "own"])
def test_one_hot_columns_move_together(method):
    wide, y = pd.get_dummies(X, dtype=int), X["plan"] == "basic"
    row = wide[y].iloc[0].to_dict()
    model = (
        Explainer(lambda rows: rows["plan_basic"] > 0, wide)
        if method == "own"
        else make_method(method).fit(wide, y)
    )
    found = model.counterfactuals(row)
    assert {"plan_basic": 0, "plan_plus": 1} in [each.changes for each in found if len(each.parts) == 1]
    changed = pd.DataFrame([row | each.changes for each in found])
    assert all((changed.filter(like=name).sum(axis=1) == 1).all() for name in ("plan_", "city_"))
    assert not any("plan_plus" in each.changes for each in model.counterfactuals(row, locked=["plan_plus"]))


def test_a_dropped_first_category_can_be_chosen():
    wide = pd.get_dummies(X, drop_first=True)
    row = wide[wide["plan_plus"]].iloc[0]
    found = sorted(offers(lambda rows: rows["plan_plus"], row, wide), key=len)
    assert found == [{"plan_plus": False}, {"plan_plus": False, "plan_pro_max": True}]


def test_rare_categories_are_left_out_and_the_result_says_so():
    table = pd.DataFrame({"shop": [f"s{n}" for n in range(1_000)] + ["s999"] * 5})
    found = Explainer(lambda rows: rows["shop"].isin(["s999", "s998"]), table).counterfactuals({"shop": "s0"})
    assert [each.changes for each in found] == [{"shop": "s999"}] and found.tried == 200
    assert found.omitted == ("Of the 999 other values of shop, only the 200 most common were tried.",)
    assert found.omitted[0] in repr(found)
    assert Explainer(outside_middle_age, X).counterfactuals(ROW).omitted == ()


def test_a_wide_search_keeps_its_budget_and_finds_the_attribute_that_matters(monkeypatch):
    monkeypatch.setattr(path_estimator, "MOST_TRIED", 120)
    wide = pd.DataFrame(np.random.default_rng(1).random((60, 80))).add_prefix("x")
    model = LazyTreeClassifier().fit(wide, wide["x70"] > 0.5)
    found = model.counterfactuals(wide.iloc[wide["x70"].argmin()])
    assert found.tried <= 120 and "x70" in found[0].changes
    assert "of the 80 attributes were not tried" in found.omitted[0]


def test_a_new_limit_replaces_the_old_one_and_keeps_those_that_are_not_shown():
    limits = ChangeLimits(locked=("age", "gone"), increase_only=("income",))
    assert limits.setting("locked", ["income"], X.columns) == ChangeLimits(locked=("gone", "income"))
    assert limits.among(X.columns, ["age"]) == ChangeLimits(locked=("age",))
