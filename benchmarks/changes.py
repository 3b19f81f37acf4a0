"""Whether suggested changes matter, are possible and work, beside those of DiCE.

Each table gets two columns of noise. The settings of the search were chosen on the first three tables.
"""

import contextlib
import io
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import dice_ml
import numpy as np
import pandas as pd
from raiutils.exceptions import UserConfigValidationException
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from threadpoolctl import threadpool_limits

from lazypath.core import Explainer, make_method

from .figures import Figure
from .tables import Pair, customers, read_uci

TABLES = {
    "tuning tables": ("credit-g", "adult", "customers"),
    "other tables": ("pima", "heart-cleveland", "sick"),
}
NOISE = {"noise", "noise group"}
ROWS, FLAGGED, DICE_CHANGES = 5_000, 20, 3
Search = Callable[[pd.DataFrame], list[dict[str, Any]]]
# For each measure: whether more is better, and the target.
TARGETS = {
    "`guided`: changes that move an independent boosted model by 3 points or more": (True, 0.9),
    "`guided`: changes that name a column of noise": (False, 0.05),
    "`guided`: flagged rows that get a change": (True, None),
    "A boosted model: changes that name a column of noise": (False, 0.05),
    "A boosted model: flagged rows that get a change": (True, 0.9),
    "Changes that break a dependency of the table": (False, 0),
    "Changes that do not give the promised label": (False, 0),
}


def measure() -> Iterator[Figure]:
    for half, names in TABLES.items():
        seen = defaultdict(list)
        for name in names:
            with threadpool_limits(1):
                for tool, work, outcome in outcomes(name):
                    seen[tool, work].append(outcome)
        for work, (more, target) in TARGETS.items():
            ours, peer = seen["Lazypath", work], seen["DiCE", work]
            rate, met = float(np.mean(ours)), None
            if target is not None:
                met = rate >= target if more else rate <= target
                met = met and (rate >= float(np.mean(peer)) or "flagged" not in work)
            wanted = "" if target is None else f"{'≥' if more else '≤'} {target:.0%}"
            yield Figure(f"{work}, {half}", share(ours), f"DiCE: {share(peer)}", "", wanted, met).listed()


def share(outcomes: list[bool]) -> str:
    return f"{np.mean(outcomes):.1%} of {len(outcomes):,}"


def table(name: str) -> Pair:
    """Without missing values, which DiCE does not take. The rarer class is True."""
    X, y = customers(ROWS) if name == "customers" else read_uci(name)
    X = X.dropna(axis=1, how="all").dropna().iloc[:ROWS]
    X = X.astype({column: float if X[column].dtype.kind in "iuf" else object for column in X})
    random = np.random.default_rng(0)
    X["noise"], X["noise group"] = random.normal(size=len(X)).round(3), random.choice([*"ABC"], len(X))
    return X, y[X.index] == y.value_counts().idxmin()


def outcomes(name: str) -> Iterator[tuple[str, str, bool]]:
    """The tool, the measure, and whether it applies, for each change and each flagged row."""
    X, new, y, _ = train_test_split(*table(name), test_size=0.25, random_state=0)
    y = y.astype(int)
    encoder = make_column_transformer(
        (
            OneHotEncoder(handle_unknown="ignore", sparse_output=False),
            make_column_selector(dtype_exclude="number"),
        ),
        remainder="passthrough",
    )
    boosted = make_pipeline(encoder, HistGradientBoostingClassifier(max_depth=3, learning_rate=0.05)).fit(
        X, y
    )
    guided = make_method("guided").fit(X, y)
    for title, model, ours in (
        ("`guided`", guided, guided),
        ("A boosted model", boosted, Explainer(boosted, X)),
    ):
        searches = {"Lazypath": our_search(ours), "DiCE": dice_search(model, X, y)}
        for place in np.flatnonzero(model.predict(new) == 1)[:FLAGGED]:
            row = new.iloc[[place]]
            for tool, search in searches.items():
                changes = search(row)
                yield tool, f"{title}: flagged rows that get a change", bool(changes)
                if not changes:
                    continue
                changed = pd.DataFrame([row.iloc[0].to_dict() | each for each in changes]).astype(X.dtypes)
                falls = boosted.predict_proba(row)[0, 1] - boosted.predict_proba(changed)[:, 1]
                judged = zip(changes, falls, model.predict(changed), possible(name, changed, X), strict=True)
                for change, fall, label, exists in judged:
                    yield (
                        tool,
                        f"{title}: changes that move an independent boosted model by 3 points or more",
                        fall >= 0.03,
                    )
                    yield tool, f"{title}: changes that name a column of noise", bool(NOISE & change.keys())
                    yield tool, "Changes that break a dependency of the table", not exists
                    yield tool, "Changes that do not give the promised label", label == 1


def our_search(model: Any) -> Search:
    return lambda row: [dict(each.changes) for each in model.counterfactuals(row)]


def dice_search(model: Any, X: pd.DataFrame, y: pd.Series) -> Search:
    """DiCE's default method, which draws random values."""
    numbers = list(X.select_dtypes("number"))
    data = dice_ml.Data(dataframe=X.assign(target=y), continuous_features=numbers, outcome_name="target")
    dice = dice_ml.Dice(data, dice_ml.Model(model=model, backend="sklearn"), method="random")

    def search(row: pd.DataFrame) -> list[dict[str, Any]]:
        try:
            with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
                found = dice.generate_counterfactuals(row, DICE_CHANGES, desired_class=0, random_seed=0)
        except UserConfigValidationException:  # Its way of saying that it found none.
            return []
        own, rows = row.iloc[0], found.cf_examples_list[0].final_cfs_df[X.columns].astype(X.dtypes)
        return [
            {
                name: value
                for name, value in each.items()
                if value != own[name] and not close(value, own[name])
            }
            for each in rows.to_dict("records")
        ]

    return search


def close(value: Any, own: Any) -> bool:
    """DiCE passes numbers through 32 bits, which is no change."""
    return isinstance(own, float) and bool(np.isclose(value, own))


def possible(name: str, rows: pd.DataFrame, X: pd.DataFrame) -> np.ndarray:
    """The dependencies are written out here, so that the search is not its own judge."""
    kept = np.ones(len(rows), dtype=bool)
    together = {
        "adult": [["education", "education-num"], ["marital-status", "relationship"]],
        "sick": [["sex", "pregnant"]],
        "customers": [["region code", "region"], ["internet", "backup", "support", "security"]],
    }
    for columns in together.get(name, []):
        kept &= pd.MultiIndex.from_frame(rows[columns]).isin(pd.MultiIndex.from_frame(X[columns]))
    if name == "customers":
        kept &= (rows["bill"] - rows["line fee"] - rows["extras"]).abs().to_numpy() < 0.011
        kept &= (rows["debt ratio"] - rows["debt"] / rows["income"]).abs().to_numpy() < 0.0051
        kept &= (rows["years"] <= rows["age"] - 18).to_numpy()
    return kept
