import json
import sys

import joblib
import pytest
from sklearn.tree import DecisionTreeClassifier

from lazypath.core.data.reading import ReadOptions
from lazypath.core.workspace import from_query, load_workspace, save_workspace, to_query
from tests.awkward_model import awkward
from tests.planted import churn
from tests.scored import SCORED, save_files

pytestmark = pytest.mark.usefixtures("no_held_out_record")


@pytest.mark.slow
def test_a_scored_file_is_offered_and_its_threshold_is_kept(open_app):
    app = open_app().upload("scored.csv", SCORED.to_csv(index=False).encode())
    assert "looks like a model's predictions" in app.words
    app.press("My table has a model's predictions")
    assert "Your model predicts" in app.words and app.trace.label == "default"
    app.number_input("threshold").set_value(0.7).run()
    assert app.trace.label == "repaid" and load_workspace(save_workspace(app.case)) == app.case
    app.checkbox("has-predictions").uncheck().run()
    assert app.trace.fidelity is None and "predicted risk" not in app.trace.instance


def test_a_link_keeps_the_threshold(open_app):
    app = open_app(sample="scored-loans", row=1)
    app.number_input("threshold").set_value(0.7).run()
    assert from_query(to_query(app.case)).source.options.threshold == 0.7


def test_what_if_is_off_without_a_model_and_says_why(open_app):
    assert "What if is off" in open_app(sample="scored-loans", tab="what-if").words


@pytest.mark.slow
def test_the_app_explains_the_model_that_it_was_started_with(open_app, tmp_path, monkeypatch):
    save_files(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setenv("LAZYPATH_OPEN", str(tmp_path / "open.csv"))
    monkeypatch.setenv("LAZYPATH_MODEL", str(tmp_path / "model.joblib"))
    for tab in ("evidence", "many-rows", "export", "what-if"):
        app = open_app(tab=tab).settle()
        assert app.trace.fidelity.called and not app.error
    assert "What would change the label?" in app.words
    assert not open_app("data").error
    saved = save_workspace(app.case)
    assert open_app(sample="iris").upload("saved.lazypath", saved).trace.fidelity.called
    monkeypatch.delenv("LAZYPATH_MODEL")
    app = open_app(sample="iris").upload("saved.lazypath", saved)
    assert app.trace.fidelity is None and "never holds a model" in app.words


def launch(monkeypatch, folder, file, model=True, **options):
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setenv("LAZYPATH_OPEN", str(folder / file))
    monkeypatch.setenv("LAZYPATH_MODEL", str(folder / "model.joblib") if model else "")
    monkeypatch.setenv("LAZYPATH_READ", json.dumps(ReadOptions(**options).to_dict()))


def test_a_threshold_waits_for_its_class(open_app, tmp_path, monkeypatch):
    save_files(tmp_path)
    launch(monkeypatch, tmp_path, "known.csv")
    app = open_app()
    app.number_input("threshold").set_value(0.01).run()
    assert "not clear to which" in app.words and app.case.source.options.threshold is None
    app.selectbox("pos-label").select("default").run()
    app.number_input("threshold").set_value(0.01).run()
    assert (app.trace.label, app.trace.fidelity.positive) == ("default", "default")
    assert load_workspace(save_workspace(app.case)).source.options.pos_label == "default"


def test_the_app_starts_with_the_flags_of_the_command(open_app, tmp_path, monkeypatch):
    save_files(tmp_path)
    launch(monkeypatch, tmp_path, "scored.csv", False, predictions="predicted risk", threshold=0.7)
    assert open_app().trace.fidelity.threshold == 0.7


def test_scores_are_an_amount_until_they_get_a_threshold(open_app, tmp_path, monkeypatch):
    points = (SCORED["predicted risk"] * 900).round()
    SCORED.assign(**{"predicted risk": points}).to_csv(tmp_path / "points.csv", index=False)
    launch(monkeypatch, tmp_path, "points.csv", False, predictions="predicted risk")
    app = open_app()
    assert app.trace.amount == points[0] and "outcome" not in app.trace.instance
    app.number_input("threshold").set_value(100).run()
    assert (app.trace.label, app.trace.recorded) == ("default", "repaid")


def test_numbered_classes_are_named_in_the_sidebar(open_app, tmp_path, monkeypatch):
    rows = SCORED[["age", "income"]].fillna(0)
    joblib.dump(DecisionTreeClassifier().fit(rows, rows.index % 2), tmp_path / "model.joblib")
    rows.to_csv(tmp_path / "rows.csv", index=False)
    launch(monkeypatch, tmp_path, "rows.csv")
    app = open_app()
    app.text_input("classes").set_value("even, odd").run()
    assert app.trace.label == "even" and app.selectbox("pos-label").value == "odd"


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_the_label_is_the_models_whatever_the_columns_hold(open_app, tmp_path, monkeypatch, seed):
    made = awkward(seed, tmp_path)
    launch(monkeypatch, tmp_path, "rows.csv")
    for row, label in enumerate(made.labels(made.texts[:4])):
        app = open_app(own=0, row=row + 1)
        assert (app.case.instance.row, app.trace.label) == (row, label)


def test_a_scored_file_opens_at_its_first_row_that_has_a_prediction(open_app, tmp_path, monkeypatch):
    SCORED.assign(risk=SCORED["predicted risk"][2:]).to_csv(tmp_path / "gaps.csv", index=False)
    launch(monkeypatch, tmp_path, "gaps.csv", False, predictions="risk")
    assert open_app().case.instance.row == 2


def test_a_model_goes_on_without_a_column_that_the_new_file_lacks(open_app, tmp_path, monkeypatch):
    rows = churn(rows=200)[["age", "usage", "left"]]
    rows.to_csv(tmp_path / "old.csv", index=False)
    model = DecisionTreeClassifier(max_depth=2, random_state=0).fit(rows[["age", "usage"]], rows["left"])
    joblib.dump(model, tmp_path / "model.joblib")
    launch(monkeypatch, tmp_path, "old.csv")
    new = rows.head(40).assign(age=rows["age"] * 365).to_csv(index=False).encode()
    app = open_app(tab="many-rows")
    app.main.file_uploader[0].set_value(("new.csv", new, "text/csv")).run().settle()
    assert "never seen" in app.words and "Labelled 40 rows" not in app.words
    app.multiselect("second-ignore").select("age").run().settle()
    assert "Labelled 40 rows" in app.words and app.trace.instance["age"] is None
    assert load_workspace(save_workspace(app.case)).second.options.ignore == ("age",)
