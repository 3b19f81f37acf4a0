"""The Export tab: a report to hand on, the working as files, and ways to come back."""

from dataclasses import replace
from functools import partial
from urllib.parse import urlencode

import streamlit as st

from lazypath.core.report.common.escape import markdown
from lazypath.core.report.evidence.wording import answer_word, limits_phrase
from lazypath.core.report.export.findings import Findings
from lazypath.core.report.export.formats import EXPORTS, export_name, file_stem
from lazypath.core.workspace import SUFFIX, command_line, python_lines, save_workspace, to_query
from lazypath.core.workspace.script import file_name
from lazypath.pages.ui import jobs, state
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import download

from . import letter
from .parts import small


def draw(view: View) -> None:
    rows = st.checkbox(
        "List other rows, with their IDs and rare values",
        key=state.key_for_table("report-rows"),
        help="Without this, the report and the files below name no category or group of fewer than five rows, "
        "unless it is this row's own.",
        persist_state="session",
    )
    found = Findings(view.case, view.table, view.trace, list_rows=rows)
    left, right = st.columns(2, gap="medium")
    with left.container(border=True, height="stretch"):
        _report(view, found)
    with right.container(border=True, height="stretch"):
        _coming_back(view)
    with st.container(border=True):
        letter.draw(view)
    if st.button(
        "Publish a lesson", icon=":material/school:", help="One file with the player, for a course page."
    ):
        st.session_state.pop("lesson", None)  # the tab that Learn was left on
        state.open_in("learn", tab="publish")
    st.subheader("The working, as files")
    with st.container(horizontal=True):
        for ending in ("json", "csv", "svg", "dot", "py"):
            export = EXPORTS[ending]
            download(export.title, partial(export.make, found), export_name(view.case, ending), export.mime)
    st.subheader("The same in Python")
    st.code(python_lines(view.case, view.table), language="python")
    source = view.source
    if (data := source.data) is not None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"Run it in the folder that holds {markdown(file_name(source))}.", width="content")
            download(
                "That file", lambda: data, file_name(source), "application/octet-stream", type="tertiary"
            )
    st.subheader("The same on the command line")
    st.code(command_line(view.case, view.table, _workspace_name(view)), language="bash", wrap_lines=True)
    st.caption("If the command names a workspace, download that file above first.")


def _workspace_name(view: View) -> str:
    return file_stem(view.source.name) + SUFFIX


def _report(view: View, found: Findings) -> None:
    st.subheader("A report to hand on")
    st.markdown("One file that opens offline and prints. It begins with a summary in plain words.")
    limits = view.case.limits_in(view.table)
    kept = partial(st.checkbox, persist_state="session")
    lock = markdown(f"({limits_phrase(limits)})") if limits_phrase(limits) else ""
    changes = view.predictor.can_predict and kept(
        f"Say what would change the {answer_word(view.trace)} {lock}", True, key="report-changes"
    )
    ask = partial(view.analysis.findings, view.case, view.second, list_rows=found.list_rows)
    checked: Findings | None = found
    if view.predictor.can_refit and kept(
        "Say how far to trust it", small(view), key=f"report-checks-{small(view)}"
    ):
        key = (view.setup, view.instance)
        checked = jobs.run(
            view,
            "report-checks",
            key,
            lambda progress: ask(evidence=True, progress=progress),
            text="Checking the answer…",
        )

    def make() -> str | bytes:
        whole = ask(changes=limits) if changes else found
        return EXPORTS["html"].make(replace(whole, checks=checked.checks if checked else None))

    name = export_name(view.case, "html")
    download(EXPORTS["html"].title, make, name, "text/html", type="primary", disabled=checked is None)


def _coming_back(view: View) -> None:
    st.subheader("To come back to this")
    if query := to_query(view.case):
        st.markdown("This link opens the same row, method, options and step.")
        st.code(f"{st.context.url or ''}?{urlencode(query)}", language=None, wrap_lines=len(query) < 8)
    else:
        st.markdown("No link leads to your file: it is kept only while this browser tab is open.")
    st.markdown(
        "A workspace holds the table, how it was read, the costs and your choices. "
        "Open it as you would open a table."
    )
    download(
        "Workspace", partial(save_workspace, view.case), _workspace_name(view), "application/octet-stream"
    )
