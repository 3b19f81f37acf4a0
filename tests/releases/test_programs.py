"""Programs that follow release 2's docs, and the scripts that it exported, keep working."""

import json
import shlex
import shutil

import pytest
from click.testing import CliRunner

from lazypath import LazyTreeClassifier, make_method
from lazypath.core.cli import main
from lazypath.core.estimators import METHODS
from lazypath.core.samples import SAMPLES
from tests.paths import RELEASE_1, RELEASE_2, ROOT
from tests.releases.test_stored_files import CASES, answer, leaves, lines, stored_answer

# The command that wrote each file in the folder `json`.
JSON_COMMANDS = {
    "comparison": "compare weather --row 6 --method hlazydt --method c45",
    "overview": "overview heart-disease --group sex --method c45",
    "inspect": "inspect weather",
    "predict": "predict weather sample_data/weather.csv",
    "evaluate": "evaluate parcels --method c45 --method id3 --folds 5x2",
    "clean": "clean parcels --error-rate 20%",
    "what-if": "explain weather --row 6 --what-if --evidence",
}


@pytest.fixture
def beside_the_samples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def run_program(path):
    names = {"__name__": "__main__"}
    exec(compile(path.read_text(encoding="utf-8"), path, "exec"), names)
    return names


def run_command(command):
    result = CliRunner().invoke(main, shlex.split(command, comments=True)[1:], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def keys(plain):
    """The place of each value, with all the items of a list in one place."""
    return {tuple(key for key in place if isinstance(key, str)) for place, _ in leaves(plain)}


@pytest.mark.slow
@pytest.mark.parametrize("example", sorted((RELEASE_2 / "examples").iterdir()), ids=lambda path: path.stem)
def test_a_documented_example_runs(example, beside_the_samples):
    run_program(example)


@pytest.mark.slow
@pytest.mark.parametrize("command", lines(RELEASE_2 / "commands.txt"))
def test_a_documented_command_runs(command, beside_the_samples):
    if "model.joblib" in command:
        run_program(RELEASE_2 / "examples" / "your-model.txt")
    run_command(command)


@pytest.mark.slow
@pytest.mark.parametrize("name", JSON_COMMANDS)
def test_the_json_of_a_command_keeps_its_keys(name, beside_the_samples):
    stored = json.loads((RELEASE_2 / "json" / f"{name}.json").read_bytes())
    written = json.loads(run_command(f"lazypath {JSON_COMMANDS[name]} --format json"))
    assert keys(stored) - keys(written) == set()


@pytest.mark.parametrize("name", CASES)
def test_an_exported_script_gives_its_answer(name, monkeypatch):
    monkeypatch.chdir(RELEASE_2 / "cases")
    trace = run_program(RELEASE_2 / "cases" / f"{name}.script.txt")["trace"]
    assert answer(trace.to_dict()) == stored_answer(name)


@pytest.mark.slow
@pytest.mark.parametrize(
    "stored", [json.loads(line) for line in lines(RELEASE_1 / "answers.jsonl")], ids=lambda each: each["name"]
)
def test_a_method_or_a_criterion_gives_the_same_answers(stored):
    name, models = stored["name"], {}
    for subject, expected in stored["answers"].items():
        sample, row = subject.split()
        if sample not in models:
            table = SAMPLES[sample].read()
            model = make_method(name) if name in METHODS else LazyTreeClassifier(criterion=name)
            models[sample] = model.set_params(costs=SAMPLES[sample].costs()).fit(table.X, table.y)
        trace = models[sample].explain_row(int(row))
        shares = [round(each, 6) for each in trace.probabilities.values()]
        assert [trace.label, trace.rule, trace.stop, shares, round(trace.receipt.total, 6)] == expected
