"""What is compared: the sidebar's method with up to three rivals, on one row."""

import streamlit as st

from lazypath.core.criteria import CRITERIA
from lazypath.core.estimators import METHODS, Setup
from lazypath.core.inspection.comparison_setups import (
    MOST_PATHS,
    alike,
    choice_of,
    same_method,
    setup_names,
    usual_rival,
)
from lazypath.core.report.common.escape import html, markdown
from lazypath.core.report.comparison.wording import recorded_sentence
from lazypath.core.report.path.training_wording import left_out_reason
from lazypath.core.report.path.verdict_wording import verdict
from lazypath.pages.ui import state
from lazypath.pages.ui.explain.row_bar import row_bar, row_number
from lazypath.pages.ui.explain.verdict import subject_line
from lazypath.pages.ui.option_labels import changed_options
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import mirror

_EMPTIED = "compare-emptied"
_TITLES = {
    **{name: each.title for name, each in CRITERIA.items()},
    **{name: each.title for name, each in METHODS.items()},
}


def heading(view: View) -> None:
    st.html(
        '<div class="lp-title"><h1>What would another criterion do?</h1> '
        f"<span>{html(view.source.title)}</span></div>"
    )
    if st.session_state.get(state.TAB) != "all":
        with st.container():
            (row_number if view.present else row_bar)(view)
    else:
        st.empty()


def setups(view: View) -> list[Setup]:
    """Draw the choice of rivals, and return the sidebar's method followed by them."""
    own, rivals = choice_of(view.setup), _rivals(view)
    mirror(
        st.multiselect,
        f"Compare {_TITLES[own]} with",
        [name for name in _TITLES if name != own or name in rivals],
        format_func=_TITLES.get,
        # A slow browser may still send the last method's rivals, which need not be among these options.
        key=f"rivals-{own}",
        value=list(rivals),
        max_selections=MOST_PATHS - 1,
        placeholder="Choose up to three criteria or methods",
        select_all=False,
        on_change=_choose,
    )
    if not rivals:
        st.info("Choose a criterion or a method to compare with.", icon=":material/compare_arrows:")
    return [view.setup, *rivals.values()]


def subject(view: View) -> None:
    """The row's values, its recorded class, and which rows were left out of training."""
    trace = view.explain(view.setup)
    why = left_out_reason(trace, view.instance, view.table)
    facts = " ".join(filter(None, [recorded_sentence(trace), verdict(trace).training, why]))
    st.html(f'{subject_line(view)}<p class="lp-small">{html(facts)}</p>')


def options_caption(chosen: list[Setup]) -> None:
    changes = zip(setup_names(chosen), map(changed_options, chosen), strict=True)
    if said := [f"{name} ({'; '.join(changed)})" for name, changed in changes if changed]:
        st.caption(markdown(f"Options in use: {', '.join(said)}."))


def _rivals(view: View) -> dict[str, Setup]:
    setup = view.setup

    def suited(rival: Setup) -> Setup:
        rival = alike(rival, setup)
        return state.suited_to_costs(rival) if rival.method or setup.method else rival

    rivals = [each for each in map(suited, view.case.rivals) if not same_method(each, setup)]
    if not rivals and not st.session_state.get(_EMPTIED):
        rivals = [suited(usual_rival(setup))]
    return {choice_of(each): each for each in rivals[: MOST_PATHS - 1]}


def _choose(names: list[str]) -> None:
    kept = {choice_of(each): each for each in state.case().rivals}
    st.session_state[_EMPTIED] = not names
    state.set_rivals(kept.get(name) or Setup.named(name) for name in names)
