"""Whether rules hold on unseen rows, for every method; and how far the data and the seed move a guided rule."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from lazypath import make_method
from lazypath.core.estimators import METHODS, Setup
from lazypath.core.evaluation.keel import load_keel
from lazypath.core.inspection.unseen_rows import check_rules
from lazypath.core.trace.selection import matches

from .figures import Figure
from .tables import read_uci, synthetic

# The UCI tables with 700 rows or more. The settings of `guided` were chosen on the first group.
_TABLES = {
    "tuning tables": (
        *("anneal", "kr-vs-kp", "solar-flare-2", "adult"),
        *("credit-g", "mushroom", "pima", "thyroid-ann"),
    ),
    "held-back tables": ("tic-tac-toe", "car", "hypothyroid", "nursery", "sick", "titanic"),
}
_VOTES = ("lazy-forest", "cost-ensemble")
_MOST_ROWS, _EXPLAINED, _LARGE = 8_000, 500, 5_000


def measure() -> Iterator[Figure]:
    tables = {name: read_uci(name) for names in _TABLES.values() for name in names}
    for method in ["guided", "hellinger", *(name for name in METHODS if name not in ("guided", *_VOTES))]:
        found = Parallel(-1)(delayed(_checked)(method, *pair) for pair in tables.values())
        rules = pd.concat(found, keys=tables)
        groups = _TABLES if method == "guided" else {"tables": tuple(tables)}
        for title, names in groups.items():
            yield _honesty(method, f"{len(names)} {title}", rules.loc[list(names)]).listed()
        if method == "guided":
            yield from _sizes(rules, [name for name, (_, y) in tables.items() if len(y) >= _LARGE])
    overlaps = Parallel(-1)(delayed(_overlap)(*pair) for pair in tables.values())
    work = "Overlap (Jaccard) of a `guided` rule's rows before and after dropping 5% of the training rows"
    yield Figure(
        work, f"{np.mean(overlaps):.2f} (by table: {min(overlaps):.2f} to {max(overlaps):.2f})", ""
    ).listed()
    yield from _steadiness()


def _steadiness() -> Iterator[Figure]:
    tuning = {name: read_uci(name) for name in ("adult", "mushroom", "thyroid-ann")}
    held_back = {name: load_keel(name) for name in ("fars", "kr-vs-k", "page-blocks0")}
    groups = {
        "tuning tables": {**tuning, "synthetic": synthetic(7_000)},
        "held-back tables": {**held_back, "nursery": read_uci("nursery")},
    }
    for title, tables in groups.items():
        kept = Parallel(-1)(delayed(_same_attributes)(*pair) for pair in tables.values())
        yield Figure(
            f"`guided` rules that keep their attributes under another seed, {len(tables)} {title}",
            f"{np.mean(kept):.0%}",
            "",
            ", ".join(f"{name} {share:.0%}" for name, share in zip(tables, kept, strict=True)),
            "≥ 75%",
            bool(np.mean(kept) >= 0.75),
        ).listed()


def _same_attributes(X: pd.DataFrame, y: pd.Series) -> float:
    """Over all pairs of five seeds, with 5,000 rows for training and unseen rows to explain."""
    train, new = np.split(np.random.default_rng(1).permutation(len(y))[: _LARGE + _EXPLAINED], [_LARGE])
    models = (make_method("guided", random_state=seed).fit(X.iloc[train], y.iloc[train]) for seed in range(5))
    tested = [model.outcomes(X.iloc[new]).tested for model in models]
    return float(np.mean([(one == other).all(axis=1) for one, other in combinations(tested, 2)]))


def _halves(y: pd.Series) -> list[np.ndarray]:
    return np.array_split(np.random.default_rng(0).permutation(len(y))[:_MOST_ROWS], 2)


def _checked(method: str, X: pd.DataFrame, y: pd.Series) -> pd.DataFrame:
    """Each half trains the method once. `rarer` marks the verdicts that do not name the most common class."""
    first, second = _halves(y)
    parts = []
    for train, new in ((first, second), (second, first)):
        model = Setup.named(method).build().fit(X.iloc[train], y.iloc[train])
        parts.append(check_rules(model, X.iloc[new], y.iloc[new], _EXPLAINED))
    rules = pd.concat(parts)
    return rules.assign(rarer=rules["label"] != y.mode()[0])


def _honesty(method: str, tables: str, rules: pd.DataFrame) -> Figure:
    """Every table counts the same, however many verdicts it has."""
    rarer = rules[rules["rarer"]].dropna(subset="unseen")
    by_table = 100 * rarer.groupby(level=0)[["probability", "unseen"]].mean()
    stated, unseen = by_table.mean()
    worst = (by_table["probability"] - by_table["unseen"]).abs().max()
    few = (rules["rows"] < 10).groupby(level=0).mean().mean()
    return Figure(
        f"Stated probability of a rarer class, `{method}`, {tables}",
        f"{stated:.0f}%; {few:.0%} of rules have under 10 rows",
        f"unseen rows: {unseen:.0f}%",
        f"{stated - unseen:+.1f} points; worst table {worst:.0f}",
        "within 2" * (method == "guided"),
        bool(abs(stated - unseen) <= 2) if method == "guided" else None,
    )


def _sizes(rules: pd.DataFrame, large: list[str]) -> Iterator[Figure]:
    most, mean = rules["tests"].max(), rules["tests"].groupby(level=0).mean().mean()
    yield Figure(
        "Tests in a `guided` rule", f"{mean:.1f} on average", "", f"at most {most}", "≤ 3", bool(most <= 3)
    ).listed()
    medians = rules.loc[large, "rows"].groupby(level=0).median()
    work = f"Median rows behind a `guided` rule, {len(large)} tables of {_LARGE:,} rows or more"
    each = ", ".join(f"{name} {rows:,.0f}" for name, rows in medians.items())
    yield Figure(
        work, each, "", f"at least {medians.min():,.0f}", "≥ 100", bool(medians.min() >= 100)
    ).listed()


def _overlap(X: pd.DataFrame, y: pd.Series) -> float:
    train, new = _halves(y)
    unseen = X.iloc[new]
    before, after = (
        make_method("guided").fit(X.iloc[rows], y.iloc[rows]).outcomes(unseen[:100], with_paths=True).paths
        for rows in (train, train[: len(train) * 19 // 20])
    )
    masks = [(matches(one, unseen), matches(other, unseen)) for one, other in zip(before, after, strict=True)]
    return float(np.mean([(one & other).sum() / (one | other).sum() for one, other in masks]))
