"""A date is not tested for a row that lies beyond the training rows' dates."""

import pickle

import numpy as np
import pandas as pd
import pytest

from lazypath import InputError, LazyTreeClassifier, LazyTreeRegressor, make_method
from lazypath.core.estimators import METHODS


def dated(rows=240):
    """The date decides the class, and the size says a little."""
    random = np.random.default_rng(0)
    X = pd.DataFrame({"day": pd.date_range("2025-01-01", periods=rows), "size": random.integers(0, 50, rows)})
    return X, pd.Series(np.where((X.index > 160) | (X["size"] > 44), "late", "early"))


INSIDE, AFTER, BEFORE = ({"day": day, "size": 10} for day in ("2025-08-01", "2026-03-01", "2020-01-01"))


@pytest.mark.slow
@pytest.mark.parametrize("method", [None, *METHODS])
def test_each_row_is_answered_by_itself_and_only_a_date_inside_the_range_is_tested(method):
    X, y = dated()
    model = (make_method(method) if method else LazyTreeClassifier()).fit(X, y)
    rows = [AFTER, INSIDE, BEFORE]
    together, traces = model.outcomes(rows, with_paths=True), [model.explain(row) for row in rows]
    assert not together.tested[[0, 2], 0].any()
    assert model.predict(rows).tolist() == [each.label for each in traces] == ["early", "late", "early"]
    assert together.probabilities == pytest.approx(np.vstack([model.predict_proba([row]) for row in rows]))
    assert traces[0].instance["day"] == "2026-03-01"
    assert "day is not tested" in traces[0].cautions[0]
    assert "from 2025-01-01 to 2025-08-28" in traces[0].cautions[0]
    assert not any("not tested" in each for each in traces[1].cautions)


def test_the_answer_is_that_of_a_fit_without_the_date_even_where_training_rows_lack_it():
    X, y = dated()
    X.loc[y.eq("late") & (X.index % 2 == 0), "day"] = pd.NaT
    trace = LazyTreeClassifier(missing="category").fit(X, y).explain(AFTER)
    undated = LazyTreeClassifier(missing="category").fit(X[["size"]], y).explain({"size": 10})
    assert (trace.rule, trace.probabilities) == (undated.rule, undated.probabilities)
    assert trace.steps[0].candidates[0].status == "beyond_range"


def test_the_range_is_that_of_the_rows_left_in_training():
    X, y = dated()
    model = pickle.loads(pickle.dumps(LazyTreeRegressor().fit(X, y.eq("late") * 100.0)))
    assert "day" in model.explain_row(200).rule
    assert "day" not in model.explain_row(200, leave_out=range(190, 240)).rule
    assert "day" not in model.explain_row(239).rule


def test_such_a_date_cannot_be_forced():
    with pytest.raises(InputError, match="lies outside"):
        LazyTreeClassifier().fit(*dated()).explain(AFTER, force={0: "day"})
