"""Costs on the Explain page. Typing into the grids needs a browser, and is tested there."""

import pytest

from lazypath.core.estimators import METHODS
from lazypath.core.report.export.findings import Findings
from lazypath.core.report.export.html import report_html
from lazypath.core.samples import SAMPLES
from lazypath.core.workspace import load_workspace, save_workspace
from tests.paths import RELEASE_1

pytestmark = pytest.mark.usefixtures("no_held_out_record")

HEART = {"sample": "heart-disease", "row": 11, "costs": "sample"}
MATRIX = b"predicted \\ actual,no,yes\nno,0,9\nyes,1,0\n"


@pytest.fixture
def costs_tab(open_app, monkeypatch):
    monkeypatch.setattr("lazypath.pages.ui.prices.sweep._UNASKED_CELLS", 0)
    return lambda **link: open_app(tab="costs", **link)


def load(app, name, data):
    return app.main.file_uploader[0].set_value([(name, data, "text/plain")]).run()


def test_the_receipt_by_hand(costs_tab):
    words = costs_tab(**HEART, min_node="sqrt").words
    # thal 102.90, ca 100.90, age 1.00, and thalach at its group's discount, 1.00.
    assert "4 tests, for 205.80 in all" in words and "discounted in group B" in words
    assert "Together they cost 323.97" in words
    # Calling all 296 rows ill costs 400 for each of the 159 who are healthy.
    assert f"answering 'disease' there costs {159 * 400 / 296:.2f} per row" in words.replace("&#x27;", "'")


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
def test_every_method_has_a_receipt_and_an_editor(costs_tab, method):
    app = costs_tab(sample="parcels", row=8, costs="sample", method=method)
    assert "The answer took" in app.words and not app.error
    assert app.dataframe[0].value.to_numpy().tolist() == [
        ["Predicted late", "0", "1"],
        ["Predicted on time", "4", "0"],
    ]


def test_published_costs_change_the_label_and_can_be_cleared(costs_tab):
    app = costs_tab(sample="german-credit", row=2)
    plain = app.case
    app.press("Use the sample's costs")
    assert app.trace.label == "bad" and "Costs change the label." in app.words and "Hofmann" in app.words
    app.toggle("prices-min-node").set_value(False).run()
    assert "no cost of a mistake could change the label" in app.words
    assert app.press("Clear the costs").case == plain


def test_a_matrix_and_prices_are_loaded_one_after_the_other(costs_tab):
    app = load(load(costs_tab(), "matrix.csv", MATRIX), "prices.csv", b"test;price\noutlook;2,50\n")
    costs = app.case.setup.costs
    assert (costs.mistakes["no", "yes"], costs.tests["outlook"]) == (9, 2.5)
    assert app.toggle("prices-min-node").value and "for 2.50 in all" in app.words


@pytest.mark.slow
@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"test,price\noutlook,-2", "Row 2 ('outlook'), column 'price' is -2"),
        (b"test,price\noutlook,cheap", "must be a number, not 'cheap'"),
        (b"test,price\noutlook,\nwindy,1", "Row 2 ('outlook'), column 'price' is missing"),
        (b"test,price\noutlok,1", "Did you mean 'outlook'?"),
        (MATRIX.replace(b"yes", b"maybe"), "Unknown class in the cost matrix: 'maybe'"),
        ((RELEASE_1 / "costs-version-1.toml").read_bytes(), "'good'"),
        (b"format_version = 1\n[tests\n", "not valid UTF-8 TOML"),
    ],
)
def test_a_bad_file_is_named_and_changes_nothing(costs_tab, data, message):
    app = load(costs_tab(), "matrix.csv", MATRIX)
    before = app.case
    assert message in load(app, "bad.csv", data).words and app.case == before


def test_the_sweep_has_both_baselines_and_serves_the_next_row_unasked(costs_tab):
    app = costs_tab(sample="parcels", row=8, costs="sample", max_depth=1).press("Try other prices").settle()
    on_time = int((SAMPLES["parcels"].read().y == "on time").sum())
    totals = f"against {on_time:.2f} for testing nothing and"
    assert totals in app.words and "for ignoring the costs" in app.words
    assert totals in app.number_input("row").set_value(9).run().settle().words


def test_a_cost_trees_steps_show_the_cost_table_and_the_pruning(open_app):
    words = open_app(**HEART, method="cost-tree").words
    assert "NodeCost is 63,600: a ClassCost of 63,600" in words
    assert all(f"{name} after" in words for name in ("ClassCost", "ArrCost", "NodeCost"))
    assert "Pruned." in open_app(**HEART, method="cost-tree", step=3).words


def test_multi_cost_steps_are_marked_as_a_reconstruction_and_take_the_blank_branch(open_app):
    day = {"is.outlook": "foggy", "is.humidity": "high"}
    words = open_app(sample="weather", method="multi-cost-tree", guards="false", **day).words
    for each in ("averagegain", "ZTC", "Rmc", "our reconstruction", "No branch for this value"):
        assert each in words


def test_the_ensemble_shows_each_trees_attributes_and_one_receipt(open_app, costs_tab):
    link = {"sample": "parcels", "row": 8, "costs": "sample", "method": "cost-ensemble", "guards": "false"}
    app = open_app(**link)
    assert "Informative attributes." in app.words
    assert all(each.trace.notes[0] in app.words for each in app.trace.members)
    tested = {test.attribute for each in app.trace.members for test in each.trace.path}
    total = sum(SAMPLES["parcels"].costs().tests[name] for name in tested)
    assert f"for {total:.2f} in all" in costs_tab(**link).words


def test_the_early_stop_is_shown_and_goes_into_every_export(open_app):
    app = open_app(sample="german-credit", row=2, tab="export")
    app.toggle("use-costs").set_value(True).run()
    link, python, command = (each.value for each in app.code)
    assert "The walk stops early" in app.words
    assert "min_node=sqrt" in link and "min_node='sqrt'" in python and "--option min_node=sqrt" in command
    assert load_workspace(save_workspace(app.case)).setup.options["min_node"] == "sqrt"
    assert "min_node=sqrt" in report_html(Findings(app.case, app.case.source.read(), app.trace))


def test_an_error_calls_an_option_by_its_label(open_app):
    words = open_app(sample="iris", min_node="few").error[0].value
    assert "“Smallest node”" in words and "min" not in words
