"""`Analysis`: its defaults, what it reads, and what it returns."""

import io
import json

import numpy as np
import pandas as pd
import polars as pl
import pytest

from lazypath import Analysis, Costs, InputError, evaluate, read_table
from lazypath.core.errors import TableWarning
from lazypath.core.estimators import Setup
from lazypath.core.samples import SAMPLES
from lazypath.core.workspace import from_query


def customers(rows=160):
    """As a file has them: two spellings, a code for a missing income, a rate and a date."""
    random = np.random.default_rng(0)
    income, city = random.integers(20, 90, rows) * 1000, random.choice(["New York", "Boston"], rows)
    frame = pd.DataFrame(
        {
            "id": [f"C-{row}" for row in range(rows)],
            "city": np.where((city == "New York") & (np.arange(rows) % 9 == 0), "new york", city),
            "income": np.where(np.arange(rows) % 11 == 3, -999, income),
            "rate": [f"{each}%" for each in random.integers(1, 30, rows)],
            "joined": [f"2024-{each:02}-15" for each in random.integers(1, 13, rows)],
            "left": np.where((city == "New York") & (income < 60_000), "yes", "no"),
        }
    )
    return frame.to_csv(index=False)


@pytest.mark.parametrize(
    ("rows", "options", "title"),
    [
        (100, {}, "Guided walk"),
        (99, {}, "Hellinger"),
        (100, {"max_depth": 2}, "Guided walk (max_depth=2)"),
        (100, {"costs": Costs(mistakes={("no", "yes"): 5})}, "Guided walk"),
        (100, {"criterion": "gini"}, "Gini"),
        (100, {"bins": 3}, "Hellinger"),
        (100, {"method": "hellinger"}, "Hellinger"),
        (99, {"method": "guided"}, "Guided walk"),
    ],
)
def test_the_default_follows_the_size_and_the_options(rows, options, title):
    assert Analysis(customers(rows), "left", **options).predictor.title.startswith(title)


def test_the_default_walk_stops_early_enough_for_a_cost_matrix_to_count():
    costs = SAMPLES["parcels"].costs()
    default, stopped, named, switched_off = (
        Analysis("parcels", costs=costs, **options).explain_row(7)
        for options in ({}, {"min_node": "sqrt"}, {"criterion": "hellinger"}, {"min_node": None})
    )
    assert default == stopped
    assert named.label == switched_off.label != default.label


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_gets_the_method_that_the_app_gives_it(name):
    in_app = Analysis(SAMPLES[name].read(), method=Setup(from_query({"sample": name}).setup.method))
    assert Analysis(name).predictor.title == in_app.predictor.title


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv, lambda file: read_table(file.getvalue())])
def test_a_frame_gives_the_answer_of_its_file(read):
    text = customers()
    expected = Analysis(text, "left").explain_row(9)
    assert expected.rule and Analysis(read(io.StringIO(text)), "left").explain_row(9) == expected


def test_a_frame_keeps_digits_that_were_read_as_text_and_takes_mixed_columns():
    frame = pd.DataFrame({"code": ["12", "7", "12"], "mixed": [1, "b", 2.5], "y": ["a", "b", "a"]})
    table = read_table(frame, id_column="")
    assert table.X["code"].tolist() == ["12", "7", "12"] and table.X["mixed"].tolist() == ["1", "b", "2.5"]


@pytest.mark.slow
def test_new_rows_are_read_as_the_table_was():
    analysis = Analysis(customers(), "left")
    row = {"id": "C-new", "city": "new york ", "income": -999, "rate": "7%", "joined": "2024-03-15"}
    trace = analysis.explain(row)
    assert trace.instance == {"city": "New York", "income": None, "rate": 7, "joined": "2024-03-15"}
    assert analysis.explain(pd.DataFrame([row])) == analysis.explain(pd.Series(row)) == trace
    (line,) = analysis.explain_rows([row]).to_dict("records")
    assert (line["id"], line["label"], line["rule"]) == ("C-new", trace.label, trace.rule)
    with pytest.warns(TableWarning, match="no row with 'Paris'"):
        analysis.explain_rows([{**row, "city": "Paris"}])


def test_every_held_out_label_is_that_of_the_evaluation():
    analysis = Analysis("hepatitis", method="hlazydt")
    result = evaluate({"t": analysis.table}, "hlazydt").tables["t"]
    expected = np.empty(155, dtype=object)
    for rows, answers in zip(result.folds, result.answers["hlazydt"], strict=True):
        expected[rows] = analysis.predictor.model.classes_[answers.given]
    assert analysis.held_out()["label"].tolist() == expected.tolist()
    assert analysis.overview().predictions.values.tolist() == expected.tolist()
    assert analysis.predictor.held_out().answers.tolist() == expected.tolist()


def test_results_write_and_show_themselves():
    analysis = Analysis(customers(), "left", method="hellinger")
    overview, comparison = analysis.overview(group="city"), analysis.compare(7, ["hellinger", "gini"])
    assert json.loads(json.dumps(overview.to_dict()))["group_column"] == "city"
    assert [each["trace"]["criterion"] for each in comparison.to_dict()["paths"]] == ["hellinger", "gini"]
    assert (
        "New York" in overview.to_html()
        and "New York" in overview._repr_html_()
        and "Groups" in str(overview)
    )
    assert "Gini" in comparison.to_html() and "Gini" in comparison._repr_html_()
    report = analysis.report(7, what_if=True)
    assert "C-7" in report and "What would change it" in report and "&lt;h1&gt;" in report._repr_html_()
    assert "C-7" in analysis.letter(7)


def test_a_change_gives_its_label_when_it_is_explained():
    analysis = Analysis(customers(), "left", method="hellinger")
    trace, (first, *_) = analysis.explain_row(7), analysis.counterfactuals(7, locked=["rate"])
    changed = analysis.explain({**trace.instance, **first.changes}, leave_out=[7])
    assert changed.label == first.label != trace.label


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: Analysis("wether"), "no file or sample named 'wether'"),
        (lambda: Analysis("weather", binz=3), "no option 'binz'"),
        (lambda: Analysis("weather").explain_row(14), "positions run from 0 to 13"),
        (lambda: Analysis("weather").explain({"outlok": "sunny"}), "Did you mean 'outlook'"),
        (lambda: Analysis("weather").explain("sunny"), "A row is a position"),
        (lambda: Analysis("house-prices", method="c45"), "needs classes"),
        (lambda: Analysis("scored-loans", method="c45"), "come from your model"),
        (lambda: Analysis("scored-loans").report(0, evidence=True), "cannot be done with your model"),
    ],
)
def test_a_refusal_names_its_cause(ask, message):
    with pytest.raises(InputError, match=message):
        ask()
