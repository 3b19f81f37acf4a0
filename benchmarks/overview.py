"""The overview: its time on Adult, its growth with the rows, and how well it recovers planted segments."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from lazypath import Analysis, Table
from lazypath.core import read_table
from lazypath.core.data.arrays import Flags
from lazypath.core.estimators import Setup
from lazypath.core.inspection.overview.covering import table_tests
from lazypath.core.inspection.overview.segments import find_segments
from lazypath.core.inspection.overview.statistics import Measure

from .figures import Figure, megabytes, seconds, within
from .tables import as_numbers, synthetic, uci

_TABLES, _NOISE_TABLES = 20, 100
# Rows, and the rate of the class inside and outside the planted segment.
_SETTINGS = ((2_000, 0.8, 0.1), (2_000, 0.5, 0.15), (10_000, 0.5, 0.15))
_RECOVERED = 0.85
_TOP = 10

_Finder = Callable[[pd.DataFrame, Flags], list[Flags]]


def measure() -> Iterator[Figure]:
    yield from recovery()
    yield from growth()
    yield from adult()
    yield numbers()


def numbers() -> Figure:
    """The plain walk's slowest case: up to 5,000 rows it tries every threshold of every number."""
    X, y = synthetic(5_000)
    table = read_table(X.assign(label=y), target="label")
    plain, guided = (seconds(partial(_overview, table, setup, "x0")) for setup in (Setup(), Setup("guided")))
    return within(
        "Segments, errors and groups of 5,000 × 20 numbers, the plain walk", plain, "`guided`", guided
    ).listed()


def adult() -> Iterator[Figure]:
    table = read_table(uci("adult"))
    (cells,), y = as_numbers(table.X), table.y.factorize()[0]
    forest = seconds(lambda: RandomForestClassifier(100, random_state=0).fit(cells, y), 3)
    for name, setup in (("the plain walk", Setup()), ("`guided`", Setup("guided"))):
        ours = seconds(partial(_overview, table, setup, "sex"), 3)
        yield within(
            f"Segments, errors and groups of Adult, {name}", ours, "one fit of a 100-tree forest", forest, 3
        ).listed()


def growth(scored_rows: int = 30_000, rows: int = 6_000) -> Iterator[Figure]:
    """With a column of predictions, and with `guided` cross-validated, which is too slow to trace its memory."""
    short, long = (_use(_overview_of(size, scored=True)) for size in (scored_rows, 10 * scored_rows))
    shape = f"{scored_rows:,} × 20"
    yield within("Time for 10 times the rows, with given predictions", long[0], shape, short[0], 10)
    yield within(
        "Memory for 10 times the rows, with given predictions", long[1], shape, short[1], 10, megabytes
    )
    first, second = (seconds(_overview_of(size, scored=False)) for size in (rows, 10 * rows))
    yield within("Time for 10 times the rows, with `guided`", second, f"{rows:,} × 20", first, 10)


def _overview_of(rows: int, *, scored: bool) -> Callable[[], object]:
    X, y = synthetic(rows)
    if scored:
        X["predicted"] = (
            DecisionTreeClassifier(max_depth=4, random_state=0).fit(X[:2_000], y[:2_000]).predict(X)
        )
    file = X.assign(label=y).to_parquet()
    table = read_table(
        file, name="synthetic.parquet", target="label", predictions="predicted" if scored else ""
    )
    return partial(_overview, table, Setup("guided"), "x0")


def _overview(table: Table, setup: Setup, group: str) -> object:
    """A new analysis each time, since it keeps its held-out predictions."""
    return Analysis(table, method=setup).overview(group=group)


def _use(work: Callable[[], object]) -> tuple[float, int]:
    time = seconds(work)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return time, peak


