"""Charts of the evidence, of a sweep, and of counts by name."""

from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lazypath.core.algorithms.counterfactuals import Sweep
from lazypath.core.data.times import clock_seconds
from lazypath.core.report.common.colours import ACCENT, AMOUNT, MOST_CLASSES, NEUTRAL, PALE, class_colours
from lazypath.core.report.common.escape import plotly
from lazypath.core.report.common.figures import axis, figure, named_axis
from lazypath.core.report.common.numbers import count, counted, largest, percent, shortened
from lazypath.core.trace import SIGNS, Trace, amount_text

from .wording import value_text

_MOST_BARS = 15


def _names_axis(names: Sequence[str]) -> dict[str, Any]:
    ticks = (plotly(shortened(each, 44)) for each in names)
    return named_axis(ticks, range=[len(names) - 0.5, -0.5], zeroline=False)


def class_bars(groups: Sequence[tuple[str, Mapping[str, float]]], classes: Sequence[str]) -> go.Figure:
    """A bar for each named group of rows, divided by class. Its size stands on the right."""
    colours, sizes = class_colours(classes), [sum(counts.values()) for _, counts in groups]
    totals = {name: sum(counts.get(name, 0) for _, counts in groups) for name in classes}
    series = [
        (name, colours[name], [counts.get(name, 0) for _, counts in groups])
        for name in largest(totals, MOST_CLASSES)
    ]
    rest = [size - sum(held[place] for *_, held in series) for place, size in enumerate(sizes)]
    if max(rest, default=0) > 1e-9:
        series.append(("other classes", NEUTRAL, rest))
    data: list[dict[str, Any]] = []
    for name, colour, held in series:
        rates = [n / size if size else 0 for n, size in zip(held, sizes, strict=True)]
        short = plotly(shortened(name, 24))
        data.append(
            {
                "type": "bar",
                "orientation": "h",
                "name": short,
                "x": rates,
                "y": list(range(len(groups))),
                "marker": {"color": colour},
                "text": [f"{short} {plotly(percent(rate))}" for rate in rates],
                "textposition": "inside",
                "insidetextanchor": "middle",
                "customdata": [count(n) for n in held],
                "hovertemplate": f"{plotly(name)}: %{{customdata}}<extra></extra>",
            }
        )
    # Plotly draws an axis only if a series uses it.
    data.append({"type": "scatter", "x": [], "y": [], "yaxis": "y2", "showlegend": False})
    return figure(
        data,
        50 + 34 * len(groups),
        barmode="stack",
        bargap=0.25,
        showlegend=True,
        uniformtext={"minsize": 11, "mode": "hide"},
        xaxis={"visible": False, "range": [0, 1]},
        yaxis=_names_axis([name for name, _ in groups]),
        yaxis2={**_names_axis([counted(size) for size in sizes]), "overlaying": "y", "side": "right"},
    )


def class_rates_figure(trace: Trace) -> go.Figure:
    """The class rates at the start, and after each condition."""
    start = "The nearest rows" if trace.neighbors else "All training rows"
    names = [start, *(step.chosen.phrase(SIGNS) if step.chosen else "Same rows" for step in trace.steps[:-1])]
    return class_bars(
        [(name, step.counts) for name, step in zip(names, trace.steps, strict=True)], trace.classes
    )


def counts_figure(
    counts: Mapping[str, int], total: int, title: str, marked: Collection[str] = ()
) -> go.Figure:
    """A bar for each name, out of `total`. If any are `marked`, they get a star and the others fade."""
    names = list(counts)[:_MOST_BARS]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": [counts[name] for name in names],
        "y": list(range(len(names))),
        "marker": {"color": [ACCENT if name in marked or not marked else NEUTRAL for name in names]},
        "text": [count(counts[name]) for name in names],
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    return figure(
        [bars],
        70 + 28 * len(names),
        margin={"l": 8, "r": 48, "t": 8, "b": 8},
        xaxis={"title": {"text": plotly(title)}, "range": [0, total], "automargin": True},
        yaxis=_names_axis([f"★ {name}" if name in marked else name for name in names]),
    )


