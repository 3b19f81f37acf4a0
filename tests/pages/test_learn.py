"""The Learn page."""

import pytest

from lazypath.core.estimators import Setup
from lazypath.core.workspace import Case

LESSONS = ["lazy", "hellinger", "imbalance", "backtracking", "many-values", "nearest", "prices", "pure"]


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_answers_at_both_ends_of_every_slider(open_app, lesson):
    app = open_app("learn", tab=lesson)
    for end in (0, -1):
        for slider in app.main.slider:
            app.slider(slider.key).set_value((slider.min, slider.max)[end]).run()
        for slider in app.main.select_slider:
            app.select_slider(slider.key).set_value(int(slider.options[end])).run()
        assert not app.error and "Try this." in app.words


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lessons_link_keeps_the_visitors_own_table(open_app, no_held_out_record, lesson):
    app = open_app("learn", tab=lesson).upload("mine.csv", b"size,kind\n1,a\n2,a\n3,b\n4,b\n")
    app.main.button[-1].click().run()
    assert "Predicted from similar rows" in app.words and app.case.source.name != "mine.csv"
    assert "mine.csv" in app.selectbox("table").options


def test_counts_of_one_class_get_a_message_and_can_be_mended(open_app):
    app = open_app("learn", tab="hellinger")
    for branch in ("rainy", "sunny"):
        app.number_input(f"hand-{branch}-no").set_value(0).run()
    assert "Both classes need a row" in app.words
    app.number_input("hand-sunny-no").set_value(1).run()
    assert not app.error and "Split_H is" in app.words


def test_a_large_table_is_offered_a_small_one_for_its_worksheet(open_app):
    app = open_app("learn", tab="worksheet", sample="iris")
    assert "too many to work by hand" in app.words
    app.press("Use the weather table").number_input("sheet-row").set_value(3).run()
    app.selectbox("sheet-criterion").set_value("gini").run()
    assert (app.case.instance.row, app.case.setup) == (2, Case.suggested("weather").setup)
    assert len(app.main.get("download_button")) == 2 and "Gini" in app.get("iframe")[0].proto.srcdoc
    assert app.press("Open this case in Explain").case.setup == Setup.named("gini")


def typed(app, label):
    return next(each for each in app.text_input if each.label == label)


@pytest.mark.parametrize(
    ("tab", "label"), [("publish", "Rows"), ("publish", "Title of the lesson"), ("worksheet", "Title")]
)
def test_an_entry_stays_with_its_table(open_app, tab, label):
    app = typed(open_app("learn", tab=tab, sample="parcels"), label).set_value("20").run()
    assert typed(app.selectbox("table").set_value("weather").run(), label).value == ""
    assert typed(app.selectbox("table").set_value("parcels").run(), label).value == "20"


def test_a_lesson_is_published_from_the_export_tab(open_app, no_held_out_record):
    app = (
        open_app(sample="parcels", tab="export").press("Publish a lesson").switch_page("pages/learn.py").run()
    )
    assert "There is no row 30" in typed(app, "Rows").set_value("1-30").run().words
    typed(app, "Rows").set_value("1-3").run().press("Make the lesson").settle()
    assert "It contains 3 of the 24 rows in full" in app.words
    assert app.get("download_button")[0].proto.label.startswith("Download the lesson")
