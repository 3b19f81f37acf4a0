"""T1 to T4 against a naive cleaner, and what must hold on any table."""

from collections import Counter, deque

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from lazypath.core import Costs, clean, make_method
from lazypath.core.cleaning import STRATEGIES
from lazypath.core.report.comparison.tree import tree_rules
from tests.naive import entropy
from tests.tables import random_costs, random_table

seeds, names = st.integers(0, 10_000), st.sampled_from(list(STRATEGIES))


class Naive:
    """T2 to T4 on categories, one node and one cell at a time."""

    def __init__(self, dirty, right, y, costs, budget, strategy):
        self.cells, self.right, self.y = dirty.to_dict("list"), right.to_dict("list"), list(y)
        self.costs, self.left, self.strategy = costs, budget, strategy
        self.waiting, self.log, self.tests = list(dirty), [], []
        level = deque([range(len(y))])
        if strategy == "T3":
            benefits = self.benefits(level[0])
            for name in sorted(benefits, key=lambda name: -benefits[name] / self.price(name)):
                self.clean(name)
        while level:
            rows = level.popleft()
            if name := self.choose(rows):
                self.tests.append((name, len(rows)))
                level += self.parts(name, rows)

    def price(self, name):
        return self.costs.checks[name] + self.costs.repairs[name]

    def pay(self, price):
        if price > self.left:
            self.waiting = []
        self.left -= price * bool(self.waiting)
        return bool(self.waiting)

    def clean(self, name):
        for row, value in enumerate(self.right[name]):
            if not self.pay(self.costs.checks[name]):
                return
            self.log.append((name, row + 1))
            if self.cells[name][row] != value:
                if not self.pay(self.costs.repairs[name]):
                    return
                self.cells[name][row] = value
        self.waiting.remove(name)

    def parts(self, name, rows):
        column = self.cells[name]
        return [[r for r in rows if column[r] == value] for value in sorted({column[r] for r in rows})]

    def class_cost(self, rows):
        return min(sum(self.costs.mistakes.get((label, self.y[r]), 0) for r in rows) for label in set(self.y))

    def benefits(self, rows):
        offered = {name: parts for name in self.cells if len(parts := self.parts(name, rows)) > 1}
        return {
            name: self.class_cost(rows)
            - sum(map(self.class_cost, parts))
            - self.costs.tests[name] * len(rows)
            for name, parts in offered.items()
        }

    def gain(self, name, rows):
        def bits(part):
            return len(part) * entropy(list(Counter(self.y[r] for r in part).values()))

        return round(bits(rows) - sum(map(bits, self.parts(name, rows))), 9)

    def choose(self, rows):
        weight = self.price if self.strategy == "T4" else lambda name: 1
        while len({self.y[r] for r in rows}) > 1:
            benefits = self.benefits(rows)
            positive = {name: each for name, each in benefits.items() if each > 0}
            best = max(positive, key=positive.get, default=None)
            unclean = [name for name in benefits if name in self.waiting and self.strategy != "T3"]
            if best in unclean:
                best = max(positive, key=lambda name: positive[name] / weight(name))
                if best in unclean:
                    self.clean(best)
                if self.benefits(rows).get(best, 0) > 0:
                    return best
            elif best or not unclean:
                return best
            else:
                self.clean(max(unclean, key=lambda name: self.gain(name, rows) / weight(name)))
        return None


@pytest.mark.slow
@pytest.mark.parametrize("strategy", ["T2", "T3", "T4"])
@given(seed=seeds, budget=st.integers(1, 1500))
def test_the_cells_checked_and_the_tree_are_those_of_a_naive_cleaner(strategy, seed, budget):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.choice(list("pqr"), (60, 5)), columns=list("abcde"))
    y = pd.Series(np.where((X[list("abc")] == "p").sum(axis=1) + (random.random(60) < 0.2) > 1, "x", "y"))
    drawn = random_costs(seed, X, y)
    costs = Costs(**{part: getattr(drawn, part) for part in ("mistakes", "tests", "checks", "repairs")})
    found = clean((X, y), strategy=strategy, budget=budget, costs=costs, error_rate=0.25, seed=seed)
    naive, tree = Naive(found.dirty[X.columns], X, y, costs, budget, strategy), found.after.tree
    assert list(zip(found.cells["attribute"], found.cells["row"], strict=True)) == naive.log
    assert found.spent == budget - naive.left
    assert found.repaired[X.columns].to_dict("list") == naive.cells
    inner = tree.leaf == 0
    assert list(zip(X.columns[tree.attribute[inner]], tree.sizes[inner], strict=True)) == naive.tests


def cleaned(seed, strategy, budget, factor=1):
    X, y = random_table(seed)
    costs = random_costs(seed, X, y, factor)
    return clean((X, y), strategy=strategy, budget=budget, costs=costs, error_rate=0.3, seed=seed)


