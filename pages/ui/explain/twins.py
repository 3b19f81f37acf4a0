"""A new row that the table holds already. Its answer may differ from the one for the table's own row."""

from dataclasses import replace

import streamlit as st

from lazypath.core.inspection.evidence import twins
from lazypath.core.report.common.escape import html
from lazypath.core.report.path.training_wording import twins_sentence
from lazypath.pages.ui import state
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import action


def draw(view: View) -> None:
    instance = view.instance
    if (
        instance.in_table
        or view.table.population
        or not (rows := view.cached(("twins", instance), lambda: twins(view.trace, view.table)))
    ):
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="twins"):
        st.html(f'<p class="lp-small">{html(twins_sentence(rows))}</p>', width="content")
        if instance.row is None:
            without = replace(instance, leave_out=tuple(sorted({*instance.leave_out, *rows})))
            label = "Leave it out of training" if len(rows) == 1 else "Leave them out of training"
            st.button(label, type="tertiary", on_click=action(state.set_instance, without))
