"""Where the errors are, and what may be spent on them."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from lazypath.core.cleaning import STRATEGIES, Cleaning, clean
from lazypath.core.progress import Progress
from lazypath.core.report.cleaning.wording import strategy_title
from lazypath.core.report.common.escape import markdown
from lazypath.core.report.common.numbers import listed
from lazypath.core.workspace import Source
from lazypath.pages.ui import state
from lazypath.pages.ui.prices import editor
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import action, uploader

_INJECT, _COPY, _DEPENDENCIES = "Inject errors", "Use a clean copy", "State dependencies"
_KEEP: dict[str, Any] = {"persist_state": "session"}
_COPIES = "clean-copies"


@dataclass(frozen=True)
class Choices:
    strategy: str
    budget: float | str
    seed: int
    error_rate: float | None = None
    copy: Source | None = None
    dependencies: tuple[str, ...] = ()

    def run(self, view: View, progress: Progress) -> Cleaning:
        return clean(
            view.table,
            strategy=self.strategy,
            budget=self.budget,
            costs=view.costs,
            error_rate=self.error_rate,
            clean_copy=self.copy and self.copy.data,
            dependencies=self.dependencies,
            seed=self.seed,
            progress=progress,
        )


@dataclass(frozen=True)
class Repeats:
    count: int
    random_prices: bool


def draw(view: View) -> tuple[Choices | None, Repeats]:
    """No choices while the clean copy or the dependencies are still to be given."""
    left, right = st.columns(2, gap="medium", border=True)
    with left:
        errors = _errors(view)
    with right:
        budget = _budget()
    with st.container(horizontal=True, vertical_alignment="center"):
        _sample_costs(view)
        editing = st.toggle("Edit costs and cleaning prices", key="cleaning-prices")
        with st.popover("Repeats and seed"):
            count = st.number_input("Repeats", 2, 200, 20, key="cleaning-repeats", **_KEEP)
            seed = st.number_input("Seed", 0, value=0, key="cleaning-seed", **_KEEP)
            drawn = st.toggle(
                "Draw cleaning prices at random in each repeat",
                key="cleaning-random-prices",
                help="Each price is between 1 and 10. If all attributes cost the same to clean, T4 is the same as T2.",
                **_KEEP,
            )
    with st.container():
        if editing:
            with st.container(border=True):
                st.caption(
                    "While every Check and Repair is 0, each counts as 1. Once you set any, a 0 means free."
                )
                editor.draw(view, cleaning=True)
    strategy = st.session_state.get("cleaning-strategy") or "T2"
    return Choices(strategy, budget, seed, **errors) if errors else None, Repeats(count, drawn)


def strategy_picker() -> None:
    st.segmented_control(
        "Strategy",
        list(STRATEGIES),
        default="T2",
        required=True,
        format_func=strategy_title,
        key="cleaning-strategy",
        label_visibility="collapsed",
        **_KEEP,
    )


def _errors(view: View) -> dict[str, Any]:
    ways = [_INJECT, _COPY, _DEPENDENCIES]
    way = st.radio("**Where are the errors?**", ways, horizontal=True, key="cleaning-way", **_KEEP)
    if way == _INJECT:
        text = "The table counts as clean, and errors are injected at this rate"
        return {"error_rate": st.slider(text, 0, 60, 20, 5, "%d%%", key="cleaning-rate", **_KEEP) / 100}
    if way == _COPY:
        return {"copy": copy} if (copy := _copy(view)) else {}
    names = [str(name) for name in view.table.all_columns if name != view.table.target]
    text = st.text_area(
        "Write one on each line. A value that differs from the most common one in its group is an error.",
        placeholder="postcode -> city\nmake, model -> doors",
        key=f"cleaning-dependencies-{state.table_key(view.source)}",
        **_KEEP,
    )
    st.caption(markdown(f"Columns: {listed(names, 30)}."))
    stated = tuple(line for line in text.splitlines() if line.strip())
    return {"dependencies": stated} if stated else {}


def _copy(view: View) -> Source | None:
    """A copy belongs to the table that was open when it came."""
    label = "The open table is the dirty one. Give the same rows without errors."
    table = state.table_key(view.source)
    uploader(label, key="cleaning-copy-file", on_files=partial(_keep_copy, table))
    if (copy := state.attachments(_COPIES).get(table)) is None:
        return None
    st.caption(markdown(f"Clean copy: {copy.name}"))
    return copy


def _keep_copy(table: str, files: dict[str, bytes]) -> None:
    state.attachments(_COPIES)[table] = Source(*next(iter(files.items())))


def _budget() -> float | str:
    kinds = ["A percentage", "An amount"]
    kind = st.radio("**What may cleaning cost?**", kinds, horizontal=True, key="cleaning-kind", **_KEEP)
    if kind == kinds[0]:
        text = "Budget, as a percentage of what it costs to clean everything"
        return f"{st.slider(text, 0, 100, 30, 5, '%d%%', key='cleaning-share', **_KEEP)}%"
    text = "Budget, in the unit of the cleaning prices"
    return st.number_input(text, 0.0, value=500.0, step=50.0, key="cleaning-amount", **_KEEP)


def _sample_costs(view: View) -> None:
    if view.sample and view.sample.costs_path and not view.costs:
        own = state.entered_costs() not in (None, view.sample.costs())
        label = "Use your costs" if own else "Use this sample's costs"
        st.button(label, on_click=action(state.use_costs, True))
