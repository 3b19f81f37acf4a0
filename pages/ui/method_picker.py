"""The sidebar's second half: a method or a criterion, its options, and whether costs count."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from lazypath.core.base.options import CHOICES
from lazypath.core.criteria import CRITERIA
from lazypath.core.data.reading import kind_of
from lazypath.core.estimators import METHODS, Setup
from lazypath.core.inspection.comparison_setups import alike, choice_of, swapped
from lazypath.core.inspection.prices.early_stop import uneven

from . import state
from .option_labels import OPTIONS, VALUES, changed_options
from .view import View
from .widgets import action, mirror

_MORE = "more"
# Choosing one of these switches the costs on.
_PRICED = ("benefit", "multi-cost", "cost-tree", "multi-cost-tree", "cost-ensemble")
_PLAIN = {
    "guided": "Most reliable rule: guided",
    "hellinger": "Rare classes: Hellinger",
    "info-gain": "Classic: information gain",
    "benefit": "Tests cost money: benefit",
    _MORE: "More…",
}
_ALL = {
    **{name: f"Criterion: {each.title}" for name, each in CRITERIA.items()},
    **{name: f"Method: {each.title}" for name, each in METHODS.items()},
}
_MARKS = (
    "**Published:** as in the source that the project follows. **Published elsewhere:** as in another paper. "
    "**Recovered:** worked out from a paper's own examples. **Reconstructed:** our reading of a description "
    "that leaves details out. **Ours:** devised for Lazypath."
)


def method_picker(view: View) -> None:
    if view.table.amount:
        _amount_options(view)
        return
    setup = view.setup
    name = choice_of(setup)
    more = st.session_state.get("more-methods") or name not in _PLAIN
    mirror(
        st.radio,
        "Method",
        list(_PLAIN),
        format_func=_PLAIN.get,
        key="method",
        value=_MORE if more else name,
        on_change=_choose_plain,
    )
    if more:
        mirror(
            st.selectbox,
            "All criteria and methods",
            list(_ALL),
            format_func=_ALL.get,
            key="any-method",
            value=name,
            on_change=_choose,
            label_visibility="collapsed",
        )
    chosen = METHODS[name] if setup.method else CRITERIA[name]
    st.caption(chosen.about, help=f"This method is marked as **{chosen.mark}**.\n\n{_MARKS}")
    settings = setup.settings
    if setup.method is None:
        del settings["criterion"]
    numeric = settings.pop("numeric", None)
    if numeric and view.cached(
        "has-numbers", lambda: any(kind_of(column) != "nominal" for _, column in view.table.X.items())
    ):
        _option("numeric", numeric)
    if (view.sample and view.sample.costs_path) or state.entered_costs():
        mirror(st.toggle, "Use costs", key="use-costs", value=bool(view.costs), on_change=state.use_costs)
    elif name in _PRICED:
        st.caption("No prices are set yet, so every test is free. Enter them in the Costs tab.")
    if settings.get("min_node") == "sqrt" and uneven(view.costs, view.classes):
        st.caption(
            "The walk stops early, so that the costs can change the label. The Costs tab has the switch."
        )
    _options(view, name, settings)


def _amount_options(view: View) -> None:
    st.caption(
        "An amount is estimated by the guided walk: it is the mean of the rows that meet a short rule. "
        "The other methods, the Hellinger scores and costs need classes."
    )
    settings = view.setup.estimator(view.table).get_params()
    with st.expander("Options", icon=":material/tune:"):
        for name in ("max_depth", "min_support", "random_state"):
            option, text = OPTIONS[name], "" if settings[name] is None else str(settings[name])
            change = partial(_set_amount_option, name)
            mirror(st.text_input, option.label, value=text, key=f"amount-{name}", on_change=change)


def _set_amount_option(name: str, text: str) -> None:
    setup = state.case().setup
    options = {**setup.for_amounts.options, name: _typed(text.strip())}
    state.set_setup(Setup("guided", options, setup.costs))


def _choose_plain(name: str) -> None:
    st.session_state["more-methods"] = name == _MORE
    if name != _MORE:
        _choose(name)


def _choose(name: str) -> None:
    """Between criteria the other options stay, so that only the criterion is compared."""
    old = state.case().setup
    new = alike(Setup.named(name), old)
    state.set_setup(state.suited_to_costs(new) if old.method or new.method else new)
    state.set_rivals(swapped(state.case().rivals, old, state.case().setup))
    if name in _PRICED and not new.costs:
        state.use_costs(True)


def _options(view: View, name: str, settings: dict[str, Any]) -> None:
    usual = state.suited_to_costs(Setup.named(name, view.costs))
    panel = st.expander("Options", key="options", on_change="rerun", icon=":material/tune:")
    if changed := changed_options(view.setup):
        st.caption(f"Changed: {'; '.join(changed)}.")
    if not panel.open:
        return
    numeric = view.setup.settings.get("numeric")
    idle = {"bins": numeric in ("threshold", "mdl"), "max_cuts": numeric != "threshold"}
    idle["distance"] = idle["contrast"] = not settings.get("neighbors")
    with panel:
        for option in OPTIONS:
            if option in settings and not idle.get(option):
                _option(option, settings[option])
        st.button("Reset the options", disabled=view.setup == usual, on_click=action(state.set_setup, usual))


def _option(name: str, value: Any) -> None:
    option = OPTIONS[name]
    shared: dict[str, Any] = {
        "key": f"option-{name}",
        "help": option.help,
        "on_change": partial(_set_option, name),
    }
    if name in CHOICES:
        mirror(st.selectbox, option.label, list(CHOICES[name]), format_func=VALUES.get, value=value, **shared)
    elif isinstance(value, bool):
        mirror(st.toggle, option.label, value=value, **shared)
    else:
        text = "" if value is None else str(value)
        mirror(st.text_input, option.label, value=text, placeholder=option.placeholder, **shared)


def _set_option(name: str, value: Any) -> None:
    setup = state.case().setup
    if isinstance(value, str) and name not in CHOICES:
        value = _typed(value.strip())
    options = {option: each for option, each in setup.options.items() if option != name}
    if Setup(setup.method).settings[name] != value:
        options[name] = value
    state.set_setup(replace(setup, options=options))


def _typed(text: str) -> Any:
    """A number if it is one. The option's own check words the message for anything else."""
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text or None
