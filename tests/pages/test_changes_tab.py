"""The Overview's Changes tab, and the offer of a column that orders the rows."""

import numpy as np
import pytest

from lazypath.core.workspace import from_query, load_workspace, save_workspace, to_query
from lazypath.core.workspace.script import diff_lines, python_lines
from tests.pages.test_overview import finish, press_typical
from tests.planted import churn, region

pytestmark = pytest.mark.usefixtures("no_held_out_record")


def opened(open_app, name, frame):
    return finish(open_app("overview", tab="changes").upload(name, frame.to_csv(index=False).encode()))


def run_script(app, files, folder):
    for name, frame in files.items():
        frame.to_csv(folder / name, index=False)
    case, names = load_workspace(save_workspace(app.case)), {}
    exec(diff_lines(case, case.source.read()), names)
    return names["diff"]


@pytest.mark.slow
def test_a_link_opens_two_periods_and_leads_to_a_typical_row(open_app):
    app = finish(open_app("overview", sample="dated-loans", tab="changes", at="2026-07-01"))
    assert "before 2026-07-01" in app.words
    assert app.code[0].value == """"purpose" = 'car' AND "home" = 'rent'"""
    assert from_query(to_query(app.case)).at == "2026-07-01"
    finish(app.number_input[-1].set_value(3988).run())
    assert "The answer for row 3,988" in app.words
    finish(app.text_input("at").set_value("2030-01-01").run())
    assert "one period would have no rows" in app.words
    press_typical(finish(app.text_input("at").set_value("").run()))
    assert (app.trace.instance["purpose"], app.trace.instance["home"]) == ("car", "rent")


@pytest.mark.slow
def test_a_table_with_dates_is_offered_a_time_which_reaches_the_script(open_app):
    frame = churn(rows=200)
    frame.insert(0, "day", np.datetime64("2026-01-01") + np.arange(200))
    app = opened(open_app, "days.csv", frame)
    assert "Choose the column that orders the rows" in app.words
    finish(app.selectbox("changes-time").set_value("day").run())
    assert "Nothing changed beyond chance." in app.words
    assert "time='day'" in python_lines(app.case, app.case.source.read())


@pytest.mark.slow
def test_a_newer_file(open_app, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old, new = churn(0, 1_000, inside=0.1), churn(1, 1_000, inside=0.9)
    app = opened(open_app, "old.csv", old)
    finish(
        app.main.file_uploader[0].set_value([("new.csv", new.to_csv(index=False).encode(), "text/csv")]).run()
    )
    assert "rose in 1 segment" in app.words
    assert "rose in 1 segment" in repr(run_script(app, {"old.csv": old, "new.csv": new}, tmp_path))
    press_typical(app)
    assert app.case.instance.second
    assert region(new)[app.case.instance.row]


@pytest.mark.slow
def test_another_models_predictions(open_app, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = churn(rows=400)
    frame.insert(0, "predicted", np.where(frame["usage"] > 0.9, "yes", "no"))
    frame.insert(0, "rival", np.where(region(frame), "yes", frame["predicted"]))
    app = opened(open_app, "both.csv", frame)
    app.selectbox("against").set_value("models").run()
    finish(app.selectbox("new-predictions").set_value("rival").run())
    found = run_script(app, {"both.csv": frame}, tmp_path)
    assert found.new.name == "the column 'rival'"
    assert repr(found).splitlines()[1] in app.words
