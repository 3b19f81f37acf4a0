"""Plotly figures of a step and a receipt. They set no text or background colour, so they suit any theme."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import plotly.graph_objects as go

from ..data.attributes import date_text
from ..trace import Candidate, Histogram, Receipt, Trace
from ..trace.steps import MOST_ROWS
from .colours import ACCENT, NEUTRAL, class_colours
from .escape import plotly
from .measures import measures
from .numbers import amount, counted, largest, score, shortened
from .wording import vote_shares

MOST_BARS = 30
_MOST_LARGE_BARS = 5
_MOST_CLASSES = 12
_MARKERS = {"D_H": "diamond", "W_H-v": "circle"}
_PATTERNS = ("", "/", ".", "\\", "x", "-")
HATCHING = {"fillmode": "overlay", "fgcolor": "white", "solidity": 0.15}
_CLEAR = "rgba(0,0,0,0)"


def figure(data: Sequence[dict[str, Any]], height: int, *, checked: bool = True, **layout: Any) -> go.Figure:
    """The look that all of Lazypath's charts share.

    Plotly's check of every property takes a quarter of a click. Without it, `data` must be in Plotly's own form.
    """
    shared = {
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 36, "b": 8},
        "paper_bgcolor": _CLEAR,
        "plot_bgcolor": _CLEAR,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
        "dragmode": False,
    }
    return go.Figure({"data": list(data), "layout": {**shared, **layout}}, _validate=checked)


def axis(title: str, **more: Any) -> dict[str, Any]:
    return {"title": {"text": plotly(title)}, "automargin": True, **more}


def _named_axis(names: Iterable[str], **more: Any) -> dict[str, Any]:
    """Places with names. A category axis would reorder "1", "10", "2" and merge names cut alike."""
    texts = list(names)
    return {
        "tickvals": list(range(len(texts))),
        "ticktext": texts,
        "automargin": True,
        "showgrid": False,
        **more,
    }


def _empty(why: str) -> go.Figure:
    note = {"text": why, "showarrow": False, "xref": "paper", "yref": "paper", "x": 0.5, "y": 0.5}
    return figure([], 120, annotations=[note], xaxis={"visible": False}, yaxis={"visible": False})


def scores_figure(trace: Trace, i: int, hellinger: bool = False, large: bool = False) -> go.Figure:
    """A bar for each attribute's score. D_H and W_H-v are marks: Split_H lies between them.

    `large` is for a projector: only the best few, and no axis.
    """
    step, shown = trace.steps[i], measures(trace, hellinger, i)
    scored = [each for each in shown.ordered(step) if shown.score(each) is not None]
    if not scored:
        return _empty("No test was scored at this step.")
    winner = step.winner
    most = _MOST_LARGE_BARS if large else MOST_BARS
    drawn = [each for place, each in enumerate(scored) if place < most or each is winner]
    values = [shown.values(each) for each in drawn]

    def series(name: str, **more: Any) -> dict[str, Any]:
        return {
            "name": plotly(name),
            "x": [each[name] for each in values],
            "y": list(range(len(drawn))),
            "customdata": [plotly(each.attribute) for each in drawn],
            "hovertemplate": f"%{{customdata}}<br>{plotly(name)} %{{x:.4f}}<extra></extra>",
            **more,
        }

    colours = [ACCENT if each is winner else "rgba(140,147,159,0.45)" for each in drawn]
    data = [series(shown.symbol, type="bar", orientation="h", width=0.62, marker={"color": colours})]
    for name in shown.parts.values():
        if name in _MARKERS:
            marker = {
                "symbol": _MARKERS[name],
                "size": 8,
                "color": NEUTRAL if name == "D_H" else "white",
                "line": {"width": 1.5, "color": NEUTRAL},
            }
            data.append(series(name, type="scatter", mode="markers", marker=marker, cliponaxis=False))
    labels = [
        f"{'★ ' * (each is winner)}{shortened(each.attribute, 28)}\u2003{score(value[shown.symbol] or 0)}"
        for each, value in zip(drawn, values, strict=True)
    ]
    ticks = [
        f"<b>{plotly(text)}</b>" if each is winner else plotly(text)
        for each, text in zip(drawn, labels, strict=True)
    ]
    span = {"range": [len(drawn) - 0.5, -0.5], "zeroline": False}
    cut = f" (the best {most} of {len(scored):,} attributes)" if len(scored) > most else ""
    legend = len(data) > 1
    highest = not shown.aside and winner is scored[0]
    # This chart is drawn at every click. Plotly fits margins by drawing it again and again, so they are given.
    # Only a projector's type, whose size follows the window, is left to that.
    margin = {"l": max(map(_width, labels)), "r": 16, "t": 4 + 26 * legend, "b": 8 if large else 52}
    return figure(
        data,
        (12 if large else 60) + 26 * legend + (32 if large else 24 if len(drawn) < 10 else 19) * len(drawn),
        xaxis=axis(
            shown.symbol + ": the highest wins" * highest + cut,
            rangemode="tozero",
            visible=not large,
            automargin=False,
        ),
        yaxis=_named_axis(ticks, automargin=large, ticklabelstandoff=6, **span),
        checked=False,
        showlegend=legend,
        margin={**margin, "autoexpand": large},
    )


def _width(label: str) -> int:
    """Pixels enough for a tick's label. From U+2003 up lie the wide space, signs and square letters."""
    return 12 + sum(13 if letter >= "\u2003" else 9 if letter.isupper() else 6 for letter in label)


