"""Who is flagged, and the file of rows with their risks and reasons."""

import io

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.special import expit

from lazypath import Analysis, Costs, InputError
from lazypath.core.cli import main
from lazypath.core.evaluation import cross_validation
from lazypath.core.inspection.many_rows import REASONS
from lazypath.core.inspection.thresholds import thresholds
from lazypath.core.report.path.verdict_wording import verdict

COSTS = Costs(mistakes={("stayed", "left"): 9, ("left", "stayed"): 1})
TREE = {"method": "hddt", "max_depth": 3}


def risk(rows):
    return expit(-3.6 + 2.2 * (rows["calls"] >= 3) + 1.4 * (rows["plan"] == "monthly") + rows["fee"] / 100)


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(0)
    rows = pd.DataFrame(
        {
            "calls": random.poisson(1.2, 600),
            "plan": random.choice(["monthly", "yearly"], 600),
            "fee": random.integers(10, 60, 600),
        }
    )
    return rows.assign(outcome=np.where(random.random(600) < risk(rows), "left", "stayed"))


def test_top_flags_the_highest_held_out_scores_with_their_ties(table):
    analysis = Analysis(table, "outcome", pos_label="left", top="10%", **TREE)
    frame = analysis.held_out()
    last = frame["score"].nlargest(60).min()
    assert ((frame["label"] == "left") == (frame["score"] >= last)).all()
    assert frame["percentile"].tolist() == pytest.approx(
        [100 * (frame["score"] < each).mean() for each in frame["score"]]
    )
    assert analysis.explain_row(0).risk.threshold == last


def test_a_rows_line_does_not_depend_on_its_batch(table):
    analysis = Analysis(table, "outcome", pos_label="left", top=0.1, **TREE)
    whole = analysis.explain_rows(table[:40]).drop(columns="row")
    for row in (whole["score"].argmin(), whole["score"].argmax()):
        alone, trace = analysis.explain_rows(table.iloc[[row]]).iloc[0], analysis.explain(table.iloc[row])
        assert alone.drop("row").dropna().to_dict() == whole.iloc[row].dropna().to_dict()
        assert (trace.label, trace.score, trace.percentile) == tuple(alone[["label", "score", "percentile"]])
    assert set(whole["label"]) == {"left", "stayed"}


def test_a_threshold_overrules_the_cost_matrix_and_the_verdict_says_so(table):
    row = {"calls": 3, "plan": "yearly", "fee": 50}
    assert Analysis(table, "outcome", costs=COSTS, **TREE).explain(row).label == "left"
    trace = Analysis(table, "outcome", costs=COSTS, pos_label="left", threshold=0.6, **TREE).explain(row)
    assert trace.label == "stayed"
    assert "A score of 60% or more counts as 'left'. This overrules the cost matrix." in verdict(trace).risk
    assert "cheaper" not in str(trace)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"threshold": 0.2}, "pos_label"),
        ({"top": 0.2}, "pos_label"),
        ({"threshold": 20, "pos_label": "left"}, "threshold"),
        ({"top": 5, "pos_label": "left"}, "top"),
        ({"top": 0.1, "threshold": 0.1, "pos_label": "left"}, "top"),
    ],
)
def test_an_unclear_threshold_is_refused(table, options, named):
    with pytest.raises(InputError) as refusal:
        Analysis(table, "outcome", **options)
    assert refusal.value.option == named


def test_a_method_labels_held_out_rows_only_when_the_percentile_is_read(table):
    analysis = Analysis(table, "outcome", **TREE)
    trace = analysis.explain({"calls": 5, "plan": "monthly", "fee": 50})
    assert not analysis.predictor.has_table_scores
    assert trace.percentile > 80
    assert analysis.predictor.has_table_scores


def test_top_turns_a_column_of_points_into_flags(table):
    scored = table.assign(points=(1000 * risk(table)).round())
    frame = Analysis(scored, "outcome", predictions="points", top=0.05).held_out()
    assert ((frame["label"] == "left") == (scored["points"] >= scored["points"].nlargest(30).min())).all()
    assert frame["score"].tolist() == scored["points"].tolist()


