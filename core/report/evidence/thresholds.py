"""What thresholds catch and what they cost, as sentences, a table and a chart."""

import math
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from lazypath.core.inspection.thresholds import Thresholds
from lazypath.core.report.common.colours import ACCENT, NEUTRAL
from lazypath.core.report.common.figures import axis, figure
from lazypath.core.report.common.numbers import amount, counted, percent

_MOST_POINTS = 400


def threshold_text(threshold: float) -> str:
    return "above every score" if math.isinf(threshold) else f"{threshold:.12g}"


def catch_sentence(found: Thresholds, threshold: float) -> str:
    line = found.frame.iloc[found.line_of(threshold)]
    return (
        f"A threshold of {threshold:.4g} flags {line['flagged']:,.0f} of {counted(found.rows)}. It catches "
        f"{line['caught']:,.0f} of the {found.cases:,} that were '{found.label}', and raises "
        f"{counted(line['false_alarms'], 'false alarm')}."
    )


def cheapest_sentence(found: Thresholds) -> str:
    """Empty without a cost matrix."""
    if found.cheapest is None:
        return ""
    line = found.frame.iloc[found.cheapest]
    what = "to flag no row" if found.cheapest == 0 else f"a threshold of {threshold_text(line['threshold'])}"
    return f"The cheapest choice on these rows is {what}. Its mistakes cost {amount(line['cost'])} per row."


def thresholds_table(found: Thresholds, threshold: float | None) -> pd.DataFrame:
    """The `listed` lines."""
    places = found.listed(threshold)
    lines, marks = found.frame.iloc[places], _marks(found, threshold)
    table = {
        "Threshold": [threshold_text(each) for each in lines["threshold"]],
        "Flagged": [f"{each:,} ({percent(each / found.rows)})" for each in lines["flagged"]],
        "Caught": [f"{each:,} ({percent(each / (found.cases or 1))})" for each in lines["caught"]],
        "False alarms": lines["false_alarms"].tolist(),
    }
    if "cost" in lines:
        table["Cost per row"] = [amount(each) for each in lines["cost"]]
    return pd.DataFrame({**table, "Note": [marks.get(place, "") for place in places]})


def thresholds_figure(found: Thresholds, threshold: float | None) -> go.Figure:
    frame, marks = found.frame, _marks(found, threshold)
    drawn = frame.iloc[
        sorted({*range(0, len(frame), len(frame) // _MOST_POINTS + 1), len(frame) - 1, *marks})
    ]
    curve = {
        "type": "scatter",
        "mode": "lines",
        "x": drawn["false_alarms"].tolist(),
        "y": drawn["caught"].tolist(),
        "customdata": [threshold_text(each) for each in drawn["threshold"]],
        "line": {"color": NEUTRAL},
        "hovertemplate": "Threshold %{customdata}: %{y:,} caught, %{x:,} false alarms<extra></extra>",
    }
    marked = frame.iloc[list(marks)]
    points = {
        "type": "scatter",
        "mode": "markers+text",
        "x": marked["false_alarms"].tolist(),
        "y": marked["caught"].tolist(),
        "text": list(marks.values()),
        "textposition": "middle right",
        "marker": {"color": ACCENT, "size": 10},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    axes: Any = {
        "xaxis": axis("False alarms"),
        "yaxis": axis(f"Caught, of {found.cases:,}", rangemode="tozero"),
    }
    return figure([curve, points], 290, showlegend=False, margin={"l": 8, "r": 8, "t": 8, "b": 8}, **axes)


def _marks(found: Thresholds, threshold: float | None) -> dict[int, str]:
    marks = {} if found.cheapest is None else {found.cheapest: "cheapest"}
    if threshold is not None:
        line = found.line_of(threshold)
        marks[line] = "in use, and cheapest" if line in marks else "in use"
    return marks
