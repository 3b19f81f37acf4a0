"""No command destroys a file, leaves a worker behind, or answers a failure of the machine with a traceback."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import click
import joblib
import psutil
import pytest

from lazypath.core.cli.destinations import DESTINATION
from lazypath.core.cli.main import main
from lazypath.core.samples import SAMPLES
from tests.scored import loan_model

COMMAND = [sys.executable, "-m", "lazypath.core.cli"]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="It uses Linux's devices and signals")


def contents():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.fixture
def inputs(lazypath):
    Path("costs.toml").write_text("format_version = 1\n")
    joblib.dump(loan_model(), "model.joblib")
    Path("golf.names").write_text("yes, no.\nwind: continuous.\n")
    Path("golf.data").write_text("1, yes\n2, no\n")
    os.link("loans.csv", "hard.csv")
    Path("soft.csv").symlink_to("loans.csv")
    Path("sample.toml").symlink_to(SAMPLES["parcels"].costs_path)


@pytest.mark.parametrize(
    "line",
    [
        "explain loans.csv --row 1 --costs costs.toml --format json --output costs.toml",
        "inspect golf.names --format text --output golf.data",
        "inspect golf.data --format text --output golf.names",
        "evaluate . --format text --output golf.names",
        "predict loans.csv new.csv --output hard.csv",
        "worksheet soft.csv --row 1 --output loans.csv",
        "clean new.csv --clean-copy loans.csv --repaired soft.csv",
        "publish loans.csv --output hard.csv",
        "publish loans.csv --costs costs.toml --output costs.toml",
        "overview loans.csv --format html --output soft.csv",
        "overview loans.csv --model model.joblib --format xlsx --output model.joblib",
        "explain loans.csv --row 1 --model model.joblib --format json --output model.joblib",
        # The ending is refused too, so that a failure of this test cannot harm the sample.
        "compare iris --row 1 --costs parcels --output sample.toml",
    ],
)
def test_a_file_that_is_read_is_never_written(lazypath, inputs, line):
    before = contents()
    assert "would overwrite" in lazypath(line, status=2).stderr
    assert contents() == before


@pytest.mark.parametrize("line", ["explain iris --row 1", "overview absent.csv --model my_model:model"])
def test_a_module_that_was_imported_is_never_written(lazypath, monkeypatch, line):
    Path("my_model.py").write_text("model = len\n")
    monkeypatch.syspath_prepend(Path.cwd())
    __import__("my_model")
    assert "would overwrite" in lazypath(f"{line} --format text --output my_model.py", status=2).stderr
    assert Path("my_model.py").read_text() == "model = len\n"
    del sys.modules["my_model"]


def test_every_command_checks_its_destination_before_it_reads(lazypath):
    context = click.Context(main)
    commands = [main.get_command(context, name) for name in main.list_commands(context)]
    outputs = {each.name: option for each in commands for option in each.params if option.name == "output"}
    assert len(outputs) >= 8 and all(each.type is DESTINATION for each in outputs.values())
    for name in outputs:
        assert "folder does not exist" in lazypath(f"{name} absent.csv --output no/file", status=2).stderr
    assert "too long" in lazypath(f"inspect iris --output {'x' * 300}", status=2).stderr


def test_a_replaced_file_keeps_its_permissions_and_its_link(lazypath):
    Path("private.txt").touch(mode=0o600)
    Path("link.txt").symlink_to("private.txt")
    assert not lazypath("inspect weather --output link.txt").stdout
    assert Path("private.txt").read_text(encoding="utf-8") == lazypath("inspect weather").stdout
    assert Path("link.txt").is_symlink() and Path("private.txt").stat().st_mode & 0o777 == 0o600


@linux_only
@pytest.mark.parametrize(
    "line",
    ["explain iris --row 1", "publish weather", "overview iris --format html", "overview iris --format xlsx"],
)
def test_a_write_that_fails_leaves_the_earlier_file(lazypath, line):
    import resource

    Path("trace.json").write_text("the earlier result")
    before, limits = contents(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1024, limits[1]))
    try:
        result = lazypath(f"{line} --output trace.json", status=2)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "File too large. The earlier file is unchanged." in result.stderr
    assert contents() == before


@linux_only
def test_standard_output_on_a_full_disk_gets_one_message():
    with Path("/dev/full").open("wb") as full:
        ended = subprocess.run([*COMMAND, "--help"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert ended.stderr == "Error: The result cannot be written: No space left on device.\n"
    assert ended.returncode == 1


def test_running_out_of_memory_gets_one_message(lazypath, monkeypatch):
    monkeypatch.setattr("lazypath.core.estimators.PathClassifier.fit", lambda *_, **__: bytes(2**60))
    assert "not enough memory" in lazypath("explain iris --row 1", status=1).stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"tests.age = 1{'0' * 400}", "The price of 'age' is too large"),
        (f"tests.age = 1{'0' * 5000}", "thousands of digits"),
        (f"tests.age = 0x1{'0' * 5000}", "The price of 'age' is too large"),
        (f"tests.age = {'[' * 5000}", "nested too deeply"),
        (f"tests.age.price{'.a' * 1500} = 1", "nested too deeply"),
        ("mistakes = [{predicted = 'healthy', actual = 'disease', cost = 1e308}]", "is too large"),
        ("resources = 1e-320", "at least 1e-100"),
    ],
    ids=lambda text: text[:20],
)
def test_an_extreme_cost_file_gets_one_message(lazypath, text, message):
    Path("costs.toml").write_text(f"format_version = 1\n{text}\n")
    assert message in lazypath("explain heart-disease --row 1 --costs costs.toml --format json", 2).stderr


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("strategy", ["T3", "T4"])
def test_a_tiny_cleaning_price_does_not_overflow(lazypath, strategy):
    Path("costs.toml").write_text(
        "format_version = 1\n[tests]\nwindy.check = 1e-320\noutlook.check = 1e100\n"
    )
    line = f"clean weather --error-rate 0.2 --repeats 0 --strategy {strategy} --costs costs.toml"
    assert "Warning" not in lazypath(line).stderr


@pytest.mark.parametrize("zeros", [400, 5000])
def test_a_huge_number_in_a_price_list_or_an_option_gets_one_message(lazypath, zeros):
    Path("prices.csv").write_text(f"attribute,price\nage,1{'0' * zeros}\n")
    said = lazypath("explain heart-disease --row 1 --costs prices.csv", status=2).stderr
    assert "is too large" in said and len(said) < 200
    line = f"explain iris --row 1 --method multi-cost-tree --option beta=1{'0' * zeros}"
    assert "must be a number" in lazypath(line, status=2).stderr


def test_a_huge_seed_works_and_a_huge_header_row_gets_one_message(lazypath):
    assert (
        "setosa" in lazypath(f"explain iris --row 1 --numeric kmeans --option random_state={10**30}").stdout
    )
    assert "--header-row" in lazypath(f"inspect loans.csv --header-row {10**30}", status=2).stderr


def workers_of(process):
    found = []
    for each in process.children():
        with suppress(psutil.NoSuchProcess):
            found += [each] * ("LokyProcess" in " ".join(each.cmdline()))
    return found


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.slow
@linux_only
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", -9)])
def test_a_signal_while_workers_start_ends_them_quietly(name, status, tmp_path):
    line = [*COMMAND, "evaluate", "german-credit", "--jobs", "2", "--resume", tmp_path]
    # If a shell started the tests in the background, the command would inherit its order to ignore Ctrl+C.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = psutil.Popen(line, stderr=subprocess.PIPE, text=True, start_new_session=True)
    signal.signal(signal.SIGINT, before)
    with process:
        try:
            # With this much memory, a worker is in the middle of its imports.
            while sum(each.memory_info().rss > 20e6 for each in workers_of(process)) < 2:
                assert process.poll() is None
                time.sleep(0.02)
            workers = workers_of(process)
            # A terminal sends Ctrl+C to the whole group, and `kill` sends its signal to one process.
            (os.killpg if name == "SIGINT" else os.kill)(process.pid, signal.Signals[name])
            said = process.communicate(timeout=60)[1]  # It returns once no worker holds the pipe.
            assert process.returncode == status
            if name != "SIGKILL":
                assert said.strip() == "Stopped. The same command goes on from the finished folds."
            assert all(map(has_ended, workers))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
