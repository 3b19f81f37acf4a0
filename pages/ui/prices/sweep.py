"""What a mistake's price changes."""

from functools import partial

import streamlit as st

from lazypath.core.costs import Costs
from lazypath.core.estimators import LazyTreeClassifier
from lazypath.core.inspection.prices.sweep import Mistake, PriceSweep, dearest_mistakes, price_sweep
from lazypath.core.progress import Progress
from lazypath.core.report.common.escape import markdown
from lazypath.core.report.common.numbers import amount
from lazypath.core.report.costs import prices
from lazypath.core.trace import Trace
from lazypath.pages.ui import jobs, markup
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import chart

# A sweep cross-validates 8 times, so it starts unasked only for a single walk on a table of this size.
_UNASKED_CELLS = 25_000


def draw(view: View) -> None:
    markup.heading("What if a mistake cost more, or less?")
    costs, table = view.costs or Costs(), view.table
    classes = view.classes
    mistakes: list[Mistake | None] = [*dearest_mistakes(costs, classes, view.trace.label_name)]
    if any(costs.tests.values()):
        mistakes.append(None)
    place = st.selectbox(
        "The cost to vary",
        range(len(mistakes)),
        format_func=lambda place: prices.mistake_name(mistakes[place]),
        width=520,
    )
    mistake = mistakes[place]
    quick = view.costs and table.X.size <= _UNASKED_CELLS and isinstance(view.model, LazyTreeClassifier)
    sweep = jobs.run(
        view,
        "price-sweep",
        (view.setup, mistake),
        lambda progress: price_sweep(
            view.setup, table.X, table.y, mistake, groups=table.groups, times=table.times, progress=progress
        ),
        text="Refitting at each price, and labelling held-out rows…",
        button=None if quick else "Try other prices",
    )
    if sweep is None:
        return
    # A job of its own, so that another row does not repeat the cross-validation.
    key, work = (view.setup, mistake, view.instance), partial(_answers, view, sweep)
    if traces := jobs.run(view, "price-answers", key, work, text="Explaining this row at each price…"):
        _results(view, sweep, traces)


def _answers(view: View, sweep: PriceSweep, progress: Progress) -> list[Trace]:
    table, traces = view.table, list[Trace]()
    for point in sweep.points:
        progress(len(traces), len(sweep.points))
        traces.append(view.instance.explain(point.setup.fit(table), table, view.second))
    return traces


def _results(view: View, sweep: PriceSweep, traces: list[Trace]) -> None:
    st.markdown(f"**{markdown(prices.answer_sentence(sweep, traces))}**")
    st.markdown(markdown(prices.totals_sentence(sweep)))
    chart(prices.sweep_figure(sweep, traces), key="price-sweep", alt="Held-out total cost by price.")
    now = [sweep.points.index(sweep.current)]
    markup.table(prices.sweep_table(sweep, traces), label="Each price", marked=now, number=amount)
    notes = [
        f"Each total adds the mistakes and the tests ({sweep.description}). Testing nothing gives every row the "
        "cheapest label. Ignoring the costs means that the same method is "
        "fitted without them, and is charged afterwards."
    ]
    if sweep.min_node_added:
        notes.append(
            "At prices that make the cost matrix uneven, the walk stops early, as it would if you set them."
        )
    if view.trace.receipt and view.trace.receipt.all_tests:
        notes.append("This method also reads the values that it does not test. The totals leave those out.")
    st.caption(markdown(" ".join(notes)))
