"""Paths side by side: where they diverge, why, and what is said of it."""

import json
from itertools import combinations

import pandas as pd
import pytest

from lazypath.core import Costs, Trace
from lazypath.core.criteria import CRITERIA
from lazypath.core.errors import InputError
from lazypath.core.estimators import METHODS, Setup
from lazypath.core.inspection.comparison import Cause, backtracks, compare_traces, path_length
from lazypath.core.inspection.comparison_setups import alike, setup_names
from lazypath.core.report.comparison import wording as words
from lazypath.core.report.comparison.picture import comparison_html
from lazypath.core.report.path.verdict_wording import verdict
from lazypath.core.samples import SAMPLES
from tests.core.algorithms.lazy.support import NEW_DAY, sample
from tests.tables import random_costs, random_table


def walk(criterion, **options):
    return Setup(options={"criterion": criterion, **options})


def compared(name, row, *setups):
    """`row` is a row's number, from 1, or a new row's values."""
    models = [each.build().fit(*sample(name)) for each in setups]
    traces = [each.explain_row(row - 1) if isinstance(row, int) else each.explain(row) for each in models]
    return compare_traces(setup_names(setups), traces)


def test_the_textbook_day_has_one_path_and_the_textbooks_scores():
    both = compared("weather", NEW_DAY, walk("hellinger"), walk("info-gain"), walk("dispersion"))
    ranks = words.ranks_table(both, 0).set_index("Attribute")
    assert ranks.loc["outlook"].tolist() == ["#1 · 0.4719 ✓", "#1 · 0.2467 ✓", "#1 · 0.4093 ✓"]
    assert ranks.loc["temperature"].tolist()[1:] == ["#4 · 0.0292", "#4 · 0.1203"]
    pair = compare_traces(both.names[:2], both.traces[:2])
    assert words.labels_sentence(pair) == "Both predict play = no."
    assert (pair.parting, pair.cause) == (None, None)
    assert words.parting_sentence(pair) == "The paths never diverge: they take the same 2 tests."


def test_a_backtrack_that_one_criterion_avoids():
    both = compared("parcels", 14, walk("hellinger"), walk("info-gain"))
    assert words.parting_sentence(both) == (
        "The paths diverge at step 2, because one test leaves no training rows on this row's branch: "
        "Hellinger tests weather, while Information gain meets a dead end at carrier = bike."
    )
    assert words.reason(both, 0, 1).endswith("for carrier, whose branch for this row is empty.")
    assert words.outcomes_table(both).to_numpy().tolist() == [
        ["Hellinger", "on time", "2 of 2 rows", "3", "0"],
        ["Information gain", "late", "5 of 8 rows", "1", "1"],
    ]


GAIN = walk("info-gain")
NO_OUTLOOK = {**NEW_DAY, "outlook": None}


@pytest.mark.parametrize(
    ("name", "row", "setups", "step", "cause"),
    [
        ("heart-disease", 11, (GAIN, Setup("c45")), 0, Cause.scores),
        ("iris", 51, (GAIN, Setup("local-ldtree")), 0, Cause.rows),
        ("weather", NEW_DAY, (GAIN, walk("info-gain", max_depth=1)), 1, Cause.stop),
        ("weather", NEW_DAY, (GAIN, walk("info-gain", min_support=6)), 0, Cause.rules),
        ("weather", NEW_DAY, (GAIN, Setup("lazy-forest")), 0, Cause.vote),
        ("weather", NO_OUTLOOK, (GAIN, Setup("id3")), 0, Cause.blank),
        ("iris", 51, (walk("info-gain", numeric="width", bins=4), Setup("lazydt")), 0, Cause.cut),
    ],
)
def test_the_cause_is_the_one_thing_that_differs(name, row, setups, step, cause):
    both = compared(name, row, *setups)
    assert (both.parting, both.cause) == (step, cause)


def test_a_changed_value_or_a_forced_test_is_the_cause():
    model = GAIN.build().fit(*sample("weather"))
    day = model.explain(NEW_DAY)
    drier = compare_traces("ab", [day, model.explain({**NEW_DAY, "humidity": "normal"})])
    assert "at step 2, because humidity differs" in words.parting_sentence(drier)
    assert compare_traces("ab", [day, model.explain(NEW_DAY, force={0: "windy"})]).cause is Cause.forced


def test_dropping_one_of_two_values_is_the_same_as_keeping_the_other():
    both = compared("hepatitis", 7, walk("hellinger"), Setup("lazydt-1996"))
    assert [each.path[0].op for each in both.traces] == ["==", "!="] and both.parting == 2


