"""`lazypath clean`."""

import io
import json

import pandas as pd
import pytest
from click.testing import CliRunner

from lazypath.core import clean
from lazypath.core.cli.main import main
from lazypath.core.report.cleaning.wording import best_sentence
from lazypath.core.samples import SAMPLES

DIRTY = "zip,city,size,late\n" + "".join(
    f"{'N1' if row < 5 else 'M2'},{'=Leeds' if row == 2 else 'London' if row < 5 else '=York'},{row % 3},"
    f"{'yes' if row < 5 else 'no'}\n"
    for row in range(10)
)


def run(*args, status=0):
    result = CliRunner().invoke(main, ["clean", *map(str, args)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dirty.csv").write_text(DIRTY)
    (tmp_path / "right.csv").write_text(DIRTY.replace("=Leeds", "London"))


def test_the_text_leads_with_the_best_strategy_and_then_gives_the_ledger_and_the_trees():
    sample = SAMPLES["heart-disease"]
    found = clean(sample.read(), error_rate=0.2, costs=sample.costs())
    result = run("heart-disease", "--error-rate", "20%", "--costs", "heart-disease", "--repeats", 3)
    text = " ".join(result.stdout.split())
    assert text.startswith(best_sentence(found.experiment(repeats=3, sweeps=False)))
    assert f"of the {found.errors} injected errors" in text and "After cleaning" in text
    assert "No cleaning prices are set" in result.stderr


def test_json_and_csv_hold_what_python_gives():
    found = clean(SAMPLES["iris"].read(), error_rate=0.1, strategy="T1", budget=50, seed=4)
    args = ["iris", "--error-rate", 0.1, "--strategy", "t1", "--budget", 50, "--seed", 4]
    plain = json.loads(run(*args, "--repeats", 0, "--format", "json").stdout)
    assert (plain["spent"], plain["ledger"]) == (found.spent, found.ledger.to_dict("records"))
    cells = pd.read_csv(io.StringIO(run(*args, "--format", "csv").stdout))
    assert cells.to_dict("records") == found.cells.to_dict("records")
    assert run(*args, "--format", "dot").stdout.startswith("digraph")


@pytest.mark.parametrize("errors", [["--clean-copy", "right.csv"], ["--dependency", "zip -> city"]])
def test_the_repaired_table_is_written_and_its_text_stays_text(errors, tmp_path):
    for file in ("out.csv", "out.xlsx"):
        run("dirty.csv", *errors, "--strategy", "T3", "--budget", "100%", "--repaired", file, "--repeats", 0)
    assert pd.read_csv("out.csv")["city"].tolist() == ["London"] * 5 + ["'=York"] * 5
    assert pd.read_excel("out.xlsx", engine="calamine")["city"].tolist() == ["London"] * 5 + ["=York"] * 5
    assert (tmp_path / "dirty.csv").read_text() == DIRTY


@pytest.mark.slow
def test_the_papers_experiment_is_judged_and_lists_every_run():
    args = ["dirty.csv", "--clean-copy", "right.csv", "--experiment", "--repeats", 2]
    assert "T4 is cheapest up to a 40% budget" in run(*args).stdout
    plain = json.loads(run(*args, "--format", "json").stdout)
    runs = pd.read_csv(io.StringIO(run(*args, "--format", "csv").stdout))
    assert len(plain["findings"]) == 11 and len(plain["runs"]) == len(runs) == 2 * 5 * (1 + 10 + 6)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([], "Say where the errors are"),
        (["--error-rate", "some"], "'some' is not a rate"),
        (["--dependency", "zap -> city"], "'zap'"),
        (["--error-rate", 0.1, "--repeats", 1, "--repaired", "new.csv"], "2 or more repeats"),
        (["--error-rate", 0.1, "--repaired", "new.parquet"], ".csv or .xlsx"),
        (["--error-rate", 0.1, "--repaired", "./dirty.csv"], "would overwrite"),
        (["--clean-copy", "right.csv", "--output", "right.csv"], "would overwrite"),
        (["--error-rate", 0.1, "--repaired", "new.csv", "--output", "new.csv"], "same file"),
        (["--error-rate", 0.1, "--repaired", "new.csv", "--output", "no/folder.txt"], "cannot be written"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(args, message, tmp_path):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = run("dirty.csv", *args, status=2)
    assert message in result.stderr and not result.stdout
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
