import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lazypath.core.algorithms.counterfactuals import ChangeLimits, Counterfactuals
from lazypath.core.estimators import METHODS, LazyTreeClassifier, Setup
from lazypath.core.inspection.what_if import label_along, label_changes, other_tests, walk_again
from lazypath.core.report.evidence.wording import changes_sentence, sweep_sentences
from lazypath.core.samples import SAMPLES
from lazypath.core.workspace import Case, Source
from tests.cases import ON_FILES, opened
from tests.tables import random_costs, random_table

pytestmark = pytest.mark.filterwarnings("ignore:.*without a class")
SEEDS = st.integers(0, 10_000)


def first_row(seed, method):
    """A model, its trace of row 0, and a second model that was never given that row."""
    X, y = random_table(seed)
    costs = random_costs(seed, X, y) if seed % 3 == 0 else None
    setup = Setup(method, {"paths": 3} if method == "lazy-forest" else {}, costs)
    model = setup.build().fit(X, y)
    return X.iloc[1:], model, model.explain_row(0), setup.build().fit(X.iloc[1:], y.iloc[1:])


@pytest.mark.slow
@pytest.mark.parametrize("method", [None, *METHODS])
@settings(max_examples=4)
@given(seed=SEEDS)
def test_every_offered_flip_is_real_and_no_nominal_one_is_missed(method, seed):
    X, model, trace, fresh = first_row(seed, method)
    found = label_changes(model, trace)
    if method == "guided":
        fresh = model.without([0])  # A new fit would draw another forest.
    for each in found:
        assert fresh.explain({**trace.instance, **each.changes}).label == each.label != trace.label
    assert [len(each.parts) for each in found] == sorted(len(each.parts) for each in found)
    if method == "guided":
        return  # It leaves out the flips that its guide does not back.
    for name in X.select_dtypes(exclude="number"):
        for value in X[name].dropna().unique():
            flips = fresh.explain({**trace.instance, name: value}).label != trace.label
            assert flips == ({name: value} in [each.changes for each in found])


@settings(max_examples=15)
@given(SEEDS)
def test_a_locked_attribute_stays_put(seed):
    _, model, trace, _ = first_row(seed, None)
    assert not any("a" in each.changes for each in label_changes(model, trace, ChangeLimits(["a"])))


def test_a_flip_of_a_date_is_real():
    _, model, trace = opened(ON_FILES[1])
    sweep = label_along(model, trace, "Opened")
    for _, first, last in sweep.stretches:
        for value in (first, last):
            assert (
                walk_again(model, trace, {"Opened": value}).label == sweep.labels[sweep.values.index(value)]
            )
    assert len(sweep.stretches) > 1


def test_a_label_that_comes_back_is_flagged():
    X = pd.DataFrame({"dose": range(1, 31)})
    model = Setup().build().fit(X, ["ill"] * 10 + ["well"] * 10 + ["ill"] * 10)
    told, warning = sweep_sentences(label_along(model, model.explain({"dose": 15}), "dose"))
    assert "'ill' from 1 to 10; 'well' from 11 to 20; 'ill' from 21 to 30" in told
    assert "'ill' returns from 21 to 30" in warning
    model.fit(X, ["ill"] * 15 + ["well"] * 15)
    assert sweep_sentences(label_along(model, model.explain({"dose": 15}), "dose"))[1] == ""


def test_a_changed_row_stays_out_of_training():
    _, model, trace = opened(ON_FILES[0])
    again = walk_again(model, trace, {})
    assert (again.steps, again.left_out) == (trace.steps, (5,))
    assert walk_again(model, trace, {"Income": None}).instance["Income"] is None


@pytest.mark.parametrize("method", [None, "auto", "lazydt-1996", "c45", "id3", "cost-tree"])
def test_every_test_that_is_offered_can_be_forced(method):
    _, model, trace = opened(Case(Source("parcels"), Setup(method)))
    offered = [(step, name) for step in range(len(trace.steps)) for name in other_tests(trace, step)]
    assert offered
    for step, name in offered:
        forced = walk_again(model, trace, {}, {step: name})
        assert forced.path[:step] == trace.path[:step]
        assert forced.steps[step].forced and forced.steps[step].chosen.attribute == name


def test_the_smallest_change_in_words():
    _, model, trace = opened(Case.suggested("weather"))
    locked = ChangeLimits(["outlook", "temperature", "windy"])
    assert changes_sentence(trace, label_changes(model, trace, locked), locked) == (
        "With outlook, temperature and windy locked, "
        "the label would be 'yes' if humidity were 'normal' instead of 'high'."
    )
    assert changes_sentence(trace, Counterfactuals()).startswith("No change that was tried")


def test_a_search_stops_when_its_listener_raises():
    table = SAMPLES["iris"].read()
    model = LazyTreeClassifier().fit(table.X, table.y)
    trace = model.explain_row(70)

    def stop(done, total):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        label_changes(model, trace, progress=stop)
    with pytest.raises(TimeoutError):
        label_along(model, trace, table.X.columns[0], stop)
