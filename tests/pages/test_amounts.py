"""A target that is an amount, on every page."""

import pytest

from lazypath.core.workspace import load_workspace, save_workspace, to_query
from tests.core.estimators.test_regressor import houses

SAMPLE = "house-prices"
X, Y = houses(150)
FILE = X.assign(price=Y.map("€{:,.0f}".format)).to_csv(index=False).encode()


@pytest.fixture(autouse=True)
def small_forest(monkeypatch):
    monkeypatch.setattr("lazypath.core.algorithms.guided.forest._TREES", 70)


@pytest.mark.slow
def test_the_sample_opens_on_its_amount_with_the_held_out_error(open_app):
    app = open_app(sample=SAMPLE).settle()
    words = app.words
    assert f"price per ping is about NT${round(app.trace.amount, -3):,.0f}" in words
    assert "Recorded in your file: <b>NT$516,000</b>" in words and "lp-amounts" in words
    assert "Always predicting the mean is off by NT$1" in words and not app.error


def test_an_upload_is_cut_as_before_until_the_amount_is_chosen(open_app, no_held_out_record):
    app = open_app().upload("houses.csv", FILE)
    app.selectbox(key="data-target").set_value("price").run()
    assert app.trace.amount is None and len(app.trace.classes) == 3
    app.radio(key="data-amount").set_value("Predict the amount").run()
    assert "price is about €" in app.words
    again = load_workspace(save_workspace(app.case))
    assert again == app.case and again.source.read().amount
    app.radio(key="data-amount").set_value("Cut it into classes").run()
    assert len(app.trace.classes) == 3


def test_a_link_keeps_the_options_of_an_amount(open_app, no_held_out_record):
    app = open_app(sample=SAMPLE)
    app.text_input(key="amount-max_depth").set_value("1").run()
    assert len(app.trace.path) == 1
    assert open_app(**to_query(app.case)).trace == app.trace


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "tab"),
    [
        ("explain", "costs"),
        ("compare", "row"),
        ("lab", "dirty-data"),
        ("learn", "worksheet"),
        ("learn", "publish"),
    ],
)
def test_what_needs_classes_says_so_and_offers_to_cut_the_target(open_app, no_held_out_record, page, tab):
    app = open_app(page, sample=SAMPLE, tab=tab)
    assert "needs classes, and price per ping is an amount." in app.words
    app.press("Cut it into classes").settle()
    assert len(app.trace.classes) == 3 and "needs classes, and" not in app.words and not app.error


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "tab", "words"),
    [
        ("data", "", "Its mean is NT$380,000"),
        ("explain", "evidence", "gave estimates from NT$"),
        ("explain", "what-if", "the estimate runs from NT$"),
        ("explain", "export", "A report to hand on"),
    ],
)
def test_the_other_views_show_the_amount(open_app, no_held_out_record, page, tab, words):
    app = open_app(page, sample=SAMPLE, tab=tab).settle()
    assert words in app.words and not app.error


def test_a_change_that_reaches_a_goal_can_be_tried(open_app, no_held_out_record):
    app = open_app(sample=SAMPLE, row=9, tab="what-if")
    app.number_input(key="what-if-goal").set_value(400_000).run().settle()
    assert "takes the estimate up to NT$400,000" in app.words
    app.button(key="what-if-try-0").click().run()
    assert "The estimate rises from NT$" in app.words and not app.error


def test_the_report_looks_for_the_same_goal(open_app, no_held_out_record, monkeypatch):
    files = {}
    monkeypatch.setattr(
        "lazypath.pages.ui.analyst.export.download", lambda label, make, *_, **__: files.update({label: make})
    )
    monkeypatch.setattr("lazypath.pages.ui.analyst.export.small", lambda view: False)
    app = open_app(sample=SAMPLE, row=9, tab="what-if")
    app.number_input(key="what-if-goal").set_value(5_000_000).run().settle()
    app.session_state["explain-tab"] = "export"
    app.run()
    assert "takes the estimate up to NT$5,000,000" in files["Report (HTML)"]()


def test_all_rows_are_estimated_beside_the_mean(open_app, no_held_out_record):
    app = open_app(sample=SAMPLE, tab="many-rows")
    app.radio(key="many-rows").set_value("all").run().settle()
    assert "Estimated 414 rows" in app.words and "Always predicting the mean" in app.words


@pytest.mark.slow
def test_a_column_of_predicted_amounts_is_explained(open_app):
    scored = X.assign(predicted_price=(Y * 0.9).round(2), price=Y).to_csv(index=False).encode()
    app = open_app(tab="many-rows").upload("scored.csv", scored)
    app.checkbox(key="has-predictions").check().run()
    app.selectbox(key="data-target").set_value("price").run()
    app.radio(key="data-amount").set_value("Predict the amount").run()
    assert app.trace.fidelity and app.trace.amount == round(Y[0] * 0.9, 2) and not app.error
    assert "On the 150 rows with a recorded amount" in app.press("Find a rule for every row").settle().words
