"""Numbers at the limits of what a float can hold."""

import sys
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from lazypath import LazyTreeClassifier, make_method, read_table
from lazypath.core.cli import main
from lazypath.core.estimators import METHODS
from lazypath.core.samples import SAMPLES
from lazypath.core.trace import Frozen

STEPS = np.arange(40) % 4
Y = np.where(STEPS < 2, "low", "high")
NOW = pd.Timestamp("2024-03-31").as_unit("ns")
MERGED = {
    "int64": pd.Series(2**62 + STEPS),
    "nullable": pd.Series(-(2**62) - STEPS, dtype="Int64").mask(np.arange(40) == 5),
    "objects": pd.Series([10**30 + int(step) for step in STEPS], dtype=object),
    "nanoseconds": pd.Series(NOW + pd.to_timedelta(STEPS, "ns")),
}


@pytest.mark.parametrize("column", MERGED.values(), ids=MERGED)
def test_merged_values_are_reported(column):
    with pytest.warns(UserWarning, match="Precision was lost in 'n': its 4 different values count as [12],"):
        model = LazyTreeClassifier().fit(column.to_frame("n"), Y)
    assert "Precision was lost in 'n'" in model.explain_row(0).cautions[0]


@pytest.mark.parametrize("column", [2**62 + 4096 * STEPS + 1, NOW + pd.to_timedelta(1000 * STEPS, "ns")])
def test_long_values_that_stay_apart_are_split_without_a_word(column):
    X = pd.DataFrame({"n": column})
    with warnings.catch_warnings(action="error"):
        model = LazyTreeClassifier().fit(X, Y)
    assert model.score(X, Y) == 1 and not model.explain_row(0).cautions


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "predict long.csv",
        "overview",
        "evaluate --method hellinger --jobs 1",
        "compare --row 1",
        "explain --row 1 --evidence",
        "explain --row 1 --evidence --target size --amount",
    ],
)
def test_the_command_line_reports_merged_values_once(command, tmp_path, monkeypatch):
    """Each fold has its own count of different values, so its warning would be a new text."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    n = 2**62 + np.random.default_rng(0).integers(2_000, size=300)
    pd.DataFrame({"n": n, "size": n % 7, "kind": np.where(n % 2, "a", "b")}).to_csv("long.csv", index=False)
    name, *rest = command.split()
    done = CliRunner().invoke(main, [name, "long.csv", *rest, "--keep", "n"])
    assert done.exit_code == 0 and done.stderr.count("Precision was lost in 'n'") == 1


@pytest.mark.parametrize("save", ["to_csv", "to_parquet"])
def test_the_reader_reports_nanoseconds_that_it_cuts_off(save):
    frame = pd.DataFrame({"fine": MERGED["nanoseconds"], "coarse": NOW + pd.to_timedelta(1000 * STEPS, "ns")})
    table = read_table(getattr(frame.assign(kind=Y), save)(index=False))
    assert [each.evidence for each in table.warnings if "Precision" in each.evidence] == [
        "Precision was lost in 'fine': its times are kept to the microsecond only."
    ]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", METHODS)
def test_the_largest_floats_give_no_warning(method):
    values = np.array([-1.7e308, -1e308, 1e308, 1.7e308])[STEPS]
    frame = pd.DataFrame({"n": values, "ends": np.where(np.arange(40) % 3, 1.7e308, -1.7e308), "kind": Y})
    table = read_table(frame.to_csv(index=False))
    trace = make_method(method).fit(table.X, table.y).explain({"n": sys.float_info.max, "ends": -1.7e308})
    assert trace.label == "high" and "high" in str(trace)


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float32[pyarrow]"])
def test_float32_values_give_the_trace_of_their_decimals(dtype):
    iris = SAMPLES["iris"].read()
    exact = iris.X.assign(number=np.arange(150) % 7)
    narrow = exact.astype(dict.fromkeys(iris.X, dtype))
    wanted, model = (LazyTreeClassifier(numeric="frequency").fit(X, iris.y) for X in (exact, narrow))

    def answer(trace):
        """A trace also knows that its columns are stored in single precision, for its SQL."""
        return replace(trace, stored_columns=Frozen())

    trace = model.explain_row(70)
    assert answer(trace) == wanted.explain_row(70) and trace.instance[iris.X.columns[0]] == 5.9
    assert trace.matches(narrow).tolist() == trace.matches(exact).tolist()
    for row in (narrow.iloc[70], narrow.iloc[[70]], narrow.to_numpy()[70], exact.iloc[70]):
        assert answer(model.explain(row)) == wanted.explain(exact.iloc[70])
