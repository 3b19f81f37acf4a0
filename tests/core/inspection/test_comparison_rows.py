"""Held-out labels under several methods, against scikit-learn's cross-validation and metrics."""

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, recall_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from lazypath.core.estimators import Setup
from lazypath.core.evaluation.held_out import held_out
from lazypath.core.inspection.comparison_rows import RowsComparison
from lazypath.core.inspection.prices import sweep as price_sweep
from lazypath.core.report.comparison import rows as words
from lazypath.core.samples import SAMPLES
from lazypath.core.workspace import Instance

TABLE = SAMPLES["hepatitis"].read()
SETUPS = {"Hellinger": Setup(), "C4.5": Setup("c45"), "Local": Setup("local-ldtree")}


def compared(table, setups):
    return RowsComparison(
        tuple(setups), tuple(held_out(each.build(), table.X, table.y) for each in setups.values())
    )


@pytest.fixture(scope="module")
def rows():
    return compared(TABLE, SETUPS)


@pytest.mark.slow
def test_the_scores_and_the_disagreements_are_scikit_learns(rows):
    y, folds = TABLE.y.to_numpy(dtype=object), StratifiedKFold(10, shuffle=True, random_state=0)
    labels = np.array([cross_val_predict(each.build(), TABLE.X, y, cv=folds) for each in SETUPS.values()])
    rare, scores = TABLE.y.value_counts().idxmin(), words.scores_table(rows)
    assert scores["Accuracy (%)"].tolist() == pytest.approx(
        [100 * accuracy_score(y, each) for each in labels]
    )
    recalls = [100 * recall_score(y, each, pos_label=rare) for each in labels]
    assert scores[f"Recall of '{rare}' (%)"].tolist() == pytest.approx(recalls)
    differing = [row for row in range(len(y)) if len(set(labels[:, row])) > 1]
    assert rows.disagreeing.tolist() == differing
    assert words.agreement_sentence(rows).endswith(f"disagree on {len(differing)}.")
    assert words.agreement_table(rows)["C4.5"][0] == pytest.approx(100 * (labels[0] == labels[1]).mean())
    assert "Total cost" not in scores


def test_a_row_opened_from_the_list_gets_the_listed_labels(rows):
    listed = words.labels_table(rows).iloc[rows.disagreeing[:6]]
    for name, setup in SETUPS.items():
        model = setup.build().fit(TABLE.X, TABLE.y)
        opened = [Instance(row, rows.held[0].left_out(row)) for row in listed["Row"] - 1]
        assert [each.explain(model, TABLE).label for each in opened] == listed[name].tolist()


def test_path_length_and_backtrack_rate_are_those_of_the_traces():
    table, setup = SAMPLES["parcels"].read(), Setup.named("info-gain")
    rows, model = compared(table, {"a": setup, "b": Setup()}), setup.build().fit(table.X, table.y)
    traces = [model.explain_row(row, leave_out=rows.held[0].left_out(row)) for row in range(24)]
    scores = words.scores_table(rows)
    assert scores["Path length"][0] == pytest.approx(np.mean([len(each.path) for each in traces]))
    rate = 100 * np.mean([each.stop == "empty_subset" for each in traces])
    assert rate > 0 and scores["Backtrack rate (%)"].tolist() == pytest.approx([rate, 0])
    assert words.labels_table(rows, table.ids)["parcel_id"].tolist() == table.ids.tolist()


def test_costs_stand_beside_accuracy_and_beside_refusing_everyone():
    table, costs = SAMPLES["german-credit"].read(), SAMPLES["german-credit"].costs()
    nothing = held_out(price_sweep.testing_nothing(costs).build(), table.X, table.y)
    pure, stopped = (Setup(None, options, costs) for options in ({}, {"min_node": "sqrt"}))
    rows = compared(table, {"Pure": pure, "Stopped": stopped})
    scores = words.scores_table(rows, nothing).set_index("Method")
    assert scores.loc["Test nothing", ["Accuracy (%)", "Total cost"]].tolist() == [30, 700]
    said, was = rows.held[1].answers, table.y.to_numpy()
    total = 5 * ((said == "good") & (was == "bad")).sum() + ((said == "bad") & (was == "good")).sum()
    assert words.cost_sentence(rows, nothing) == (
        f"Stopped costs least: {total}.00 in all, against 700.00 for testing nothing."
    )
    dear = RowsComparison(("a", "b"), (rows.held[0], nothing))
    assert words.cost_sentence(dear, nothing).startswith("None costs less than testing nothing")


def test_accuracy_stands_beside_always_giving_the_commonest_class(rows):
    commonest, size = next(iter(TABLE.y.value_counts().items()))
    assert words.accuracy_sentence(rows).endswith(f"Always answering '{commonest}' would match {size}.")


def test_each_method_that_does_not_beat_the_trivial_answer_is_named():
    table = SAMPLES["heart-disease"].read()
    setups = {"C4.5": Setup("c45"), "Root": Setup(options={"max_depth": 0})}
    rows = RowsComparison(
        tuple(setups), tuple(held_out(each.build(), table.X, table.y) for each in setups.values())
    )
    assert words.trivial_warning(rows).startswith("In accuracy, Root does no better than always predicting")
    assert (rows.held[0].trivial.label, rows.held[0].trivial.total_cost) == ("healthy", 137)
    assert not words.trivial_warning(RowsComparison(rows.names[:1], rows.held[:1]))
