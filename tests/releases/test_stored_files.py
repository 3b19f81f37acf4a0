"""Files as each release wrote them. They open whole, with their method and their row. Never rewrite them."""

import html
import io
import json
import tomllib
import zipfile
from urllib.parse import parse_qsl

import pytest
from click.testing import CliRunner

from lazypath import Trace, read_table
from lazypath.core.cli import main
from lazypath.core.costs import costs_to_toml, read_costs
from lazypath.core.data.reading import ReadOptions
from lazypath.core.workspace import (
    from_query,
    load_wording,
    load_workspace,
    save_wording,
    save_workspace,
    to_query,
)
from tests.paths import RELEASE_1, RELEASE_2

pytestmark = pytest.mark.filterwarnings("ignore:.*without a class")


def lines(path):
    return path.read_text(encoding="utf-8").splitlines()


# Each case has a workspace, and the script and the trace that were exported from it.
CASES = sorted(path.stem for path in (RELEASE_2 / "cases").glob("*.lazypath"))
# A plain walk; neighbours, costs and a forced test; a vote; a near-tie that was given up; then the cases.
TRACES = [
    *lines(RELEASE_1 / "traces-version-1.jsonl"),
    *(lines(RELEASE_2 / "cases" / f"{name}.trace.json")[0] for name in CASES),
]
LINKS = [json.loads(line) for line in lines(RELEASE_2 / "links.jsonl")]


def stored_trace(name):
    return json.loads((RELEASE_2 / "cases" / f"{name}.trace.json").read_bytes())


def leaves(plain, *place):
    """Each value with its place, so that a later release may add keys."""
    if not isinstance(plain, dict | list):
        return set() if place[-1] == "format_version" else {(place, plain)}
    parts = plain.items() if isinstance(plain, dict) else enumerate(plain)
    return set().union(*(leaves(part, *place, key) for key, part in parts))


def members(workspace):
    with zipfile.ZipFile(io.BytesIO(workspace)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    return files | {"workspace.json": json.loads(files["workspace.json"])}


def answer(trace):
    """What was asked, and what was said. Our own searches may find better rules; the published walk may not."""
    keys = ["target", "method", "instance", "left_out"]
    if "amount" not in trace:
        keys.append("label")
    if trace["method"] == "Lazy walk":
        keys.append("rule")
    return {key: trace[key] for key in keys}


def stored_answer(name):
    """Release 2 missed the pattern in the guided case's 28 late loans and gave the default. That now gets a guess."""
    changed = {"label": "late"} if name == "guided" else {}
    return answer(stored_trace(name)) | changed


def explained(workspace, folder):
    path = folder / "stored.lazypath"
    path.write_bytes(workspace)
    result = CliRunner().invoke(main, ["explain", str(path), "--format", "json"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def saved_again(stored):
    again = save_workspace(load_workspace(stored))
    assert leaves(members(stored)) - leaves(members(again)) == set()
    return again


@pytest.mark.parametrize("line", TRACES, ids=range(len(TRACES)))
def test_a_trace_opens_whole_and_draws(line):
    stored = json.loads(line)
    trace = Trace.from_dict(stored)
    assert leaves(stored) - leaves(trace.to_dict()) == set()
    said = "about $5,9" if "amount" in stored else f"'{stored['label']}'"
    assert said in str(trace) and said in html.unescape(trace._repr_html_())


def test_a_trace_with_corrected_columns_opens_whole_and_writes_the_same_sql():
    stored = json.loads((RELEASE_2.parent / "3" / "corrected.trace.json").read_bytes())
    trace = Trace.from_dict(stored)
    assert leaves(stored) - leaves(trace.to_dict()) == set()
    assert trace.to_sql() == """"town " IN ('York', 'york')"""


def test_a_workspace_of_release_1_opens_whole_and_explains(tmp_path):
    trace = Trace.from_dict(explained(saved_again((RELEASE_1 / "version-1.lazypath").read_bytes()), tmp_path))
    assert "Owner" not in trace.instance and trace.receipt.mistake("repaid", "late") == 5
    assert (trace.left_out, trace.settings["neighbors"]) == ((2, 5, 9), 20)


@pytest.mark.parametrize("name", CASES)
def test_a_workspace_opens_whole_and_gives_its_answer_also_after_saving_again(name, tmp_path):
    stored = (RELEASE_2 / "cases" / f"{name}.lazypath").read_bytes()
    for workspace in (stored, saved_again(stored)):
        assert answer(explained(workspace, tmp_path)) == stored_answer(name)


@pytest.mark.parametrize("stored", LINKS, ids=lambda each: each["link"][:50])
def test_a_link_opens_whole_and_gives_its_answer(stored, tmp_path):
    params = dict(parse_qsl(stored["link"]))
    case = from_query(params)
    assert params.keys() - to_query(case).keys() <= {"tab"} and from_query(to_query(case)) == case
    assert answer(explained(save_workspace(case), tmp_path)) == answer(stored["trace"])


@pytest.mark.parametrize(
    "path", [RELEASE_1 / "comparison-version-1.json", RELEASE_2 / "json/comparison.json"]
)
def test_the_paths_of_a_comparison_open_whole(path):
    first, second = (each["trace"] for each in json.loads(path.read_bytes())["paths"])
    for stored in (first, second):
        assert leaves(stored) - leaves(Trace.from_dict(stored).to_dict()) == set()


def test_a_cost_file_opens_whole():
    stored = (RELEASE_2 / "costs-version-1.toml").read_bytes()
    again = tomllib.loads(costs_to_toml(read_costs(stored)))
    assert leaves(tomllib.loads(stored.decode())) - leaves(again) == set()


def test_a_workspace_of_version_2_opens_whole():
    case = load_workspace(saved_again((RELEASE_2.parent / "3" / "version-2.lazypath").read_bytes()))
    assert case.limits.to_dict() == {"within": {"income": [20_000, None]}, "goal": "repaid"}


@pytest.mark.parametrize("path", sorted(RELEASE_2.parent.glob("*/wording-*")), ids=lambda path: path.stem)
def test_a_wording_opens_whole(path):
    stored = path.read_bytes()
    assert leaves(json.loads(stored)) - leaves(json.loads(save_wording(load_wording(stored)))) == set()


@pytest.mark.parametrize(
    "path", sorted(RELEASE_2.parent.glob("*/reading-options-*")), ids=lambda path: path.stem
)
def test_reading_options_open_whole_and_read_their_file(path):
    stored = json.loads(path.read_bytes())
    options = ReadOptions.from_dict(stored)
    assert leaves(stored) - leaves(options.to_dict()) == set()
    table = read_table(RELEASE_2 / "cases" / "loans.csv", **options.given())
    assert (list(table.X), table.predictions) == (["Opened", "Income", "Term", "Owner"], "Risk")
