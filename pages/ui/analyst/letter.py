"""The letter for the person concerned: its wording on the left, and the page as it prints on the right."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from lazypath.core.analysis.letters import draft_letter, letter_changes, own_cells
from lazypath.core.data.reading.instances import read_raw_columns
from lazypath.core.errors import InputError
from lazypath.core.report.common.escape import markdown, terminal
from lazypath.core.report.common.numbers import listed
from lazypath.core.report.export.formats import export_name, file_stem
from lazypath.core.report.letter.draft import Draft, NoLetter
from lazypath.core.report.letter.letter import (
    stated_decision,
    unused_wording,
    usual_contact,
    usual_subject,
    write_letter,
)
from lazypath.core.report.letter.personal import personal_attributes
from lazypath.core.report.letter.terms import Terms
from lazypath.core.workspace import LetterWording, load_wording, save_wording
from lazypath.core.workspace.letter_wording import LONGEST
from lazypath.pages.ui import jobs, state
from lazypath.pages.ui.markup import warn
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import download, mirror, uploader

from .changes import limit_fields
from .trial import trial

_HEIGHT = 800
_Edit = Callable[[LetterWording, str], LetterWording]


def draw(view: View) -> None:
    st.subheader("A letter for the person concerned")
    st.markdown("One page with the decision, the main reasons, and what would have changed it.")
    if not st.toggle("Write the letter", key="letter-open", persist_state="session"):
        return
    held, cells = trial(view), _cells(view)
    wording, limits = view.case.wording, view.case.limits_in(view.table)
    draft = draft_letter(view.table, wording, view.trace, cells, limits, held.allowed, held.addressee)
    words, page = st.columns([2, 3], gap="medium")
    with page:
        _page(view, draft)
    # The fields scroll by themselves, so that the letter stays in sight while it is edited.
    with words.container(height=_HEIGHT + 56, border=False):
        st.caption(
            "The letter is not a legal notice, and Lazypath does not know what the law requires of one."
        )
        _addressee(view, draft, list(cells))
        _texts(view, draft)
        with st.expander("What the person cannot change", expanded=True):
            _personal(view, draft)
            if view.predictor.can_predict:
                limit_fields(view)
        with st.expander("Names and units"):
            _columns(view, draft.terms)
        if unused := unused_wording(draft):
            warn(unused)
        with st.expander("Save or open this wording"):
            _file(view)


def _cells(view: View) -> dict[str, Any]:
    """The row's own, with those of a second file that the table has no use for."""
    file, instance = view.case.second, view.instance
    cells = own_cells(view.table, instance, view.second)
    if not (file and instance.second):
        return cells
    raw = view.cached("second-raw", lambda: read_raw_columns(file.data, view.table, name=file.name).verbatim)
    return own_cells(view.table, instance, raw) | cells


def _page(view: View, draft: Draft) -> None:
    try:
        draft.check()
    except NoLetter as why:
        _refusal(view, why)
        return
    changes = None
    if draft.limits is not None:
        changes = jobs.run(
            view,
            "letter-changes",
            (view.setup, view.instance, draft.limits),
            partial(letter_changes, view.predictor, draft),
            text="Asking the model about other values…",
            button="Find the smallest changes" if view.large else None,
        )
        if changes is None:
            return
    html = write_letter(draft, changes).to_html()
    download("Letter (HTML)", html, export_name(view.case, "html", "letter"), "text/html", type="primary")
    # The template escapes every value, and its policy lets no other script run.
    st.iframe(html, height=_HEIGHT, alt="The letter")


def _refusal(view: View, why: NoLetter) -> None:
    warn(why.cause)
    if why.attributes:
        held = trial(view)
        st.button(
            f"Write it, and name {markdown(listed(why.attributes))}",
            key="letter-allow",
            on_click=setattr,
            args=(held, "allowed", (*held.allowed, *why.attributes)),
        )


def _addressee(view: View, draft: Draft, columns: list[str]) -> None:
    held, chosen = trial(view), view.case.wording.addressee
    typed, column = st.columns(2, gap="xsmall", vertical_alignment="bottom")
    with typed:
        mirror(
            st.text_input,
            "To",
            key="letter-addressee",
            value=held.addressee,
            placeholder=terminal(draft.recipient.name),
            max_chars=LONGEST["sender"],
            on_change=partial(setattr, held, "addressee"),
            about=held.row,
        )
    with column:
        mirror(
            st.selectbox,
            "Or take it from the column",
            list(dict.fromkeys(filter(None, [*columns, chosen]))),
            index=None,
            format_func=terminal,
            placeholder="None",
            key="letter-addressee-column",
            value=chosen or None,
            on_change=lambda name: state.set_wording(replace(state.case().wording, addressee=name or "")),
            about=view.source.fingerprint,
        )