def test_a_models_file_has_the_reasons_that_raise_each_score(table):
    analysis = Analysis(table, "outcome", model=risk, pos_label="left", top=0.1)
    frame = analysis.explain_rows(table[:12])
    assert list(frame)[-7:] == ["score", "percentile", *REASONS, "faithful"]
    for row, line in frame.iterrows():
        trace = analysis.explain(table.iloc[row])
        raising = [each.attribute for each in trace.reasons if each.effect > 0]
        assert [cell.split()[0] for cell in line[list(REASONS)].dropna()] == raising
        assert (line["score"], line["percentile"]) == (trace.score, trace.percentile)
        assert line["faithful"] == {True: "yes", False: "no", None: "unchecked"}[trace.fidelity.faithful]


def test_each_threshold_is_counted_and_the_cheapest_is_found(table):
    predictor = Analysis(table, "outcome", costs=COSTS, **TREE).predictor
    scores = predictor.table_scores()
    found, left = thresholds(predictor, scores, "left"), (table["outcome"] == "left").to_numpy()
    costs = []
    for line in found.frame.itertuples():
        flagged = scores.of("left") >= line.threshold - 1e-12
        assert (line.caught, line.false_alarms) == ((flagged & left).sum(), (flagged & ~left).sum())
        costs.append(9 * (~flagged & left).sum() + line.false_alarms)
    assert found.frame["cost"].tolist() == pytest.approx(np.array(costs) / len(table))
    assert found.cheapest == np.argmin(costs)


def test_a_typed_missing_value_gets_a_line_in_the_verdict(table):
    for method in ("guided", "hellinger"):
        analysis = Analysis(table, "outcome", method=method)
        assert "missing value for calls," in verdict(analysis.explain({"plan": "monthly", "fee": 20})).missing
        assert not verdict(analysis.explain({"plan": "monthly", "fee": 20, "calls": 1})).missing


@pytest.mark.parametrize("own_rows", [True, False])
def test_the_users_own_columns_come_back_as_they_were(tmp_path, own_rows):
    lines = [
        f"00{n},{n % 9}%,${1000 + n}.50,{n % 28 + 1:02}/02/2024,1.{n % 7}0,{'ab'[n % 9 > 4]}"
        for n in range(40)
    ]
    path, book = tmp_path / "loans.csv", tmp_path / "out.xlsx"
    path.write_text("\n".join(["code,rate,price,day,size,outcome", *lines]))
    words = [
        "predict",
        str(path),
        "--held-out" if own_rows else str(path),
        "--target",
        "outcome",
        "--with-columns",
    ]
    written = CliRunner().invoke(main, [*words, "--format", "csv"]).stdout
    given, back = (pd.read_csv(each, dtype=str) for each in (path, io.StringIO(written)))
    pd.testing.assert_frame_equal(back[given.columns], given)
    CliRunner().invoke(main, [*words, "--output", str(book)])
    assert pd.read_excel(book, dtype=object).iloc[1, :5].tolist() == [
        "001",
        "1%",
        "$1001.50",
        "02/02/2024",
        1.1,
    ]


@pytest.mark.parametrize(("rows", "fits", "answered"), [(600, 10, 600), (30_000, 1, 5_000)])
def test_a_percentile_takes_one_bounded_cross_validation(table, monkeypatch, rows, fits, answered):
    calls, fit_fold = [], cross_validation.fit_fold
    monkeypatch.setattr(cross_validation, "fit_fold", lambda *given: calls.append(1) or fit_fold(*given))
    many = table.sample(rows, replace=True, random_state=0).assign(fee=np.linspace(10, 60, rows) ** 2)
    analysis = Analysis(many, "outcome", **TREE)
    first, second = analysis.explain_row(0), analysis.explain_row(1)
    assert not calls
    for trace in (first, second, first):
        assert str(trace) and trace.to_dict()["percentile"] is not None
    assert len(calls) == fits and len(analysis.predictor.table_scores().positions) == answered
