"""The Learn page's charts."""

from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go

from lazypath.core.criteria import CRITERIA
from lazypath.core.lessons.imbalance import ILL, SHARES, TESTS, Imbalance
from lazypath.core.lessons.many_values import Contest
from lazypath.core.lessons.neighbours import ACROSS, UP, Neighbours
from lazypath.core.lessons.pure_nodes import RARER, PureNodes
from lazypath.core.lessons.worth import TEST, Worth
from lazypath.core.report.common.colours import ACCENT, LIGHT, NEUTRAL, class_colours
from lazypath.core.report.common.figures import HATCHING, axis, figure
from lazypath.core.trace import Candidate

_SYMBOLS = ("circle", "square", "diamond")


def branch_rates_figure(test: Candidate) -> go.Figure:
    """Each class's spread over the branches: all that Hellinger distance looks at."""
    branches = sorted(test.branches, key=lambda each: each.label)
    names = [f"<b>{each.label}<br>(this row)</b>" if each.own else each.label for each in branches]
    data = []
    for place, (label, colour) in enumerate(class_colours(branches[0].counts).items()):
        counts = [each.counts[label] for each in branches]
        data.append(
            {
                "type": "bar",
                "name": label,
                "x": names,
                "y": [count / sum(counts) for count in counts],
                "text": [f"{count:g}/{sum(counts):g}" for count in counts],
                "textposition": "outside",
                "cliponaxis": False,
                "marker": {"color": colour, "pattern": {**HATCHING, "shape": "/" * place}},
                "hoverinfo": "skip",
            }
        )
    return figure(data, 260, yaxis=axis("Fraction of the class", tickformat=".0%", range=[0, 1.1]))


def surface_figure(lesson: Imbalance, criterion: str) -> go.Figure:
    """The colours keep one scale at every ratio, so a surface that sinks is seen to fade."""
    symbol, chosen = CRITERIA[criterion].symbol, lesson.walks[criterion].first_test
    surface = {
        "type": "contour",
        "x": SHARES,
        "y": SHARES,
        "z": lesson.surfaces[criterion],
        "zmin": 0,
        "zmax": 1.5,
        "autocontour": False,
        "contours": {
            "coloring": "heatmap",
            "showlabels": True,
            "labelformat": ".2~r",
            "labelfont": {"color": LIGHT.ink},
            **dict.fromkeys(("start", "size"), lesson.surfaces[criterion].max() / 8),
            "end": lesson.surfaces[criterion].max() * 0.9,
        },
        "colorscale": [[0, "#FAF8FF"], [1, ACCENT]],
        "line": {"color": NEUTRAL},
        "showscale": False,
        "hovertemplate": f"ill %{{y:.0%}}, healthy %{{x:.0%}}<br>{symbol} %{{z:.4f}}<extra></extra>",
    }
    tests = {
        "type": "scatter",
        "x": [healthy / ILL for _, healthy in TESTS.values()],
        "y": [ill / ILL for ill, _ in TESTS.values()],
        "mode": "markers+text",
        "text": [f"<b> {name}</b>" for name in TESTS],
        "textposition": "middle right",
        "textfont": {"color": LIGHT.ink, "size": 14},
        "marker": {
            "color": LIGHT.ink,
            "symbol": ["star" if name == chosen else "circle" for name in TESTS],
            "size": [17 if name == chosen else 9 for name in TESTS],
        },
        "hoverinfo": "skip",
    }
    span = {"range": [0, 1], "tickformat": ".0%", "showgrid": False}
    return figure(
        [surface, tests],
        330,
        showlegend=False,
        margin={"l": 8, "r": 16, "t": 8, "b": 8},
        xaxis=axis("False positive rate (healthy, flagged)", **span),
        yaxis=axis("True positive rate (ill, flagged)", **span),
    )


def tickets_figure(by_tickets: Mapping[int, Mapping[str, Contest]], chosen: int) -> go.Figure:
    """The ticket's score as a multiple of the best real attribute's, so that the three criteria compare."""
    colours = class_colours(by_tickets[chosen])
    data = [
        {
            "type": "scatter",
            "name": CRITERIA[name].title,
            "x": list(range(len(by_tickets))),
            "y": [each[name].ticket / each[name].rival_score for each in by_tickets.values()],
            "mode": "lines+markers",
            "marker": {"symbol": symbol, "size": [14 if each == chosen else 7 for each in by_tickets]},
            "line": {"color": colour},
            "hovertemplate": f"{CRITERIA[name].title}: %{{y:.2f}} times<extra></extra>",
        }
        for (name, colour), symbol in zip(colours.items(), _SYMBOLS, strict=True)
    ]
    across = {"xref": "paper", "x0": 0, "x1": 1, "y0": 1, "y1": 1}
    note = {"xref": "paper", "yref": "paper", "x": 0, "y": 0.95, "xanchor": "left", "showarrow": False}
    return figure(
        data,
        320,
        shapes=[{"type": "line", **across, "line": {"color": NEUTRAL, "dash": "dash"}}],
        annotations=[{**note, "text": "Above the dashed line, the ticket wins"}],
        xaxis=axis("Different ticket numbers", tickvals=data[0]["x"], ticktext=list(map(str, by_tickets))),
        yaxis=axis("Ticket's score ÷ best real score", rangemode="tozero"),
    )


