"""Where should a cleaning budget go?"""

from dataclasses import replace
from functools import partial
from pathlib import PurePath

import streamlit as st

from lazypath.core.cleaning import Cleaning
from lazypath.core.data.export import to_csv_bytes
from lazypath.core.report.cleaning import wording as report
from lazypath.core.report.common.escape import markdown
from lazypath.core.report.common.numbers import amount
from lazypath.core.report.comparison.tree import tree_dot, tree_rules
from lazypath.pages.ui import jobs, markup, state
from lazypath.pages.ui.amounts import needs_classes
from lazypath.pages.ui.data.findings import cautions
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import action, download, graph

from . import choices, experiments

_FEW_ROWS, _LARGER = 50, "heart-disease"
_MOST_CELLS = 5_000


def draw(view: View) -> None:
    if needs_classes(view, "Cleaning"):
        return
    st.markdown(
        "Checking and repairing values costs money. Qi and colleagues give four ways, T1 to T4, to spend a "
        "budget on it, so that a tree grown on the table costs least in mistakes and tests.",
        help="The tree is always their cost tree, whichever method the sidebar names.",
    )
    cautions(view)
    if len(view.table.frame) < _FEW_ROWS:
        _offer_larger_table(view)
    chosen, repeats = choices.draw(view)
    if chosen is None:
        return
    view = replace(view, attachment=chosen.copy)
    answer = st.container()
    st.subheader("What did the budget buy?", anchor=False)
    choices.strategy_picker()
    key = (replace(chosen, copy=None), view.costs)
    # A message about the choices belongs right under them.
    button = "Clean this table" if view.large else None
    with answer:
        cleaning = jobs.run(view, "cleaning", key, partial(chosen.run, view), text="Cleaning…", button=button)
    if cleaning is None:
        return
    _ledger(cleaning, PurePath(view.source.name).stem)
    _trees(cleaning, view.dark)
    shared = (replace(chosen, copy=None, strategy=""), view.costs, repeats)
    with answer:
        experiments.comparison(view, cleaning, repeats, shared)
    experiments.sweeps(view, cleaning, repeats, shared)


def _offer_larger_table(view: View) -> None:
    def open_heart() -> None:
        state.open_table(_LARGER)
        state.use_costs(True)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"{len(view.table.frame)} rows are too few to tell the strategies apart.", width="content")
        st.button("Try heart disease, with its costs", on_click=action(open_heart))


def _ledger(cleaning: Cleaning, name: str) -> None:
    st.markdown(f"**{markdown(report.spending_sentence(cleaning))}** {report.ending_sentence(cleaning)}")
    st.caption(markdown(" ".join([*cleaning.notes, report.MARK])))
    if len(cleaning.ledger):
        markup.table(report.ledger_table(cleaning), label="The ledger", number=amount)
    files = {"repaired": "Repaired table", "cells": "Every value checked"}
    files |= {"dirty": "Table with the injected errors"} if cleaning.injected else {}
    with st.container(horizontal=True):
        for part, label in files.items():
            data = partial(lambda part: to_csv_bytes(getattr(cleaning, part)), part)
            file = f"{name}-{part}.csv"
            download(label, data, file, "text/csv")
    if st.toggle("List the values that were found wrong", key="cleaning-cells"):
        wrong = cleaning.cells[cleaning.cells["result"] != "right"]
        shown = wrong.head(_MOST_CELLS).astype({"was": "string", "now": "string"})
        st.dataframe(shown.rename(columns=str.capitalize), hide_index=True, placeholder="missing")
        if len(wrong) > _MOST_CELLS:
            st.caption(f"The first {_MOST_CELLS:,} of {len(wrong):,}. The download has them all.")


def _trees(cleaning: Cleaning, dark: bool) -> None:
    trees = {"before": cleaning.before, "after": cleaning.after}
    for column, (when, model) in zip(st.columns(2, gap="medium"), trees.items(), strict=True):
        with column:
            st.markdown(f"**The tree {when} cleaning.** {markdown(report.tree_sentence(model))}")
            graph(tree_dot(model, width=6, dark=dark), alt=f"The tree {when} cleaning")
            download(
                f"Rules {when} cleaning", partial(tree_rules, model), f"rules-{when}.txt", type="tertiary"
            )
