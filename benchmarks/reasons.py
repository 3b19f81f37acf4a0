"""The ranked reasons for a boosted model, beside shap.

Each table is split in two. LightGBM is fitted on one half, which both tools also see, and the explained rows come
from the other half. Exact SHAP is shap's tree explainer on the log-odds, against 1,000 rows of the first half. The
explained rows are those that the model flags, and as many others.
"""

import tracemalloc
from collections.abc import Iterator
from dataclasses import dataclass
from time import process_time
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split
from threadpoolctl import threadpool_limits

from lazypath.core import Analysis

from .figures import Figure, megabytes, sooner
from .tables import NoData, read_uci

_HELD_BACK = "4 held-back tables"
TABLES = {
    "the 2 tables that chose the settings": ("credit-g", "pima"),
    _HELD_BACK: ("adult", "sick", "kr-vs-kp", "breast-cancer"),
}
_ROWS, _TIMED_ROWS, _FILE_ROWS = 50, 8, 5_000
_MOST_ROWS, _REFERENCES = 12_000, 1_000
_PERMUTATION = "shap's permutation explainer"


@dataclass(frozen=True)
class Task:
    """Categories are numbered, so that both tools can call one model at the same price. Class 1 is the rarer."""

    model: Any
    seen: pd.DataFrame
    unseen: pd.DataFrame
    analysis: Analysis


def task(name: str) -> Task:
    import lightgbm

    X, y = (each.iloc[:_MOST_ROWS] for each in read_uci(name))
    X = X.loc[:, X.nunique() > 1]
    nominal = {
        each: pd.factorize(X[each], use_na_sentinel=False)[0] for each in X.select_dtypes(exclude="number")
    }
    X = X.assign(**nominal).astype(float).set_axis([f"c{place}" for place in range(X.shape[1])], axis=1)
    X, y = X.fillna(X.median()), (y == y.value_counts().idxmin()).astype(int)
    seen, unseen, y_seen, _ = train_test_split(X, y, test_size=0.5, stratify=y, random_state=0)
    model = lightgbm.LGBMClassifier(n_jobs=1, verbose=-1, random_state=0).fit(seen, y_seen)
    return Task(model, seen, unseen, Analysis(seen.assign(outcome=y_seen), "outcome", model=model))


def agreement(task: Task, shap: Any) -> pd.DataFrame:
    """A line for each explained row."""
    flagged, names = task.model.predict(task.unseen) == 1, list(task.seen)
    chosen = np.r_[np.flatnonzero(flagged)[:_ROWS], np.flatnonzero(~flagged)[:_ROWS]]
    rows, references = task.unseen.iloc[chosen], task.seen.iloc[:_REFERENCES]
    masker = shap.maskers.Independent(references, max_samples=len(references))
    exact = shap.TreeExplainer(task.model, masker).shap_values(rows, check_additivity=False)
    by_path = task.model.predict(rows, pred_contrib=True)[:, :-1]
    reasons, lines = task.analysis.predictor.model.outcomes(rows, with_paths=True).reasons, []
    for own, values, other, is_flagged in zip(reasons, exact, by_path, flagged[chosen], strict=True):
        columns = [[names.index(name) for name in each.columns or [each.attribute]] for each in own]
        first = np.abs(values).argmax()
        raising = [each for each, reason in zip(columns, own, strict=True) if reason.effect > 0][:4]
        lines.append(
            {
                "first": first in columns[0],
                "three": any(first in each for each in columns[:3]),
                "by path": np.abs(other).argmax() in columns[0],
                "given": len(raising) if is_flagged else 0,
                "lowering": sum(values[each].sum() < 0 for each in raising) if is_flagged else 0,
            }
        )
    return pd.DataFrame(lines)


def times(task: Task, shap: Any) -> tuple[float, float]:
    """For one row's reasons: ours and shap's. Each tool has explained another row first."""
    model, rows = task.analysis.predictor.model, task.unseen.iloc[: _TIMED_ROWS + 1]
    booster = task.model.booster_
    peer = shap.PermutationExplainer(
        lambda cells: booster.predict(cells, raw_score=True), task.seen.to_numpy()
    )

    def ours(row: pd.DataFrame) -> None:
        instance = model._instances(row)
        model._model.scores.model_reasons(instance, model._model.predictions(instance))

    def mean_time(explain: Any) -> float:
        explain(rows.iloc[[-1]])
        start = process_time()
        for row in range(_TIMED_ROWS):
            explain(rows.iloc[[row]])
        return (process_time() - start) / _TIMED_ROWS

    return mean_time(ours), mean_time(lambda row: peer(row.to_numpy(), silent=True))


def peak_memory(task: Task, rows: int) -> int:
    tracemalloc.start()
    task.analysis.explain_rows(task.unseen.iloc[:rows])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def measure() -> Iterator[Figure]:
    try:
        import shap
    except ImportError:
        raise NoData("shap is not installed; `make bench` installs it") from None
    with threadpool_limits(1):
        for title, names in TABLES.items():
            tasks = [task(name) for name in names]
            lines = pd.concat(agreement(each, shap) for each in tasks)
            timed = np.array([times(each, shap) for each in tasks])
            for figure in _figures(f"LightGBM on {title}", lines, *timed.mean(axis=0)):
                yield figure.listed(title == _HELD_BACK)
        yield from _file_figures(tasks[0], timed[0, 1])


def _figures(work: str, lines: pd.DataFrame, ours: float, peer: float) -> Iterator[Figure]:
    means, lowering = lines.mean(), lines["lowering"].sum() / lines["given"].sum()
    for what, share, least in (
        ("exact SHAP's first attribute is our first", means["first"], 0.9),
        ("it is among our first three", means["three"], 0.98),
    ):
        yield Figure(f"{work}: {what}", f"{share:.1%}", "", "", f"≥ {least:.0%}", bool(share >= least))
    yield Figure(f"{work}: LightGBM's own first contribution is our first", f"{means['by path']:.1%}", "")
    what = f"{work}: reasons for a flagged row that lower its score by exact SHAP"
    yield Figure(what, f"{lowering:.1%}", "", "", "< 2%", bool(lowering < 0.02))
    yield sooner(f"{work}: processor time for one row's reasons", ours, _PERMUTATION, peer, 5)


def _file_figures(task: Task, peer: float) -> Iterator[Figure]:
    """`peer` is shap's time for one row. It explains each row by itself."""
    start = process_time()
    frame = task.analysis.explain_rows(task.unseen.iloc[:_FILE_ROWS])
    work, time = f"Adult, {len(frame):,} rows", process_time() - start
    name = f"{_PERMUTATION}, reasons only, from its time for one row"
    yield sooner(f"{work}: rules and reasons", time, name, peer * len(frame), 5).listed()
    marks = frame["faithful"].value_counts(normalize=True)
    shares = ", ".join(f"{marks.get(each, 0):.1%}" for each in ("yes", "no", "unchecked"))
    yield Figure(f"{work}: rules that are faithful, unfaithful and unchecked", shares, "").listed()
    few, many = peak_memory(task, 500), peak_memory(task, 1_500)
    what = "Adult: peak memory for 1,500 rows"
    yield Figure(
        what, megabytes(many), f"500 rows: {megabytes(few)}", "", "≤ 1.2×", many <= 1.2 * few
    ).listed()
