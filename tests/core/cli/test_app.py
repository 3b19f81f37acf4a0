"""`lazypath` and `lazypath app`. The server that they would become is not started."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from streamlit import config

from tests.paths import ROOT


@pytest.fixture
def launched(lazypath, monkeypatch):
    """Streamlit's arguments for a command line."""
    commands = []

    def start(*args):
        commands.append(args[-1])
        raise SystemExit(0)

    monkeypatch.setattr("os.execv", start)
    monkeypatch.setattr("subprocess.call", start)
    monkeypatch.setenv("LAZYPATH_OPEN", "")
    others = {name: value for name, value in os.environ.items() if not name.startswith("STREAMLIT_")}
    monkeypatch.setattr("os.environ", others | {"HOME": "home", "USERPROFILE": "home"})

    def run(line):
        lazypath(line)
        script, *flags = commands[-1][commands[-1].index("run") + 1 :]
        assert Path(script).is_file()
        return dict(zip(flags[::2], flags[1::2], strict=True))

    return run


def test_without_a_command_the_app_opens_on_this_machine_only(launched):
    assert launched("") == {"--server.address": "127.0.0.1"}


def test_streamlits_own_variable_sets_the_address_unless_the_flag_does(launched, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_ADDRESS", "localhost")
    assert launched("") == launched("app") == {"--server.address": "localhost"}
    assert launched("app --address 127.0.0.1") == {"--server.address": "127.0.0.1"}


def write_settings(folder, text):
    Path(folder, ".streamlit").mkdir(parents=True)
    Path(folder, ".streamlit", "config.toml").write_text(text)


SHOW_SETTINGS = """
import json, sys
from streamlit import config
config._main_script_path = sys.argv[1]
print(json.dumps([config.get_option(name) for name in sys.argv[2:]]))
"""


@pytest.mark.slow
def test_the_users_streamlit_settings_win_over_ours(launched):
    write_settings(
        "home", '[server]\nmaxUploadSize = 7\naddress = "localhost"\n[theme]\nprimaryColor = "red"'
    )
    write_settings(
        ".", "server.maxUploadSize = 9\nserver.disconnectedSessionTTL = 5\nrunner.fastReruns = true"
    )
    os.environ["STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL"] = "8"
    assert launched("") == {"--server.address": "localhost"}
    expected = {
        "server.maxUploadSize": 9,
        "server.disconnectedSessionTTL": 8,
        "theme.dark.primaryColor": "red",
        "theme.baseFontSize": 15,
        "runner.fastReruns": False,
    }
    command = [sys.executable, "-c", SHOW_SETTINGS, ROOT / "app.py", *expected]
    assert json.loads(subprocess.check_output(command, env=os.environ)) == list(expected.values())


def test_each_of_our_settings_has_the_variable_that_streamlit_reads(launched):
    write_settings(".", (ROOT / ".streamlit" / "config.toml").read_text())
    launched("")
    variables = {name for name in os.environ if name.startswith("STREAMLIT_")}
    assert len(variables) > 30
    assert variables <= {each.env_var for each in config._config_options_template.values()}


def test_broken_settings_are_named(lazypath, launched):
    write_settings(".", "[server")
    assert "config.toml cannot be read" in " ".join(lazypath("app", status=2).stderr.split())


def test_a_file_and_a_port_are_passed_on(launched):
    flags = launched("app loans.csv --port 8700 --no-browser")
    assert flags == {"--server.address": "127.0.0.1", "--server.port": "8700", "--server.headless": "true"}
    assert os.environ["LAZYPATH_OPEN"] == str(Path("loans.csv").resolve())


def test_a_missing_file_is_named(lazypath, launched):
    assert "gone.csv" in lazypath("app gone.csv", status=2).stderr


def test_every_listed_command_has_help(lazypath):
    names = [line.split()[0] for line in lazypath("--help").stdout.partition("Commands:\n")[2].splitlines()]
    assert {"app", "inspect", "explain", "predict", "evaluate"} <= set(names)
    for name in names:
        assert f"{name} [OPTIONS]" in lazypath(f"{name} --help").stdout
