"""The rows as they were read. A small table can be edited, and the explanation follows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from lazypath.core.data import editing
from lazypath.core.data.export import to_csv_bytes
from lazypath.core.data.profile import cell_text
from lazypath.core.data.reading import Table, kind_of
from lazypath.core.inspection.typed import typed_number
from lazypath.core.report.common.escape import html
from lazypath.core.report.common.frames import unused
from lazypath.core.report.common.numbers import counted
from lazypath.core.report.export.formats import file_stem
from lazypath.core.report.path import verdict_wording
from lazypath.core.workspace import Case, Instance, Source
from lazypath.pages.ui import state
from lazypath.pages.ui.explain.rows import page_of, row_grid
from lazypath.pages.ui.navigation import script
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import Version, action, download, editor_version

_DRAFT = "data-draft"
_MOST_COLUMNS = 200


@dataclass
class _Draft:
    """Streamlit's grid lists its edits against the cells that it began with, so those are kept."""

    grid: Version
    start: Case
    table: Table
    key: str  # of the edited table
    instance: Instance  # the row that Undo returns to, if rows were deleted


def draw(view: View) -> None:
    cells = view.table.all_columns
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Rows", anchor=False, width="stretch")
        editable = editing.is_editable(cells) and view.table.model is None
        limit = (
            f"Tables of up to {editing.MOST_ROWS:,} rows and {editing.MOST_COLUMNS} columns can be edited."
        )
        if view.table.model is not None:
            limit = "Your model gets the file's own cells. To try other values, use What if or Enter values."
        wanted = st.toggle(
            "Edit cells", key="edit-cells", disabled=not editable, help=None if editable else limit
        )
        name = f"{_file_stem(view)}.csv"
        download("Download as CSV", lambda: to_csv_bytes(editing.with_classes(view.table)), name)
    with st.container(gap="xsmall"):
        (_editor if wanted and editable else _preview)(view)


def _file_stem(view: View) -> str:
    """With the sheet and a word for the edits, so that it does not pass for the original file."""
    original, table = view.source.original, view.table
    book = state.read(original) if original else table
    parts = [file_stem((original or view.source).name)]
    if len(book.sheets) > 1:
        parts.append(file_stem(f"{book.options.sheet}.csv"))
    if original:
        parts.append("edited")
    return "-".join(parts)


def _preview(view: View) -> None:
    cells, place = view.table.all_columns, st.container()
    page = page_of(len(cells), key="data-rows")
    shown = cells.iloc[page, :_MOST_COLUMNS]
    # As text, so that the browser neither rounds a number nor puts a comma into a year.
    shown = shown.astype(object).map(cell_text, na_action="ignore").astype("string")
    shown.insert(0, unused("Row", cells.columns), shown.index + 1)
    numbers = {name: st.column_config.TextColumn(alignment="right") for name in cells.select_dtypes("number")}
    with place:
        row_grid(shown, alt="The table's rows", columns=numbers)
    if more := cells.shape[1] - shown.shape[1] + 1:
        st.caption(f"And {counted(more, 'more column')}, listed below.")


def _editor(view: View) -> None:
    draft, grid = st.session_state.get(_DRAFT), editor_version("cells", _about(view.source))
    if draft is None or draft.grid is not grid:
        source = view.source
        key = source.identity if source.original else state.tables().new_key(source.edited_name(view.table))
        instance = draft.instance if draft and draft.key == key else view.instance
        draft = st.session_state[_DRAFT] = _Draft(grid, view.case, view.table, key, instance)
    st.caption("Double-click a cell to change it. Add a row at the bottom, or tick rows to delete them.")
    cells = draft.table.all_columns
    numbers = [name for name in cells if kind_of(cells[name]) == "numeric"]
    # Numbers are edited as text, because the browser's own number cells drop a decimal comma.
    shown = editing.widened(cells)
    shown[numbers] = cells[numbers].astype(object).map(cell_text, na_action="ignore").astype("string")
    # The grid knows each column by its position, because it keeps names such as _index for itself.
    config = {
        str(place): st.column_config.Column(name, alignment="right" if name in numbers else None)
        for place, name in enumerate(cells)
    }
    st.data_editor(
        shown.set_axis(range(1, len(cells) + 1)).set_axis(list(config), axis="columns"),
        key=grid.key,
        num_rows="dynamic",
        hide_index=False,
        disabled=["_index"],
        row_height=28,
        height=40 + 28 * min(len(cells) + 1, 15),
        placeholder="",
        column_config=config,
        on_change=grid.callback(partial(_take, draft)),
    )
    said = verdict_wording.verdict(view.trace)
    with st.container(horizontal=True, vertical_alignment="center", key="verdict"):
        answer = f"<b>{html(view.subject)}. {html(said.headline)}.</b><br>{html(said.rule)}"
        st.html("The answer is hidden while “Guess the split” is on." if view.guessing else answer)
        st.page_link(script("explain"), label="See the path", icon=":material/route:")
        if view.source.original:
            deleted = len(cells) < len(state.read(view.source.original).frame)
            undo = action(state.undo_edits, draft.instance if deleted else None)
            st.button("Undo these edits", icon=":material/undo:", on_click=undo)


def _about(source: Source) -> tuple[str, str]:
    return state.table_key(source), source.fingerprint


def _take(draft: _Draft, edits: Mapping[str, Any]) -> None:
    # The grid starts afresh after a refusal, and after a deletion, which renumbers the rows.
    draft.grid.about, deleted = None, edits["deleted_rows"]
    changed = {row: _by_name(draft.table, typed) for row, typed in edits["edited_rows"].items()}
    added = [_by_name(draft.table, typed) for typed in edits["added_rows"]]
    cells = editing.with_edits(draft.table.all_columns, changed, added, deleted)
    instance = draft.start.instance
    if instance.in_table and instance.row is not None and deleted:
        instance = Instance(instance.row - sum(row < instance.row for row in deleted))
    state.set_source(replace(draft.start.source.edited(draft.table, cells), identity=draft.key), instance)
    draft.grid.about = None if deleted else _about(state.case().source)


def _by_name(table: Table, typed: Mapping[str, Any]) -> dict[str, Any]:
    """A row's new cells, with a decimal comma understood."""
    cells = {
        table.all_columns.columns[int(place)]: cell for place, cell in typed.items() if place.isdecimal()
    }
    for name, cell in cells.items():
        if kind_of(table.all_columns[name]) == "numeric" and "," in str(cell):
            cells[name] = typed_number(cell, f"The cell in '{name}'", table.options.decimal)
    return cells
