"""What this answer cost, and whether each test on its path paid."""

import streamlit as st

from lazypath.core.inspection.prices.stops import stop_or_test
from lazypath.core.report.common.numbers import amount
from lazypath.core.report.costs import prices
from lazypath.core.report.path import receipt_wording, step_wording, tables, verdict_figures
from lazypath.core.trace import Trace
from lazypath.pages.ui import markup
from lazypath.pages.ui.widgets import chart


def draw(trace: Trace) -> None:
    markup.heading("The receipt", " ".join(receipt_wording.receipt_sentences(trace)))
    for event in (each for each in trace.events if each.kind == "cost_override"):
        st.html(
            f'<div class="lp-step">{markup.note(f"{step_wording.event_title(event)}.", event.text)}</div>'
        )
    left, right = st.columns(2, gap="medium")
    if trace.receipt and trace.receipt.total:
        with left:
            chart(
                verdict_figures.receipt_figure(trace),
                key="receipt",
                alt="Each test's price, adding up to the total.",
            )
        bought = tables.receipt_table(trace)
        idle = (["Step"] if trace.members else []) + ([] if bought["Note"].any() else ["Note"])
        with right:
            markup.table(bought.drop(columns=idle), label="The tests that were bought", number=amount)
            _labels(trace)
        _stopping(trace)
    else:
        with left:
            _labels(trace)


def _labels(trace: Trace) -> None:
    labels = tables.expected_costs_table(trace)
    chosen = labels.index[labels["Result"] == tables.CHOSEN].tolist()
    markup.table(labels, label="Each label's expected cost", marked=chosen, number=amount)


def _stopping(trace: Trace) -> None:
    if not (choices := stop_or_test(trace)):
        return
    markup.heading("Was each test worth its price?", prices.stopping_sentence(choices))
    cheaper = [place for place, each in enumerate(choices) if each.saving > 0]
    markup.table(prices.stopping_table(choices), label="Stopping or testing", marked=cheaper, number=amount)
    note = (
        "Each cost is an average over the training rows at that step, and "
        "considers only the next test. A test that is not "
        "worth its price alone can still lead to one that is."
    )
    if cheaper and trace.criterion not in ("benefit", "multi-cost"):
        note += (
            " This method chooses its tests without looking at prices. Benefit and the Cost tree do use them."
        )
    st.caption(note)
