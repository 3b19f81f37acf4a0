"""Held-out labels for the whole table under each method, and the rows on which they disagree."""

from functools import partial

import streamlit as st

from lazypath.core.data.export import to_csv_bytes
from lazypath.core.evaluation.held_out import HeldOutLabels
from lazypath.core.inspection.comparison_rows import RowsComparison
from lazypath.core.inspection.comparison_setups import setup_names
from lazypath.core.inspection.prices.sweep import testing_nothing
from lazypath.core.report.common.escape import markdown
from lazypath.core.report.common.numbers import counted
from lazypath.core.report.comparison import rows as words
from lazypath.core.workspace import Instance
from lazypath.pages.ui import markup, state
from lazypath.pages.ui.held_out import held_out
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import download, with_buttons

from . import choices

_TENTHS = "{:,.1f}".format


def draw(view: View) -> None:
    setups = choices.setups(view)
    if len(setups) < 2:
        return
    names, held = setup_names(setups), []
    runs = dict(zip(names, setups, strict=True))
    if view.costs:
        runs["no tests"] = testing_nothing(view.costs)
    for number, (name, setup) in enumerate(runs.items(), 1):
        text = f"Labelling held-out rows with {name} ({number} of {len(runs)})…"
        if (labels := held_out(view, setup, slot="compare-rows", text=text)) is None:
            return
        held.append(labels)
    rows = RowsComparison(names, tuple(held[: len(names)]))
    _scores(rows, held[-1] if view.costs else None)
    _disagreements(view, rows)
    choices.options_caption(setups)


def _scores(rows: RowsComparison, nothing: HeldOutLabels | None) -> None:
    costs = f" {words.cost_sentence(rows, nothing)}" if nothing else ""
    markup.heading(words.agreement_sentence(rows), words.accuracy_sentence(rows) + costs)
    if warning := words.trivial_warning(rows):
        markup.warn(warning)
    markup.table(words.scores_table(rows, nothing), label="Held-out scores", number=_TENTHS)
    notes = [
        f"Each label comes from a model that has not seen its row ({rows.held[0].description}). Recall is "
        f"the percentage of the {counted(rows.rare_rows)} of the rarest class that were predicted correctly."
    ]
    if nothing:
        notes.append(
            "The total cost adds the mistakes and the tests on each path. Values that a method reads only to choose "
            "its tests are not charged. Testing nothing gives every row the cheapest label."
        )
    st.caption(markdown(" ".join(notes)))
    if len(rows.names) > 2:
        with st.expander("How often each pair agrees"):
            markup.table(words.agreement_table(rows), label="Agreement in percent", number=_TENTHS)


def _disagreements(view: View, rows: RowsComparison) -> None:
    labels = words.labels_table(rows, view.table.ids)
    if len(rows.disagreeing):
        markup.heading(
            "Where do they disagree?",
            "Open a row to see its paths side by side, from the same training rows that gave these labels.",
        )
        key = f"disagreements-{hash(view.key((view.setup, *rows.names)))}"
        listed, button = with_buttons(labels.iloc[rows.disagreeing], "Open", key, partial(_open, rows))
        config = {listed.columns[0]: st.column_config.Column(pinned=True, width=55), **button}
        alt = "The rows on which the labels differ"
        st.dataframe(listed, hide_index=True, placeholder="", alt=alt, column_config=config)
    data = partial(to_csv_bytes, labels)
    download("All labels (CSV)", data, "labels.csv")


def _open(rows: RowsComparison, place: int) -> None:
    row = int(rows.held[0].positions[rows.disagreeing[place]])
    state.set_instance(Instance(row, leave_out=rows.held[0].left_out(row)))
    st.session_state[state.TAB] = "row"
