"""What the user entered is neither lost nor changed. The cases that need a browser are in tests/browser."""

import json

import pandas as pd
import pytest
from streamlit.proto.WidgetStates_pb2 import WidgetStates

from lazypath.core.workspace import load_workspace, python_lines, save_workspace
from lazypath.pages.ui import internals
from tests.core.data.reading.support import workbook

pytestmark = pytest.mark.usefixtures("no_held_out_record")

HEAD = ["id", "size", "colour", "ok"]
ROWS = [[f"P-{100 + n}", n, ("red", "blue")[n % 2], "yes" if n > 5 else "no"] for n in range(12)]
ODD = [*ROWS[:-1], [*ROWS[-1][:-1], "Y"]]
EMPTY_GRID = {"edited_rows": {}, "added_rows": [], "deleted_rows": []}


def csv(rows):
    return pd.DataFrame(rows, columns=HEAD).to_csv(index=False).encode()


def box(app, label):
    return next(each for each in app.selectbox if each.label == label)


def edit(app, grid, row, column, text):
    """As the browser reports a grid's changed cell."""
    states = WidgetStates()
    states.CopyFrom(app._tree.get_widget_states())
    edits = {**EMPTY_GRID, "edited_rows": {row: {column: text}}}
    for place, each in reversed(list(enumerate(states.widgets))):
        if each.id == app.dataframe[grid].proto.id:
            del states.widgets[place]
    states.widgets.add(id=app.dataframe[grid].proto.id, string_value=json.dumps(edits))
    return app._run(states)


def merge(app, names, name):
    next(each for each in app.multiselect if each.label == "Classes to merge or drop").set_value(names).run()
    next(each for each in app.text_input if each.label == "Their new name").set_value(name)
    return app.press("Merge")


def classes(app):
    return sorted(app.case.source.read().y.unique())


@pytest.fixture
def book(open_app):
    data = workbook(First=[HEAD, *ODD], Second=[HEAD, *ROWS])
    app = open_app("data").upload("book.xlsx", data)
    return app.toggle("edit-cells").set_value(True).run()


def test_a_late_browsers_values_change_nothing(open_app):
    app = open_app(sample="weather", row=1, tab="what-if").settle()
    app.number_input("row").set_value(6)
    late = app._tree.get_widget_states()
    for _ in range(3):
        app._run(late)
    assert app.case.instance.row == 5 and not app.session_state["what-if"].changes


def test_every_upload_stays_in_the_list(open_app):
    app = open_app().upload("first.csv", csv(ROWS))
    late = app.number_input("row").set_value(4).run()._tree.get_widget_states()
    app.upload("second.csv", csv(ODD))._run(late).press("Looks right")
    assert not app.error and app.case.source.name == "second.csv"
    box(app, "Table").set_value("file:first.csv").run()
    assert (app.case.source.name, app.case.instance.row) == ("first.csv", 3)


def test_the_oldest_of_too_many_tables_is_closed_by_name(open_app, monkeypatch):
    monkeypatch.setattr("lazypath.pages.ui.state._MOST_OWN", 1)
    assert "first.csv was closed" in open_app().upload("first.csv", csv(ROWS)).upload("b.csv", csv(ODD)).words


def test_the_address_of_an_upload_says_why_it_is_gone(open_app):
    address = open_app().upload("mine.csv", csv(ROWS)).query_params
    assert "Your own table is no longer open" in open_app(**address).words


def test_a_price_outlasts_the_switch_and_another_table(open_app):
    app = edit(open_app(tab="costs"), 1, 0, "Price", "2,5")
    assert app.case.setup.costs.tests == {"outlook": 2.5}
    assert app.toggle("use-costs").set_value(False).run().case.setup.costs is None
    box(app, "Table").set_value("iris").run()
    box(app, "Table").set_value("weather").run()
    assert app.toggle("use-costs").set_value(True).run().case.setup.costs.tests == {"outlook": 2.5}


def test_an_edit_of_one_cost_grid_leaves_the_other_its_key(open_app):
    app = open_app(tab="costs")
    keys = [grid.proto.id for grid in app.dataframe[:2]]
    edit(edit(app, 1, 0, "Price", "3"), 1, 0, "Price", "4")
    assert [grid.proto.id for grid in app.dataframe[:2]] == keys
    assert app.press("Clear the costs").dataframe[1].proto.id != keys[1]


def test_a_price_that_could_mean_two_things_is_refused(open_app):
    app = edit(open_app(tab="costs"), 1, 0, "Price", "1,250")
    assert "could be 1250 or 1.250" in app.words and app.case.setup.costs is None


@pytest.mark.slow
def test_own_costs_outlast_a_suggestion_and_a_change_of_target(open_app):
    app = edit(open_app(sample="heart-disease", row=11, costs="sample", tab="costs"), 1, 0, "Price", "9")
    costs = app.case.setup.costs
    app.button_group("suggestion").set_value("Costs change the label").run()
    assert app.case.instance.row == 52 and app.case.setup.costs == costs and costs.tests["age"] == 9
    assert not box(app, "Column to predict").set_value("sex").run().case.setup.costs.mistakes
    assert box(app, "Column to predict").set_value("diagnosis").run().case.setup.costs == costs


