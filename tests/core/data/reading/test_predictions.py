import numpy as np
import pandas as pd
import pytest

from lazypath import InputError, read_table
from tests.scored import SCORED, UNSCORED

RISK = SCORED["predicted risk"]
LABELS = RISK.ge(0.5).map({True: "default", False: "repaid"})


def read(frame, **options):
    return read_table(frame.to_csv(index=False), **options)


@pytest.mark.parametrize(
    ("name", "values", "offered"),
    [
        ("y_pred", LABELS, True),
        ("PredictedLabel", LABELS, True),
        ("p_default", RISK, True),
        ("score", RISK, True),
        ("credit score", 300 + 500 * RISK, False),
        ("goals scored", SCORED["late payments"], False),
        ("prednisone", LABELS, False),
    ],
)
def test_a_column_that_looks_like_predictions_is_offered(name, values, offered):
    remedies = [
        each.remedy.changes for each in read(UNSCORED.assign(**{name: values})).warnings if each.remedy
    ]
    assert ({"predictions": name} in remedies) == offered


def test_labels_find_their_outcome_wherever_it_stands():
    frame = UNSCORED.rename(columns={"outcome": "loan"})[["loan", "age", "income"]].assign(
        pred=LABELS, prob=RISK
    )
    table = read(frame, predictions="pred")
    assert (table.target, list(table.X), table.options.threshold) == ("loan", ["age", "income"], None)
    table = read(frame.drop(columns="loan"), predictions="pred")
    assert table.recorded is None and list(table.X) == ["age", "income"]


INPUTS = list(read(SCORED, predictions="predicted risk").X)


@pytest.mark.slow
@pytest.mark.parametrize(
    "other",
    [
        1 - RISK,
        RISK.rank(ascending=False, method="first").astype(int),
        (RISK * 100).map("{:.1f}%".format),
        RISK.map("risk of {:.3f}".format),
        np.log(RISK.clip(1e-4)),
        pd.qcut(RISK.rank(method="first"), 10, labels=False),
        pd.cut(RISK, [-1, 0.1, 0.4, 1], labels=["green", "amber", "red"]),
        (RISK >= 0.3).astype(int),
    ],
    ids=["complement", "rank", "percent", "text", "logarithm", "decile", "band", "flag"],
)
def test_a_column_that_restates_the_score_is_set_aside_whatever_its_name(other):
    frame = SCORED.rename(columns={"outcome": "loan"})
    frame.insert(frame.columns.get_loc("predicted risk") + 1, "z", other)
    assert list(read(frame, predictions="predicted risk").X) == INPUTS
    assert "z" in read(frame, predictions="predicted risk", keep=["z"]).X


@pytest.mark.parametrize("predictions", ["p1", "answer"])
def test_the_probabilities_of_all_classes_are_set_aside(predictions):
    three = pd.DataFrame(np.random.default_rng(0).dirichlet([1, 1, 1], len(SCORED))).round(4).add_prefix("p")
    frame = pd.concat([UNSCORED, three], axis=1)
    frame = frame.assign(answer=three.idxmax(axis=1)) if predictions == "answer" else frame
    assert list(read(frame, predictions=predictions, target="outcome").X) == INPUTS


def test_an_input_that_decides_the_score_stays():
    late = UNSCORED["late payments"] > 1
    for risk in (0.1 + 0.7 * late + RISK / 10, UNSCORED["age"] / 100):
        table = read(UNSCORED.assign(late=late, risk=risk), predictions="risk", target="outcome")
        assert list(table.X) == [*INPUTS, "late"]


def test_the_confidence_in_a_label_is_not_the_probability_of_one_class():
    frame = UNSCORED.assign(prediction_label=LABELS, prediction_score=np.maximum(RISK, 1 - RISK))
    table = read(frame, predictions="prediction_score")
    assert (table.predictions, table.target, list(table.X)) == ("prediction_label", "outcome", INPUTS)
    for rows, options in ((frame, {"threshold": 0.7}), (frame.drop(columns="prediction_label"), {})):
        with pytest.raises(InputError, match="confidence in each row's own label"):
            read(rows, predictions="prediction_score", **options)
