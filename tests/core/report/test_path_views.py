"""A trace's sentences, tables, charts and picture say what the trace says."""

import re
from xml.etree import ElementTree

import pandas as pd
import pytest

from lazypath.core import Costs, LazyTreeClassifier
from lazypath.core.criteria import CRITERIA
from lazypath.core.estimators import METHODS, Setup
from lazypath.core.inspection.comparison import compare_traces
from lazypath.core.report.common.numbers import counted
from lazypath.core.report.comparison.picture import comparison_html
from lazypath.core.report.path import step_wording, tables, verdict_wording
from lazypath.core.report.path.graph import path_dot
from tests.documents import Page
from tests.tables import random_costs, random_table


def explain(columns, classes, instance, **options):
    return LazyTreeClassifier(**options).fit(pd.DataFrame(columns), list(classes)).explain(instance)


def nodes(source):
    """Each node's text. A label is parsed as XML, as Graphviz parses it."""
    found = re.findall(r"^\t(\w+) \[label=<(.*)> \w+=", source, re.M)
    return {name: " ".join(ElementTree.fromstring(f"<a>{label}</a>").itertext()) for name, label in found}


def paths(name):
    for seed in range(4):
        X, y = random_table(seed)
        costs = random_costs(seed, X, y) if seed % 2 else None
        trace = Setup.named(name, costs).build().fit(X, y).explain_row(seed + 3)
        assert f"'{trace.label}'" in verdict_wording.verdict(trace).support
        yield [each.trace for each in trace.members][-1] if trace.members else trace


@pytest.mark.slow
@pytest.mark.parametrize("name", [*CRITERIA, *METHODS])
def test_every_view_of_a_step_agrees_with_the_trace(name):
    for trace in paths(name):
        drawn = nodes(path_dot(trace))
        assert f"class = {trace.label}" in drawn["verdict"]
        for i, step in enumerate(trace.steps):
            assert counted(step.size) in drawn[f"n{i}"]
            story = step_wording.step_sentence(trace, i) + step_wording.shift_sentence(trace, i)
            assert story.startswith(counted(step.size)) and not re.search(r"\b(None|nan|inf)\b", story)
            scores = tables.scores_table(trace, i).set_index("Attribute")
            assert set(scores.index) == {each.attribute for each in step.candidates}
            chosen = scores.index[scores["Result"].str.startswith(tables.CHOSEN)]
            assert list(chosen) == ([step.winner.attribute] if step.winner else [])
            for each in step.ranked:
                missing = round(step.size - sum(branch.size for branch in each.branches), 9)
                assert (f" {counted(missing)} " in step_wording.uncounted_sentence(step, each)) == (
                    missing != 0
                )
                assert not missing or name == "c45"


def test_rows_that_join_through_a_blank_are_counted_apart():
    trace = explain({"colour": ["red", "red", None, "blue", "blue"]}, "aaabb", {"colour": "red"})
    support = verdict_wording.verdict(trace).support
    assert support.startswith(
        "All 3 rows at the end of this path were 'a', against 3 of 5 in the whole table. "
        "Of these rows, 2 match the rule, and 1 is counted because a tested value is missing."
    )


def test_a_rule_that_no_row_really_matches_is_warned_of():
    trace = explain({"colour": [None, None, "blue", "blue"]}, "aabb", {"colour": "red"})
    assert verdict_wording.verdict(trace).cautions[0].startswith("No training row really matches")


def test_a_label_given_for_its_cost_is_not_passed_off_as_the_commonest():
    costs = Costs(mistakes={("a", "b"): 10})
    trace = explain({"colour": ["red"] * 4}, "aaab", {"colour": "red"}, costs=costs)
    assert verdict_wording.verdict(trace).support.startswith(
        "1 of the 4 rows at the end of this path was 'b'. More were 'a' (3), but 'b' is the cheaper label to give."
    )


def test_long_class_names_stay_apart_when_they_are_cut():
    classes = [f"Customer segment number {n} of the whole base" for n in (1, 1, 2, 2)]
    root = nodes(path_dot(explain({"x": [1, 2, 3, 4]}, classes, {"x": 1})))["n0"]
    assert "number 1" in root and "number 2" in root


def test_markup_in_a_name_is_drawn_as_text():
    trace = explain({"<b>&": ['"x"]'] * 2 + ["y"] * 2}, "aabb", {"<b>&": '"x"]'})
    assert '<b>& = "x"]' in nodes(path_dot(trace))["n1"]


def test_the_points_of_a_shift_are_the_difference_of_its_percentages():
    trace = explain({"x": [0] * 46 + [1] * 40}, "a" * 43 + "bbb" + "a" * 40, {"x": 0})
    assert step_wording.shift_sentence(trace, 0).endswith("(97%) to 43 of 46 (93%): down 4 points.")


def test_a_long_common_start_folds_and_the_parting_does_not():
    model = LazyTreeClassifier(criterion="info-gain").fit(pd.DataFrame({"x": range(12)}), list("ab" * 6))
    both = compare_traces(["old", "new"], [model.explain({"x": x}) for x in (10, 11)])
    page = Page(comparison_html(both))
    assert [each[0].removesuffix("they diverge") for each in page.tables[""][0][2:]] == [
        "Steps 1 to 10",
        "Step 11",
        "Step 12",
    ]
    assert all(f"x > {cut}.5" in page.text[""] for cut in range(10))


def test_a_test_that_was_paid_for_but_not_followed_says_so():
    trace = explain({"x": [1, 2, 3, 4]}, "abbb", {"x": 1}, min_node=2, costs=Costs(tests={"x": 5}))
    assert not trace.path
    assert tables.receipt_table(trace)["Note"].tolist() == ["not in the rule: the path ended at this test"]
