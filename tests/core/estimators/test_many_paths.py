"""An answer that is made of many paths takes little more memory than one path."""

import tracemalloc

import numpy as np
import pytest

from lazypath import make_method
from lazypath.core.algorithms.splitting import nodes, thresholds

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(1500, 20))
Y = X[:, 0] + RANDOM.normal(size=len(X)) > 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "option", "others"),
    [("lazy-forest", "paths", {}), ("cost-ensemble", "trees", {"guards": False, "min_rows": 600})],
)
def test_a_finished_path_leaves_only_its_trace_in_memory(method, option, others, monkeypatch):
    monkeypatch.setattr(nodes, "_BUDGET", 1 << 16)  # so that this small table needs several batches

    def beside_the_trace(paths):
        tracemalloc.start()
        model = make_method(method, **{option: paths}, **others).fit(X, Y)
        trace = model.explain(X[0])
        peak, with_trace = tracemalloc.get_traced_memory()[::-1]
        del trace
        size = with_trace - tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        return peak - size

    assert beside_the_trace(8) < 1.4 * beside_the_trace(2)


@pytest.mark.parametrize("max_cuts", [None, 40])
def test_merging_the_values_beside_a_random_cut_changes_nothing(max_cuts, monkeypatch):
    rows = np.where(
        np.random.default_rng(1).random((300, 4)) < [0, 0.1, 0.5, 0.99], np.nan, X[:300, :4].round(2)
    )
    model = make_method("lazy-forest", criterion="hellinger", paths=4, max_cuts=max_cuts).fit(
        rows[40:], Y[40:300]
    )
    answers = []
    for least in (0, np.inf):
        monkeypatch.setattr(thresholds, "_WORTH_MERGING", least)
        answers.append((model.predict_proba(rows[:40]).tolist(), model.explain(rows[0])))
    assert answers[0] == answers[1]
