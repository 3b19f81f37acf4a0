"""Walks recorded by an independent implementation, to 6 decimals."""

import json

import pytest

from lazypath.core import LazyTreeClassifier
from tests import naive
from tests.core.algorithms.lazy.support import condition, counts, read, sample, scores
from tests.paths import REFERENCE

WALKS = json.loads((REFERENCE / "walks.json").read_text())


def numeric_weather():
    """The same 14 days, with the numbers of Weka's version of the table."""
    X, y = sample("weather")
    X["temperature"] = [85, 80, 83, 70, 68, 65, 64, 72, 69, 75, 75, 72, 81, 71]
    X["humidity"] = [85, 90, 86, 96, 80, 70, 65, 95, 70, 80, 70, 90, 75, 91]
    return X, y


def hepatitis():
    """The sample, under the names with which its walks were recorded."""
    X, y = sample("hepatitis")
    names = (
        "age sex steroid antivirals fatigue malaise anorexia liver_big liver_firm spleen_palpable spiders "
        "ascites varices bilirubin alk_phosphate sgot albumin protime histology"
    )
    return X.set_axis(names.split(), axis=1), y.map({"lived": "LIVE", "died": "DIE"})


# The heart disease sample lacks six of the 303 recorded rows, so those walks need the public table.
SHIPPED = {"weather": lambda: sample("weather"), "weather-numeric": numeric_weather, "hepatitis": hepatitis}


def by_engine(X, y, position, **options):
    trace = LazyTreeClassifier(**options).fit(X, y).explain_row(position).to_dict()
    return trace, [scores(step) for step in trace["steps"]]


def by_naive_walk(X, y, position, **options):
    trace = naive.explain_row(X, y, position, **options)
    offers = [step["candidates"] for step in trace["steps"]]
    return trace, [{name: each for name, each in step.items() if isinstance(each, dict)} for step in offers]


@pytest.mark.parametrize("explain", [by_engine, by_naive_walk])
@pytest.mark.parametrize(
    "expected", WALKS, ids=["{data}-{row}-{criterion}-{neighbors}".format_map(each) for each in WALKS]
)
def test_a_recorded_walk(expected, explain, request):
    if expected["data"] in SHIPPED:
        X, y = SHIPPED[expected["data"]]()
    else:
        X, y = read(request.getfixturevalue("shared_data") / "uci" / f"{expected['data']}.csv")
    options = {name: expected[name] for name in ("criterion", "neighbors")}
    trace, scored = explain(X, y, expected["row"] - 1, **options)

    assert (trace["label"], trace["stop"]) == (expected["label"], expected["stop"])
    assert trace["probabilities"] == pytest.approx(expected["probabilities"], abs=1e-6)
    for step, found, recorded in zip(trace["steps"], scored, expected["steps"], strict=True):
        assert counts(step) == counts(recorded)
        assert condition(step) == pytest.approx(condition(recorded), abs=1e-6)
        assert list(found) == list(recorded["candidates"])
        for name, figures in recorded["candidates"].items():
            assert {part: found[name][part] for part in figures} == pytest.approx(figures, abs=1e-6)
