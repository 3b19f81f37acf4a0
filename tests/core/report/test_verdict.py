"""What the verdict says, and that it does not contradict the trace or the receipt."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from lazypath import LazyTreeClassifier, make_method
from lazypath.core.data.arrays import wilson_interval
from lazypath.core.inspection.evidence import matching_rows
from lazypath.core.report.evidence.wording import matching_sentence
from lazypath.core.report.path.graph import path_dot
from lazypath.core.report.path.reasons import sides
from lazypath.core.report.path.receipt_wording import receipt_sentences
from lazypath.core.report.path.summary import summary
from lazypath.core.report.path.verdict_wording import verdict
from lazypath.core.report.player.story import story
from lazypath.core.samples import SAMPLES


def explained(sample, row, model):
    table = SAMPLES[sample].read()
    return model.fit(table.X, table.y).explain_row(row), table


def by_plan(rows, churned, max_depth=1):
    """The verdict for plan 'a', where each of two plans has `rows` rows."""
    y = [("yes" if row < each else "no") for each in churned for row in range(rows)]
    X = pd.DataFrame({"plan": ["a"] * rows + ["b"] * rows})
    model = LazyTreeClassifier(max_depth=max_depth).fit(X, pd.Series(y, name="churn"))
    return verdict(model.explain({"plan": "a"}))


@pytest.mark.parametrize(("hits", "rows"), [(0, 5), (3, 3), (14, 17), (400, 1000)])
def test_the_interval_is_wilsons(hits, rows):
    expected = binomtest(hits, rows).proportion_ci(method="wilson")
    assert wilson_interval(hits / rows, rows) == pytest.approx(tuple(expected), abs=1e-4)


def test_the_verdict_has_the_label_the_counts_the_base_rate_and_an_interval():
    said = by_plan(100, (80, 10))
    assert said.headline == "Predicted from similar rows: churn is 'yes' (80%)"
    assert said.rule == "Because plan is 'a'."
    assert said.support == (
        "80 of 100 matching rows (80%) were 'yes', against 45% of all rows. "
        "The estimated probability is 80% (95% interval: 71% to 86%)."
    )
    assert not said.cautions


@pytest.mark.parametrize(
    ("rows", "churned", "caution"),
    [
        (1000, (300, 260), "'no' is about as likely here as in the whole table"),
        (30, (24, 18), "could be chance"),
        (100, (53, 10), "close call: 'no' may be just as likely (47%)"),
        (1000, (400, 100), "makes 'no' less likely than in the whole table"),
        (6, (6, 0), "Only 6 rows match"),
    ],
)
def test_a_weak_rule_gets_one_caution(rows, churned, caution):
    (only,) = by_plan(rows, churned).cautions
    assert caution in only


@pytest.mark.parametrize(
    ("churned", "max_depth", "support"),
    [
        ((5, 1), None, "All 5 rows at the end of this path were 'yes', against 6 of 10 in the whole table."),
        ((5, 1), 1, "All 5 rows at the end of this path were 'yes', against 6 of 10 in the whole table."),
        (
            (4, 1),
            None,
            "4 of the 5 rows at the end of this path were 'yes', against 5 of 10 in the whole table.",
        ),
    ],
)
def test_a_walk_that_runs_until_its_rows_agree_gives_counts(churned, max_depth, support):
    said = by_plan(5, churned, max_depth)
    assert (said.headline, said.support) == ("Predicted from similar rows: churn is 'yes'", support)
    at_the_root = (sum(churned) + 0.5) / 11
    assert said.trace.to_dict()["probabilities"]["yes"] == pytest.approx((churned[0] + at_the_root) / 6)


@pytest.mark.parametrize("method", ["hlazydt", "lazydt", "local-ldtree", "id3", "hddt"])
def test_no_view_of_such_a_verdict_has_a_percentage_or_an_interval(method):
    trace, _ = explained("heart-disease", 5, make_method(method))
    views = [str(trace), str(summary(trace)), str(story(trace, len(trace.steps) - 1)), path_dot(trace)]
    assert "at the end of this path" in views[0] and "at the end of this path" in trace.to_html()
    assert not [view for view in views if "%" in view or "interval" in view]


@pytest.mark.parametrize("method", ["guided", "auto", "lazy-forest"])
def test_a_method_that_tempers_its_estimate_states_it(method):
    trace, _ = explained("heart-disease", 5, make_method(method))
    assert verdict(trace).probability == f"{trace.probabilities[trace.label]:.0%}"


def test_a_rule_that_counts_against_the_label_is_not_given_as_its_reason():
    assert by_plan(1000, (400, 100)).rule == "Although plan is 'a'."


def test_a_rare_class_that_is_four_times_rarer_does_not_hardly_differ():
    assert not by_plan(2000, (10, 80)).cautions


def test_on_noise_the_verdict_says_that_it_found_nothing():
    random = np.random.default_rng(0)
    model = make_method("guided").fit(random.normal(size=(400, 5)), random.choice(["a", "b"], 400))
    said = verdict(model.explain_row(0))
    assert said.headline.startswith("No pattern found") and "found nothing" in said.rule


@pytest.mark.parametrize(
    ("seed", "lead", "rule"),
    [(0, "Best guess", "Perhaps because "), (2, "Default answer", "The search found nothing, but")],
)
def test_too_few_cases_is_neither_a_finding_nor_no_pattern(seed, lead, rule):
    X = np.random.default_rng(seed).normal(size=(200, 4))
    trace = make_method("guided").fit(X, np.arange(200) < 20).explain(X[-1:])
    said = verdict(type(trace).from_dict(trace.to_dict()))
    assert said.lead == f"Too few cases to tell. {lead}" and said.rule.startswith(rule)
    assert all(bar.size == "uncertain" for side in sides(trace) for bar in side.bars)


def test_a_column_of_two_numbers_is_worded_by_its_value():
    model = LazyTreeClassifier().fit(pd.DataFrame({"senior": [0, 0, 1, 1]}), list("aabb"))
    trace = model.explain({"senior": 0})
    assert (verdict(trace).rule, trace.rule) == ("Because senior is 0.", "senior <= 0.5")
    assert verdict(model.explain({"senior": 0.2})).rule == "Because senior is at most 0.5."


@pytest.mark.parametrize("row", [0, 5, 40])
def test_auto_says_that_its_rule_holds_among_neighbours_and_what_they_share(row):
    trace, table = explained("heart-disease", row, make_method("auto"))
    caution, shared = verdict(trace).cautions[0], trace.neighborhood.shared
    assert "holds only among" in caution and shared and all(each.attribute in caution for each in shared)
    for condition in shared:
        meeting = matching_rows([condition], table).index
        among_neighbours = np.isin([each.row for each in trace.neighbors], meeting).mean()
        assert among_neighbours >= max(0.8, len(meeting) / len(table.y) + 0.14)
    assert trace.base_rate == (table.y.drop(row) == trace.label).mean()


def test_the_label_of_auto_is_the_cheapest_on_its_receipt():
    trace, _ = explained("heart-disease", 5, make_method("auto", costs=SAMPLES["heart-disease"].costs()))
    costs = trace.receipt.expected_costs
    assert trace.steps[-1].counts[trace.label] == 0 and min(costs, key=costs.get) == trace.label
    assert costs["disease"] == pytest.approx(400 * trace.probabilities["healthy"])
    assert "also weighs the larger groups" in verdict(trace).support


def test_a_test_that_is_paid_for_is_never_denied():
    trace, _ = explained("parcels", 7, LazyTreeClassifier(costs=SAMPLES["parcels"].costs(), min_node="sqrt"))
    (paid,) = trace.receipt.purchases
    assert not trace.path and verdict(trace).rule.startswith(
        f"The test on {paid.attribute} left too few rows"
    )
    assert any(f"does not use {paid.attribute}" in each for each in receipt_sentences(trace))


def test_fractions_of_rows_are_explained():
    trace, _ = explained("hepatitis", 0, make_method("c45"))
    assert trace.steps[-1].size % 1 and "divided among the branches" in verdict(trace).support


@pytest.mark.parametrize(
    ("method", "words"),
    [("guided", "left out of training"), ("auto", "among the nearest rows"), ("c45", "lack a tested value")],
)
def test_the_rows_of_a_rule_are_set_beside_those_that_gave_the_label(method, words):
    trace, table = explained("hepatitis", 0, make_method(method))
    assert words in matching_sentence(trace, matching_rows(trace.conditions, table).index)


def test_a_summary_gives_the_chance_before_it_compares_it():
    table = SAMPLES["german-credit"].read()
    trace = make_method("guided").fit(table.X, table.y).explain_row(3)
    assert verdict(trace).risk.startswith("That is about")
    assert summary(trace).outcome.startswith("The chance of 'bad' is 58%, which is about")
