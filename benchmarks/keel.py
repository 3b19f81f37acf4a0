"""ROC AUC on KEEL's imbalanced sets: our methods between HLazyDT and a random forest.

A method can gain AUC there by giving a rule for anything, so the run also counts what `guided` says of pure noise.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from lazypath.core import evaluate, make_method
from lazypath.core.evaluation.keel import HIGH_IMBALANCE, LOW_IMBALANCE, load_keel

from .figures import Figure

_METHODS = {name: name for name in ("hlazydt", "auto", "lazy-forest", "guided", "random-forest")}
_NEAR = {"guided": 0.005, "lazy-forest": 0.005}
_NOISE_TABLES = 600


def measure() -> Iterator[Figure]:
    tables = {name: load_keel(name) for name in LOW_IMBALANCE + HIGH_IMBALANCE}
    auc = evaluate(tables, _METHODS, folds="5x2", jobs=-1).means("auc")
    # The settings of our methods were chosen on the other sets.
    held_back = [*LOW_IMBALANCE[1::2], *HIGH_IMBALANCE[1::2]]
    yield from _figures(f"{len(auc)} imbalanced KEEL sets", auc.mean())
    yield from _figures(f"the {len(held_back)} of them held back", auc.loc[held_back].mean())
    yield _noise_figure()


def _figures(sets: str, auc: pd.Series) -> Iterator[Figure]:
    plain, auto, forest = (float(auc[name]) for name in ("hlazydt", "auto", "random-forest"))
    for method, near in _NEAR.items():
        ours = float(auc[method])
        yield Figure(
            f"ROC AUC of `{method}`, {sets}",
            f"{ours:.3f}",
            f"random forest: {forest:.3f}",
            f"{ours - forest:+.3f}",
            f"≥ −{near}",
            ours >= forest - near,
        ).listed()
    closed = (auto - plain) / (forest - plain)
    yield Figure(
        f"ROC AUC of `auto`, {sets}",
        f"{auto:.3f}",
        f"`hlazydt`: {plain:.3f}",
        f"{closed:.0%} of the way to the forest",
        "≥ 50%",
        closed >= 0.5,
    )


def _noise_figure() -> Figure:
    said = Counter(Parallel(-1)(map(delayed(_answer_to_noise), range(_NOISE_TABLES))))
    return Figure(
        f"Tables of pure noise on which `guided` states a rule as a finding, of {_NOISE_TABLES}",
        str(said["finding"]),
        "",
        f"no pattern: {said['no pattern']}; too few cases, and no rule: {said['too few']}; "
        f"too few cases, and a guess: {said['guess']}",
        "≤ 2%",
        said["finding"] <= 0.02 * _NOISE_TABLES,
    ).listed()


def _answer_to_noise(seed: int) -> str:
    """A table counts as having a rule if any of 20 rows gets one."""
    random = np.random.default_rng(seed)
    rows, columns = random.choice([50, 150, 500, 1_500, 5_000]), random.choice([3, 8, 20])
    X = pd.DataFrame(random.normal(size=(rows, columns))).add_prefix("x")
    X[X.columns[::3]] = X[X.columns[::3]].round().astype(str)
    rare = max(3, int(rows * random.choice([0.01, 0.03, 0.1, 0.25, 0.5])))
    y = np.zeros(rows, dtype=int)
    y[:rare] = 1 + np.arange(rare) % random.choice([1, 1, 3])
    model = make_method("guided").fit(X, y)
    found = model.outcomes(X[:20])
    if found.too_few_cases:
        return "guess" if found.depth.any() else "too few"
    return "finding" if found.depth.any() else "no pattern"
