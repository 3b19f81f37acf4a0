"""A price sweep, and the choice between stopping and testing, in sentences, tables and a chart."""

from collections.abc import Sequence
from itertools import pairwise

import pandas as pd
import plotly.graph_objects as go

from ..analysis.price_stops import StopOrTest
from ..analysis.price_sweep import Mistake, PriceSweep
from ..trace import SIGNS, Trace, rule_text
from .colours import ACCENT, NEUTRAL
from .escape import plotly
from .figures import figure
from .numbers import amount, counted, listed, shortened

TEST_NOTHING, IGNORE_COSTS = "Test nothing", "Ignore the costs"


def mistake_name(mistake: Mistake | None) -> str:
    return (
        f"Predicting '{mistake[0]}' when it is '{mistake[1]}'" if mistake else "All mistakes, in proportion"
    )


def stopping_sentence(choices: Sequence[StopOrTest]) -> str:
    cheaper = [each for each in choices if each.saving > 0]
    if not cheaper:
        return "Stopping would not have been cheaper than the next test at any step of this path."
    first, later = cheaper[0], [str(each.step + 1) for each in cheaper[1:]]
    also = f" So it would at step{'s' * (len(later) > 1)} {listed(later)}." * bool(later)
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
            "Cheaper": f"stop: {each.label}" if each.saving > 0 else "test" if each.saving else "level",
        }
        for each in choices
    ]
    return pd.DataFrame(lines)


def answer_sentence(sweep: PriceSweep) -> str:
    """Between which of the tried prices the row's label changes, and whether its path does."""
    points = sweep.points
    turns = [
        f"from '{a.trace.label_name}' to '{b.trace.label_name}' "
        f"between {_price(a.price)} and {_price(b.price)}"
        for a, b in pairwise(points)
        if a.trace.label_name != b.trace.label_name
    ]
    span = f"at every price tried, from {_price(points[0].price)} to {_price(points[-1].price)}"
    label = f"changes {listed(turns)}" if turns else f"is '{points[0].trace.label_name}' {span}"
    paths = len({_path(point.trace) for point in points})
    path = "Its path stays the same." if paths == 1 else f"It takes {paths} different paths."
    return f"This row's label {label}. {path}"


def totals_sentence(sweep: PriceSweep) -> str:
    now = sweep.current
    text = (
        f"At today's price of {_price(sweep.now)}, the held-out total cost is {amount(now.total)}, against "
        f"{amount(now.test_nothing)} for testing nothing "
        f"and {amount(now.ignore_costs)} for ignoring the costs."
    )
    beaten = [
        _price(each.price)
        for each in sweep.points
        if min(each.test_nothing, each.ignore_costs) < each.total * (1 - 1e-9)
    ]
    if not beaten:
        return f"{text} Neither baseline is cheaper at any price tried."
    where = "every price tried" if len(beaten) == len(sweep.points) else listed(beaten)
    return f"{text} A baseline is cheaper at {where}."


def sweep_table(sweep: PriceSweep) -> pd.DataFrame:
    lines = [
        {
            "Price": _price(each.price) + " (now)" * (each is sweep.current),
            "Label": each.trace.label_name,
            "Total cost": each.total,
            TEST_NOTHING: each.test_nothing,
            IGNORE_COSTS: each.ignore_costs,
            "Accuracy (%)": 100 * each.accuracy,
            "This row's path": _path(each.trace),
        }
        for each in sweep.points
    ]
    return pd.DataFrame(lines)


def sweep_figure(sweep: PriceSweep, name: str) -> go.Figure:
    """The three totals along the prices, which are evenly spaced since each is a multiple of the last."""
    points, places = sweep.points, list(range(len(sweep.points)))
    series = (
        (name, [each.total for each in points], ACCENT, "solid", "circle"),
        (TEST_NOTHING, [each.test_nothing for each in points], NEUTRAL, "dash", "square"),
        (IGNORE_COSTS, [each.ignore_costs for each in points], NEUTRAL, "dot", "diamond-open"),
    )
    data = [
        {
            "type": "scatter",
            "name": plotly(title),
            "x": places,
            "y": totals,
            "line": {"color": colour, "dash": dash, "width": 3 if dash == "solid" else 2},
            "marker": {"symbol": symbol, "size": 8},
            "hovertemplate": "%{y:,.2f}",
        }
        for title, totals, colour, dash, symbol in series
    ]
    ticks = [
        f"{_price(each.price)}{' (now)' * (each is sweep.current)}<br>"
        + plotly(shortened(each.trace.label_name, 14))
        for each in points
    ]
    what = "Price of the mistake" if sweep.mistake else "Price of the dearest mistake"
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
        yaxis={"title": "Held-out total cost", "rangemode": "tozero", "automargin": True},
    )


def _price(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"


def _path(trace: Trace) -> str:
    if trace.members:
        tests = sorted({each.attribute for member in trace.members for each in member.trace.path})
        return f"{counted(len(trace.members), 'path')}, testing {listed(tests) or 'nothing'}"
    return rule_text(trace.path, SIGNS) or "no test"
