"""Whether each test on the path paid, and what a mistake's price changes."""

import streamlit as st

from core.analysis.price_stops import stop_or_test
from core.analysis.price_sweep import Mistake, PriceSweep, dearest_mistakes, price_sweep
from core.costs import Costs
from core.report import prices
from core.report.escape import markdown
from core.report.numbers import amount

from .. import jobs, markup
from ..view import View
from ..widgets import chart

# A sweep cross-validates 15 times, so on a larger table it waits to be asked.
_UNASKED_CELLS = 25_000


def draw(view: View) -> None:
    _stopping(view)
    st.subheader("What if a mistake cost more, or less?")
    costs, table, second = view.costs or Costs(), view.table, view.second
    classes = [str(label) for label in view.model.classes_.tolist()]
    mistakes: list[Mistake | None] = [*dearest_mistakes(costs, classes, view.trace.label_name)]
    if any(costs.tests.values()):
        mistakes.append(None)
    place = st.selectbox(
        "The price to move",
        range(len(mistakes)),
        format_func=lambda place: prices.mistake_name(mistakes[place]),
        width=520,
    )
    sweep = jobs.run(
        view,
        "price-sweep",
        (view.setup, view.instance, mistakes[place]),
        lambda progress: price_sweep(
            view.setup,
            table.X,
            table.y,
            lambda model: view.instance.explain(model, table, second),
            mistakes[place],
            progress=progress,
        ),
        text="Refitting at each price, and labelling held-out rows…",
        button=None if view.costs and table.X.size <= _UNASKED_CELLS else "Try other prices",
    )
    if sweep:
        _results(view, sweep)


def _stopping(view: View) -> None:
    choices = stop_or_test(view.trace)
    if not any(each.price for each in choices):
        return
    st.subheader("Was each test worth its price?")
    st.markdown(markdown(prices.stopping_sentence(choices)))
    cheaper = [place for place, each in enumerate(choices) if each.saving > 0]
    markup.table(prices.stopping_table(choices), label="Stopping or testing", marked=cheaper, number=amount)
    st.caption(
        "Costs are per training row at that step, and look one test ahead. A test that does not pay alone "
        "can still open the way to one that does."
    )


def _results(view: View, sweep: PriceSweep) -> None:
    st.markdown(markdown(prices.answer_sentence(sweep)))
    st.markdown(markdown(prices.totals_sentence(sweep)))
    chart(prices.sweep_figure(sweep, "This method"), key="price-sweep", alt="Held-out total cost by price.")
    now = [sweep.points.index(sweep.current)]
    markup.table(prices.sweep_table(sweep), label="Each price", marked=now, number="{:,.1f}".format)
    notes = [
        f"Totals are mistakes plus tests bought ({sweep.description}). Testing nothing gives every row the "
        "cheapest label. Ignoring the costs is the same method, fitted without them and then billed."
    ]
    if sweep.min_node_added:
        notes.append("Where the costs are uneven, the walk stops before the rows get few, as it would here.")
    if view.trace.receipt and view.trace.receipt.all_tests:
        notes.append("This method also reads the values that it does not test; the totals leave those out.")
    st.caption(markdown(" ".join(notes)))
