"""Running out of memory gives a message wherever it happens, and the page stays usable."""

import pytest

from lazypath.core.errors import OUT_OF_MEMORY


def too_much(*args, **kwargs):
    return bytes(2**60)


@pytest.mark.parametrize("part", ["frame.table_picker", "explain.tabs.draw"])
def test_while_a_page_or_its_fragment_is_drawn(open_app, monkeypatch, part):
    monkeypatch.setattr(f"lazypath.pages.ui.{part}", too_much)
    assert OUT_OF_MEMORY in open_app(sample="weather", row=1).words


def test_in_a_link_which_leaves_the_sidebar(open_app, monkeypatch, no_held_out_record):
    monkeypatch.setattr("lazypath.core.estimators.trees.C45Classifier.fit", too_much)
    app = open_app(sample="iris", row=1, method="c45", random_state=19)
    assert OUT_OF_MEMORY in app.words and app.case.setup.method != "c45" and app.sidebar.selectbox


def test_in_a_long_job(open_app, monkeypatch):
    monkeypatch.setattr("lazypath.core.predictors.methods.held_out", too_much)
    assert OUT_OF_MEMORY in open_app(sample="weather", row=1, max_depth=7).settle().words


def test_in_a_change_which_is_then_not_made(open_app, monkeypatch, no_held_out_record):
    app = open_app(sample="weather", row=1)
    before = app.case
    monkeypatch.setattr("lazypath.pages.ui.state.open_case", too_much)
    assert OUT_OF_MEMORY in app.upload("mine.csv", b"a,b\n1,x\n2,y\n3,x\n4,y\n").words
    assert app.case == before
