"""SQL from the command line, in the dialect that was asked for."""

import json

from click.testing import CliRunner

from lazypath.core.cli import main


def run(*words):
    return CliRunner().invoke(main, words, catch_exceptions=False)


def test_explain_writes_the_rule_for_the_chosen_database():
    row = ("explain", "weather", "--set", "outlook=overcast")
    assert run(*row, "--format", "sql").stdout == """"outlook" = 'overcast'\n"""
    assert "SQL for MySQL: `outlook` = 'overcast'" in run(*row, "--dialect", "mysql").stdout
    plain = json.loads(run(*row, "--dialect", "tsql", "--format", "json").stdout)
    assert plain["sql"] == "[outlook] = 'overcast'"
    assert "holds no SQL" in run(*row, "--dialect", "mysql", "--format", "svg").stderr
    assert "Unknown SQL dialect 'excel'" in run(*row, "--dialect", "excel").stderr


def test_the_overview_names_its_dialect():
    plain = json.loads(run("overview", "scored-loans", "--dialect", "spark", "--format", "json").stdout)
    assert plain["dialect"] == "spark" and all("`" in each["sql"] for each in plain["segments"])
    assert plain["segments"]
