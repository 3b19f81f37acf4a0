"""No table takes the place of another, whatever their names are."""

import pytest

from lazypath.core.workspace import Case, Source, save_workspace
from lazypath.pages.ui import internals

from .test_entries import ODD, ROWS, box, csv, edit

pytestmark = pytest.mark.usefixtures("no_held_out_record")


def choose(app, title):
    """AppTest's select box takes a key, and the visitor sees a title."""
    titles = app.session_state["visit"].tables.titles()
    return box(app, "Table").set_value(next(key for key in titles if titles[key] == title)).run()


def own_titles(app):
    return list(app.session_state["visit"].tables.titles().values())


def first_size(app):
    return app.case.source.read().frame["size"][0]


@pytest.fixture
def edited(open_app):
    app = open_app("data").upload("mine.csv", csv(ROWS)).toggle("edit-cells").set_value(True).run()
    return edit(app, 0, 0, "1", "7")


@pytest.fixture
def go_back(monkeypatch):
    def went(app, address):
        app.query_params = dict(address)
        with monkeypatch.context() as patch:
            patch.setattr(internals, "went_back", lambda: True)
            return app.run()

    return went


def test_a_workspace_leaves_the_edits_of_a_table_with_its_name(edited):
    saved = save_workspace(edited.case)
    edit(edited, 0, 0, "1", "9").upload("old.lazypath", saved)
    assert first_size(edited) == 7
    assert own_titles(edited) == ["mine.csv", "mine.csv (edited)", "mine.csv (edited) (2)"]
    assert first_size(choose(edited, "mine.csv (edited)")) == 9


def test_undo_leaves_a_newer_upload_with_the_same_name(edited):
    choose(edited.upload("mine.csv", csv(ODD)), "mine.csv (edited)").press("Undo these edits")
    assert edited.case.source.data == csv(ROWS) and own_titles(edited) == ["mine.csv", "mine.csv (2)"]
    assert choose(edited, "mine.csv (2)").case.source.data == csv(ODD)


def test_undo_leaves_later_work_on_the_original(edited):
    box(choose(edited, "mine.csv"), "Column to predict").set_value("colour").run()
    assert choose(edited, "mine.csv (edited)").press("Undo these edits").case.source.read().target == "ok"
    assert choose(edited, "mine.csv").case.source.read().target == "colour"


def test_a_workspace_on_a_sample_leaves_the_visitors_costs(open_app):
    app = edit(open_app(tab="costs"), 1, 0, "Price", "3")
    assert app.upload("w.lazypath", save_workspace(Case(Source("weather")))).case.setup.costs is None
    assert box(app, "Table").set_value("weather").run().case.setup.costs.tests == {"outlook": 3}


def test_the_same_cells_twice_are_one_table(open_app):
    app = open_app("data")
    for rows in (ROWS, ROWS, ODD):
        app.text_area("pasted").set_value(csv(rows).decode())
        app.press("Open these cells")
    assert own_titles(app) == ["Pasted cells", "Pasted cells (2)"]


@pytest.mark.slow
def test_a_lesson_leaves_the_visitors_costs(open_app, go_back):
    app = edit(open_app(sample="heart-disease", row=11, costs="sample", tab="costs"), 1, 0, "Price", "9")
    mine = app.case.setup.costs
    app.session_state["lesson"] = "prices"
    app.switch_page("pages/learn.py").run().slider("worth-miss").set_value(900).run()
    app.press("Open this case in Explain").switch_page("pages/explain.py").run()
    lessons, address = app.case.setup.costs, dict(app.query_params)
    assert 900 in lessons.mistakes.values() and "your own." not in app.words
    assert box(app, "Table").set_value("heart-disease").run().case.setup.costs == mine
    assert not own_titles(app)
    assert go_back(app, address).case.setup.costs == lessons
    assert box(app, "Table").set_value("heart-disease").run().case.setup.costs == mine


@pytest.mark.slow
@pytest.mark.parametrize("upload", [False, True])
def test_back_keeps_the_edits_until_the_original_is_chosen(open_app, go_back, upload):
    app = open_app("data").upload("mine.csv", csv(ROWS)) if upload else open_app("data")
    before, original = dict(app.query_params), app.case.source
    edit(app.toggle("edit-cells").set_value(True).run(), 0, 0, "2", "pink")
    assert go_back(app, before).case.source.original == original
    chosen = dict(box(app, "Table").set_value(original.identity or original.name).run().query_params)
    assert go_back(app, before).case.source.original == original
    assert go_back(app, chosen).case.source == original
    go_back(app, before).press("Undo these edits")
    assert go_back(app, before).case.source == original and "no longer open" not in app.words
