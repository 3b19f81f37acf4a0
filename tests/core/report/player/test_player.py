"""The player's pieces say what the trace says, and stay small."""

import re
from dataclasses import replace
from functools import partial
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from lazypath.core import LazyTreeClassifier, make_method
from lazypath.core.criteria import CRITERIA
from lazypath.core.estimators import METHODS, Setup
from lazypath.core.report.common.numbers import counted
from lazypath.core.report.path.svg import inline_svg
from lazypath.core.report.player.formulas import mathml
from lazypath.core.report.player.player import Place, Player
from lazypath.core.report.player.rows import readable_rows
from lazypath.core.samples import SAMPLES
from lazypath.core.trace import Legend
from lazypath.core.workspace import Case, Instance, Source
from tests.cases import opened
from tests.documents import Page, assert_self_contained, packed_in, read
from tests.tables import random_costs, random_table


def player(sample, row=None, name="hellinger", **options):
    case = Case.suggested(sample)
    instance = case.instance if row is None else Instance(row - 1)
    table, _, trace = opened(Case(Source(sample), replace(Setup.named(name), **options), instance))
    return Player(trace, partial(readable_rows, table), in_app=True)


@pytest.mark.parametrize("name", [*CRITERIA, *METHODS])
def test_every_piece_of_every_method_agrees_with_its_trace(name):
    X, y = random_table(1)
    shown = Player(Setup.named(name, random_costs(1, X, y)).build().fit(X, y).explain_row(4))
    pieces = shown.pieces()
    assert not re.search(r"\b(None|nan|inf)\b|<code>", read("".join(pieces.values())))
    for path, trace in enumerate(shown.paths):
        nodes = ElementTree.fromstring(inline_svg(trace)).findall(".//*[@data-node]")
        for i, (step, node) in enumerate(zip(trace.steps, nodes, strict=True)):
            assert f"{counted(step.size)}:" in "".join(node.itertext())
            if step.ranked:
                _, *lines = Page(pieces[Place(path, i).name]).tables[""][0]
                scores = [float(line[1].replace(",", "")) for line in lines]
                assert scores == pytest.approx([each.score for each in step.ranked], abs=5e-3)
                assert sum("★" in line[0] for line in lines) == bool(step.winner)
        assert {each.name for each in shown.in_view(Place(path), guessing=True)} <= set(pieces)


def test_each_row_is_one_mark_that_flies_from_its_node_to_its_branch():
    root, split, *_ = ElementTree.fromstring(inline_svg(player("weather").trace)).findall("*[@data-level]")

    def marks(level):
        for mark in level.iterfind(".//*[@class='lp-marks']/path"):
            x, y = map(int, re.match(r"M(\d+) (\d+)", mark.get("d")).groups())
            dx, dy = map(int, re.findall(r"(-?\d+)px", mark.get("style", "0px,0px")))
            yield mark.get("fill"), x + dx, y + dy

    before, after = sorted(marks(root)), sorted(marks(split), key=lambda mark: mark[:2])
    assert len(before) == 14 and [each[0] for each in before] == [each[0] for each in after]
    assert np.abs(np.array([each[1:] for each in before]) - [each[1:] for each in after]).max() <= 1


def test_the_row_walks_into_a_dead_end_and_back():
    drawing = ElementTree.fromstring(inline_svg(player("parcels", 14, "info-gain").trace))
    level = drawing.find("*[@data-level='1']")
    heights = [int(stop.split(",")[1]) for stop in level.get("data-route").split()]
    assert heights[0] > min(heights) < heights[-1]
    assert all(words in " ".join(level.itertext()) for words in ("Dead end", "ferry", "Go back to step 2"))


def test_any_attribute_has_its_counts_and_its_formula():
    working = player("weather").panel(Place(tab="working", item=1))
    assert "high this row|4|3|7|" in read(working)
    assert re.search(r"<msqrt>(<\w+>)+4</mn>.{0,30}<mn>5<", working) and "=0.3929" in read(working)


def test_hellingers_scores_are_there_under_another_criterion():
    shown = player("weather", name="info-gain")
    assert "★ Chosen|0.4719||0.7344|0.3032|" in read(shown.panel(Place(hellinger=True)))


