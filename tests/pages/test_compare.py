"""The Compare page."""

import json

import pytest

from lazypath.core.criteria import CRITERIA
from lazypath.core.estimators import METHODS
from tests.tables import CLASS_SAMPLES


def compare_with(app, *names):
    return app.main.multiselect[0].set_value(list(names)).run()


def test_it_opens_on_two_criteria_and_offers_a_row_where_they_part(open_app):
    app = open_app("compare").settle()
    assert "Both predict play = no." in app.words and "never diverge" in app.words
    app.press("Open row 3, where they diverge")
    assert "The paths diverge at step" in app.words and "Row 3 was left out of training" in app.words


def test_the_search_says_so_when_two_choices_never_part(open_app):
    app = open_app("compare", sample="weather", row=1, criterion="info-gain")
    assert "They do not diverge on the next 13 rows" in compare_with(app, "lazydt").settle().words


@pytest.mark.slow
@pytest.mark.parametrize("sample", CLASS_SAMPLES)
def test_every_sample_fills_the_first_two_tabs(open_app, sample):
    app = compare_with(open_app("compare", sample=sample), "gini", "c45", "local-ldtree")
    assert "Where did each end?" in app.words and "Local-LDtree" in app.words and not app.error
    assert "The whole tree built" in open_app("compare", sample=sample, tab="tree").settle().words


@pytest.mark.slow
@pytest.mark.parametrize("name", [*CRITERIA, *METHODS])
def test_every_criterion_and_method_fills_all_three_tabs(open_app, name):
    link = {
        "sample": "parcels",
        "row": 14,
        "costs": "sample",
        "method" if name in METHODS else "criterion": name,
    }
    for tab, words in {
        "row": "Expected mistakes",
        "tree": "The whole tree built",
        "all": "Total cost",
    }.items():
        app = open_app("compare", tab=tab, **link).settle()
        assert words in app.words and not app.error


def test_the_ranks_open_where_the_paths_part_and_follow_the_chosen_step(open_app):
    app = open_app("compare", sample="parcels", row=14)
    assert "#1 · 0.9544 ✓" in app.words and "tested above" in app.words
    app.pills[0].set_value(0).run()
    assert "tested above" not in app.words


def test_rivals_share_the_options_and_travel_in_the_link(open_app):
    app = compare_with(open_app("compare", sample="iris", row=51, numeric="width", bins=3), "gini", "c45")
    assert "Gini (bins = 3; numbers = Bins of equal width)" in app.words
    assert len(json.loads(app.query_params["rivals"])) == 2
    assert open_app("compare", **app.query_params).main.multiselect[0].value == ["gini", "c45"]


def test_without_a_rival_the_page_asks_for_one(open_app):
    app = compare_with(open_app("compare"))
    assert "Choose a criterion or a method" in app.info[0].value and "predict" not in app.words


def test_another_tree_can_be_chosen_and_folded(open_app):
    app = open_app("compare", sample="heart-disease", row=11, tab="tree").settle()
    app.selectbox("whole-tree").set_value("c45").run().settle()
    assert "after pruning" in app.words
    sizes = []
    for detail in ("Route only", "More"):
        app.segmented_control("tree-detail").set_value(detail).run()
        sizes.append(app.get("graphviz_chart")[0].proto.spec.count("->"))
    assert sizes[0] < sizes[1]


def test_all_rows_lists_only_the_rows_whose_labels_differ(open_app):
    app = open_app("compare", sample="hepatitis", tab="all").settle()
    listed = app.dataframe[0].value
    assert (listed["Hellinger"] != listed["Information gain"]).all()
    assert f"disagree on {len(listed)}." in app.words and "Total cost" not in app.words


def test_an_uploads_names_stay_text(open_app):
    rows = "".join(f"{n},<u>{n % 3}</u>,{'<i>a</i>' if n % 4 else '*b*'}\n" for n in range(30))
    app = open_app("compare").upload("mine.csv", f"size,<em>x,class\n{rows}".encode())
    for tab in ("row", "tree", "all"):
        app.session_state["explain-tab"] = tab
        drawn = "".join(each.proto.body for each in app.run().settle().get("html"))
        assert "&lt;i&gt;a" in drawn or tab == "all"
        assert not any(tag in drawn for tag in ("<u>", "<i>a", "<em>"))


def test_a_rival_that_is_chosen_in_the_sidebar_changes_places_with_the_method(open_app):
    app = compare_with(open_app("compare", sample="weather", criterion="hellinger"), "info-gain", "gini")
    app.radio("method").set_value("info-gain").run()
    assert app.main.multiselect[0].value == ["hellinger", "gini"]


def test_nothing_is_told_while_the_class_guesses(open_app):
    app = open_app("compare", guess=1)
    assert "play = no" not in app.words and not app.tabs
    assert "play = no" in app.press("Show the comparison").words and "guess" not in app.query_params
