"""The costs of mistakes and tests, to edit, upload and download. A refused edit changes nothing."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from lazypath.core.costs import Costs, costs_to_toml
from lazypath.core.data.export import to_csv_bytes
from lazypath.core.data.profile import cell_text
from lazypath.core.errors import InputError, Message
from lazypath.core.inspection.prices import lists as price_lists
from lazypath.core.inspection.prices.early_stop import uneven
from lazypath.core.inspection.typed import typed_number
from lazypath.pages.ui import markup, state
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import action, download, editor_version, mirror, uploader

_FAULT = "prices-fault"
_MOST_LINES = 14
_HELP = {
    "Price": "What it costs to learn this value. It is paid once on a path.",
    "Group": "Tests that share work, such as one blood sample. Give them the same name.",
    "Discounted": "The price once another test of the group is paid.",
    "Wait": "0 for an immediate result, 1 for a delayed one. Only the multi-cost methods weigh it.",
    "Blocking": "The test holds up all others. Only the multi-cost methods weigh it.",
    "Check": "The price to check one value, when cleaning data in the Lab.",
    "Repair": "The price to repair one value, when cleaning data in the Lab.",
}


def draw(view: View, *, cleaning: bool = False) -> None:
    """For `cleaning`, its prices are shown from the start, and the walk's option is left out."""
    costs = state.entered_costs() or Costs()
    classes = view.classes
    attributes = [str(name) for name in view.table.X.columns]

    def matrix(costs: Costs) -> pd.DataFrame:
        return price_lists.matrix_frame(costs, classes)

    def prices(costs: Costs) -> pd.DataFrame:
        return price_lists.prices_frame(costs, attributes)

    _presets(view)
    st.markdown("**Cost matrix.** Each row is the predicted class, and each column is the actual class.")
    _grid("matrix", matrix, lambda old, edits: price_lists.matrix_edited(old, classes, edits), {})
    with st.container():
        if not cleaning:
            _min_node(view)

    st.markdown("**Tests.** The price of learning each value, in the same unit as the mistakes.")
    in_use = cleaning or costs != Costs(mistakes=costs.mistakes, tests=costs.tests)
    more = st.toggle("Show groups, waits and cleaning prices", value=in_use, key=f"prices-more-{in_use}")
    columns = {
        name: {"help": text, "width": 108} if more or name == "Price" else None
        for name, text in _HELP.items()
    }
    _grid("tests", prices, lambda old, edits: price_lists.prices_edited(old, attributes, edits), columns)
    with st.container():
        if more:
            _resources(costs)
    _files(costs, matrix(costs), prices(costs))


def _presets(view: View) -> None:
    sample = view.sample
    published = view.cached("sample-costs", sample.costs) if sample else None
    entered = state.entered_costs()
    if entered and not view.costs:
        note = (
            "These costs are switched off. Edit a cell, or use the switch in the sidebar, to use them again."
        )
    elif not view.costs:
        note = "No costs are set, so every mistake costs 1 and every test is free. Edit any cell."
    elif sample and view.costs == published:
        note = sample.costs_note
    elif state.tables().has_lessons_costs(view.source):
        note = "These are the lesson's costs. To return to yours, choose your table in the sidebar."
    else:
        note = "These costs are your own."
    markup.heading("What do mistakes and tests cost?", note)
    with st.container(horizontal=True):
        if published and view.costs != published:
            st.button(
                "Use the sample's costs", on_click=action(_change, "presets", lambda *_: published, None)
            )
        if entered:
            st.button("Clear the costs", on_click=action(state.clear_costs))
    _fault("presets")


def _resources(costs: Costs) -> None:
    mirror(
        st.number_input,
        "Resources",
        key="resources",
        value=costs.resources,
        step=0.5,
        width=200,
        help="The more there are, the less waiting weighs against price in the multi-cost methods.",
        on_change=partial(_change, "resources", lambda old, value: replace(old, resources=value)),
    )
    _fault("resources")