def neighbours_figure(lesson: Neighbours) -> go.Figure:
    """The flowers, with the neighbours in full colour and the local rule's region shaded."""
    trace, flowers = lesson.local.trace, lesson.flowers
    near = flowers.index.isin([each.row for each in trace.neighbors])
    data: list[dict[str, Any]] = []
    for (label, colour), symbol in zip(class_colours(trace.classes).items(), _SYMBOLS, strict=True):
        for is_near in (False, True):
            some = flowers[(flowers[trace.target] == label) & (near == is_near)]
            data.append(
                {
                    "type": "scatter",
                    "name": label,
                    # The gap keeps a class in the legend when none of it is near.
                    "x": [*some[ACROSS], None],
                    "y": [*some[UP], None],
                    "mode": "markers",
                    "marker": {"color": colour, "symbol": symbol, "size": 10 if is_near else 7},
                    "opacity": 1 if is_near else 0.28,
                    "showlegend": is_near,
                }
            )
    star = {"symbol": "star", "size": 20, "color": ACCENT, "line": {"color": "white", "width": 1}}
    place = {"x": [trace.instance[ACROSS]], "y": [trace.instance[UP]]}
    data.append({"type": "scatter", "name": "the new flower", "mode": "markers", "marker": star, **place})
    frame = {ACROSS: (0.7, 7.3), UP: (-0.05, 2.65)}
    region = {name: list(ends) for name, ends in frame.items()}
    for each in trace.path:
        region[each.attribute][each.op == "<="] = each.value
    corners = dict(zip(("x0", "x1", "y0", "y1"), (*region[ACROSS], *region[UP]), strict=True))
    shade = {"fillcolor": "rgba(124,92,219,0.12)", "line": {"color": ACCENT, "width": 1}, "layer": "below"}
    return figure(
        data,
        420,
        shapes=[{"type": "rect", **corners, **shade}] if trace.path else [],
        xaxis=axis(ACROSS, range=frame[ACROSS]),
        yaxis=axis(UP, range=frame[UP], zeroline=False),
    )


def worth_figure(lesson: Worth) -> go.Figure:
    """A test pays where its bar passes its mark. The order is fixed, so that bars do not jump."""
    tests = lesson.tests.reindex([name for name in lesson.walk.trace.instance if name in lesson.tests.index])
    first = lesson.walk.first_test
    names = [
        f"{'★ ' if name == first else ''}{'<b>thal (the scan)</b>' if name == TEST else name}"
        for name in tests.index
    ]
    saves = {
        "type": "bar",
        "name": "Saves in mistakes",
        "x": names,
        "y": tests["saves"].tolist(),
        "marker": {"color": ACCENT, "opacity": [1 if each > 0 else 0.35 for each in tests["benefit"]]},
    }
    prices = {
        "type": "scatter",
        "name": "Price",
        "x": names,
        "y": tests["price"].tolist(),
        "mode": "markers",
        "marker": {"symbol": "line-ew", "size": 26, "line": {"width": 3, "color": "#D55E00"}},
    }
    return figure(
        [saves, prices],
        380,
        hovermode="x unified",
        xaxis={"automargin": True},
        yaxis=axis("Dollars a patient", hoverformat=".2f", rangemode="tozero"),
    )


def pure_nodes_figure(lesson: PureNodes, tests: int) -> go.Figure:
    """The distance between the two lines is what the rules claim but cannot keep."""
    lines = {"seen": ("In its training rows", NEUTRAL, "dash"), "unseen": ("In new rows", ACCENT, "solid")}
    limits = lesson.by_limit.index.tolist()
    data = [
        {
            "type": "scatter",
            "name": name,
            "x": limits,
            "y": lesson.by_limit[column].tolist(),
            "line": {"color": colour, "dash": dash},
            "marker": {"size": [14 if each == tests else 6 for each in limits], "opacity": 1},
            "hovertemplate": "%{y:.0%}<extra></extra>",
        }
        for column, (name, colour, dash) in lines.items()
    ]
    rate = axis(f"Rate of '{RARER}' under a rule", tickformat=".0%", range=[0, 1.05])
    return figure(data, 300, xaxis=axis("The most tests allowed", dtick=1), yaxis=rate)
