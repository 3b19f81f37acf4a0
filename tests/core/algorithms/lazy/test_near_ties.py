import pandas as pd
import pytest

from lazypath.core import make_method
from tests.core.algorithms.lazy.support import NEW_DAY, sample


def rows(path):
    frame = pd.read_csv(path, header=None, skipinitialspace=True, dtype=str)
    return frame.iloc[:, :-1], frame.iloc[:, -1].str.rstrip(". ")


@pytest.mark.parametrize(
    ("name", "near_tie", "recorded"),
    [("monk1", 0.9, 397), ("vote", 0.9, 127), ("monk1", None, 364), ("vote", None, 128)],
)
def test_the_authors_recorded_results(shared_data, name, near_tie, recorded):
    folder = shared_data / "lazydt-1996"
    X, y = rows(folder / f"{name}.test")
    model = make_method("lazydt-1996", near_tie=near_tie).fit(*rows(folder / f"{name}.data"))
    assert abs((model.predict(X) == y).sum() - recorded) <= 5


def test_a_near_tie_that_lost_keeps_its_steps():
    trace = make_method("lazydt-1996", near_tie=0.1).fit(*sample("weather")).explain(NEW_DAY)
    lost = next(event for event in trace.events if event.kind == "branch_abandoned")
    assert lost.condition.op == "!=" and lost.condition != trace.path[0]
    assert lost.steps[0].size < 14 and lost.steps[-1].chosen is None


def test_the_trace_says_when_the_cap_was_hit():
    model = make_method("lazydt-1996", near_tie=0).fit(*sample("german-credit"))
    assert "cap of 1,000" in model.explain_row(0).notes[0]
