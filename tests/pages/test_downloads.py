"""The app's files name other rows' rare values only if the visitor asks for that."""

import pytest

from tests.private_people import found_in, people

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_held_out_record")]


@pytest.fixture
def files(monkeypatch):
    """What each download button would make, by its label."""
    made = {}
    for module in ("analyst.export", "overview.tabs"):
        monkeypatch.setattr(
            f"lazypath.pages.ui.{module}.download", lambda label, make, *_, **__: made.update({label: make})
        )
    monkeypatch.setattr("lazypath.pages.ui.analyst.export.small", lambda view: False)
    return made


def on_export(app, tabs):
    app.upload("people.csv", people().to_csv(index=False).encode())
    app.session_state[tabs] = "export"
    app.run()
    while app.get("progress"):
        app.settle()
    return app


def tick(app, start):
    (box,) = [each for each in app.checkbox if each.label.startswith(start)]
    assert not box.value
    box.check().run()


def test_the_files_of_an_explanation(open_app, files):
    app = on_export(open_app(), "explain-tab")
    for label in ("Report (HTML)", "Trace (JSON)"):
        assert not found_in(files[label]())
    tick(app, "List other rows")
    for label in ("Report (HTML)", "Trace (JSON)"):
        assert "7654321" in found_in(files[label]())


def test_the_files_of_an_overview(open_app, files):
    app = on_export(open_app("overview"), "overview-tab")
    assert "is typical" not in files["Report (HTML)"]()
    tick(app, "Name typical rows")
    assert "is typical" in files["Report (HTML)"]()
