"""The Costs tab: this answer's receipt, then the costs themselves and what moving them would do."""

import streamlit as st

from core.report import figures, tables, wording
from core.report.escape import html
from core.report.numbers import amount
from core.trace import Trace

from .. import markup
from ..prices import editor, sweep
from ..view import View
from ..widgets import chart


def draw(view: View) -> None:
    with st.container():
        _receipt(view.trace)
    editor.draw(view)
    sweep.draw(view)


def _receipt(trace: Trace) -> None:
    sentences = list(wording.receipt_sentences(trace))
    if not wording.has_costs(trace):
        sentences.insert(0, "No costs are set, so every test is free and every mistake costs 1.")
    notes = [
        markup.note(f"{wording.event_title(e)}.", e.text) for e in trace.events if e.kind == "cost_override"
    ]
    st.html(
        f'<div class="lp-step"><h3>The receipt</h3><p>{html(" ".join(sentences))}</p>{"".join(notes)}</div>'
    )
    left, right = st.columns([7, 5], gap="medium")
    with left:
        if trace.receipt and trace.receipt.total:
            chart(
                figures.receipt_figure(trace), key="receipt", alt="Each test's price, adding up to the total."
            )
        bought = tables.receipt_table(trace)
        if len(bought):
            idle = ["Step"] * bool(trace.members) + ["Note"] * (not bought["Note"].any())
            markup.table(bought.drop(columns=idle), label="The tests that were bought", number=amount)
    with right:
        markup.table(
            tables.expected_costs_table(trace), label="Each label's expected cost", marked=[0], number=amount
        )