def changes(before, after):
    same = (before.astype(object) == after.astype(object)) | (before.isna() & after.isna())
    return {(row + 1, name) for name in same for row in np.flatnonzero(~same[name])}


@given(seeds, names, st.floats(0, 400))
def test_spending_stays_within_the_budget_and_the_ledger_adds_up(seed, strategy, budget):
    found = cleaned(seed, strategy, budget)
    costs, cells, ledger = random_costs(seed, *random_table(seed)), found.cells, found.ledger
    paid = [
        costs.checks[name] + costs.repairs[name] * (result == "repaired")
        for name, result in zip(cells["attribute"], cells["result"], strict=True)
    ]
    assert found.spent <= budget
    assert cells["total"].tolist() == pytest.approx(np.cumsum(paid).tolist())
    assert ledger["spent"].sum() == pytest.approx(sum(paid)) == found.spent
    assert ledger["checked"].sum() == len(cells) == len(cells.drop_duplicates(["row", "attribute"]))


@given(seeds, names, st.integers(0, 100))
def test_only_the_listed_cells_change_and_each_gets_its_right_value(seed, strategy, share):
    found, X = cleaned(seed, strategy, f"{share}%"), random_table(seed)[0]
    fixed = found.cells[found.cells["result"] == "repaired"]
    listed = set(zip(fixed["row"], fixed["attribute"], strict=True))
    errors = changes(X, found.dirty[X.columns])
    assert changes(found.dirty, found.repaired) == listed
    assert changes(X, found.repaired[X.columns]) == errors - listed
    assert found.errors == len(errors)


@given(seeds, names, st.sampled_from([0, "0%"]), st.booleans())
def test_a_zero_budget_changes_no_cell_even_where_cleaning_is_free(seed, strategy, zero, free):
    costs = Costs(checks={"a": 0 if free else 1})
    found = clean(random_table(seed), strategy=strategy, budget=zero, costs=costs, error_rate=0.3)
    assert_frame_equal(found.repaired, found.dirty)
    assert (found.spent, len(found.cells), len(found.ledger)) == (0, 0, 0)
    assert tree_rules(found.after) == tree_rules(found.before)


@given(seeds, names, st.integers(1, 300), st.sampled_from([1e-4, 0.1, 7, 1e6]))
def test_scaling_every_cost_changes_no_choice(seed, strategy, budget, factor):
    plain, scaled = cleaned(seed, strategy, budget), cleaned(seed, strategy, budget * factor, factor)
    assert_frame_equal(*(each.cells.drop(columns=["spent", "total"]) for each in (plain, scaled)))
    assert tree_rules(scaled.after) == tree_rules(plain.after)


@given(seeds, st.sampled_from(["T1", "T3"]))
def test_a_full_budget_restores_the_table_and_its_unguarded_cost_tree(seed, strategy):
    (X, y), found = random_table(seed), cleaned(seed, strategy, "100%", 0.1)
    assert_frame_equal(found.repaired, X.assign(**{"class": y}))
    assert found.spent == pytest.approx(found.full_price) and not found.ran_out
    model = make_method("cost-tree", costs=random_costs(seed, X, y, 0.1), guards=False).fit(X, y)
    given = found.after.outcomes(found.after.tree.binned.data).given
    assert model.classes_[given].tolist() == model.predict(X).tolist()


@given(seeds, names, st.integers(0, 100))
def test_the_leaves_hold_the_repaired_rows(seed, strategy, share):
    """No repair may move a row across a split that was made before it."""
    model = cleaned(seed, strategy, f"{share}%").after
    tree, data = model.tree, model.tree.binned.data
    ends, counts = model.destinations(data), np.zeros_like(tree.counts)
    np.add.at(counts, (data.y[ends.instance], ends.node), 1)
    assert counts[:, tree.leaf != 0].tolist() == tree.counts[:, tree.leaf != 0].tolist()


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_free_attributes_are_cleaned_first(strategy):
    X, y = random_table(3)
    costs = Costs(checks=dict.fromkeys(X.columns[:-1], 1))
    found = clean((X, y), strategy=strategy, budget=1, costs=costs, error_rate=0.3)
    first = found.ledger.iloc[0]
    assert found.notes[0].startswith("1 attribute(s) have no cleaning price")
    assert (first["attribute"], first["checked"], first["spent"]) == (X.columns[-1], len(X), 0)


def test_t1_follows_its_seed():
    X, y = random_table(3)
    first, again, other = (
        clean((X, y), strategy="T1", clean_copy=X, seed=seed).cells[["row", "attribute"]]
        for seed in (0, 0, 1)
    )
    assert first.equals(again) and not first.equals(other)
    assert first["attribute"].nunique() > 1 and not first["row"].is_monotonic_increasing
