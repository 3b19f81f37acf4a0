"""Each reason to stop, and each event."""

import pytest

from lazypath.core import Costs
from tests.core.algorithms.lazy.support import NEW_DAY, counts, events, fitted, path, scores, statuses, walk

BIKE_TO_THE_ISLAND = 13  # the only such parcel


def test_rows_that_agree_on_everything_leave_no_candidates():
    trace = walk({"a": list("ppp"), "b": [1.0, 1.0, 1.0]}, "xyy", {"a": "q", "b": 2})
    assert statuses(trace["steps"][0]) == {"a": "constant", "b": "constant"}
    assert (trace["stop"], trace["label"], path(trace)) == ("no_candidates", "y", [])


def test_a_useless_test_is_not_taken_and_the_first_class_wins_an_exact_tie():
    trace = walk({"a": list("ppqq")}, "yxyx", {"a": "p"})
    assert (trace["stop"], trace["label"], path(trace)) == ("zero_score", "x", [])


def test_the_nodes_above_settle_a_tie_in_the_last_node():
    trace = walk({"a": list("ppqqq")}, "xyyyy", {"a": "p"})
    assert counts(trace["steps"][-1]) == {"x": 1, "y": 1}
    assert trace["label"] == "y"


def test_information_gain_backtracks_and_the_current_node_decides():
    trace = fitted("parcels", criterion="info-gain").explain_row(BIKE_TO_THE_ISLAND).to_dict()
    assert path(trace) == [("route", "==", "island"), ("carrier", "==", "bike")]
    assert [counts(step) for step in trace["steps"][1:]] == [{"late": 5, "on time": 3}]
    assert (trace["stop"], trace["label"]) == ("empty_subset", "late")
    assert events(trace) == [(1, "empty_subset", "carrier")]


def test_split_h_avoids_that_backtrack():
    trace = fitted("parcels").explain_row(BIKE_TO_THE_ISLAND).to_dict()
    at_the_island = scores(trace["steps"][1])
    assert max(at_the_island, key=lambda name: at_the_island[name]["d_h"]) == "carrier"
    assert at_the_island["carrier"]["w_hv"] == 0
    assert (1, "backtrack_avoided", "carrier") in events(trace)
    assert (trace["stop"], trace["label"]) == ("pure", "on time")


def test_d_h_alone_suffers_it():
    trace = fitted("parcels", criterion="hellinger-attribute").explain_row(BIKE_TO_THE_ISLAND).to_dict()
    assert events(trace) == [(1, "empty_subset", "carrier")]


@pytest.mark.parametrize("blank", [{}, {"outlook": None}, {"outlook": float("nan")}], ids=str)
def test_a_missing_attribute_is_set_aside_and_reported_once(blank):
    day = {"temperature": "cool", "humidity": "high", "windy": "TRUE", **blank}
    trace = fitted("weather").explain(day).to_dict()
    assert len(trace["steps"]) > 2
    assert [each for each in events(trace) if each[1] == "missing_value"] == [(0, "missing_value", "outlook")]
    assert statuses(trace["steps"][0])["outlook"] == statuses(trace["steps"][1])["outlook"] == "missing"


def test_an_instance_with_no_values_gets_the_majority():
    trace = fitted("weather").explain(dict.fromkeys(NEW_DAY)).to_dict()
    assert (trace["stop"], trace["label"], len(events(trace))) == ("no_candidates", "yes", 4)


@pytest.mark.parametrize(("value", "kept"), [("p", {"x": 2, "y": 1}), ("q", {"y": 3}), ("new", {"y": 1})])
def test_a_training_row_with_a_gap_takes_the_instances_value(value, kept):
    trace = walk({"a": ["p", "p", "q", "q", None]}, "xxyyy", {"a": value})
    assert counts(trace["steps"][1]) == kept


def test_a_gap_that_takes_the_instances_number_brings_its_own_cuts():
    trace = walk({"a": [0, 0, 10, None]}, "xxyy", {"a": 2})
    assert path(trace) == [("a", ">", 1)]


def test_the_leftmost_column_wins_a_tie():
    trace = walk({"b": list("ppqq"), "a": list("rrss")}, "xxyy", {"a": "r", "b": "p"})
    assert path(trace) == [("b", "==", "p")]
    assert [kind for _, kind, _ in events(trace)] == ["tie"]


def test_the_lowest_threshold_wins_within_a_column_and_that_is_no_tie_event():
    trace = walk({"a": [1, 2, 3, 4]}, "xyyx", {"a": 2.2}, criterion="info-gain")
    assert path(trace) == [("a", ">", 1.5), ("a", "<=", 3.5)]
    assert events(trace) == []


@pytest.mark.parametrize(
    ("cost", "label", "kinds"), [(2, "y", []), (3, "y", []), (4, "x", ["cost_override"])]
)
def test_the_cheapest_label_overrides_the_majority_and_a_tie_does_not(cost, label, kinds):
    trace = walk({"a": list("pppp")}, "xyyy", {"a": "p"}, costs=Costs(mistakes={("y", "x"): cost}))
    assert (trace["label"], [kind for _, kind, _ in events(trace)]) == (label, kinds)
    assert trace["probabilities"] == pytest.approx({"x": 0.3, "y": 0.7})