def histogram_figure(candidate: Candidate) -> go.Figure:
    """The classes along a numeric attribute, with the test's cuts and the instance's value."""
    histogram = candidate.histogram
    if histogram is None:
        return _empty("This attribute has no numbers to draw at this step.")
    colours = class_colours(histogram.counts)
    bars = len(next(iter(histogram.counts.values())))
    width = (histogram.high - histogram.low) / bars or 1
    middles = _places(histogram, [histogram.low + width * (bar + 0.5) for bar in range(bars)])
    shown = largest({name: sum(counts) for name, counts in histogram.counts.items()}, _MOST_CLASSES)
    series = [(name, histogram.counts[name], colours[name]) for name in shown]
    if rest := [counts for name, counts in histogram.counts.items() if name not in shown and any(counts)]:
        series.append((f"{len(rest):,} more classes", tuple(map(sum, zip(*rest, strict=True))), NEUTRAL))
    patterns = {name: _PATTERNS[place % len(_PATTERNS)] for place, name in enumerate(colours)}
    data = [
        {
            "type": "bar",
            "name": plotly(shortened(name, 28)),
            "x": middles,
            "y": counts,
            "marker": {"color": colour, "pattern": {**HATCHING, "shape": patterns.get(name, "")}},
            "hovertemplate": f"{plotly(name)}: %{{y}} near %{{x}}<extra></extra>",
        }
        for name, counts, colour in series
    ]
    return figure(
        data,
        300,
        barmode="stack",
        bargap=0.05,
        showlegend=True,
        legend={"orientation": "h", "x": 0, "y": 1.12, "yanchor": "bottom", "traceorder": "normal"},
        xaxis=axis(
            shortened(candidate.attribute, 50) + " (dashes part the bins)" * (len(histogram.marks) > 1)
        ),
        yaxis=axis("Rows, of a sample" if histogram.sampled else "Rows"),
        **_marks(candidate, histogram),
    )


def _places(histogram: Histogram | None, values: Sequence[float]) -> list[Any]:
    return [date_text(round(value)) for value in values] if histogram and histogram.date else list(values)


def _printed_cuts(candidate: Candidate) -> dict[float, Any]:
    """Each cut as the rule prints it."""
    conditions = [branch.condition for branch in candidate.branches if branch.condition]
    return {
        each.value: each.printed for each in conditions if each.op in ("<=", ">") and each.printed is not None
    }


def _marks(candidate: Candidate, histogram: Histogram) -> dict[str, Any]:
    def line(value: float, **style: Any) -> dict[str, Any]:
        (x,) = _places(histogram, [value])
        return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": style}

    def note(value: float, text: str, **place: Any) -> dict[str, Any]:
        return {
            "x": _places(histogram, [value])[0],
            "yref": "paper",
            "y": 1,
            "text": text,
            "showarrow": False,
            **place,
        }

    def shown(value: float) -> str:
        return date_text(value) if histogram.date else f"{value:.10g}"

    shapes = [line(mark, color=NEUTRAL, dash="dash", width=2) for mark in histogram.marks[:50]]
    notes, instance = [], histogram.instance
    if len(histogram.marks) == 1:
        (cut,) = histogram.marks
        side = "right" if instance is not None and instance > cut else "left"
        text = f"cut {plotly(_printed_cuts(candidate).get(cut, shown(cut)))}"
        notes.append(note(cut, text, xanchor=side, yanchor="top"))
    if instance is not None:
        shapes.append(line(instance, color=ACCENT, width=3))
        notes.append(note(instance, f"<b>this row: {shown(instance)}</b>", yanchor="bottom"))
    return {"shapes": shapes, "annotations": notes}


