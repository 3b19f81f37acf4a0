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
        if table.explains_model and (not table.amount or choices.are_open_scores(view)):
            _class_names(view)
            _class_of_interest(view)
            _threshold(view)


def _class_names(view: View) -> None:
    """For a model whose classes are numbers that the outcomes did not name."""
    given, model = view.source.options.classes, view.model
    if not given and (view.table.amount or model.can_judge or model.classes_.dtype.kind not in "iub"):
        return
    mirror(
        st.text_input,
        LABELS["classes"],
        key="classes",
        value=", ".join(given),
        on_change=lambda names: choices.change(classes=names.strip() or None, pos_label=None),
        about=view.source.identity,
        placeholder="Such as repaid, default",
        help="Type a name for each of the model's classes 0, 1 and so on, with commas between them.",
    )


def _class_of_interest(view: View) -> None:
    table, model, given = view.table, view.model, view.source.options.pos_label
    # Scores that nothing has named yet can take the name of any class.
    is_open = table.amount or (
        table.options.threshold is not None and table.model is None and not model.can_judge
    )
    if is_open:
        names, value = [] if table.recorded is None else view.recorded_classes, given or None
    else:
        names = [str(each) for each in model.classes_.tolist()]
        value = None if model.pos_label_ is None else str(model.pos_label_)
    mirror(
        st.selectbox,
        LABELS["pos_label"],
        list(dict.fromkeys([*names, *filter(None, [value])])),
        format_func=terminal,
        key="pos-label",
        value=value,
        on_change=lambda label: choices.change(pos_label=label),
        about=view.source.identity,
        accept_new_options=is_open,
        placeholder="What a high score means" if is_open else "Choose a class",
        help="The threshold belongs to this class.",
    )


def _threshold(view: View) -> None:
    table, model = view.table, view.model
    are_probabilities = not table.amount and model.gives_probabilities
    if not (
        table.amount
        or table.options.threshold is not None
        or table.options.top
        or (are_probabilities and len(model.classes_) == 2)
    ):
        return
    label = LABELS["pos_label"].lower() if model.pos_label_ is None else f"class '{model.pos_label_}'"
    mirror(
        st.number_input,
        LABELS["threshold"],
        key="threshold",
        value=None if table.options.top else table.options.threshold,
        on_change=lambda threshold: choices.change(threshold=threshold),
        about=view.source.identity,
        step=0.05 if are_probabilities else 1.0,
        format="%g",
        placeholder="From the share to flag"
        if table.options.top
        else "None yet"
        if table.amount
        else "The model's own",
        help=markdown(f"A score of at least this gives the {label}."),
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
