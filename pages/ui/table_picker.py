"""The sidebar's first half: a sample, a file or pasted cells, and the column to predict."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from lazypath.core.cache import Cache
from lazypath.core.data.reading import ReadOptions
from lazypath.core.database import open_database
from lazypath.core.errors import InputError
from lazypath.core.explainer import NamedModel, load_model
from lazypath.core.report.common.escape import markdown, terminal
from lazypath.core.report.common.numbers import counted, listed
from lazypath.core.samples import SAMPLES
from lazypath.core.workspace import SUFFIX, Case, Source, load_workspace

from . import state
from .amounts import amount_picker
from .cache import hand_out
from .data.questions import open_upload, target_choices, target_label, target_title
from .navigation import script
from .view import View
from .widgets import action, mirror, uploader

_LAUNCHED = Cache(1)  # so that all visitors hold the same bytes
_MODEL = Cache(1)


def table_picker(view: View, with_target: bool) -> None:
    """Without the column to predict where the page asks for it."""
    table, chosen = view.table, state.table_key(view.source)
    titles = {key: terminal(title) for key, title in state.tables().titles().items()}
    titles |= {name: sample.title for name, sample in SAMPLES.items()}
    mirror(
        st.selectbox,
        "Table",
        list(titles),
        format_func=titles.get,
        key="table",
        value=chosen,
        on_change=state.open_table,
        help=markdown(f"Source: {view.sample.credit}") if view.sample else None,
    )
    with st.container(horizontal=True, gap="xsmall", key="own-table"):
        uploader(
            "Open your own table: CSV, Excel, Parquet, ARFF and more, or a workspace",
            key="table-file",
            on_files=_open_files,
            label_visibility="collapsed",
        )
        _paste()
    if refused := state.refused():
        st.page_link(
            script("data"), label=f"Read {markdown(refused.name)} another way", icon=":material/build:"
        )
    if with_target:
        mirror(
            st.selectbox,
            target_label(table),
            [name for name in target_choices(table) if name != table.id_column],
            format_func=partial(target_title, table),
            key="target",
            value=table.target,
            on_change=state.set_target,
            about=chosen,
        )
        amount_picker(view, "amount")
    else:
        st.empty()  # so that what follows keeps its place
        st.empty()
    rows, columns = table.size, table.frame.shape[1]
    size = f"{counted(rows)} · {counted(columns - 1, 'attribute')}"
    st.caption(size if table.amount else f"{size} · {counted(len(view.model.classes_), 'class', 'classes')}")
    if table.population:
        st.caption(
            f"The app lists a sample of {counted(len(table.frame))}.",
            help=markdown(table.population.sentence),
        )


def _paste() -> None:
    with st.popover("Paste", icon=":material/content_paste:"), st.form("paste", border=False):
        st.text_area("Cells copied from a spreadsheet, with their header row", key="pasted", height=180)
        st.form_submit_button("Open these cells", type="primary", on_click=action(_open_pasted))


def _open_pasted() -> None:
    open_upload(Source("Pasted cells", st.session_state["pasted"].encode()))


def _open_files(files: dict[str, bytes]) -> None:
    _open(_given(files))


def _given(files: dict[str, bytes]) -> Source | Case:
    """One table, a C4.5 pair of .data and .names, or a workspace."""
    described = [name for name in files if name.lower().endswith(".names")] if len(files) > 1 else []
    tables = [name for name in files if name not in described[:1]]
    if len(tables) > 1:
        raise InputError(
            f"{listed(list(files))} were given at once. Open one table at a time, "
            "or a .data file together with its .names file."
        )
    name = tables[0]
    if not name.lower().endswith(SUFFIX):
        return Source(name, files[name], files[described[0]] if described else None)
    with _opening(name):
        return load_workspace(files[name])


def _open(given: Source | Case) -> None:
    if isinstance(given, Case):
        with _opening("The workspace"):
            state.open_workspace(_with_launched_model(given))
    else:
        with _opening(given.name):
            open_upload(given)


def _launched_model() -> NamedModel | None:
    """That of `lazypath app --model`. Only whoever starts the server can name one."""
    name = os.environ.get("LAZYPATH_MODEL")
    if not name:
        return None
    model = _MODEL.get(name, lambda: load_model(name))
    return replace(model, name=model.title)


def _with_launched_model(case: Case) -> Case:
    """A workspace only mentions its model, so it gets the server's if that has the same name."""
    named, launched = case.source.model, _launched_model()
    if named is None or named.model is not None:
        return case
    if launched and launched.name == named.name:
        return replace(case, source=replace(case.source, model=launched))
    state.notify(
        f"This workspace explained the model {named.name}. A workspace never holds a model, so the labels here "
        "are Lazypath's own. To explain your model, start the app on the workspace with --model."
    )
    case = replace(case, source=case.source.without_model())
    return case.fitted_to(state.read(case.source))


@contextmanager
def _opening(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as fault:
        raise InputError(f"{name} could not be opened. ", fault) from fault


def open_at_launch() -> bool:
    """Open the file or database of `lazypath app FILE`, if there is one. Only whoever starts the server can name it."""
    given: Source | Case
    if named := os.environ.get("LAZYPATH_DATABASE"):
        given = _LAUNCHED.get(named, partial(_database, json.loads(named)))
    elif named := os.environ.get("LAZYPATH_OPEN"):
        given = _file(Path(named))
    else:
        return False
    if isinstance(given, Source) and (options := os.environ.get("LAZYPATH_READ")):
        given = replace(given, options=ReadOptions.from_dict(json.loads(options)))
    if model := _launched_model():
        given = (
            replace(given, source=replace(given.source, model=model))
            if isinstance(given, Case)
            else replace(given, model=model)
        )
    hand_out((given.source if isinstance(given, Case) else given).fingerprint)
    _open(given)
    return True


def _file(path: Path) -> Source | Case:
    names = path.with_suffix(".names")
    paths = [path, names] if path.suffix in (".data", ".test") and names.is_file() else [path]
    try:
        version = tuple((each, each.stat().st_mtime_ns) for each in paths)
        return _LAUNCHED.get(version, lambda: _given({each.name: each.read_bytes() for each in paths}))
    except OSError as fault:
        raise InputError(f"{path.name} could not be opened: {fault.strerror}.") from fault


def _database(where: dict[str, Any]) -> Source:
    database = open_database(
        **where, reading=ReadOptions.from_dict(json.loads(os.environ.get("LAZYPATH_READ", "{}")))
    )
    return Source(database.name, b"", database=database)
