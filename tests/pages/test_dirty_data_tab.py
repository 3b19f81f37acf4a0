"""The Lab page's Dirty data tab."""

import pytest

from lazypath.core import clean
from lazypath.core.data.export import to_csv_bytes, to_excel_bytes
from lazypath.core.report.cleaning import wording as report
from lazypath.core.samples import SAMPLES
from lazypath.pages.ui.cache import SHARED

TOWNS = b"zip,**city**,size,late\n" + b"".join(
    b"%s,%s,%d,%s\n" % (b"N1" if row < 6 else b"M2", city, row % 3, b"yes" if row < 6 else b"no")
    for row, city in enumerate([b"London", b"<b>Leeds", *[b"London"] * 4, *[b"York"] * 6])
)


@pytest.fixture
def lab(open_app):
    """`lab("iris")` opens the tab, with few repeats."""

    def opened(sample):
        app = open_app("lab", sample=sample, tab="dirty-data")
        return app.number_input("cleaning-repeats").set_value(3).run().settle()

    return opened


def choose(app, **values):
    for key, value in values.items():
        app.session_state[f"cleaning-{key}"] = value
    return app.run().settle()


def test_the_page_says_what_python_finds_and_follows_its_controls(lab):
    app, table = lab("iris"), SAMPLES["iris"].read()
    assert report.spending_sentence(clean(table, error_rate=0.2)) in app.words
    choose(app, rate=40, kind="An amount", amount=200.0, strategy="T3", seed=2)
    found = clean(table, error_rate=0.4, budget=200, strategy="T3", seed=2)
    assert report.spending_sentence(found) in app.words
    assert report.best_sentence(found.experiment(repeats=3, sweeps=False)) in app.words
    assert len(app.get("graphviz_chart")) == 2
    app.toggle("cleaning-cells").set_value(True).run()
    assert len(app.dataframe[0].value) == found.ledger["wrong"].sum()


def test_a_tiny_table_offers_a_larger_one_with_its_costs(lab):
    app, sample = lab("weather").press("Try heart disease, with its costs").settle(), SAMPLES["heart-disease"]
    found = clean(sample.read(), error_rate=0.2, costs=sample.costs())
    assert report.best_sentence(found.experiment(repeats=3, sweeps=False)) in app.words
    assert "too few" not in app.words


def test_the_editor_opens_on_the_cleaning_prices(lab):
    app = lab("weather").toggle("cleaning-prices").set_value(True).run()
    assert [each.value for each in app.toggle if each.label.startswith("Show groups")] == [True]


def test_a_zero_budget_buys_nothing(lab):
    assert "checked 0 values" in choose(lab("iris"), share=0).words


@pytest.mark.slow
def test_the_papers_experiments_wait_to_be_asked_for(lab):
    app = lab("weather")
    assert not app.get("plotly_chart")
    app.press("Run the paper's experiments").settle()
    for measure, title in report.MEASURES.items():
        charts = choose(app, measure=measure).get("plotly_chart")
        assert [title in each.proto.spec and "No cleaning" in each.proto.spec for each in charts] == [
            True
        ] * 2
    assert "T4 is cheapest up to a 40% budget" in app.words


@pytest.mark.slow
@pytest.mark.parametrize(("name", "to_bytes"), [("right.csv", to_csv_bytes), ("right.xlsx", to_excel_bytes)])
def test_a_clean_copy_shows_the_errors_and_stays_with_its_visitor_and_table(lab, name, to_bytes):
    frame = SAMPLES["iris"].read().all_columns.copy()
    frame.iloc[:7, 0] += 1
    app = choose(lab("iris"), way="Use a clean copy", share=100, strategy="T1")
    shared = set(SHARED.jobs._values)
    app.main.file_uploader[0].set_value([(name, to_bytes(frame), "text/plain")]).run().settle()
    assert "repaired 7 of the 7 errors" in app.words
    assert set(SHARED.jobs._values) <= shared
    app.sidebar.selectbox("table").set_value("weather").run().settle()
    assert name not in app.words and not app.error


def test_a_copy_of_other_rows_gets_a_message(lab):
    app = choose(lab("iris"), way="Use a clean copy")
    short = to_csv_bytes(SAMPLES["iris"].read().all_columns[:9])
    app.main.file_uploader[0].set_value([("short.csv", short, "text/csv")]).run().settle()
    assert "9 rows and the table 150" in app.error[0].value


def test_dependencies_repair_an_upload_and_an_unknown_column_is_named(lab):
    app = choose(
        lab("weather").upload("towns.csv", TOWNS), way="State dependencies", share=100, strategy="T3"
    )
    app.main.text_area[0].set_value("zap -> **city**").run().settle()
    assert "'zap'" in app.error[0].value and r"\*\*city" in app.error[0].value
    app.main.text_area[0].set_value("\nzip -> **city**\n").run().settle()
    assert "repaired 1 of the 1 error" in app.words and not app.error


@pytest.mark.parametrize("data", [b"", b"a,b\n1,2\n", b"PK\x03\x04 cut short"])
def test_a_wrong_file_as_the_clean_copy_gets_a_message(open_app, data):
    app = choose(open_app("lab", sample="weather", tab="dirty-data"), way="Use a clean copy")
    app.main.file_uploader[0].set_value([("wrong.csv", data, "text/csv")]).run().settle()
    assert "clean copy" in app.error[0].value
