"""The guided walk against a naive reference, and the promises that its rules make."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from lazypath import Costs, make_method
from lazypath.core.algorithms.guided import forest
from lazypath.core.inspection.backtracks import backtrack_step
from lazypath.core.samples import SAMPLES
from tests.tables import holds, random_table


def churn(rows=600, seed=0):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "contract": random.choice(["month", "year", "two years"], rows),
            "gender": random.choice(["f", "m"], rows),
            "charges": random.uniform(20, 120, rows).round(2),
            "calls": pd.Series(random.poisson(2, rows)).mask(random.random(rows) < 0.15),
        }
    )
    risk = np.where((X.contract == "month") & (X.charges > 70), 0.85, 0.05)
    return X, pd.Series(np.where(random.random(rows) < risk, "left", "stayed"), name="churn")


def naive_scores(X, cuts, distance, node, instance):
    """Each attribute's tests as (score, rows), by the formula in docs/methods.md and one test at a time."""
    m, overall = min(max(round(len(X) ** 0.5 / 8), 3), 10), distance.mean()

    def mean(rows):
        return (distance[rows].sum() + m * overall) / (rows.sum() + m)

    for name, column in X.items():
        value = instance[name]
        if pd.isna(value):
            branches = [column.isna()]
        elif cuts[name] is None:
            others = set(column[node].dropna()) - {value}
            branches = [column.notna(), column == value, *(column.notna() & (column != v) for v in others)]
        else:
            branches = [
                column.notna(),
                *(column <= cut if value <= cut else column > cut for cut in cuts[name]),
            ]
        kept = [node & each.to_numpy() for each in branches]
        allowed = [rows for rows in kept if 5 <= rows.sum() < node.sum()]
        yield name, [((mean(node) - mean(rows)) / overall, rows) for rows in allowed]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_every_step_agrees_with_a_naive_reference(seed):
    X, y = random_table(seed, most_rows=200) if seed else churn(150)
    model = make_method("guided").fit(X, y)
    guide, binned = model._model.forest, model._model.root.binned
    cuts = {each.attribute.name: each.edges for each in binned.encoders}
    for row in range(5):
        trace, node = model.explain(X.iloc[[row]]), np.ones(len(X), dtype=bool)
        q = guide.estimates(binned.codes[:, [row]].T)[0]
        distance = np.array([1 - sum(np.sqrt(q * p)) for p in guide.out_of_bag()])
        for step in trace.steps:
            assert step.counts == {name: (y[node] == name).sum() for name in sorted(set(y))}
            if not step.candidates:
                assert trace.stop in ("pure", "no_signal") or len(trace.path) == 3
                break
            for name, tests in naive_scores(X, cuts, distance, node, X.iloc[row]):
                offered = step.candidate(name)
                assert (offered.score is None) == (not tests)
                if tests:
                    rows = trace_rows(offered.own.condition, X) & node
                    score = next(score for score, each in tests if (each == rows).all())
                    best = max(score for score, _ in tests)
                    assert offered.score == pytest.approx(max(score, 0)) and score >= best - 0.0301 * abs(
                        best
                    )
                    assert sum(each.size for each in offered.branches) == node.sum()
            top = max((each.score or 0) for each in step.candidates)
            assert (step.chosen is not None) == (top >= 0.01)
            if step.chosen:
                assert step.winner.score == pytest.approx(top)
                branch = node & trace_rows(step.chosen, X)
                assert (step is trace.steps[-1]) == (not node.all() and is_chance(y[node], branch[node]))
                node = branch
        assert trace.steps[-1].counts[trace.label] == max(trace.steps[-1].counts.values())
        assert max(trace.probabilities, key=trace.probabilities.get) == trace.label


def is_chance(y, on_branch):
    table = pd.crosstab(on_branch, y)
    p = chi2_contingency(table, correction=False, lambda_="log-likelihood").pvalue
    return p > 0.01 and table.loc[True].idxmax() == table.sum().idxmax() and len(y) - table.sum().max() >= 10


def trace_rows(condition, X):
    return holds(condition, X[condition.attribute]).to_numpy()