def test_benefit_switches_the_samples_prices_on(open_app):
    app = open_app(sample="heart-disease").radio("method").set_value("benefit").run()
    assert app.case.setup.costs == app.case.source.sample.costs()


def test_a_merge_comes_back_with_its_sheet_and_its_target(book):
    assert classes(merge(book, ["Y"], "yes")) == ["no", "yes"]
    assert not box(book, "Sheet").set_value("Second").run().error
    assert classes(box(book, "Sheet").set_value("First").run()) == ["no", "yes"]
    assert classes(box(book, "Column to predict").set_value("colour").run()) == ["blue", "red"]
    assert classes(box(book, "Column to predict").set_value("ok").run()) == ["no", "yes"]


def test_a_merged_class_can_be_corrected_in_its_cell(book):
    edit(merge(book, ["Y"], "yes"), 0, 11, "3", "yes")
    assert not book.error and "Y" not in set(book.case.source.read().all_columns["ok"])
    assert classes(book.press("Undo these edits")) == ["no", "yes"]


def test_an_edited_workbook_keeps_its_sheets_and_its_undo(book):
    edit(book, 0, 0, "1", "2,5")
    box(book, "Column to predict").set_value("colour").run()
    box(book, "Sheet").set_value("Second").run()
    table = box(book, "Sheet").set_value("First").run().case.source.read()
    assert (table.target, table.frame["size"][0]) == ("colour", 2.5)
    table = book.press("Undo these edits").case.source.read()
    assert (table.target, table.frame["size"][0], table.sheets) == ("colour", 0, ("First", "Second"))


def test_an_id_is_found_in_any_letter_case(open_app):
    app = open_app().upload("mine.csv", csv(ROWS))
    box(app, "Column that identifies a row").set_value("id").run()
    assert app.text_input("row-id").set_value("p-108").run().case.instance.row == 8


def test_the_lab_keeps_its_files_and_marks_an_old_result(open_app):
    app = open_app("lab")
    app.button_group("study").set_value("own").run()
    app.main.file_uploader[0].set_value([("mine.csv", csv(ROWS), "text/csv")]).run()
    app.switch_page("pages/data.py").run().switch_page("pages/lab.py").run()
    assert app.multiselect("trial-tables").value == ["open table", "added:mine.csv"]
    app.multiselect("trial-methods").set_value(["id3"])
    assert "out of date" not in app.press("Cross-validate").words
    assert "Continue" in [each.label for each in app.press("Stop").run().button]
    assert "out of date. It is for Weather and mine.csv" in box(app, "Table").set_value("iris").run().words


@pytest.mark.parametrize("page", ["learn", "compare", "data", "lab"])
def test_a_presentation_can_be_left_from_every_page(open_app, page):
    assert "present" not in open_app(page, present=1).press("Leave").query_params


def test_a_change_opens_as_it_was_computed(open_app):
    app = open_app(sample="weather", row=2, tab="what-if").settle()
    box(app, "outlook").set_value("rainy").run()
    assert "The label changes from no to yes" in app.words
    app.press("Explain this as a new row")
    assert (
        app.trace.label == "yes" and "Row 2 was left out" in app.words and "changed from a row" in app.words
    )
    assert open_app(**app.query_params).case == app.case == load_workspace(save_workspace(app.case))
    script = {}
    exec(python_lines(app.case, app.case.source.read()), script)
    assert script["trace"].label == "yes"


def test_a_typed_row_names_its_twin_and_can_leave_it_out(open_app):
    day = {"is.outlook": "sunny", "is.temperature": "hot", "is.humidity": "high", "is.windy": "TRUE"}
    app = open_app(sample="weather", **day)
    assert "Row 2 of the table has exactly these values" in app.words
    assert app.press("Leave it out of training").trace.rule == open_app(sample="weather", row=2).trace.rule
    assert "exactly these values" not in app.words
    assert "exactly these values" not in open_app(sample="weather").words


def test_a_fold_that_was_left_out_is_explained(open_app):
    assert "one fold of the cross-validation" in open_app(sample="iris", row=3, leave_out="3-40-90").words


def test_every_internal_of_streamlit_is_there_and_a_missing_one_is_survived(open_app, monkeypatch):
    monkeypatch.setattr(internals, "_lost", set())
    monkeypatch.setattr(internals, "close_when_left", lambda: None)  # AppTest has no server
    open_app().upload("mine.csv", csv(ROWS)).number_input("row").set_value(2).run()
    assert not internals._lost
    monkeypatch.setattr(internals, "_context", object)
    assert (
        open_app().upload("mine.csv", csv(ROWS)).number_input("row").set_value(2).run().case.instance.row == 1
    )
    assert {"follow the Back button", "free the memory of an upload"} <= internals._lost
