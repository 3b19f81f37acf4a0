"""Values on their way into and out of JSON."""

from datetime import date
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

# What JSON of the wrong shape raises while it is taken apart.
MISSHAPEN = (ValueError, TypeError, LookupError, AttributeError, RecursionError, OverflowError)


def plain(value: Any) -> Any:
    """A cell or an option as JSON and Python source can hold it."""
    if isinstance(value, date | np.datetime64):
        return str(value)
    return value.item() if isinstance(value, np.generic) else value


def checked(value: Any, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{value!r:.40} stands where a {kind.__name__} belongs")
    return value
