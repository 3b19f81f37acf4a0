"""The Many rows tab: a label, rule, support, cost, score and reasons for every row of a file."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from lazypath.core.data.export import EXCEL_MIME, SHEET_ROWS, to_csv_bytes, to_excel_bytes
from lazypath.core.data.reading.changed_columns import CHANGED
from lazypath.core.data.reading.instances import read_raw_columns
from lazypath.core.data.reading.raw import RawColumns
from lazypath.core.data.target import Amount
from lazypath.core.inspection.many_rows import (
    REASONS,
    Labelled,
    label_own_rows,
    label_rows,
    label_unlabelled,
)
from lazypath.core.report.common.escape import markdown, terminal
from lazypath.core.report.evidence.figures import counts_figure
from lazypath.core.report.evidence.wording import labelled_sentences
from lazypath.core.report.export.formats import file_stem
from lazypath.core.trace.amounts import decimal_places
from lazypath.core.workspace import Instance, Source
from lazypath.pages.ui import jobs, state
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import chart, download, mirror, showing_errors

from .parts import grid, second_file, small

_MOST_SHOWN, _EAGER_ROWS = 5_000, 20_000
_HELP = {
    "label": "The predicted class.",
    "amount": "The estimate.",
    "low": "The low end of the range that holds 80% of the rows that meet the rule.",
    "high": "The high end of that range.",
    "recorded": "Recorded in your file.",
    "estimate": "The label's probability. It is often too high, because the path ends in only a few rows.",
    "support": "The training rows at the path's end, including those whose tested value is missing.",
    "agreeing": "Those of them that have the label.",
    "caution": "The table has too few cases to tell a real pattern from chance, so the rule is only a guess.",
    "counted_among": "The rule and its support hold among the training rows nearest this one.",
    "score": "The probability of the class of interest, or your model's own score. Click here to sort by it.",
    "percentile": "The percentage of the table's rows that have a lower score.",
    "faithful": "Whether the model follows this rule. Do not hand on a rule that says no or unchecked.",
    **dict.fromkeys(REASONS, "One of the four reasons that raise the score most."),
    "paths": "How many paths were combined.",
    "test_cost": "The price of the tests on the path.",
    "expected_mistake_cost": "What the label's mistakes cost per row, on the rows that decided.",
}


def draw(view: View) -> None:
    table, predictor, setup = view.table, view.predictor, view.setup
    titles = {"file": "A second file"} if predictor.can_predict else {}
    if (unlabelled := int(table.y.isna().sum())) and predictor.can_refit:
        titles["unlabelled"] = f"This table's rows without {view.target.noun} ({unlabelled:,})"
    titles["all"] = "All of this table"
    which = st.radio(
        "Label every row of",
        list(titles),
        format_func=titles.get,
        horizontal=True,
        key="many-rows",
        persist_state="session",
    )
    run = partial(jobs.run, view, "many-rows", (setup, which), text="Labelling rows…")
    button = None if small(view) else "Label the rows"
    if which == "file":
        second_file(view)
        if (rows := view.second) is not None and view.case.second:
            _offer_to_ignore(view, view.case.second, rows.attrs[CHANGED])
            button = button if len(rows) <= _EAGER_ROWS else "Label the rows"
            if labelled := run(partial(label_rows, predictor, rows), button=button):
                file = view.case.second
                own = partial(read_raw_columns, file.data, table, name=file.name)
                _show(labelled, file.name, own, lambda row: Instance(row, second=True))
    elif which == "unlabelled":
        if labelled := run(partial(label_unlabelled, predictor), button=button):
            _show(labelled, view.source.name, lambda: table.raw, Instance)
    else:
        if predictor.can_refit:
            st.caption(
                "This uses cross-validation, so each row is labelled by a model that was not trained on it."
            )
        else:
            st.caption("The labels are your model's. A row's support includes the row itself.")
            button = "Find a rule for every row"
        if held := run(partial(label_own_rows, predictor), button=button):
            _show(
                held,
                view.source.name,
                lambda: table.raw,
                lambda row: Instance(row, held.left_out(row)),
            )


def _offer_to_ignore(view: View, file: Source, changed: list[str]) -> None:
    """The way past a column that was renamed, emptied or recoded. A model's columns cannot leave the table."""
    if changed or file.options.ignore:
        mirror(
            st.multiselect,
            "Go on without these columns",
            list(view.table.X),
            format_func=terminal,
            key="second-ignore",
            value=list(file.options.ignore),
            on_change=lambda names: state.set_second(
                replace(file, options=file.options.replace(ignore=names))
            ),
            help="They count as missing in every row of this file.",
        )


def _show(
    labelled: Labelled, name: str, own: Callable[[], RawColumns], instance: Callable[[int], Instance]
) -> None:
    """`own` gives the columns of the input, with which the downloads begin."""
    frame, stem = labelled.frame, f"{file_stem(name)}-labelled"
    st.markdown(markdown(" ".join(labelled_sentences(labelled))))
    buttons = st.container(horizontal=True, vertical_alignment="center")
    config = {each: st.column_config.Column(help=text) for each, text in _HELP.items()}
    for each in ("estimate", "test_cost", "expected_mistake_cost"):
        config[each] = st.column_config.NumberColumn(help=_HELP[each], format="%.2f")
    config["score"] = st.column_config.NumberColumn(help=_HELP["score"], format="%.3f")
    config["percentile"] = st.column_config.NumberColumn(help=_HELP["percentile"], format="%.1f")
    last = [each for each in ("faithful", "rule", *REASONS) if each in frame]
    hidden = {*last, *(() if np.any(frame.get("test_cost")) else ("test_cost",))}
    if isinstance(target := labelled.target, Amount):
        digits = decimal_places(labelled.spread)
        hidden.add("score")  # it is the amount
        for each in ("amount", "low", "high", "recorded"):
            title = f"{each} ({target.unit})" if target.unit else each
            step = None if each == "recorded" else 10.0**-digits
            config[each] = st.column_config.NumberColumn(
                title, help=_HELP[each], format="localized", step=step
            )
    picked = grid(
        frame.head(_MOST_SHOWN),
        column_order=[*(each for each in frame if each not in hidden), *last],
        column_config=config,
        on_select="rerun",
        selection_mode="single-row",
    ).selection.rows
    if len(frame) > _MOST_SHOWN:
        st.caption(f"The first {_MOST_SHOWN:,} rows are shown. The files hold all {len(frame):,}.")
    with buttons:
        download(
            "All rows (CSV)",
            lambda: to_csv_bytes(labelled.after(own())),
            f"{stem}.csv",
            "text/csv",
            type="primary",
        )
        if len(frame) <= SHEET_ROWS:
            download(
                "All rows (Excel)",
                lambda: to_excel_bytes(labelled.after(own(), for_workbook=True)),
                f"{stem}.xlsx",
                EXCEL_MIME,
            )
        if not picked:
            st.caption("Tick a row to explain it.")
        elif st.button(f"Explain row {(row := int(frame.index[picked[0]])) + 1:,}"):
            with showing_errors():
                state.open_in("explain", instance=instance(row))
    if labelled.usage and not labelled.among_neighbors:
        st.subheader("Which attributes did those paths use?")
        title = f"Rows whose path tested it, of {len(frame):,}"
        chart(counts_figure(labelled.usage, len(frame), title), key="many-rows-usage", alt=title)
