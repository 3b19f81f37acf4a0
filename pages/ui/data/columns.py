"""Each column's type, missing values and spread by class, with a switch to use or ignore it."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from lazypath.core.data.profile import ColumnProfile, Group, profile_column
from lazypath.core.data.reading.options import TYPE_NAMES
from lazypath.core.report.common.colours import MOST_CLASSES, NEUTRAL
from lazypath.core.report.common.escape import html, markdown
from lazypath.core.report.common.numbers import counts_text, largest, shortened
from lazypath.core.report.data.profile import holds, missing_text
from lazypath.pages.ui.markup import swatch
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import mirror

from . import choices
from .classes import colours_of, counts_of
from .labels import LABELS

_PAGE = 25
_TYPES = {kind: name.capitalize() for kind, name in TYPE_NAMES.items()}
_WIDTHS = (3, 4, 1.7, 1)


def draw(view: View) -> None:
    names, colours = list(view.table.all_columns), colours_of(view)
    colours = {name: colours[name] for name in largest(counts_of(view), MOST_CLASSES)}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Columns", anchor=False, width="stretch")
        if len(names) > _PAGE:
            label = "Find a column"
            sought = st.text_input(
                label, placeholder=label, label_visibility="collapsed", width=220, key="sought"
            )
            names = [name for name in names if sought.casefold() in name.casefold()]
        pages = -(-len(names) // _PAGE)
        page = st.pagination(pages, key=f"columns-page-{pages}") if pages > 1 else 1
    names = names[(page - 1) * _PAGE : page * _PAGE]
    profiles = view.cached(("profiles", *names), lambda: [profile_column(view.table, name) for name in names])
    legend = "".join(f'<span class="lp-value">{swatch(c)}{html(name)}</span>' for name, c in colours.items())
    with st.container(key="columns", gap=None):
        titles = (
            "Column",
            f"Spread by {'amount' if view.table.amount else 'class'} (click for counts)<br>{legend}",
            LABELS["types"],
            LABELS["keep"],
        )
        for place, title in zip(st.columns(_WIDTHS, vertical_alignment="bottom"), titles, strict=True):
            place.html(f'<div class="lp-subject">{title}</div>')
        for column in profiles:
            _row(view, column, colours)


def _row(view: View, column: ColumnProfile, colours: Mapping[str, str]) -> None:
    name, unused = column.name, view.table.set_aside
    about, spread, kind, use = st.columns(_WIDTHS, vertical_alignment="center")
    about.html(_about(view, column))
    spread.html(_spread(column, len(view.table.frame), colours))
    mirror(
        kind.selectbox,
        f"Type of {markdown(name)}",
        list(_TYPES),
        format_func=_TYPES.get,
        key=f"type-{name}",
        value=column.kind,
        on_change=partial(choices.set_type, name),
        label_visibility="collapsed",
    )
    if column.role != "class" and name != view.table.time:
        mirror(
            use.toggle,
            f"Use {markdown(name)}",
            key=f"use-column-{name}",
            value=name not in unused,
            on_change=lambda used: choices.set_unused(set(unused) - {name} if used else [*unused, name]),
            label_visibility="collapsed",
        )


def _about(view: View, column: ColumnProfile) -> str:
    remark = ""
    if column.role == "class":
        remark = '<p class="lp-small">The column to predict.</p>'
    elif column.reason:
        remark = f'<p class="lp-small">Not used: {html(column.reason)}.</p>'
    elif column.name in view.table.leaks:
        remark = '<p class="lp-small lp-caution">It nearly gives the answer away.</p>'
    facts = html(f"{holds(column)} · {missing_text(column, len(view.table.frame))}")
    return f'<div class="lp-column"><b>{html(column.name)}</b><p class="lp-small">{facts}</p>{remark}</div>'


def _spread(column: ColumnProfile, rows: int, colours: Mapping[str, str]) -> str:
    """Stacked bars in plain HTML: two dozen Plotly charts would take seconds to paint."""
    if not column.extent and column.distinct > max(rows / 2, 2 * len(column.spread)):
        examples = ", ".join(shortened(group.label, 30) for group in column.spread[:2])
        return f'<p class="lp-small lp-column">Mostly distinct, such as {html(examples)}</p>'
    missing = [column.missing_group] if column.missing_group else []
    groups = [*column.spread, *missing]
    tallest = max(sum(group.counts.values()) for group in groups)

    def part(bars: list[Group], labels: list[str], kind: str) -> str:
        drawn = "".join(_bar(group, tallest, colours) for group in bars)
        named = "".join(f"<span>{html(label)}</span>" for label in labels)
        both = f'<div class="lp-bars">{drawn}</div><div class="lp-ticks">{named}</div>'
        return f'<div class="lp-{kind}">{both}</div>'

    if column.ranged and column.extent:
        chart = part(list(column.spread), list(column.extent), "ranges")
    else:
        chart = part(list(column.spread), [group.label for group in column.spread], "values")
    chart += part(missing, ["missing"], "missing") if missing else ""
    lines = "".join(
        f"<li><b>{html(g.label)}</b> {html(counts_text(g.counts, 12))}</li>" for g in groups if g.counts
    )
    summary = f'<summary aria-label="Counts for {html(column.name)}">{chart}</summary>'
    return f'<details class="lp-spread">{summary}<ul>{lines}</ul></details>'


def _bar(group: Group, tallest: int, colours: Mapping[str, str]) -> str:
    parts = [(colour, group.counts.get(name, 0)) for name, colour in colours.items()]
    parts.append((NEUTRAL, sum(group.counts.values()) - sum(count for _, count in parts)))
    pieces = "".join(
        f'<i style="height:{n / tallest:.1%};background:{colour}"></i>' for colour, n in parts if n
    )
    return (
        f'<span title="{html(group.label)} · {html(counts_text(group.counts) or "no rows")}">{pieces}</span>'
    )