# A smoothed guide leaves no third test to undo.
@pytest.mark.parametrize(
    ("smoothed_from", "stop", "undone"), [(2001, "not_significant", 2), (2000, "zero_score", None)]
)
def test_a_planted_rule_is_found_with_its_round_cut(smoothed_from, stop, undone, monkeypatch):
    monkeypatch.setattr(forest, "_SMOOTH_ROWS", smoothed_from)
    X, y = churn(2000)
    trace = (
        make_method("guided")
        .fit(X, y)
        .explain({"contract": "month", "gender": "f", "charges": 95, "calls": 2})
    )
    assert trace.rule == "contract = month and charges > 70" and trace.stop == stop
    assert backtrack_step(trace) == undone
    low, high = trace.probability_interval
    assert trace.label == "left" and low < 0.85 < high


def test_rules_seldom_name_an_attribute_that_does_not_matter():
    (X, y), (new, _) = churn(2000, seed=4), churn(300, seed=5)
    tested = pd.DataFrame(make_method("guided").fit(X, y).outcomes(new).tested, columns=X.columns)
    assert tested["gender"].mean() < 0.05 and tested[["contract", "charges"]].any(axis=1).all()


@pytest.mark.slow
@pytest.mark.parametrize("row", [0, 7, 31])
@pytest.mark.parametrize("grouped", [False, True])
def test_a_rows_recorded_class_never_changes_its_own_explanation(row, grouped):
    X, y = churn(150)
    groups = np.arange(len(X)) // 3 if grouped else None
    own = np.flatnonzero(groups == groups[row]) if grouped else [row]
    flipped = y.copy()
    flipped[own] = y[own].map({"left": "stayed", "stayed": "left"})
    first, second = (make_method("guided").fit(X, each, groups).explain_row(row) for each in (y, flipped))
    assert first.path and first.steps == second.steps and first.left_out == tuple(own)
    assert first.steps[-1].size == np.delete(first.matches(X), own).sum()


def test_another_row_needs_no_new_fit_unless_too_many_leave(monkeypatch):
    X, y = churn(150)
    model, fits = make_method("guided").fit(X, y), []
    grow = forest.ExtraTreeClassifier.fit
    monkeypatch.setattr(forest.ExtraTreeClassifier, "fit", lambda *a, **k: fits.append(1) or grow(*a, **k))
    model.explain_row(3)
    assert not fits
    left = model.explain_row(3, leave_out=range(40))
    assert fits and left.rule == make_method("guided").fit(X[40:], y[40:]).explain(X.iloc[[3]]).rule


def test_noise_gives_no_rule():
    for seed in range(8):
        random = np.random.default_rng(seed)
        X, y = random.normal(size=(200, 4)), random.random(200) < 0.3
        trace = make_method("guided").fit(X, y).explain_row(0)
        assert (trace.stop, trace.rule, trace.label) == ("no_signal", "", False)


def test_repeated_visits_are_not_taken_for_a_pattern():
    random = np.random.default_rng(0)
    patient = np.arange(120).repeat(4)
    X = random.normal(size=(120, 4))[patient] + random.normal(scale=0.01, size=(480, 4))
    y = random.choice(["ill", "well"], 120)[patient]
    assert make_method("guided").fit(X, y).explain_row(0).stop != "no_signal"
    trace = make_method("guided").fit(X, y, groups=patient).explain_row(0)
    assert trace.stop == "no_signal" and trace.independent_rows == 119


def test_noise_with_a_rare_class_gets_a_guess_at_most():
    traces = []
    for seed in range(8):
        X, y = np.random.default_rng(seed).normal(size=(200, 4)), np.arange(200) < 20
        model = make_method("guided").fit(X, y)
        traces.append(model.explain(X[:1]))
        assert traces[-1].too_few_cases and model.outcomes(X[:1]).too_few_cases
    assert {trace.stop == "no_signal" for trace in traces} == {False, True}