def _personal(view: View, draft: Draft) -> None:
    def change(names: list[str]) -> None:
        wording = state.case().wording
        for name in sorted({*names} ^ {*personal_attributes(view.table, wording, draft.terms)}):
            wording = wording.with_column(name, personal=name in names)
        state.set_wording(wording)

    mirror(
        st.multiselect,
        "Personal attributes",
        list(view.trace.instance),
        format_func=terminal,
        placeholder="None",
        help="The letter suggests no change to these, and asks you before it gives one as a reason.",
        key="letter-personal",
        value=draft.personal,
        on_change=change,
        about=view.source.fingerprint,
    )


def _field(view: View, label: str, kind: str, key: str, value: str, edit: _Edit, default: str = "") -> None:
    mirror(
        st.text_input,
        label,
        key=f"letter-{kind}-{key}",
        value=value,
        placeholder=terminal(default),
        max_chars=LONGEST[kind],
        on_change=lambda text: state.set_wording(edit(state.case().wording, text)),
        about=view.source.fingerprint,
    )


def _texts(view: View, draft: Draft) -> None:
    wording, label = view.case.wording, view.trace.label_name

    def set_decision(old: LetterWording, text: str) -> LetterWording:
        others = {name: each for name, each in old.labels.items() if not draft.same_label(name, label)}
        return replace(old, labels={**others, label: text})

    if view.trace.amount is None:
        _field(
            view,
            f"The decision that '{markdown(label)}' stands for",
            "label",
            label,
            stated_decision(draft),
            set_decision,
            "One sentence, as you would say it to the person",
        )
        mirror(
            st.selectbox,
            "The result that the person hopes for",
            view.trace.classes,
            index=None,
            format_func=terminal,
            help="A letter with this result lists no changes. Any other lists changes that lead to it.",
            key="letter-approval",
            value=draft.approval,
            on_change=lambda name: state.set_wording(replace(state.case().wording, approval=name or "")),
            about=view.source.fingerprint,
        )
    _field(view, "From", "sender", "", wording.sender, lambda old, text: replace(old, sender=text))
    _field(
        view,
        "Subject",
        "subject",
        "",
        wording.subject,
        lambda old, text: replace(old, subject=text),
        usual_subject(draft),
    )
    _field(
        view,
        "Closing words",
        "contact",
        "",
        wording.contact,
        lambda old, text: replace(old, contact=text),
        usual_contact(draft),
    )


def _columns(view: View, terms: Terms) -> None:
    for column, categories in terms.used.items():
        own, shown = view.case.wording.column(column), markdown(column)
        with st.container(horizontal=True):
            name, unit = (partial(_set_text, column, kind) for kind in ("name", "unit"))
            _field(view, f"Name of {shown}", "name", column, own.name, name, terms.default_name(column))
            if terms.takes_unit(column):
                _field(view, f"Unit of {shown}", "unit", column, own.unit, unit, terms.default_unit(column))
        for text in categories:
            label, edit = f"Words for '{markdown(text)}' in {shown}", partial(_set_value, column, text)
            _field(view, label, "value", f"{column}={text}", own.values.get(text, ""), edit)


def _set_text(column: str, kind: str, old: LetterWording, text: str) -> LetterWording:
    return old.with_column(column, **{kind: text})


def _set_value(column: str, category: str, old: LetterWording, text: str) -> LetterWording:
    return old.with_column(column, values={**old.column(column).values, category: text})


def _file(view: View) -> None:
    def take(files: dict[str, bytes]) -> None:
        if len(files) > 1:
            raise InputError("Choose one wording file at a time.")
        state.set_wording(load_wording(*files.values()))

    st.caption("A workspace keeps the wording too. This file takes it to another table, or to `--wording`.")
    name = f"{file_stem(view.source.name)}-wording.json"
    download("Wording (JSON)", save_wording(view.case.wording), name, "application/json")
    uploader("Open a wording file", key="letter-file", on_files=take, type="json")
