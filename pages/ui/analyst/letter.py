"""The letter for the person concerned: its wording on the left, and the page as it prints on the right."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from lazypath.core.errors import InputError
from lazypath.core.report.common.escape import markdown, terminal
from lazypath.core.report.export.findings import Findings
from lazypath.core.report.export.formats import export_name, file_stem
from lazypath.core.report.letter.letter import CONTACT, SUBJECT, unused_wording, write_letter
from lazypath.core.report.letter.terms import Terms
from lazypath.core.workspace import LetterWording, load_wording, save_wording
from lazypath.core.workspace.letter_wording import LONGEST
from lazypath.pages.ui import state
from lazypath.pages.ui.markup import warn
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import download, mirror, uploader

from .changes import limit_fields, smallest_changes

_HEIGHT = 800
_Edit = Callable[[LetterWording, str], LetterWording]


def draw(view: View, found: Findings) -> None:
    st.subheader("A letter for the person concerned")
    st.markdown("One page with the decision, the main reasons, and what would have changed it.")
    if not st.toggle("Write the letter", key="letter-open", persist_state="session"):
        return
    words, page = st.columns([2, 3], gap="medium")
    with page:
        letter = None
        if not view.predictor.can_predict:
            letter = write_letter(found)
        elif (changes := smallest_changes(view)) is not None:
            letter = write_letter(replace(found, changes=changes, limits=view.case.limits_in(view.table)))
        if letter:
            html = letter.to_html()
            download(
                "Letter (HTML)", html, export_name(view.case, "html", "letter"), "text/html", type="primary"
            )
            # The template escapes every value, and its policy lets no other script run.
            st.iframe(html, height=_HEIGHT, alt="The letter")
    # The fields scroll by themselves, so that the letter stays in sight while it is edited.
    with words.container(height=_HEIGHT + 56, border=False):
        st.caption(
            "The letter states the prediction as the decision, so read it before you send it. "
            "It is not a legal notice, and Lazypath does not know what the law requires of one."
        )
        _texts(view)
        if view.predictor.can_predict:
            with st.expander("What the person cannot change", expanded=True):
                limit_fields(view)
        if letter:
            with st.expander("Names and units"):
                _columns(view, letter.terms)
            if unused := unused_wording(found, letter):
                warn(unused)
        with st.expander("Save or open this wording"):
            _file(view)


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


def _texts(view: View) -> None:
    wording, label = view.case.wording, view.trace.label_name
    if view.trace.amount is None:
        _field(
            view,
            f"The decision that '{markdown(label)}' stands for",
            "label",
            label,
            wording.labels.get(label, ""),
            lambda old, text: replace(old, labels={**old.labels, label: text}),
            "One sentence, as you would say it to the person",
        )
    _field(view, "From", "sender", "", wording.sender, lambda old, text: replace(old, sender=text))
    _field(
        view, "Subject", "subject", "", wording.subject, lambda old, text: replace(old, subject=text), SUBJECT
    )
    _field(
        view,
        "Closing words",
        "contact",
        "",
        wording.contact,
        lambda old, text: replace(old, contact=text),
        CONTACT,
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
