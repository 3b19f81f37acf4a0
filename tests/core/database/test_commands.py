"""Databases and large files through the commands, the exported script and workspaces."""

import io
import json
import sys
import zipfile

import duckdb
import ibis
import pandas as pd
import pytest
from click.testing import CliRunner

from lazypath import Analysis, InputError
from lazypath.core.analysis import choose_setup
from lazypath.core.cli import main
from lazypath.core.database import open_database
from lazypath.core.inspection import streaming
from lazypath.core.workspace import (
    Case,
    Instance,
    Source,
    command_line,
    load_workspace,
    python_lines,
    save_workspace,
)
from tests.loans import loans, risky_rows

FRAME = loans(3_000).drop(columns="loss")
ROW = int(risky_rows(FRAME)[0])
KEY, SMALL = FRAME["loan id"][ROW], ("--sample-rows", "600")


def run(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def answer(*words):
    result = run(*words, "--format", "json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.fixture
def folder(tmp_path, monkeypatch, sqlite_file):
    monkeypatch.chdir(tmp_path)
    FRAME.to_parquet("loans.parquet")
    FRAME.to_csv("loans.csv", index=False)
    sqlite_file(loans=FRAME, empty=FRAME.head(0))
    with duckdb.connect("bank.duckdb") as database:
        database.execute("CREATE TABLE loans AS FROM 'loans.parquet'")
    return tmp_path


@pytest.mark.slow
@pytest.mark.parametrize(
    "where",
    [
        ["bank.duckdb"],
        ["bank.sqlite", "--table", "loans"],
        ["loans.parquet", "--in-place"],
        ["loans.csv", "--in-place"],
    ],
    ids=lambda where: where[0],
)
def test_a_row_is_explained_where_it_lives_and_the_file_is_only_read(where, folder):
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    sql = run("explain", *where, *SMALL, "--id", KEY, "--dialect", "duckdb", "--format", "sql").stdout
    ((rows,),) = duckdb.sql(f"SELECT count(*) FROM 'loans.parquet' WHERE {sql}").fetchall()
    text = " ".join(run("explain", *where, *SMALL, "--row", ROW + 1).stdout.split())
    assert "'default'" in text and f"of {rows - 1} " in text and "counted the path in all rows" in text
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == before


def test_a_duckdb_relation_and_a_table_without_ids(folder):
    relation = duckdb.sql("""SELECT * EXCLUDE ("loan id") FROM 'loans.parquet'""")
    analysis = Analysis(relation, "outcome", sample_rows=600)
    for row in (ROW, int(analysis.table.population.positions[3])):
        trace = analysis.explain_row(row)
        assert trace.instance["used"] == int(FRAME["used"][row][:-1])
        assert trace.steps[-1].size == len(relation.filter(trace.to_sql("duckdb"))) - 1


@pytest.mark.slow
def test_a_model_and_a_column_of_predictions_say_that_they_rest_on_the_sample(folder):
    def risk(rows):
        return 0.1 + 0.8 * (rows["home city"] == "new york")

    row = int((FRAME["home city"] == "new york").argmax())
    FRAME.assign(risk=risk(FRAME)).to_parquet("scored.parquet")
    for file, how in (("loans.parquet", {"model": risk}), ("scored.parquet", {"predictions": "risk"})):
        analysis = Analysis(file, "outcome", in_place=True, sample_rows=600, pos_label="default", **how)
        trace = analysis.explain_id(FRAME["loan id"][row])
        assert trace.score == pytest.approx(0.9) and "rest on a sample" in trace.notes[0]
    words = ("--in-place", *SMALL, "--predictions", "risk", "--pos-label", "default", "--format", "csv")
    written = pd.read_csv(io.StringIO(run("predict", "scored.parquet", *words).stdout))
    assert written["score"].tolist() == pytest.approx(risk(FRAME).tolist())


@pytest.mark.slow
def test_predict_streams_in_batches_and_agrees_with_one_batch(folder, monkeypatch):
    new = FRAME.head(250).assign(outcome=FRAME["outcome"].where(FRAME.index >= 100))
    new.to_parquet("new.parquet")
    words = ("predict", "loans.parquet", "new.parquet", "--in-place", *SMALL)
    monkeypatch.setattr(streaming, "BATCH_ROWS", 100)
    assert "Answered 250 rows" in run(*words, "--output", "out.csv").stderr
    written, whole = pd.read_csv("out.csv"), pd.DataFrame(answer(*words)["rows"])
    assert list(written) == list(whole) and written["row"].tolist() == list(range(1, 251))
    for name in ("loan id", "label", "rule", "support"):
        assert written[name].tolist() == whole[name].tolist()
    assert written["recorded"].count() == 150


@pytest.mark.slow
def test_predict_labels_the_rows_of_a_database_that_have_no_class(folder, sqlite_file):
    sqlite_file(open=FRAME.assign(outcome=FRAME["outcome"].mask(FRAME.index % 500 == 7)), new=FRAME.head(3))
    words = ("predict", "bank.sqlite", "--table", "open", *SMALL, "--format", "csv")
    written = pd.read_csv(io.StringIO(run(*words, "--with-columns").stdout))
    assert written["row"].tolist() == list(range(8, 3_000, 500)) and written["used"].str.endswith("%").all()
    assert len(pd.read_csv(io.StringIO(run(*words, "--new-table", "new").stdout))) == 3


@pytest.mark.slow
def test_diff_compares_two_tables_of_a_database_and_says_that_it_has_samples(folder, sqlite_file):
    sqlite_file(later=loans(3_000, seed=1).drop(columns="loss"))
    result = run("diff", "bank.sqlite", "--table", "loans", "--new-table", "later", *SMALL)
    assert result.exit_code == 0 and "This rests on a sample of" in result.stderr


def test_each_fault_gets_a_message_of_its_own(folder, monkeypatch):
    def error(*words):
        result = run("explain", *words, "--row", "1")
        assert result.exit_code == 2
        return result.stderr

    assert "with --table. It has 'empty', 'loans'" in error("bank.sqlite")
    assert "Unknown table 'loan'. Did you mean 'loans'?" in error("bank.sqlite", "--table", "loan")
    assert "'empty' is empty" in error("bank.sqlite", "--table", "empty")
    assert "--table needs a DuckDB or SQLite file" in error("loans.csv", "--table", "loans")
    assert "add --in-place" in error("loans.parquet", "--max-rows", "100")
    assert "no DuckDB or SQLite file" in error("duckdb://new.duckdb") and not (folder / "new.duckdb").exists()
    monkeypatch.setitem(sys.modules, "ibis", None)
    assert 'pip install ".[databases]"' in error("bank.duckdb")


def test_a_lost_connection_is_named():
    connection = ibis.duckdb.connect()
    analysis = Analysis(connection.create_table("loans", FRAME), "outcome", sample_rows=600)
    connection.disconnect()
    with pytest.raises(InputError, match="connection to the database of 'loans' was lost"):
        analysis.explain_id(KEY)


def case_of(database, row=5):
    source = Source(database.name, b"", database=database)
    table = source.read()
    return Case(source, choose_setup(table), Instance(row)), table


def test_the_script_and_the_command_repeat_a_row_of_the_sample_and_a_workspace_holds_the_sample(folder):
    case, table = case_of(open_database(folder / "bank.duckdb", sample_rows=600))
    trace, names = Analysis(table, method=case.setup).trace(case.instance), {}
    exec(python_lines(case, table), names)
    assert names["trace"].steps[-1].counts == trace.steps[-1].counts and names["trace"].rule == trace.rule
    command = command_line(case, table, "unused").split()[1:]
    assert run(*command, "--format", "sql").stdout.strip() == trace.to_sql("duckdb")
    stored = load_workspace(save_workspace(case))
    assert "(sample of" in stored.source.name and stored.source.read().frame.equals(table.frame)


@pytest.mark.slow
def test_postgres_is_only_read_and_its_password_goes_nowhere(postgres_url):
    owner, name = ibis.connect(postgres_url), "loans_with_a_password"
    password = postgres_url.split(":")[2].split("@")[0]
    owner.create_table(name, FRAME, overwrite=True)
    try:
        database = open_database(postgres_url, name, sample_rows=600)
        with pytest.raises(Exception, match="read-only"):
            database.rows.get_backend().drop_table(name)
        case, table = case_of(database)
        with zipfile.ZipFile(io.BytesIO(save_workspace(case))) as workspace:
            said = [
                workspace.read("workspace.json").decode(),
                python_lines(case, table),
                command_line(case, table, "w"),
            ]
        words = ("explain", postgres_url, *SMALL, "--id", KEY, "--table")
        said += [run(*words, name, "--format", form).output for form in ("html", "py", "json")]
        said += [run(*words, "absent").output, run("evaluate", postgres_url, "--table", "absent").output]
        said.append(run("predict", postgres_url, "--table", name, *SMALL).output)
        assert "postgres://" in said[1] and not any(password in text for text in said)
        wrong = run("explain", postgres_url.replace(password, "se/cr@t?"), "--row", "1").output
        assert "password authentication failed" in wrong and "se/cr" not in wrong and "t?" not in wrong
        pid = database.rows.get_backend().con.info.backend_pid
        owner.con.execute("SELECT pg_terminate_backend(%s, 5000)", [pid])
        with pytest.raises(InputError, match="was lost"):
            Analysis(table).explain_id(KEY)
    finally:
        owner.drop_table(name)
        owner.disconnect()


def test_the_command_holds_out_the_same_rows_as_the_library(folder):
    rare = FRAME.assign(outcome=["default" if place % 50 == 0 else "repaid" for place in range(len(FRAME))])
    rare.to_parquet("rare.parquet")
    options = {"in_place": True, "sample_rows": 600, "method": "hddt", "max_depth": 1}
    analysis = Analysis("rare.parquet", "outcome", **options)
    assert analysis.table.population.rare_classes
    with pytest.warns(UserWarning, match="This rests on"):
        expected = analysis.held_out()
    flags = ("--in-place", *SMALL, "--target", "outcome", "--method", "hddt", "--option", "max_depth=1")
    rows = answer("predict", "rare.parquet", *flags, "--held-out")["rows"]
    assert [each["loan id"] for each in rows] == expected["loan id"].tolist()


@pytest.mark.slow
def test_a_diff_and_an_overview_of_a_database_name_no_rare_category(tmp_path):
    rows = pd.DataFrame({"week": [row // 10 for row in range(600)], "shop": ["North", "South"] * 300})
    rows["late"] = ((rows["shop"] == "North") & (rows["week"] >= 30)) | (rows.index % 7 == 0)
    rows.loc[[590, 592], "shop"] = "Zzyzx"
    with duckdb.connect(file := tmp_path / "shops.duckdb") as database:
        database.from_df(rows).create("orders")
    where = (file, "--table", "orders", "--target", "late", "--time", "week")
    changed = answer("diff", *where, "--at", 30)
    assert changed["segments"][0]["rule"].startswith("shop")
    assert "Zzyzx" not in json.dumps([changed, answer("overview", *where, "--group", "shop")])
    assert "Zzyzx" in json.dumps(answer("overview", *where, "--group", "shop", "--list-rows"))
