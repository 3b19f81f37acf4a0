"""The Ranking tab, and the risk and reasons in the verdict."""

import json

import pytest

from lazypath.pages.ui.view import View


@pytest.mark.usefixtures("no_held_out_record")
def test_the_verdict_does_not_wait_for_the_percentile(open_app):
    app = open_app(sample="subscribers")
    assert "chance that outcome is 'left'" in app.words
    assert "What makes 'left' more likely" in app.words
    assert "higher than" not in app.words
    assert not View(app.case, app.session_state["visit"].store).predictor.has_table_scores


def test_the_cheapest_threshold_is_marked_and_can_be_used(open_app):
    link = {"sample": "heart-disease", "row": 1, "method": "hddt", "max_depth": 2, "costs": "sample"}
    app = open_app(**link, tab="flagged").settle()
    assert "No threshold is set. The cheapest choice on these rows is a threshold of" in app.words
    app.press("Use the cheapest threshold").settle()
    assert "in use, and cheapest" in app.words
    assert "This overrules the cost matrix." in app.words
    assert "On held-out rows, this threshold catches" in app.words
    assert app.dataframe[-1].value["Score"].is_monotonic_decreasing


def test_a_share_replaces_the_threshold_and_travels_in_the_link(open_app):
    app = open_app(sample="scored-loans", row=6, tab="flagged", read='{"threshold":0.3}')
    app.number_input("flagged-top").set_value(5).run()
    assert (app.case.source.options.top, app.case.source.options.threshold) == (0.05, None)
    assert "The top 5% of rows get 'default'" in app.words
    link = {name: value if isinstance(value, str) else value[0] for name, value in app.query_params.items()}
    assert json.loads(link["read"])["top"] == 0.05
    assert open_app(**link).trace == app.trace


@pytest.mark.slow
@pytest.mark.usefixtures("no_held_out_record")
@pytest.mark.parametrize(
    ("sample", "words"), [("iris", "Choose the class"), ("house-prices", "highest estimates")]
)
def test_many_classes_and_amounts_can_be_ranked_too(open_app, sample, words):
    assert words in open_app(sample=sample, tab="flagged").settle().words
