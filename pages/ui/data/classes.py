"""The class balance, and cutting, merging or dropping classes."""

import streamlit as st

from lazypath.core.data.profile import class_counts
from lazypath.core.data.reading import kind_of
from lazypath.core.data.reading.options import NUMERIC
from lazypath.core.data.reading.roles.classes import class_name, parse_cut
from lazypath.core.report.common.colours import class_colours
from lazypath.core.report.common.escape import html, markdown, terminal
from lazypath.core.report.common.numbers import counted, largest, percent
from lazypath.core.report.data.profile import amounts_sentence
from lazypath.pages.ui import state
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import action, mirror

from . import choices
from .labels import LABELS

_MOST_BARS = 12


def colours_of(view: View) -> dict[str, str]:
    return class_colours(counts_of(view) if view.table.amount else view.classes)


def counts_of(view: View) -> dict[str, int]:
    return view.cached("class-counts", lambda: class_counts(view.table))


def draw(view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Amounts" if view.table.amount else "Classes", anchor=False, width="stretch")
        if not view.table.amount:
            with st.popover(LABELS["cut_target"], key="change-classes"):
                _changes(view)
    if view.table.amount:
        st.caption(markdown(view.cached("amounts", lambda: amounts_sentence(view.table))))
    counts, colours = counts_of(view), colours_of(view)
    shown, total = largest(counts, _MOST_BARS), sum(counts.values())
    bars = "".join(
        f'<tr><th scope="row">{html(name)}</th>'
        f'<td><i style="width:{count / max(shown.values()):.1%};background:{colours[name]}"></i></td>'
        f"<td>{counted(count)}</td><td>{percent(count / total)}</td></tr>"
        for name, count in shown.items()
    )
    st.html(f'<table class="lp-balance" aria-label="Rows in each class">{bars}</table>')
    if rarer := len(counts) - len(shown):
        st.caption(f"And {counted(rarer, 'rarer class', 'rarer classes')}.")


def _changes(view: View) -> None:
    table, names = view.table, list(counts_of(view))
    column, options, turn = table.all_columns[table.target], table.options, view.source.fingerprint[:12]
    if kind_of(column) == NUMERIC:
        cut = options.cut_target
        edges = (
            ", ".join(map(class_name, cut)) + ("," if len(cut) == 1 else "")
            if isinstance(cut, tuple)
            else None
        )
        mirror(
            st.text_input,
            f"Cut {markdown(table.target)} into classes",
            key="cut-target",
            value=edges or str(cut or ""),
            on_change=_cut,
            placeholder="Not cut: each number is a class",
        )
        st.caption(
            "Enter 4 for four equally full classes, or edges such as 10, 20. For one edge, enter 50.0. "
            "With a decimal comma, use semicolons: 10,5; 20,5."
        )
    picked = f"classes-picked-{turn}"
    chosen = st.multiselect("Classes to merge or drop", names, format_func=terminal, key=picked)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Their new name", key=f"{picked}-name", placeholder=" or ".join(chosen))
        st.button("Merge", disabled=not chosen, on_click=action(_merge, picked))
        st.button("Drop", disabled=not chosen, on_click=action(_drop, picked))
    st.caption("The rows of a dropped class stay in the table, without a class.")
    if options.merge_classes or options.drop_classes:
        undo = action(choices.change, merge_classes=None, drop_classes=None)
        st.button("Undo merges and drops", icon=":material/undo:", on_click=undo)


def _cut(text: str) -> None:
    choices.change(
        cut_target=parse_cut(text) if text.strip() else None, merge_classes=None, drop_classes=None
    )


def _merge(key: str) -> None:
    chosen, before = st.session_state[key], dict(state.case().source.options.merge_classes)
    name = st.session_state[f"{key}-name"].strip() or " or ".join(chosen)
    # A class that an earlier merge made goes by its parts' names in the options.
    fresh = [each for each in chosen if each not in before.values()]
    parts = [old for old, new in before.items() if new in chosen]
    choices.change(merge_classes=before | dict.fromkeys([*fresh, *parts], name))


def _drop(key: str) -> None:
    choices.change(drop_classes=[*state.case().source.options.drop_classes, *st.session_state[key]])