def test_a_number_has_its_histogram_and_the_score_of_each_cut():
    text = read(player("iris", 1).panel(Place(tab="working")))
    assert all(words in text for words in ("cut at 2.45", "this row: 1.4", "best Split_H: 1.1892"))
    bins = player("iris", 71, "d-decision").panel(Place(tab="working"))
    assert re.search(r'class="lp-cut" d="([^"]*)', bins)[1].count("M") == 4


def test_the_cost_table_prices_each_label_at_the_step():
    shown = player("german-credit", 3, costs=SAMPLES["german-credit"].costs())
    # 300 bad and 699 good risks; calling a bad risk good costs 5.
    assert "bad cheapest here|0|1|0.70|\ngood|5|0|1.50|" in read(shown.panel(Place(tab="costs")))


def test_the_rows_at_a_step_are_listed():
    (table,) = Page(player("weather").panel(Place(step=2, tab="rows"))).tables[""]
    assert table[0][:4] == ["Row", "play", "outlook", "humidity"]
    assert [line[0] for line in table[1:]] == ["1", "2", "8"]


def test_a_guess_offers_the_attributes_in_the_tables_order():
    question = player("weather").panel(Place(tab="guess"))
    assert re.findall(r'aria-pressed="false">(\w+)', question) == [
        "outlook",
        "temperature",
        "humidity",
        "windy",
    ]
    assert "humidity ranks 2 of 4 with Split_H 0.3929; the path takes outlook, with 0.4719." in read(question)


def test_counts_that_are_not_whole_are_explained():
    X = pd.DataFrame({"colour": ["red"] * 6 + ["blue"] * 6 + [None]})
    stage = read(Player(make_method("c45").fit(X, list("aaaaaabbbbbbb")).explain(["red"])).stage(0))
    assert re.search(
        r"6\.5 rows are here \(a: 6, b: 0\.5\)\. The counts are not whole numbers, because", stage
    )
    assert stage.count("not whole") == 1


@pytest.mark.slow
def test_a_wide_table_with_many_classes_is_shown_in_bounded_pieces():
    random = np.random.default_rng(0)
    model = LazyTreeClassifier(max_depth=2).fit(random.normal(size=(400, 200)), np.arange(400) % 100)
    trace = model.explain_row(0)
    shown = Player(trace, in_app=True)
    assert max(len(shown.panel(Place(tab=tab))) for tab in ("scores", "working", "costs", "guess")) < 40_000
    assert "Attributes 181 to 200 of 200." in shown.panel(Place(item=6))
    assert len(shown.stage(0)) < 60_000 and len(trace.to_html()) < 700_000


def test_a_criterion_that_is_not_registered_is_drawn_from_the_trace_alone():
    trace = player("weather").trace
    first = trace.steps[0]
    worked = tuple(
        replace(each, working=(r"\text{<img src=x>} = \href{//x}{2}",)) for each in first.candidates
    )
    legend = Legend("Mine", "Drop", part_names={"d_h": "Spread"})
    page = replace(
        trace, legend=legend, steps=(replace(first, candidates=worked), *trace.steps[1:])
    ).to_html()
    (pieces,) = packed_in(page)
    assert "Test|Drop||Spread|" in read(pieces[Place().name])
    assert "Test|Split_H||D_H|W_H-v|" in read(pieces[Place(hellinger=True).name])
    assert "<img\xa0src=x>" in read(pieces[Place(tab="working").name])
    assert_self_contained(page)


def test_formulas_of_one_shape_keep_their_own_numbers():
    texts = [
        read(mathml(rf"\log_2 {a} + \frac{{{b}}}{{900001}} = x^2")) for a, b in (("3", "0.50"), ("7", "12"))
    ]
    assert texts == ["log23+0.50900001=x2", "log27+12900001=x2"]


def test_a_long_path_sends_only_the_panels_near_its_step():
    model = LazyTreeClassifier(criterion="info-gain").fit(
        pd.DataFrame({"x": range(101)}), list("ab" * 51)[:101]
    )
    shown = Player(model.explain({"x": 100}), in_app=True)
    assert [each.step for each in shown.in_view(Place(step=50))] == list(range(35, 66))
    assert [each.step for each in shown.in_view(Place(step=50), at_first=True)] == list(range(48, 53))
    assert len(shown.stage(0)) < 5_000 * len(shown.trace.steps)
