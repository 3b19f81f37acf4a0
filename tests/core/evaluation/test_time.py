"""With a column that orders the rows, every held-out row is later than those that were trained on."""

import numpy as np
import pandas as pd
import pytest

from lazypath import Analysis, InputError, evaluate, read_table
from lazypath.core.evaluation.run import plan
from lazypath.core.inspection.many_rows import label_own_rows
from lazypath.core.report.evaluation.wording import protocol
from lazypath.core.report.evidence.wording import labelled_sentences


def reversing(rows=400):
    """The class is the colour before day 120, and the other colour from then on. The file is not in order."""
    random = np.random.default_rng(0)
    day, red = random.permutation(rows) // 2, random.random(rows) < 0.5
    return pd.DataFrame(
        {
            "day": pd.Timestamp("2026-01-01") + pd.to_timedelta(day, "D"),
            "colour": np.where(red, "red", "blue"),
            "size": random.random(rows).round(3),
            "outcome": np.where(red == (day < 120), "yes", "no"),
        }
    )


def test_held_out_rows_are_answered_from_earlier_rows_only():
    frame = reversing()
    analysis = Analysis(frame, "outcome", time="day", max_depth=1, criterion="gini")
    assert list(analysis.table.X) == ["colour", "size"]
    found, held = analysis.held_out(), analysis.predictor.held_out()
    assert found.index.tolist() == np.flatnonzero(frame["day"] >= "2026-03-02").tolist()
    right, later = found["label"] == found["recorded"], frame["day"][found.index] >= "2026-05-01"
    assert right[~later].all()
    assert right[later].mean() < 0.1
    assert "forward in time by 'day'" in held.description
    assert "the earliest 120 rows have no answer" in " ".join(
        labelled_sentences(label_own_rows(analysis.predictor))
    )
    for row in found.index[:5]:
        trace = analysis.explain_row(row, leave_out=held.left_out(row))
        assert frame["day"].drop(list(trace.left_out)).max() < frame["day"][row]
        assert (trace.label, trace.rule) == tuple(found.loc[row, ["label", "rule"]])


def test_a_sample_of_the_rows_comes_from_every_period():
    held = Analysis(reversing(), time="day", method="gini").predictor.held_out(most_rows=100)
    assert len(held) == 100
    assert len(set(held.folds[held.positions])) == 10


def test_an_amount_is_compared_with_the_mean_of_the_earlier_rows():
    frame = pd.DataFrame(
        {"year": [1] * 20 + [2] * 20, "size": [*range(20)] * 2, "price": [10.0] * 20 + [30.0] * 20}
    )
    errors = Analysis(frame, "price", amount=True, time="year").predictor.held_out().errors
    assert (errors.rows, errors.error, errors.trivial_error) == (20, 20, 20)


def test_evaluate_has_the_same_folds_and_leaves_out_rows_without_a_time():
    frame = reversing()
    frame.loc[:2, "day"] = pd.NaT
    table = read_table(frame, time="day")
    (problem,) = plan(table, ["gini"]).problems
    for number, fold in enumerate(problem.folds):
        trained = frame["day"][problem.training(number)]
        assert trained.notna().all()
        assert trained.max() < frame["day"][fold].min()
    with pytest.warns(UserWarning, match="3 row.* without a time"):
        result = evaluate(table, ["gini", "naive-bayes"])
    held, (scores,) = Analysis(table, method="gini").predictor.held_out(), result.tables.values()
    assert scores.means.loc["gini", "accuracy"] == pytest.approx(held.accuracy)
    assert scores.trivial == held.trivial
    assert "forward in time" in protocol(result)
    assert "stratified" not in protocol(result) + repr(result)


@pytest.mark.parametrize(
    ("work", "said"),
    [
        (lambda: Analysis(reversing(), time="colour"), "neither dates nor numbers"),
        (lambda: Analysis(reversing(), "outcome", time="outcome"), "is the column to predict"),
        (lambda: Analysis(reversing(), time="dya"), "Did you mean 'day'"),
        (lambda: Analysis(reversing().assign(day=3), time="day").held_out(), "two different times"),
        (lambda: evaluate(read_table(reversing(), time="day"), "gini", folds="5x2"), "cannot be shuffled"),
    ],
)
def test_what_cannot_order_the_rows_is_refused(work, said):
    with pytest.raises(InputError, match=said):
        work()


def test_the_cleaning_experiment_holds_out_the_latest_rows():
    from lazypath.core.cleaning.experiment import _split
    from lazypath.core.cleaning.inputs import read_errors

    frame = reversing()
    errors = read_errors(read_table(frame, time="day"), 0.1, None, (), [])[1]
    training, held = _split(errors.given, errors.times, np.random.default_rng(0))
    assert frame["day"][training].max() < frame["day"][held].min()
    assert len(training) + len(held) == len(frame)
