"""The options that change where a walk goes or ends."""

import pytest

from tests.core.algorithms.lazy.support import NEW_DAY, counts, events, fitted, path, statuses, walk

SUNNY, HUMID = ("outlook", "==", "sunny"), ("humidity", "==", "high")


def new_day(**options):
    return fitted("weather", **options).explain(NEW_DAY).to_dict()


def test_retry_records_the_backtrack_and_takes_the_next_best():
    model = fitted("weather", criterion="info-gain", on_empty="retry")
    trace = model.explain({**NEW_DAY, "outlook": "foggy"}).to_dict()
    assert path(trace)[0] == HUMID
    assert events(trace)[0] == (0, "empty_subset", "outlook")
    assert statuses(trace["steps"][1]).get("outlook") != "scored"


def test_retry_can_run_out_of_attributes():
    trace = walk({"a": list("pqq")}, "xyy", {"a": "new"}, criterion="gini", on_empty="retry")
    assert (trace["stop"], path(trace), events(trace)) == ("no_candidates", [], [(0, "empty_subset", "a")])


def test_min_support_refuses_a_small_branch():
    assert statuses(new_day(min_support=5)["steps"][0]) == {
        "outlook": "scored",
        "temperature": "too_few_rows",
        "humidity": "scored",
        "windy": "scored",
    }


def test_min_support_refuses_single_cuts():
    trace = walk({"a": [1, 2, 3, 4, 5]}, "xyyyy", {"a": 1}, min_support=3)
    assert path(trace) == [("a", "<=", 3.5)]


@pytest.mark.parametrize(
    ("least", "stop", "last"), [(3, "pure", 3), (4, "min_node", 5), ("sqrt", "min_node", 5)]
)
def test_min_node_lets_the_current_node_decide(least, stop, last):
    trace = new_day(min_node=least)
    assert path(trace) == [SUNNY, HUMID]
    assert (trace["stop"], sum(counts(trace["steps"][-1]).values())) == (stop, last)


@pytest.mark.parametrize(("depth", "stop", "taken"), [(1, "max_depth", [SUNNY]), (2, "pure", [SUNNY, HUMID])])
def test_max_depth(depth, stop, taken):
    trace = new_day(max_depth=depth)
    assert (trace["stop"], path(trace)) == (stop, taken)


@pytest.mark.parametrize("column", [["p", "q", None, None], [1, 2, None, None]], ids=["nominal", "numeric"])
def test_missing_as_a_category_has_a_branch_of_its_own(column):
    blank = walk({"a": column}, "xxyy", {"a": None}, missing="category")
    assert (path(blank), blank["label"], events(blank)) == ([("a", "is_missing", None)], "y", [])
    known = walk({"a": column}, "xxyy", {"a": column[0]}, missing="category")
    assert counts(known["steps"][-1]) == {"x": 1}


def test_neighbours_are_measured_in_ranges_and_earlier_rows_win():
    # From (0, 0): 0.5 of a's range, then twice 0.4 of b's, then the far corner.
    columns = {"a": [1, 0, 0, 2, 0], "b": [0, 400, 400, 1000, 0]}
    trace = walk(columns, "vwxyz", {"a": 0, "b": 0}, neighbors=2)
    assert counts(trace["steps"][0]) == {"w": 1, "z": 1}
    assert list(trace["probabilities"]) == list("vwxyz")


def test_a_gap_adds_no_distance():
    trace = walk({"a": ["q", None, "q"]}, "xyx", {"a": "p"}, neighbors=1)
    assert counts(trace["steps"][0]) == {"y": 1}


def test_more_neighbours_than_rows_is_the_plain_walk():
    assert path(new_day(neighbors=100)) == [SUNNY, HUMID]