def recovery(tables: int = _TABLES, noise_tables: int = _NOISE_TABLES) -> Iterator[Figure]:
    """Each tool is credited with the best of the segments that it reports."""
    peers: dict[str, _Finder] = {"a tree of depth 3": _tree}
    if find_spec("pysubgroup"):
        peers = {"pysubgroup": _pysubgroup, **peers}
    for rows, inside, outside in _SETTINGS:
        cases = [_planted(seed, rows, inside, outside) for seed in range(tables)]
        said = {}
        for name, find in {"": _ours, **peers}.items():
            overlaps = [
                max((_jaccard(each, planted) for each in find(X, y)), default=0) for X, y, planted in cases
            ]
            recovered = sum(each >= _RECOVERED for each in overlaps)
            said[name] = f"{recovered} of {tables}, mean overlap {np.mean(overlaps):.2f}"
        figure = Figure(
            f"Planted segments recovered, {rows:,} rows, {inside:.0%} against {outside:.0%}",
            said.pop(""),
            "; ".join(f"{name}: {text}" for name, text in said.items()),
        )
        yield figure.listed() if rows == _SETTINGS[0][0] else figure
    found = sum(bool(_ours(*_planted(seed, 1_000, 0.3, 0.3)[:2])) for seed in range(noise_tables))
    yield Figure(
        "Noise tables that give a segment",
        f"{found} of {noise_tables}",
        "these peers make no test",
        target="≤ 1 in 20",
        met=found <= noise_tables / 20,
    )


def _planted(seed: int, rows: int, inside: float, outside: float) -> tuple[pd.DataFrame, Flags, Flags]:
    """Six numbers and four categories. Two random columns make the segment, with cuts that are not round."""
    random = np.random.default_rng([17, seed, rows])
    numbers = [random.normal(size=rows) for _ in range(2)] + [random.random(rows) for _ in range(2)]
    numbers += [random.lognormal(10, 0.5, rows), random.integers(18, 80, rows).astype(float)]
    categories = [random.choice(list("abcd"[:values]), rows) for values in (2, 3, 3, 4)]
    X = pd.DataFrame({f"x{place}": column for place, column in enumerate([*numbers, *categories])})
    planted = np.ones(rows, dtype=bool)
    for name in random.choice(X.columns, 2, replace=False):
        if X[name].dtype.kind == "f":
            values = X[name].to_numpy() * random.choice([-1, 1])
            planted &= values <= np.quantile(values, random.uniform(0.25, 0.5))
        else:
            planted &= (X[name] == "a").to_numpy()
    return X, random.random(rows) < np.where(planted, inside, outside), planted


def _ours(X: pd.DataFrame, y: Flags) -> list[Flags]:
    return [each.matches(X) for each in find_segments(table_tests(X), Measure(y.astype(float))).segments]


def _tree(X: pd.DataFrame, y: Flags) -> list[Flags]:
    """Every node counts as a segment, and not only the leaves."""
    cells = pd.get_dummies(X).to_numpy(float)
    tree = DecisionTreeClassifier(max_depth=3, min_samples_leaf=5, random_state=0).fit(cells, y)
    return list(tree.decision_path(cells).toarray().T.astype(bool))


def _pysubgroup(X: pd.DataFrame, y: Flags) -> list[Flags]:
    """Its beam search with weighted relative accuracy, on one-sided cuts at 20 quantiles of each number."""
    import pysubgroup as ps

    data = X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), object)).assign(y=y)
    selectors = ps.create_selectors(data, nbins=20, intervals_only=False, ignore=["y"])
    task = ps.SubgroupDiscoveryTask(data, ps.BinaryTarget("y", True), selectors, ps.WRAccQF(), _TOP, depth=2)
    with np.errstate(invalid="ignore"):  # it divides by the size of empty subgroups
        found = ps.BeamSearch().execute(task).to_descriptions()
    return [np.asarray(rule.covers(data)) for _, rule in found]


def _jaccard(first: Flags, second: Flags) -> float:
    return float((first & second).sum() / (first | second).sum())
