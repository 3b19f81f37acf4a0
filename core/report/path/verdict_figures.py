"""Charts of a whole answer: its neighbours and its receipt."""

import plotly.graph_objects as go

from lazypath.core.report.common.colours import ACCENT, MOST_CLASSES, NEUTRAL, PALE, class_colours
from lazypath.core.report.common.escape import plotly
from lazypath.core.report.common.figures import axis, blank_figure, figure, named_axis
from lazypath.core.report.common.numbers import amount, largest, shortened
from lazypath.core.trace import Receipt, Trace
from lazypath.core.trace.steps import MOST_ROWS


def neighbors_figure(trace: Trace) -> go.Figure:
    """Each neighbour's distance, in a lane for its class. Filled marks match the whole rule."""
    colours, deciding = class_colours(trace.classes), set(trace.steps[-1].rows)
    lanes = list(largest(trace.steps[0].counts, MOST_CLASSES))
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
        yaxis=named_axis(
            (plotly(shortened(name, 24)) for name in lanes), range=[len(lanes) - 0.5, -0.5], zeroline=False
        ),
    )


def receipt_figure(trace: Trace) -> go.Figure:
    """A waterfall of the tests bought, up to their total."""
    receipt = trace.receipt or Receipt()
    bought = receipt.purchases
    if not bought:
        return blank_figure("No test was bought.")
    names = [shortened(each.attribute, 24) + (" (backtrack)" if each.backtracked else "") for each in bought]
    names.append("This path")
    prices = [each.price for each in bought] + [receipt.total]
    bases = [each.total - each.price for each in bought] + [0]
    colours = [NEUTRAL] * len(bought) + [ACCENT]
    if receipt.all_tests:
        names, prices = [*names, "Every test read"], [*prices, receipt.all_tests]
        bases, colours = [*bases, 0], [*colours, PALE]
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
    return figure([bars], 300, xaxis=named_axis(map(plotly, names)), yaxis=axis("Price", rangemode="tozero"))
