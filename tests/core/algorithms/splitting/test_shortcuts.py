"""The shortcuts for many classes and for wide tables change nothing in a trace."""

import gc
import pickle
import tracemalloc
import weakref

import numpy as np
import pandas as pd
import pytest

from lazypath.core import LazyTreeClassifier
from lazypath.core.algorithms.splitting import candidates, shortlist


def table(seed, classes):
    """Smooth, coarse and constant columns, so that there are ties and repeated values."""
    random = np.random.default_rng(seed)
    y = random.integers(classes, size=150)
    cells = random.normal(size=(150, 5)) + y[:, None] * [0.3, 0.1, 0.05, 0, 0]
    X = pd.DataFrame(
        {"a": cells[:, 0], "b": cells[:, 1].round(), "c": cells[:, 2].round(1), "d": cells[:, 3] > 0}
    )
    return X.astype(float).assign(same=1.0, kind=random.choice(list("pqr"), 150)), y


def traces(X, y, **options):
    model = LazyTreeClassifier(**options).fit(X, y)
    strangers = [{"a": 99, "b": -99, "c": 0.05, "d": 0.5, "kind": "z"}, {"b": 1.5, "d": 1, "kind": "p"}]
    return [model.explain_row(0), model.explain(X.iloc[[1]]), *map(model.explain, strangers)]


@pytest.mark.slow
@pytest.mark.parametrize("max_cuts", [None, 12])
@pytest.mark.parametrize("seed", range(5))
def test_shortlisted_thresholds_give_the_same_trace(monkeypatch, seed, max_cuts):
    X, y = table(seed, 20)
    monkeypatch.setattr(shortlist, "_NODE_TIME", 0)
    used, whole = [], shortlist.shortlisted
    monkeypatch.setattr(candidates, "shortlisted", lambda *args: used.append(1) or whole(*args))
    quick = traces(X, y, max_cuts=max_cuts)
    monkeypatch.setattr(shortlist, "_NODE_TIME", np.inf)
    assert used and quick == traces(X, y, max_cuts=max_cuts)


@pytest.mark.slow
@pytest.mark.parametrize("max_cuts", [None, 40])
@pytest.mark.parametrize("classes", [2, 3, 20])
@pytest.mark.parametrize("seed", range(3))
def test_shortlisted_thresholds_give_many_rows_the_same_paths(monkeypatch, seed, classes, max_cuts):
    X, y = table(seed, classes)
    new = pd.concat([X[:40], table(seed + 9, classes)[0][:40], X[:5].assign(a=99, b=-99, c=np.nan)])

    def found(node_time):
        monkeypatch.setattr(shortlist, "_NODE_TIME", node_time)
        return LazyTreeClassifier(max_cuts=max_cuts).fit(X, y).outcomes(new, with_paths=True)

    whole = found(np.inf)
    # The shortcut at every node, and then only at the larger ones.
    for quick in (found(-np.inf), found(300)):
        assert quick.paths == whole.paths and (quick.counts == whole.counts).all()


def test_rows_that_each_have_a_large_node_are_labelled_in_little_memory():
    random = np.random.default_rng(0)
    X = random.normal(size=(2_200, 10))
    y = X[:, :5].sum(axis=1) + random.normal(size=len(X)) > 0
    model = LazyTreeClassifier(max_depth=2).fit(X[200:], y[200:])
    tracemalloc.start()
    model.predict(X[:200])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


@pytest.mark.parametrize(
    "options", [{}, {"criterion": "gini"}, {"criterion": "lazy-gain", "min_support": 20}]
)
@pytest.mark.parametrize("seed", range(3))
def test_keeping_only_the_best_thresholds_gives_the_same_trace(monkeypatch, seed, options):
    X, y = table(seed, 3)
    whole = traces(X, y, **options)
    monkeypatch.setattr(candidates, "_MOST_KEPT", 0)
    assert traces(X, y, **options) == whole


def test_detail_that_is_made_later_holds_no_table_and_survives_pickling():
    model = LazyTreeClassifier().fit(*table(0, 20))
    trace, data = model.explain({"a": 1, "b": 1}), weakref.ref(model._data)
    del model
    gc.collect()
    assert data() is None
    copy = pickle.loads(pickle.dumps(trace))
    assert copy == trace and copy.steps[0].winner.curve.cuts and copy.steps[0].winner.histogram.counts