def _grid(
    name: str,
    cells_of: Callable[[Costs], pd.DataFrame],
    edited: Callable[[Costs, Any], Costs],
    columns: dict[str, Any],
) -> None:
    """Its key stays until something else changes its own cells. A new key would lose the cursor, and any edit
    that is on its way.

    Numbers are edited as text, because the browser's own number cells drop a decimal comma.
    """

    def table_now() -> tuple[str, str]:
        source = state.case().source
        return state.table_key(source), source.fingerprint

    def cells_now() -> pd.DataFrame:
        return cells_of(state.entered_costs() or Costs())

    table, frame = table_now(), cells_now()
    numbers = list(frame.select_dtypes("number"))
    version = editor_version(f"prices-{name}", (table, frame.to_csv()))

    def read(old: Costs, edits: Mapping[int, Mapping[str, Any]]) -> Costs:
        def cell(row: int, heading: str, text: Any) -> Any:
            what = f"The cell for '{frame.iat[int(row), 0]}' under '{heading}'"
            return typed_number(text, what) if heading in numbers else text

        cells = {
            row: {each: cell(row, each, text) for each, text in typed.items()} for row, typed in edits.items()
        }
        return edited(old, cells)

    def take(edits: Mapping[str, Any]) -> None:
        if table_now() == table:
            taken = _change(name, read, edits["edited_rows"])
            version.about = (table, cells_now().to_csv()) if taken else None

    texts = {each: frame[each].map(cell_text, na_action="ignore").astype("string") for each in numbers}
    config: dict[str, Any] = {frame.columns[0]: st.column_config.Column(pinned=True)}
    for each in frame.columns[1:]:
        look = columns.get(each, {})
        kind = (
            partial(st.column_config.TextColumn, alignment="right")
            if each in numbers
            else st.column_config.Column
        )
        config[each] = None if look is None else kind(**look)
    st.data_editor(
        frame.assign(**texts),
        key=version.key,
        hide_index=True,
        disabled=[frame.columns[0]],
        column_config=config,
        width="content",
        row_height=28,
        height=37 + 28 * min(len(frame), _MOST_LINES),
        placeholder="",
        on_change=version.callback(take),
    )
    _fault(name)


def _min_node(view: View) -> None:
    settings = view.setup.settings
    if "min_node" not in settings or not uneven(view.costs, view.classes):
        return
    mirror(
        st.toggle,
        "Stop early, so that the costs can change the label",
        key="prices-min-node",
        value=bool(settings["min_node"]),
        on_change=_set_min_node,
    )
    st.caption(
        "A walk nearly always ends in rows of one class, where no cost can change the label. This switch "
        "sets the option “Smallest node” to the square root of the number of training rows. "
        "Links, workspaces, reports and scripts all keep this setting."
    )


def _set_min_node(wanted: bool) -> None:
    setup = state.case().setup
    options = {name: value for name, value in setup.options.items() if name != "min_node"}
    state.set_setup(replace(setup, options=options | ({"min_node": "sqrt"} if wanted else {})))


def _files(costs: Costs, matrix: pd.DataFrame, prices: pd.DataFrame) -> None:
    uploader(
        "Open a cost file, or prices or a matrix from a spreadsheet",
        key="cost-files",
        on_files=partial(_change, "files", price_lists.files_loaded),
        help="TOML, CSV or Excel. The downloads below show each layout.",
    )
    _fault("files")
    with st.container(horizontal=True):
        download("All costs (TOML)", costs_to_toml(costs), "costs.toml")
        download("Matrix (CSV)", to_csv_bytes(matrix), "mistakes.csv")
        download("Prices (CSV)", to_csv_bytes(prices), "prices.csv")


def _change(place: str, changed: Callable[[Costs, Any], Costs | None], given: Any) -> bool:
    """The editor is far down its page, so a refusal is shown where it happened and not at the top."""
    try:
        state.set_costs(changed(state.entered_costs() or Costs(), given))
    except InputError as fault:
        st.session_state[_FAULT] = (place, state.case().setup, Message(fault, " The costs are unchanged."))
        return False
    st.session_state.pop(_FAULT, None)
    return True


def _fault(place: str) -> None:
    # It outlasts the reruns that finished jobs cause, and goes with the next change.
    where, setup, message = st.session_state.get(_FAULT, (None, None, ""))
    slot = st.empty()
    if where == place and setup is state.case().setup:
        markup.refuse(message, slot)
