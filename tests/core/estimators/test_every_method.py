"""What holds for every named method."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

from lazypath.core import Trace, make_method
from lazypath.core.errors import InputError
from lazypath.core.estimators import METHODS
from lazypath.core.samples import SAMPLES
from lazypath.core.trace import merged
from tests.tables import CLASS_SAMPLES, holds, random_costs, random_table

pytestmark = pytest.mark.parametrize("method", METHODS)


def small(method, **options):
    return make_method(method, **options, **({"paths": 4} if method == "lazy-forest" else {}))


def split(seed):
    """Training rows, and instances that include an unseen value and a blank."""
    X, y = random_table(seed, most_rows=70)
    new = pd.concat([X.tail(4), X.head(2)], ignore_index=True)
    new = new.astype({"a": object})
    new.loc[4, "a"], new.loc[5, "a"] = None, 1e3 if X.a.dtype.kind in "if" else "unseen"
    return X.iloc[:-2], y.iloc[:-2], new


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks(method):
    check_estimator(small(method))


@pytest.mark.slow
@pytest.mark.parametrize("priced", [False, True])
def test_predict_agrees_with_explain(method, priced):
    for seed in range(8):
        X, y, new = split(seed)
        model = small(method, costs=random_costs(seed, X, y) if priced else None).fit(X, y)
        answers = model.outcomes(new, with_paths=True)
        for row, label in enumerate(model.predict(new)):
            trace = model.explain(new.iloc[[row]])
            assert (trace.label, trace.conditions) == (label, merged(answers.paths[row]))
            assert list(trace.probabilities.values()) == pytest.approx(answers.probabilities[row])
            assert trace.receipt.total == pytest.approx(answers.spent[row])
            assert Trace.from_dict(json.loads(json.dumps(trace.to_dict(), allow_nan=False))) == trace
            assert all(
                holds(each, new[each.attribute].infer_objects().iloc[[row]]).all()
                for each in trace.conditions
            )


def test_a_result_does_not_depend_on_the_batch_or_on_pickling(method):
    X, y, new = split(5)
    model = small(method).fit(X, y)
    shares = model.predict_proba(new)
    assert shares.sum(axis=1) == pytest.approx(1) and shares.min() >= 0
    assert pickle.loads(pickle.dumps(model)).predict_proba(new.iloc[::-1, ::-1])[::-1] == pytest.approx(
        shares
    )


@pytest.mark.slow
def test_a_receipt_adds_up_and_pays_no_test_twice(method):
    for seed in range(6):
        X, y, new = split(seed)
        lines = (
            small(method, costs=random_costs(seed, X, y))
            .fit(X, y)
            .explain(new.iloc[[seed]])
            .receipt.purchases
        )
        assert len({line.attribute for line in lines}) == len(lines)
        assert [line.total for line in lines] == pytest.approx(np.cumsum([line.price for line in lines]))


@pytest.mark.slow
def test_the_unit_of_cost_changes_no_choice(method):
    for seed in range(5):
        X, y, new = split(seed)
        plain, *others = (
            small(method, costs=random_costs(seed, X, y, k)).fit(X, y).outcomes(new) for k in (1, 1e-7, 3e6)
        )
        for scaled in others:
            assert plain.given.tolist() == scaled.given.tolist()
            assert plain.tested.tolist() == scaled.tested.tolist()


@pytest.mark.slow
def test_every_offered_flip_is_real_and_no_nominal_flip_is_missed(method):
    for seed in range(3):
        X, y, new = split(seed)
        model, row = small(method).fit(X, y), new.iloc[0].to_dict()
        offered, label = model.counterfactuals(row), model.explain(row).label
        if offered:
            labels = model.predict(pd.DataFrame([row | each.changes for each in offered]))
            assert list(labels) == [each.label for each in offered] and label not in labels
        for name in X.select_dtypes(exclude="number"):
            for value in X[name].dropna().unique():
                flips = model.predict(pd.DataFrame([row | {name: value}]))[0] != label
                assert flips == ({name: value} in [each.changes for each in offered])
        assert not any("a" in each.changes for each in model.counterfactuals(row, locked=["a"]))


@pytest.mark.slow
@pytest.mark.parametrize("sample", CLASS_SAMPLES)
def test_every_sample_is_explained(method, sample):
    table = SAMPLES[sample].read()
    trace = small(method, costs=SAMPLES[sample].costs()).fit(table.X, table.y).explain_row(3)
    assert trace.label in set(table.y) and trace.label_name in str(trace)


ODD = {
    "two rows": ({"a": [1, 2]}, "xy"),
    "an empty column": ({"a": [1, 2, 3, 4], "b": [None] * 4}, "xxyy"),
    "only an empty column": ({"a": [np.nan] * 4}, "xxyy"),
    "identical rows": ({"a": [1] * 4, "b": ["p"] * 4}, "xyxy"),
    "a class with one row": ({"a": [1, 2, 3, 4, 5]}, "xxyyz"),
    "huge numbers": ({"a": [-1.7e308, -1e308, 1e308, 1.7e308, 0, 1]}, "xxyyxy"),
    "tiny numbers": ({"a": [0, 5e-324, 1e-323, 1e-300, 2e-300, 3e-300]}, "xxxyyy"),
    "dates and flags": ({"a": pd.date_range("2024-01-01", periods=4), "b": [True, False] * 2}, "xxyy"),
}


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("odd", ODD)
def test_an_odd_table_gets_an_answer_or_a_message(method, odd):
    X, y = pd.DataFrame(ODD[odd][0]), list(ODD[odd][1])
    model = small(method).fit(X, y)
    assert set(model.predict(X)) <= set(y)
    assert all(each.label in y for each in model.counterfactuals(X.iloc[[0]]))
    for row in range(len(X)):
        if len(X) == 2:
            with pytest.raises(InputError, match="only one class"):
                model.explain_row(row)
        else:
            assert json.loads(json.dumps(model.explain_row(row).to_dict(), allow_nan=False))["label"] in y
