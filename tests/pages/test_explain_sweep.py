"""Every method and criterion on every sample and on odd tables: a right answer or a clear message."""

import pytest

from lazypath.core.criteria import CRITERIA
from lazypath.core.estimators import METHODS
from lazypath.core.report.path.facts import Facts
from lazypath.core.samples import SAMPLES
from tests.tables import CLASS_SAMPLES

CHOICES = [*CRITERIA, *METHODS]


def csv(header, rows):
    return "\n".join([header, *rows, ""]).encode()


def two_groups(low, high):
    return csv("x,kind", [f"{low * n!r},a" for n in range(1, 13)] + [f"{high * n!r},b" for n in range(1, 13)])


# Each table, and the label that its sixth row must get.
ODD = {
    "an empty column": (csv("void,colour,kind", [",red,a"] * 12 + [",blue,b"] * 14), "a"),
    "identical rows": (csv("size,colour,kind", ["1,red,b"] * 3 + ["1,red,a"] * 9), "a"),
    "a class with one row": (csv("colour,kind", ["red,a"] * 12 + ["blue,b"] * 14 + ["green,c"]), "a"),
    "a row of blanks": (
        csv("size,colour,kind", ["1,red,b"] * 5 + [",,a"] + ["1,red,b"] * 9 + ["2,blue,a"] * 3),
        "b",
    ),
    "huge numbers": (two_groups(-1e300, 1e300), "a"),
    "tiny numbers": (two_groups(-1e-300, 1e-300), "a"),
}


def each_choice(app):
    """Choose each in the sidebar."""
    app.radio(key="method").set_value("more").run()
    for name in CHOICES:
        app.selectbox(key="any-method").set_value(name).run()
        yield name


def assert_explained(app, name):
    setup, trace = app.case.setup, app.trace
    assert not app.error, (name, app.error[0].value)
    assert (setup.method or setup.options.get("criterion", "hellinger")) == name
    # Where the label says little, the chance of the class of interest is the answer.
    named = trace.risk.label if Facts(trace).risk_leads else trace.label_name
    assert f"{trace.target} is '{named}'" in app.words
    assert app.players
    return trace


@pytest.mark.slow
@pytest.mark.parametrize("sample", [name for name in CLASS_SAMPLES if not SAMPLES[name].predictions])
def test_every_choice_explains_every_sample(open_app, sample, no_held_out_record):
    app = open_app(sample=sample)
    for name in each_choice(app):
        assert_explained(app, name)


@pytest.mark.slow
@pytest.mark.parametrize("table", ODD)
def test_every_choice_explains_an_odd_table(open_app, table, no_held_out_record):
    data, label = ODD[table]
    app = open_app().upload("odd.csv", data)
    assert app.case.source.name == "odd.csv"
    app.number_input(key="row").set_value(6).run()
    for name in each_choice(app):
        assert assert_explained(app, name).label == label, name


@pytest.mark.slow
@pytest.mark.parametrize("table", ODD)
def test_an_odd_table_gets_its_held_out_record_and_its_neighbours(open_app, table):
    app = open_app().upload("odd.csv", ODD[table][0])
    app.radio(key="method").set_value("more").run()
    app.selectbox(key="any-method").set_value("auto").run()
    app.session_state["explain-tab"] = "neighbours"
    app.run().settle()
    assert "On held-out rows" in app.words and "What they changed" in app.words


def test_two_rows_can_be_opened_with_every_choice(open_app, no_held_out_record):
    app = open_app().upload("two.csv", csv("size,kind", ["1,a", "2,b"]))
    assert app.case.source.name == "two.csv"
    for name in each_choice(app):
        assert assert_explained(app, name).label in ("a", "b")