def sweep_figure(sweep: Sweep) -> go.Figure:
    """The label as a band along the attribute, over each class's estimate. Marks show where it turns back."""

    def place_of(value: Any) -> Any:
        return clock_seconds(value, sweep.clock) / 3600 if sweep.clock else value

    colours, values = class_colours(sweep.classes), list(map(place_of, sweep.values))
    peaks = dict(zip(sweep.classes, sweep.probabilities.max(axis=0).tolist(), strict=True))
    data: list[dict[str, Any]] = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": plotly(shortened(name, 24)),
            "x": values,
            "y": sweep.probabilities[:, place].tolist(),
            "line": {"color": colours[name], "shape": "hvh", "width": 2},
            "hovertemplate": f"{plotly(name)}: %{{y:.0%}} at %{{x}}<extra></extra>",
        }
        for place, name in enumerate(sweep.classes)
        if name in sweep.labels or name in largest(peaks, 4)
    ]
    shapes, notes, first = [], [], 0
    for label, run in groupby(sweep.labels):
        after = first + len(list(run))
        start, end = _between(values, first), _between(values, after)
        band = {"type": "rect", "x0": start, "x1": end, "y0": 1.06, "y1": 1.2, "line": {"width": 0}}
        shapes.append({**band, "fillcolor": colours[label], "opacity": 0.45})
        back = label in sweep.labels[:first]
        wide = 12 * _length(start, end) >= _length(values[0], values[-1])
        if wide or back:
            text = plotly(shortened(label, 16)) if wide else ""
            if back:
                text = f"↩ {text}"
            notes.append({"x": _between([start, end], 1), "y": 1.13, "text": text, "showarrow": False})
        first = after
    if sweep.own is not None:
        line, own = {"color": ACCENT, "width": 3}, place_of(sweep.own)
        shapes.append({"type": "line", "x0": own, "x1": own, "y0": 0, "y1": 1.22, "line": line})
        text = f"<b>this row: {plotly(value_text(sweep.own))}</b>"
        notes.append({"x": own, "y": 1.22, "text": text, "showarrow": False, "yanchor": "bottom"})
    ticks = {"tickvals": [0, 0.5, 1, 1.13], "ticktext": ["0%", "50%", "100%", "<b>Label</b>"]}
    return figure(
        data,
        320,
        shapes=shapes,
        annotations=notes,
        showlegend=True,
        xaxis={
            "title": {"text": plotly(shortened(sweep.attribute, 60)) + (", in hours" if sweep.clock else "")},
            "automargin": True,
        },
        yaxis={"title": {"text": "Probability"}, "range": [-0.02, 1.34], "automargin": True, **ticks},
    )


def amount_sweep_figure(sweep: Sweep, target: str, unit: str) -> go.Figure:
    """The estimate along the attribute, inside a band for its 80% range."""

    def place_of(value: Any) -> Any:
        return clock_seconds(value, sweep.clock) / 3600 if sweep.clock else value

    assert sweep.amounts is not None
    line = {"type": "scatter", "mode": "lines", "x": list(map(place_of, sweep.values))}
    data: list[dict[str, Any]] = []
    if sweep.intervals is not None:
        edge = {**line, "line": {"width": 0, "shape": "hvh"}, "hoverinfo": "skip"}
        low, high = sweep.intervals.T.tolist()
        data += [
            {**edge, "y": low, "showlegend": False},
            {**edge, "y": high, "fill": "tonexty", "fillcolor": PALE, "name": "80% of such rows"},
        ]
    texts = [plotly(amount_text(each, unit, np.ptp(sweep.amounts))) for each in sweep.amounts]
    data.append(
        {
            **line,
            "y": sweep.amounts.tolist(),
            "name": "Estimate",
            "line": {"color": AMOUNT, "shape": "hvh", "width": 2},
            "text": texts,
            "hovertemplate": "%{text} at %{x}<extra></extra>",
        }
    )
    marks: dict[str, Any] = {}
    if sweep.own is not None:
        own, text = place_of(sweep.own), f"<b>this row: {plotly(value_text(sweep.own))}</b>"
        rule = {"type": "line", "x0": own, "x1": own, "y0": 0, "y1": 1, "yref": "paper"}
        marks["shapes"] = [{**rule, "line": {"color": ACCENT, "width": 3}}]
        marks["annotations"] = [
            {"x": own, "y": 1, "yref": "paper", "text": text, "showarrow": False, "yanchor": "bottom"}
        ]
    return figure(
        data,
        320,
        legend={"orientation": "h", "x": 0, "y": 1.08, "yanchor": "bottom"},
        xaxis=axis(shortened(sweep.attribute, 60) + (", in hours" if sweep.clock else "")),
        yaxis=axis(shortened(target, 40) + (f" ({unit})" if unit else "")),
        **marks,
    )


def _length(start: Any, end: Any) -> Any:
    return pd.Timestamp(end) - pd.Timestamp(start) if isinstance(start, str) else end - start


def _between(values: Sequence[Any], place: int) -> Any:
    """Halfway to the value before, where the estimate's line steps too. Dates are text."""
    low, high = values[max(place - 1, 0)], values[min(place, len(values) - 1)]
    if isinstance(low, str):
        return str(pd.Timestamp(low) + (pd.Timestamp(high) - pd.Timestamp(low)) / 2)
    return low / 2 + high / 2
