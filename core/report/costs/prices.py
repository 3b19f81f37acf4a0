"""A price sweep, and the choice between stopping and testing, in sentences, tables and a chart."""

from collections.abc import Sequence
from itertools import compress, pairwise

import pandas as pd
import plotly.graph_objects as go

from lazypath.core.inspection.prices.stops import StopOrTest
from lazypath.core.inspection.prices.sweep import Mistake, PriceSweep
from lazypath.core.report.common.colours import ACCENT, NEUTRAL
from lazypath.core.report.common.escape import plotly
from lazypath.core.report.common.figures import figure
from lazypath.core.report.common.numbers import amount, count, counted, listed, shortened
from lazypath.core.trace import SIGNS, Step, Trace, rule_text

TEST_NOTHING, IGNORE_COSTS = "Test nothing", "Ignore the costs"


def mistake_name(mistake: Mistake | None) -> str:
    return (
        f"Predicting '{mistake[0]}' when it is '{mistake[1]}'" if mistake else "All mistakes, in proportion"
    )


def node_cost_sentence(step: Step) -> str:
    """What stopping here costs: every Benefit at the step is measured from it."""
    parts = step.ranked[0].parts
    return (
        f"Before any of these tests, NodeCost is {count(parts['node_cost'])}: a ClassCost of "
        f"{count(parts['class_cost'])}, plus an ArrCost of {count(parts['arr_cost'])} for each of "
        f"{counted(step.size)}."
    )


def stopping_sentence(choices: Sequence[StopOrTest]) -> str:
    cheaper = [each for each in choices if each.saving > 0]
    if not cheaper:
        return "Stopping would not have been cheaper than the next test at any step of this path."
    first, later = cheaper[0], [str(each.step + 1) for each in cheaper[1:]]
    also = f" The same holds at step{'s' if len(later) > 1 else ''} {listed(later)}." if later else ""
    return (
        f"Stopping would have been cheaper at step {first.step + 1}: answering '{first.label}' there costs "
        f"{amount(first.stop)} per row, against {amount(first.test)} for testing {first.attribute} first "
        f"({amount(first.price)} for the test and {amount(first.after)} in mistakes).{also}"
    )


def stopping_table(choices: Sequence[StopOrTest]) -> pd.DataFrame:
    lines = [
        {
            "Step": each.step + 1,
            "Next test": each.attribute,
            "Its price": each.price,
            "Mistakes after it": each.after,
            "Cost to test": each.test,
            "Cost to stop": each.stop,
            "Cheaper": f"stop: {each.label}" if each.saving > 0 else "test" if each.saving else "equal",
        }
        for each in choices
    ]
    return pd.DataFrame(lines)


def answer_sentence(sweep: PriceSweep, traces: Sequence[Trace]) -> str:
    """Between which of the tried prices the row's label changes, and whether its path does.

    Here and below, `traces` are the row's, one for each point of the sweep.
    """
    points, labels = sweep.points, [each.label_name for each in traces]
    turns = [
        f"from '{was}' to '{now}' between {_price(low.price)} and {_price(high.price)}"
        for (low, was), (high, now) in pairwise(zip(points, labels, strict=True))
        if was != now
    ]
    span = f"at every price tried, from {_price(points[0].price)} to {_price(points[-1].price)}"
    label = f"changes {listed(turns)}" if turns else f"is '{labels[0]}' {span}"
    paths = len(set(map(_path, traces)))
    path = "Its path stays the same." if paths == 1 else f"It takes {paths} different paths."
    return f"This row's label {label}. {path}"


def totals_sentence(sweep: PriceSweep) -> str:
    now = sweep.current
    text = (
        f"At today's price of {_price(sweep.now)}, the held-out total cost is {amount(now.total)}, against "
        f"{amount(now.test_nothing)} for testing nothing "
        f"and {amount(now.ignore_costs)} for ignoring the costs."
    )
    failings = {
        "The method does no better than testing nothing": [not each.beats_trivial for each in sweep.points],
        "Ignoring the costs is cheaper": [
            each.ignore_costs < each.total * (1 - 1e-9) for each in sweep.points
        ],
    }
    found = []
    for failing, holds in failings.items():
        if prices := [_price(each.price) for each in compress(sweep.points, holds)]:
            found.append(f"{failing} at {'every price tried' if all(holds) else listed(prices)}.")
    return f"{text} {' '.join(found) or 'Neither baseline is cheaper at any price tried.'}"


def sweep_table(sweep: PriceSweep, traces: Sequence[Trace]) -> pd.DataFrame:
    lines = [
        {
            "Price": _price(each.price) + (" (now)" if each is sweep.current else ""),
            "Total cost": each.total,
            TEST_NOTHING: each.test_nothing,
            IGNORE_COSTS: each.ignore_costs,
            "Accuracy (%)": 100 * each.accuracy,
            "This row's label": trace.label_name,
            "Its path": _path(trace),
        }
        for each, trace in zip(sweep.points, traces, strict=True)
    ]
    table = pd.DataFrame(lines)
    paths = table["Its path"]
    return table.assign(**{"Its path": paths.mask(paths == paths.shift(), "the same")})


def sweep_figure(sweep: PriceSweep, traces: Sequence[Trace]) -> go.Figure:
    """The three totals along the prices, which are evenly spaced since each is a multiple of the last."""
    points, places = sweep.points, list(range(len(sweep.points)))
    series = (
        ("This method", [each.total for each in points], ACCENT, "solid", "circle"),
        (TEST_NOTHING, [each.test_nothing for each in points], NEUTRAL, "dash", "square"),
        (IGNORE_COSTS, [each.ignore_costs for each in points], NEUTRAL, "dot", "diamond-open"),
    )
    data = [
        {
            "type": "scatter",
            "name": title,
            "x": places,
            "y": totals,
            "line": {"color": colour, "dash": dash, "width": 3 if dash == "solid" else 2},
            "marker": {"symbol": symbol, "size": 8},
            "hovertemplate": "%{y:,.2f}",
        }
        for title, totals, colour, dash, symbol in series
    ]
    ticks = [
        f"{_price(each.price)}{' (now)' if each is sweep.current else ''}<br>"
        + plotly(shortened(trace.label_name, 14))
        for each, trace in zip(points, traces, strict=True)
    ]
    # Ignoring the costs soon dwarfs the other two lines, which a log scale keeps apart.
    totals = [total for _, line, *_ in series for total in line]
    log = 0 < 10 * min(totals) < max(totals)
    scale = {"type": "log", "dtick": "D2", "tickformat": ",~r"} if log else {"rangemode": "tozero"}
    what = "Price of the mistake" if sweep.mistake else "Price of the most costly mistake"
    return figure(
        data,
        340,
        hovermode="x unified",
        xaxis={
            "title": f"{what}, and this row's label",
            "tickvals": places,
            "ticktext": ticks,
            "zeroline": False,
        },
        yaxis={"title": "Held-out total cost" + (" (log scale)" if log else ""), "automargin": True, **scale},
    )


def _price(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"


def _path(trace: Trace) -> str:
    if trace.members:
        tests = sorted({each.attribute for member in trace.members for each in member.trace.path})
        return f"{counted(len(trace.members), 'path')}, testing {listed(tests) or 'nothing'}"
    return rule_text(trace.path, SIGNS) or "no test"
