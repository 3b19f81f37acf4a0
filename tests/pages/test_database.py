"""The app on a database that whoever started it has named."""

import json

import pytest

from tests.loans import loans, risky_rows

FRAME = loans(3_000).drop(columns="loss")


@pytest.fixture
def launched(tmp_path, monkeypatch):
    FRAME.to_parquet(path := tmp_path / "loans.parquet")
    monkeypatch.setenv(
        "LAZYPATH_DATABASE", json.dumps({"data": str(path), "in_place": True, "sample_rows": 600})
    )


@pytest.mark.slow
def test_any_row_is_found_by_its_id_and_counted_in_all_rows(launched, open_app):
    app = open_app(tab="evidence").settle()
    assert app.trace.training_rows == 2_999 and "lists a sample of" in app.words
    row = int(risky_rows(FRAME)[0])
    app.text_input("row-id").set_value(FRAME["loan id"][row]).run()
    assert not app.error and app.trace.instance["income"] == FRAME["income"][row]
    assert app.trace.steps[-1].size == app.trace.matches(FRAME).sum() - 1
    assert app.selectbox("dialect").value == "duckdb"
    app.selectbox("dialect").select("mysql").run()
    assert app.code[0].value == app.trace.to_sql("mysql")
    for page in ("overview", "data", "compare"):
        assert not open_app(page).settle().error
