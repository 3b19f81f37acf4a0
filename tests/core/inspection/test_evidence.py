import numpy as np
import pandas as pd
import pytest

from lazypath.core import read_table
from lazypath.core.criteria import CRITERIA
from lazypath.core.data.reading import read_instances
from lazypath.core.estimators import METHODS, Setup
from lazypath.core.inspection.evidence import deciding_rows
from lazypath.core.inspection.many_rows import label_own_rows, label_rows, label_unlabelled
from lazypath.core.inspection.stability import criteria_votes, resample
from lazypath.core.predictors import MethodPredictor
from lazypath.core.report.evidence.wording import stability_sentence
from lazypath.core.workspace import Case, Instance, Source
from tests.cases import COSTS, LOANS, NEW_LOANS, ON_FILES, opened
from tests.tables import holds

pytestmark = pytest.mark.filterwarnings("ignore:.*without a class")


@pytest.mark.parametrize("row", [2, 6, 104])
def test_the_deciding_rows_are_those_that_the_rule_selects(row):
    table, _, trace = opened(Case(Source("hepatitis"), instance=Instance(row)))
    X = table.X.drop(index=row)
    exact = np.all([holds(each, X[each.attribute]).fillna(False) for each in trace.path], axis=0)
    loose = np.all(
        [holds(e, X[e.attribute]).fillna(False) | X[e.attribute].isna() for e in trace.path], axis=0
    )
    rows = deciding_rows(trace, table)
    assert rows["Row"].tolist() == [*(X.index[exact] + 1), *(X.index[loose & ~exact] + 1)]
    assert rows[table.target].value_counts().to_dict() == dict(trace.steps[-1].counts)


def test_the_deciding_rows_keep_their_own_ids():
    table, _, trace = opened(Case(LOANS, instance=Instance(50)))
    rows = deciding_rows(trace, table)
    assert rows["Loan ID"].tolist() == [f"L-{999 + row}" for row in rows["Row"]]
    assert 51 not in rows["Row"].tolist() and len(rows) == trace.steps[-1].size


def test_a_vote_lists_the_rows_that_most_paths_end_in_first():
    table, _, trace = opened(ON_FILES[2])
    rows = deciding_rows(trace, table)
    ends = [sum(row in each.trace.steps[-1].rows for each in trace.members) for row in rows.index]
    assert rows["Paths that end here"].tolist() == ends == sorted(ends, reverse=True)


def test_resampling_tells_a_clear_case_from_a_borderline_one():
    table, _, clear = opened(Case(Source("iris"), instance=Instance(0)))
    stability = resample(MethodPredictor(table, Setup()), clear)
    assert stability.labels == {"setosa": 50} and "depends" not in stability_sentence(clear, stability)
    assert max(stability.attributes.values()) <= 50 <= sum(stability.attributes.values())
    _, _, borderline = opened(Case(Source("iris"), instance=Instance(119)))
    assert len(resample(MethodPredictor(table, Setup()), borderline).labels) > 1


def test_resampling_never_draws_the_explained_row():
    table = read_table("kind,class\n" + "a,x\n" * 6 + "b,y\n" * 3 + "b,x\n", target="class")
    trace = Setup().build().fit(table.X, table.y).explain_row(9)
    assert resample(MethodPredictor(table, Setup()), trace).labels == {"y": 50}


def test_resampling_finds_no_pattern_in_the_copies_that_it_draws(monkeypatch):
    monkeypatch.setattr("lazypath.core.inspection.stability._RESAMPLES", 4)
    random = np.random.default_rng(0)
    noise = pd.DataFrame(random.normal(size=(300, 4)).round(3), columns=list("abcd"))
    table = read_table(noise.assign(label=random.choice(["x", "y"], 300)).to_csv(index=False))
    trace = Setup("guided").fit(table).explain_row(0)
    assert (
        trace.stop == "no_signal" and not resample(MethodPredictor(table, Setup("guided")), trace).attributes
    )


def test_every_criterion_votes_on_the_same_rows():
    table, _, trace = opened(ON_FILES[0])
    votes = criteria_votes(MethodPredictor(table, ON_FILES[0].setup), trace)
    assert [each.criterion for each in votes.values()] == list(CRITERIA)
    assert {each.left_out for each in votes.values()} == {(5,)}
    assert votes[CRITERIA[trace.criterion].title].steps == trace.steps


@pytest.mark.slow
@pytest.mark.parametrize("method", [None, *METHODS])
def test_many_rows_get_what_each_would_get_alone(method, monkeypatch):
    monkeypatch.setattr(MethodPredictor, "rows_at_once", 5)
    predictor = MethodPredictor(
        LOANS.read(), Setup(method, {"paths": 3} if method == "lazy-forest" else {}, COSTS)
    )
    table, model = predictor.table, predictor.model
    rows, seen = read_instances(NEW_LOANS.data, table), []
    labelled = label_rows(predictor, rows, lambda done, total: seen.append((done, total)))
    assert seen == sorted(seen) and len(set(seen)) > 4 and (seen[0], seen[-1]) == ((0, 12), (12, 12))
    traces = [model.explain(rows[table.X.columns].iloc[[row]]) for row in range(12)]
    for line, trace in zip(labelled.frame.to_dict("records"), traces, strict=True):
        assert (line["Loan ID"], line["label"]) == (f"L-{1999 + line['row']}", trace.label)
        assert line["estimate"] == pytest.approx(trace.probabilities[trace.label])
        assert line["test_cost"] == pytest.approx(trace.receipt.total)
        assert line["expected_mistake_cost"] == pytest.approx(trace.receipt.expected_costs[trace.label])
        if len(trace.members) > 1:
            assert pd.isna(line["support"]) and line["rule"] == f"(a vote of {line['paths']} paths)"
        elif not trace.members:
            last = trace.steps[-1]
            assert line["rule"] == (trace.rule or "(no test)")
            assert (line["support"], line["agreeing"]) == pytest.approx((last.size, last.counts[trace.label]))
    bought = pd.Series([name for each in traces for name in {p.attribute for p in each.receipt.purchases}])
    assert labelled.usage == bought.value_counts().to_dict()


def test_a_tables_own_rows_are_labelled_as_its_held_out_record_has_them():
    predictor = MethodPredictor(LOANS.read(), Setup())
    labelled, held = label_own_rows(predictor), predictor.held_out()
    assert labelled.frame["row"].tolist() == list(range(1, 121))
    assert labelled.frame["label"].iloc[held.positions].tolist() == held.answers.tolist()
    assert labelled.checked == (held.right.sum(), 117)
    open_rows = label_unlabelled(predictor).frame
    assert open_rows["Loan ID"].tolist() == ["L-1039", "L-1079", "L-1119"]
    assert open_rows["rule"].tolist() == labelled.frame["rule"][[39, 79, 119]].tolist()
