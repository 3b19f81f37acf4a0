"""What the reader noticed, each with its remedy as one click. What could change the answer comes first."""

import streamlit as st

from lazypath.core.data.reading import Finding
from lazypath.core.data.reading.formats.detection import encoding_previews
from lazypath.core.data.reading.formats.text import ENCODINGS
from lazypath.core.errors import Message
from lazypath.core.report.common.escape import html, markdown
from lazypath.core.report.common.numbers import counted
from lazypath.core.report.data.profile import settings
from lazypath.pages.ui import markup, state
from lazypath.pages.ui.option_labels import in_app_words
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import action, leak_warnings, mirror

from . import choices
from .labels import LABELS

_MOST_WARNINGS, _MOST_NOTES = 3, 6


def warnings(view: View, most: int = _MOST_WARNINGS) -> None:
    with st.container(gap="xsmall"):
        _list_warnings(view, most)
        _encodings(view)


def _list_warnings(view: View, most: int) -> None:
    found = view.table.warnings
    for place, finding in enumerate(found[:most]):
        with st.container(horizontal=True, vertical_alignment="center"):
            markup.warn(_words(finding))
            _remedy(finding, f"warning-{place}", "secondary")
    if more := len(found[most:]):
        st.caption(f"The Data page lists {counted(more, 'more warning')}.")


def cautions(view: View) -> None:
    """For a page that shows results from the open table: the reasons to distrust them."""
    with st.container(key="leaks", gap="xsmall"):
        if not view.present:
            leak_warnings(view.table.leaks)
            _list_warnings(view, most=2)


def notes(view: View) -> None:
    st.subheader("How it was read", anchor=False)
    table, second = view.table, view.second
    found = [*table.warnings[_MOST_WARNINGS:], *(each for each in table.findings if each.level == "note")]
    if second is not None and view.case.second:
        found += [Finding(Message(f"{view.case.second.name}: ", note)) for note in second.attrs["notes"]]
    facts = "".join(
        f'<span class="lp-value">{LABELS[name]} <b>{html(value)}</b></span>'
        for name, value in settings(table).items()
    )
    with st.container(gap="xsmall", key="notes"):
        nothing = "" if found or table.warnings else "<p>Nothing else had to be guessed.</p>"
        st.html(f'<div class="lp-guesses"><div class="lp-subject">{facts}</div>{nothing}</div>')
        for place, finding in enumerate(found[:_MOST_NOTES]):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.html(
                    f'<div class="lp-guesses"><ul><li>{html(in_app_words(_words(finding)))}</li></ul></div>'
                )
                _remedy(finding, f"note-{place}", "tertiary")
        if rest := found[_MOST_NOTES:]:
            items = "".join(f"<li>{html(in_app_words(each.message))}</li>" for each in rest)
            more = f'<summary class="lp-more">{len(rest):,} more</summary>'
            st.html(f'<details class="lp-guesses">{more}<ul>{items}</ul></details>')


def _words(finding: Finding) -> str:
    """The button stands in for the advice."""
    return finding.evidence if finding.remedy else finding.message


def _remedy(finding: Finding, key: str, look: str) -> None:
    if remedy := finding.remedy:
        click = action(choices.apply, remedy.changes)
        st.button(markdown(remedy.label), key=f"remedy-{key}", type=look, on_click=click)  # type: ignore[arg-type]


def _encodings(view: View) -> None:
    """Only a person can tell Łódź from £ódŸ, so each reading of the file's own words is offered."""
    options, data = view.table.options, view.source.data
    if data is None or not options.encoding or options.encoding.startswith("utf"):
        return
    previews = view.cached("encodings", lambda: encoding_previews(data, options))
    if len(previews) > 1:
        mirror(
            st.selectbox,
            "Do these words look right? If not, choose the encoding in which they do.",
            list(previews),
            format_func=lambda name: f"{previews[name]}  ·  {ENCODINGS.get(name, name)}",
            key=f"encoding-{view.source.fingerprint[:12]}",
            value=next(iter(previews)),
            on_change=lambda name: state.set_source(
                choices.reread(view.source, view.source.options.replace(encoding=name))
            ),
            width=620,
        )