def curve_figure(candidate: Candidate, symbol: str) -> go.Figure:
    """The score at each threshold of a numeric attribute, with the best one marked.

    `symbol` names the score, unless the curve names its own.
    """
    curve = candidate.curve
    if curve is None or not curve.cuts:
        return _empty("This attribute was not tested by thresholds at this step.")
    symbol = curve.symbol or symbol
    cuts = _places(candidate.histogram, curve.cuts)
    best = next(place for place, value in enumerate(curve.scores) if value >= max(curve.scores) - 1e-9)
    hover = f"cut %{{x}}<br>{plotly(symbol)} %{{y:.4f}}<extra></extra>"
    line = {"x": cuts, "y": curve.scores, "mode": "lines+markers", "marker": {"size": 4, "color": NEUTRAL}}
    star = {
        "x": [cuts[best]],
        "y": [curve.scores[best]],
        "mode": "markers+text",
        "text": [f"best: {score(curve.scores[best])}"],
        "textposition": "top center",
        "marker": {"symbol": "star", "size": 14, "color": ACCENT},
        "cliponaxis": False,
    }
    some = f" ({len(cuts):,} of {curve.tried:,} shown)" if curve.tried > len(cuts) else ""
    return figure(
        [{"type": "scatter", "hovertemplate": hover, **each} for each in (line, star)],
        300,
        showlegend=False,
        xaxis=axis(f"Cut on {shortened(candidate.attribute, 40)}{some}"),
        yaxis=axis(symbol, rangemode="tozero"),
    )


def vote_figure(trace: Trace) -> go.Figure:
    """A bar for each label's share of the paths."""
    shares, colours = largest(vote_shares(trace), _MOST_CLASSES), class_colours(trace.classes)
    votes = Counter(member.trace.label_name for member in trace.members)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": list(shares.values()),
        "y": list(range(len(shares))),
        "marker": {"color": [colours[name] for name in shares]},
        "text": [counted(votes[name], "path") for name in shares],
        "textposition": "outside",
        "hoverinfo": "skip",
    }
    names = (plotly(shortened(name, 24)) for name in shares)
    return figure(
        [bars],
        16 + 34 * len(shares),
        margin={"l": 8, "r": 8, "t": 4, "b": 4},
        xaxis={"visible": False, "range": [0, 1.25]},
        yaxis=_named_axis(names, autorange="reversed"),
    )


def neighbors_figure(trace: Trace) -> go.Figure:
    """Each neighbour's distance, in a lane for its class. Filled marks match the whole rule."""
    colours, deciding = class_colours(trace.classes), set(trace.steps[-1].rows)
    lanes = list(largest(trace.steps[0].counts, _MOST_CLASSES))
    near = [each for each in trace.neighbors[:MOST_ROWS] if each.label in lanes]
    marks = {
        "type": "scatter",
        "mode": "markers",
        "x": [each.distance for each in near],
        # Spread across the lane, so that equal distances do not hide each other.
        "y": [lanes.index(each.label) + (place % 5 - 2) * 0.13 for place, each in enumerate(near)],
        "customdata": [each.row + 1 for each in near],
        "marker": {
            "size": 10,
            "color": [colours[each.label] for each in near],
            "symbol": ["circle" if each.row in deciding else "circle-open" for each in near],
        },
        "hovertemplate": "Row %{customdata}, at %{x:.4f}<extra></extra>",
    }
    return figure(
        [marks],
        70 + 50 * len(lanes),
        margin={"l": 8, "r": 8, "t": 4, "b": 8},
        xaxis=axis("Distance from this row. A filled mark matches the whole rule.", rangemode="tozero"),
        yaxis=_named_axis(
            (plotly(shortened(name, 24)) for name in lanes), range=[len(lanes) - 0.5, -0.5], zeroline=False
        ),
    )


def receipt_figure(trace: Trace) -> go.Figure:
    """A waterfall of the tests bought, up to their total."""
    receipt = trace.receipt or Receipt()
    bought = receipt.purchases
    if not bought:
        return _empty("No test was bought.")
    names = [shortened(each.attribute, 24) + " (backtrack)" * each.backtracked for each in bought] + [
        "This path"
    ]
    prices = [each.price for each in bought] + [receipt.total]
    bases = [each.total - each.price for each in bought] + [0]
    colours = [NEUTRAL] * len(bought) + [ACCENT]
    if receipt.all_tests:
        names, prices = [*names, "Every test read"], [*prices, receipt.all_tests]
        bases, colours = [*bases, 0], [*colours, "rgba(140,147,159,0.45)"]
    bars = {
        "type": "bar",
        "x": list(range(len(names))),
        "y": prices,
        "base": bases,
        "marker": {"color": colours},
        "text": [amount(price) for price in prices],
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    return figure([bars], 300, xaxis=_named_axis(map(plotly, names)), yaxis=axis("Price", rangemode="tozero"))
