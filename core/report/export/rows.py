"""The answers for many rows, as JSON and as lines of text."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from lazypath.core.data.target import Amount
from lazypath.core.estimators import Setup
from lazypath.core.inspection.many_rows import (
    Labelled,
)
from lazypath.core.report.common.escape import terminal
from lazypath.core.report.common.numbers import amount, count, score
from lazypath.core.report.evidence.wording import value_text
from lazypath.core.trace import amount_text

FORMAT_VERSION = 1


def labelled_to_dict(labelled: Labelled, setup: Setup | None) -> dict[str, Any]:
    """Class names are text, as in a trace. A user's model has no `setup`."""
    frame = labelled.frame.astype(object).where(labelled.frame.notna(), None)
    lines = json.loads(json.dumps(frame.to_dict("records"), default=value_text))
    head: dict[str, Any] = {"format_version": FORMAT_VERSION}
    if isinstance(target := labelled.target, Amount):
        head["unit"] = target.unit
    else:
        for line in lines:
            line.update(
                {name: str(line[name]) for name in ("label", "recorded") if line.get(name) is not None}
            )
    head["target"] = target.name
    head["method"] = setup.to_dict() if setup else None
    return {**head, "rows": lines, "attributes": dict(labelled.usage)}


def labelled_text(labelled: Labelled) -> str:
    """One line to a row, the rule last, so that it can be searched and no width cuts it."""
    formats: dict[str, Callable[[Any], str]] = {
        "estimate": score,
        "score": score,
        "percentile": "{:.1f}".format,
        "support": count,
        "agreeing": count,
        "test_cost": amount,
        "expected_mistake_cost": amount,
    }
    frame, columns = labelled.frame, []
    if isinstance(target := labelled.target, Amount):
        formats |= dict.fromkeys(
            ("amount", "low", "high", "score"), partial(amount_text, unit=target.unit, spread=labelled.spread)
        )
        formats["recorded"] = partial(amount_text, unit=target.unit)
    for name, column in frame.drop(columns="rule").items():
        shown = formats.get(str(name), value_text)
        cells = [terminal(name), *("" if pd.isna(cell) else terminal(shown(cell)) for cell in column)]
        width, numeric = max(map(len, cells)), name in (*formats, "row", "paths")
        columns.append([cell.rjust(width) if numeric else cell.ljust(width) for cell in cells])
    columns.append(["rule", *map(terminal, frame["rule"].fillna(""))])
    return "".join("  ".join(cells) + "\n" for cells in zip(*columns, strict=True))
