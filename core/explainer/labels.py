"""Labels as a model, a file and a user each spell them, and which recorded class a model's number stands for."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from lazypath.core.data.arrays import Flags, Floats, Ints

# Agreement is clear if chance gives it about once in a thousand tables, and if it is not slight.
_LEAST_Z, _LEAST_AUC, _LEAST_CORRELATION = 3.0, 0.6, 0.2


def class_codes(labels: np.ndarray, classes: np.ndarray) -> Ints:
    """Each label's place among the classes, or -1. 1, 1.0, "1" and True are one class, as files mix them up."""
    names = classes.tolist()
    places: dict[Any, int] = {_folded(name): place for place, name in enumerate(names)}
    places |= {name: place for place, name in enumerate(names)}
    codes, found = pd.factorize(labels)
    spelled = [places.get(each, places.get(_folded(each), -1)) for each in found.tolist()]
    return np.array([*spelled, -1])[codes]


def _folded(label: Any) -> str:
    text = str(plain(label)).strip().casefold()
    return {"false": "0", "true": "1"}.get(text, text)


def place_of(label: Any, classes: Sequence[Any]) -> int | None:
    place = int(class_codes(np.array([label], dtype=object), np.array(classes, dtype=object))[0])
    return None if place < 0 else place


def are_among(labels: Sequence[Any], classes: Sequence[Any]) -> bool:
    return bool((class_codes(np.array(labels, dtype=object), np.array(classes, dtype=object)) >= 0).all())


def distinct(labels: np.ndarray) -> list[Any]:
    """Sorted. Numbers that are whole are ints, since a missing value makes a column of labels float."""
    return in_order({plain(each) for each in pd.unique(labels[~is_missing(labels)]).tolist()})


def in_order(labels: Any) -> list[Any]:
    return sorted(labels, key=lambda label: (isinstance(label, str), label))


def plain(label: Any) -> Any:
    label = label.item() if isinstance(label, np.generic) else label
    if isinstance(label, float) and label.is_integer():
        return int(label)
    return label if isinstance(label, str | int | float) else str(label)


def as_array(names: Sequence[Any]) -> np.ndarray:
    return np.array(names, dtype=object if any(isinstance(name, str) for name in names) else None)


def is_missing(labels: np.ndarray) -> Flags:
    return pd.isna(labels) | pd.Series(labels, dtype=object).isin([""]).to_numpy()


def agreeing_classes(scores: Floats, y: np.ndarray, clearly: bool = True) -> list[Any] | None:
    """The recorded class that each column of `scores[row, column]` stands for, or None if that is not clear.

    A column stands for the class whose rows it ranks highest. One may be left over for the last class.
    """
    recorded = distinct(y)
    actual = class_codes(y, as_array(recorded))
    known = (actual >= 0) & ~np.isnan(scores).any(axis=1)
    actual, count = actual[known], scores.shape[1]
    sizes = np.bincount(actual, minlength=len(recorded))
    if len(recorded) != count or count < 2 or not sizes.all():
        return None
    ranks, rows = rankdata(scores[known], axis=0) - (len(actual) + 1) / 2, len(actual)
    # The statistic of Mann and Whitney, less its mean, as `excess[column, class]`.
    excess = np.stack([ranks[actual == code].sum(axis=0) for code in range(count)], axis=1)
    pairs = sizes * (rows - sizes)
    correlation = excess / np.sqrt(pairs) / np.maximum(ranks.std(axis=0), 1e-12)[:, None]
    is_large = (0.5 + excess / pairs >= _LEAST_AUC) | (correlation >= _LEAST_CORRELATION)
    is_clear = is_large & (correlation * np.sqrt(rows - 1) >= _LEAST_Z) if clearly else correlation > 0
    best = correlation.argmax(axis=1)
    found = {
        column: int(code)
        for column, code in enumerate(best)
        if is_clear[column, code] and correlation[:, code].argmax() == column
    }
    left = [code for code in range(count) if code not in found.values()]
    return None if len(left) > 1 else [recorded[found.get(column, *left)] for column in range(count)]