@pytest.mark.parametrize(("cases", "visits", "too_few"), [(20, 1, False), (6, 1, True), (6, 4, True)])
def test_a_clear_pattern_is_a_finding_from_ten_independent_cases(cases, visits, too_few):
    patient = np.arange(100).repeat(visits)
    X, y = pd.DataFrame({"age": patient}), patient < cases
    trace = make_method("guided").fit(X, y, groups=patient).explain({"age": 2})
    assert trace.label and trace.path and trace.too_few_cases == too_few


@pytest.mark.slow
def test_on_thousands_of_rows_most_rules_keep_their_attributes_under_another_seed():
    random = np.random.default_rng(0)
    X = random.normal(size=(5_300, 10))
    y = X[:, :4] @ [1.2, 0.8, 0.5, 0.3] + random.logistic(size=len(X)) > 1.5
    models = (make_method("guided", random_state=seed).fit(X[300:], y[300:]) for seed in (0, 1))
    first, second = (model.outcomes(X[:300]).tested for model in models)
    assert (first == second).all(axis=1).mean() >= 0.75


def test_a_smoothed_guide_still_finds_a_small_class_among_large_ones():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.uniform(0, 100, (2_500, 3)), columns=["a", "b", "c"])
    y = np.where(X.a > 99, "rare", random.choice(["x", "y"], len(X)))
    trace = make_method("guided").fit(X, y).explain({"a": 99.7, "b": 50, "c": 50})
    assert (trace.label, trace.path[0].attribute) == ("rare", "a")


def test_a_rows_class_does_not_decide_whether_its_own_guide_is_smoothed(monkeypatch):
    X, y = churn(150)
    monkeypatch.setattr(forest, "_SMOOTH_ROWS", 100)
    monkeypatch.setattr(forest, "_SMOOTH_CASES", (y == "left").sum())
    row = int((y == "left").argmax())
    first, second = (
        make_method("guided").fit(X, each).explain_row(row) for each in (y, y.mask(y.index == row, "stayed"))
    )
    assert first.path and first.steps == second.steps


def test_a_large_table_is_searched_on_a_sample_and_counted_whole(monkeypatch):
    for name, rows in {
        "_POOL_ROWS": 900,
        "_SAMPLE_ROWS": 500,
        "_DRAWN_ROWS": 400,
        "_LEAST_ROWS": 100,
    }.items():
        monkeypatch.setattr(forest, name, rows)
    X, y = churn(3000)
    model = make_method("guided").fit(X, y)
    for row in range(4):
        trace = model.explain_row(row)
        assert trace.path and "sample of 500 rows" in trace.notes[0]
        met = trace.matches(X) & (X.index != row)
        assert trace.steps[-1].counts == {name: (y[met] == name).sum() for name in ("left", "stayed")}
        assert trace.steps[-2].winner.own.counts == trace.steps[-1].counts


def test_a_cost_matrix_gives_the_cheapest_label_for_the_rules_rows():
    X, y = churn()
    row = {"contract": "year", "gender": "f", "charges": 30, "calls": 2}
    costs = Costs(mistakes={("stayed", "left"): 500}, tests={"contract": 2, "charges": 3, "gender": 7})
    plain, priced = (make_method("guided", costs=each).fit(X, y).explain(row) for each in (None, costs))
    assert (plain.label, priced.label, priced.rule) == ("stayed", "left", plain.rule)
    assert priced.receipt.total == sum(
        costs.tests.get(each, 0) for each in {c.attribute for c in priced.path}
    )


def test_a_step_shows_the_worked_formula_and_the_hellinger_scores_of_the_same_test():
    table = SAMPLES["german-credit"].read()
    winner = make_method("guided").fit(table.X, table.y).explain_row(3).steps[0].winner
    parts, (first, second) = winner.parts, winner.branches
    m, overall = parts["smoothing"], parts["overall"]
    assert parts["after"] == pytest.approx((parts["distance"] + m * overall) / (winner.own.size + m))
    assert winner.working[-1].endswith(f"{(parts['before'] - parts['after']) / overall:.4f}")
    counts = np.array([list(first.counts.values()), list(second.counts.values())])
    roots = np.sqrt(counts / counts.sum(axis=0))
    assert winner.hellinger["d_h"] == pytest.approx(np.linalg.norm(roots[:, 0] - roots[:, 1]))