def test_one_path_can_give_two_labels():
    costs = Costs(mistakes={("yes", "no"): 9})
    both = compared("weather", NEW_DAY, *(Setup(None, {"max_depth": 0}, each) for each in (None, costs)))
    assert [each.label for each in both.traces] == ["yes", "no"]
    assert "turn those rows into a label in different ways" in words.parting_sentence(both)
    assert words.outcomes_table(both)["Cost"].tolist() == [f"{5 / 14:.2f}", f"{9 / 14:.2f}"]


def test_a_vote_does_not_hide_where_the_single_paths_part():
    three = compared("parcels", 14, walk("hellinger"), GAIN, Setup("lazy-forest"))
    assert words.parting_sentence(three).startswith("The single paths diverge at step 2")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_any_two_methods_agree_up_to_the_step_that_is_named(seed):
    X, y = random_table(seed)
    costs = random_costs(seed, X, y) if seed % 2 else None
    setups = {name: Setup.named(name, costs) for name in (*CRITERIA, *METHODS)}
    traces = {name: each.build().fit(X, y).explain_row(len(X) - 1) for name, each in setups.items()}
    for names in combinations(traces, 2):
        pair = [traces[name] for name in names]
        both = compare_traces(names, pair)
        at, sentence = both.parting, words.parting_sentence(both)
        first, second = ([each.attribute for each in trace.path[:at]] for trace in pair)
        assert first == second
        assert compare_traces(names[::-1], pair[::-1]).cause == both.cause
        if at is not None:
            assert f"step {at + 1}," in sentence and all(name in sentence for name in names)
            moves = [(each.steps[at].chosen, len(each.steps) > at + 1, each.members) for each in pair]
            assert moves[0] != moves[1]
        assert comparison_html(both).count("they diverge") == (at is not None)


def test_a_vote_counts_all_its_paths():
    trace = Setup("lazy-forest", {"paths": 5}).build().fit(*sample("parcels")).explain_row(13)
    paths = [each.trace for each in trace.members]
    assert path_length(trace) == pytest.approx(sum(len(each.path) for each in paths) / 5)
    assert backtracks(trace) == sum(each.stop == "empty_subset" for each in paths)
    assert verdict(trace).brief_support == f"{sum(each.label == trace.label for each in paths)} of 5 paths"


def test_an_answers_cost_is_its_tests_and_its_expected_mistakes():
    costs = SAMPLES["heart-disease"].costs()
    both = compared("heart-disease", 11, Setup(costs=costs), Setup("cost-tree", costs=costs))
    walked, tree = words.outcomes_table(both).to_dict("records")
    # Two tests at 1.00, then 2 of 35 rows missed at 1,200 each.
    assert (tree["Support"], tree["Cost"]) == ("33 of 35 rows", f"{2 + 2 * 1200 / 35:.2f}")
    assert (tree["All tests read"], walked["All tests read"]) == ("2.00", "323.97")


def test_a_reconstruction_is_marked():
    (caveat,) = words.caveats(compared("weather", NEW_DAY, GAIN, Setup("multi-cost-tree")))
    assert "our reconstruction" in caveat


def test_the_users_text_stays_text():
    X, y = pd.DataFrame({"<i>a</i>": ["<u>p", "q"] * 3}), ["<script>", "b&b"] * 3
    traces = [each.build().fit(X, y).explain_row(0) for each in (GAIN, walk("gini", max_depth=0))]
    drawn = comparison_html(compare_traces(["<em>", "other"], traces))
    assert "&lt;i&gt;a&lt;/i&gt; = &lt;u&gt;p" in drawn
    assert not any(tag in drawn for tag in ("<script>", "<u>", "<em>"))


def test_a_comparison_survives_json():
    both = compared("parcels", 14, walk("hellinger"), GAIN)
    plain = json.loads(json.dumps(both.to_dict()))
    assert (plain["format_version"], plain["parting_step"], plain["cause"]) == (1, 2, "dead_end")
    assert tuple(Trace.from_dict(each["trace"]) for each in plain["paths"]) == both.traces


def test_one_trace_is_no_comparison():
    with pytest.raises(InputError, match="two or more"):
        compared("weather", NEW_DAY, GAIN)


def test_a_rival_criterion_shares_the_options_and_a_named_method_keeps_its_own():
    own = Setup(None, {"criterion": "gini", "numeric": "width", "bins": 3}, Costs(tests={"a": 1}))
    assert alike(GAIN, own) == Setup(None, {**own.options, "criterion": "info-gain"}, own.costs)
    assert alike(Setup.named("dispersion"), own).options["numeric"] == "kmeans"
    assert alike(GAIN, Setup.named("dispersion")) == GAIN
    assert alike(Setup("hlazydt"), own) == Setup("hlazydt", costs=own.costs)
