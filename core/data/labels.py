"""Labels as a model, a file and a user each spell them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from .arrays import Flags, Ints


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


def evident_class(classes: Sequence[Any]) -> int | None:
    """The place of 1 beside 0, or of True beside False."""
    names = [_folded(each).removesuffix(".0") for each in classes]
    return names.index("1") if sorted(names) == ["0", "1"] else None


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
