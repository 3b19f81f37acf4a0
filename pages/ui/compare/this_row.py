"""One row's paths side by side."""

import streamlit as st

from lazypath.core.errors import InputError
from lazypath.core.estimators import Setup
from lazypath.core.inspection.backtracks import next_row
from lazypath.core.inspection.comparison import Comparison, compare_traces
from lazypath.core.inspection.comparison_setups import setup_names
from lazypath.core.report.common.escape import markdown
from lazypath.core.report.common.numbers import counted
from lazypath.core.report.comparison import wording as words
from lazypath.core.report.comparison.picture import comparison_html
from lazypath.core.workspace import Instance
from lazypath.pages.ui import jobs, markup, state
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import action

from . import choices

_MOST_ATTRIBUTES = 10
# Each row searched costs a fit of each method, so a longer table waits to be asked.
_UNASKED_ROWS = 30


def draw(view: View) -> None:
    setups, traces = choices.setups(view), {}
    named = dict(zip(setup_names(setups), setups, strict=True))
    for name, setup in named.items():
        try:
            with st.spinner(markdown(f"Fitting {name}…")):
                traces[name] = view.explain(setup)
        except InputError as fault:
            markup.refuse(InputError(f"{name} is left out. ", fault))
    if len(traces) < 2:
        return
    comparison = compare_traces(traces, traces.values())
    markup.heading(words.labels_sentence(comparison), words.parting_sentence(comparison))
    with st.container():
        if comparison.parting is None:
            _row_where_they_part(view, {name: named[name] for name in traces})
        choices.subject(view)
    st.html(comparison_html(comparison, dark=view.dark))
    _ranks(comparison)
    _outcomes(comparison)
    choices.options_caption(setups)


def _row_where_they_part(view: View, setups: dict[str, Setup]) -> None:
    table, after = view.table, view.instance.row if view.instance.in_table else None

    def parting(row: int) -> int | None:
        traces = (Instance(row).explain(view.method(each).model, table) for each in setups.values())
        return compare_traces(setups, traces).parting

    found = jobs.run(
        view,
        "parting-row",
        (tuple(setups.values()), after),
        lambda progress: next_row(parting, len(table.frame), after, progress),
        text="Looking for a row where they diverge…",
        button="Find a row where they diverge" if len(table.frame) > _UNASKED_ROWS else None,
    )
    if found and found.row is None:
        st.caption(f"They do not diverge on the next {counted(found.searched)} of the table either.")
    elif found and found.row is not None:
        st.button(
            f"Open row {found.row + 1:,}, where they diverge",
            icon=":material/alt_route:",
            on_click=action(state.set_instance, Instance(found.row)),
        )


def _ranks(comparison: Comparison) -> None:
    scored = [at for at in range(comparison.length) if len(words.ranks_table(comparison, at))]
    if not scored:
        return
    markup.heading("How did each rank the attributes?")
    at = comparison.parting if comparison.parting in scored else scored[0]
    if len(scored) > 1:
        at = st.pills(
            "Step",
            scored,
            default=at,
            required=True,
            format_func=lambda step: (
                f"Step {step + 1}" + (": they diverge" if step == comparison.parting else "")
            ),
            label_visibility="collapsed",
        )
    ranks = words.ranks_table(comparison, at or 0)
    markup.table(ranks.head(_MOST_ATTRIBUTES), label="Ranks and scores")
    if len(ranks) > _MOST_ATTRIBUTES:
        with st.expander(f"The other {len(ranks) - _MOST_ATTRIBUTES:,}"):
            markup.table(ranks.iloc[_MOST_ATTRIBUTES:], label="The other ranks and scores")
    note = (
        f"{words.CHOSEN} marks the test chosen. Each score has its own scale, "
        "so compare the ranks and not the scores."
    )
    if not comparison.same_rows(at or 0):
        note += " At this step the paths are not all at the same rows."
    st.caption(markdown(" ".join([note, *words.caveats(comparison)])))


def _outcomes(comparison: Comparison) -> None:
    markup.heading("Where did each end?")
    table = words.outcomes_table(comparison)
    markup.table(table, label="Where each path ends")
    note = "Support counts the training rows at the path's end that have the predicted class."
    if "Cost" in table:
        note += " Cost is the price of the tests on the path, plus the expected cost of a wrong label."
    else:
        note += " No costs are set. Add them in the Costs tab of Explain to see what each answer costs."
    if "All tests read" in table:
        note += (
            " Some methods read every value in order to choose a test. The last column includes their prices."
        )
    st.caption(note)
