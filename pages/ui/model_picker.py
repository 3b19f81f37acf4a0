"""The sidebar's controls for a user's own model. There is no upload for one, because loading a model runs its code."""

import streamlit as st

from lazypath.core.data.reading.roles.model_outputs import likely_predictions
from lazypath.core.data.reading.roles.predictions import OFFER
from lazypath.core.report.common.escape import markdown, terminal

from . import state
from .data import choices
from .data.labels import LABELS
from .view import View
from .widgets import mirror

_CHOOSING = "choosing-predictions"


def model_picker(view: View) -> None:
    table, model = view.table, view.source.model
    with st.container(gap="xsmall"):
        if model:
            st.markdown(f"**Your model:** {markdown(model.name)}")
        elif view.sample is None or view.sample.predictions:
            _predictions(view)
        fidelity = view.trace.fidelity
        has_scores = model and len(view.trace.classes) == 2 and fidelity and fidelity.probability is not None
        if table.explains_model and (has_scores or table.options.threshold is not None):
            positive = (fidelity and fidelity.positive) or view.trace.classes[-1]
            mirror(
                st.number_input,
                LABELS["threshold"],
                key="threshold",
                value=table.options.threshold,
                on_change=lambda threshold: choices.change(threshold=threshold),
                about=state.table_key(view.source),
                step=0.05 if fidelity and fidelity.probability is not None else 1.0,
                format="%g",
                placeholder="The model's own",
                help=markdown(f"A score of at least this counts as '{positive}'."),
            )


def _predictions(view: View) -> None:
    table, key = view.table, state.table_key(view.source)
    on = table.predictions is not None or st.session_state.get(_CHOOSING) == key
    mirror(
        st.checkbox,
        OFFER,
        key="has-predictions",
        value=on,
        on_change=_switch,
        about=key,
        help="Lazypath then explains your model's labels, and makes none of its own. "
        "To use the model itself, start the app with `lazypath app DATA --model FILE`.",
    )
    if on:
        mirror(
            st.selectbox,
            LABELS["predictions"],
            [name for name in table.all_columns if name != table.id_column],
            format_func=terminal,
            key="predictions",
            value=table.predictions,
            on_change=choices.set_predictions,
            about=key,
            placeholder="Labels or scores",
        )


def _switch(on: bool) -> None:
    view = state.view()
    st.session_state[_CHOOSING] = state.table_key(view.source) if on else None
    if not on and view.table.predictions:
        choices.set_predictions(None)
    elif on and (likely := likely_predictions(view.table.all_columns)):
        choices.set_predictions(likely[0])
