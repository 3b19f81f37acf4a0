"""The What if tab: what would change the label, and where other values or other tests lead."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from lazypath.core.algorithms.counterfactuals import Counterfactual
from lazypath.core.inspection.comparison import compare_traces
from lazypath.core.inspection.evidence import tested
from lazypath.core.inspection.what_if import label_along, other_tests, walk_again
from lazypath.core.report.common.escape import markdown, terminal
from lazypath.core.report.comparison.picture import comparison_html
from lazypath.core.report.comparison.wording import parting_sentence
from lazypath.core.report.evidence import amounts, wording
from lazypath.core.report.evidence.figures import amount_sweep_figure, sweep_figure
from lazypath.core.report.path.verdict_wording import verdict
from lazypath.core.trace import Frozen, Trace
from lazypath.core.workspace import Instance
from lazypath.core.workspace.case import directed_attributes
from lazypath.pages.ui import jobs, state
from lazypath.pages.ui.markup import warn
from lazypath.pages.ui.view import View
from lazypath.pages.ui.widgets import action, chart, mirror, showing_errors

from .changes import goal_field, limit_fields, one_hot, smallest_changes
from .trial import Trial, trial, value_field

_FIRST_CHANGES, _MOST_CHANGES, _FIRST_FIELDS = 3, 50, 5


def draw(view: View) -> None:
    if not view.predictor.can_predict:
        st.info(
            "What if is off, because only your model can say what label a changed row would get, and the table "
            "holds only its predictions. To use it, start the app with `lazypath app DATA --model FILE`.",
            icon=":material/info:",
        )
        return
    held = trial(view)
    _smallest_changes(view, held)
    st.subheader("Try other values, or another test")
    fields, paths = st.columns([1, 2], gap="medium")
    with fields:
        _fields(view, held)
    with paths, showing_errors():
        tried = _tried(view, held)
        _side_by_side(view, held, tried)
        with fields:
            _forcing(held, tried)
    _sweep(view)


def _smallest_changes(view: View, held: Trial) -> None:
    trace = view.trace
    st.subheader(f"What would change the {wording.answer_word(trace)}?")
    left, right = st.columns([2, 1], gap="medium")
    with right:
        goal_field(view)
        limit_fields(view)
        st.caption(wording.NOT_ADVICE)
    with left:
        if (found := smallest_changes(view)) is None:
            return
        if not found or len(found[0].parts) > 1:
            st.markdown(markdown(wording.changes_sentence(trace, found, view.case.limits_in(view.table))))
        if found and found.bounds:
            st.caption(markdown(f"Each of these changes {amounts.goal_phrase(trace, found.bounds)}."))
        _change_list(trace, held, found[:_FIRST_CHANGES], 0)
        if more := found[_FIRST_CHANGES:]:
            with st.expander(f"{len(more):,} more"):
                _change_list(trace, held, more[:_MOST_CHANGES], _FIRST_CHANGES)
                if more[_MOST_CHANGES:]:
                    st.caption(f"The other {len(more) - _MOST_CHANGES:,} are not listed.")
        if found.omitted:
            st.caption(markdown(wording.omitted_sentences(found)))


def _change_list(trace: Trace, held: Trial, found: Sequence[Counterfactual], first: int) -> None:
    for place, each in enumerate(found, first):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.button("Try it", key=f"what-if-try-{place}", on_click=held.put, args=(each.changes,))
            change = markdown(wording.change_phrase(trace, each.changes))
            narrow = " :gray[(only just)]" if each.narrow else ""
            answer = markdown(wording.new_answer(trace, each))
            st.markdown(f"**{answer}**, if {change}{narrow}", width="stretch")


def _fields(view: View, held: Trial) -> None:
    names = list(view.trace.instance)
    first = names if len(names) <= _FIRST_FIELDS else tested(view.trace)[:_FIRST_FIELDS]
    held.opened = list(dict.fromkeys([*held.opened, *held.changes]))
    shown = list(dict.fromkeys([*first, *held.opened]))
    for name in shown:
        value_field(view, held, name)
    if others := [name for name in names if name not in shown]:
        mirror(
            st.selectbox,
            "Change another attribute",
            others,
            index=None,
            format_func=terminal,
            placeholder="Choose one",
            key="what-if-another",
            value=None,
            on_change=lambda name: held.opened.extend([name] if name else []),
        )


def _tried(view: View, held: Trial) -> Trace:
    if not (held.changes or held.force):
        return view.trace
    key = ("what-if", view.setup, view.instance, Frozen(held.changes), Frozen(held.force))
    return view.cached(key, lambda: walk_again(view.model, view.trace, held.changes, held.force))


def _forcing(held: Trial, tried: Trace) -> None:
    steps = [step for step in range(len(tried.steps)) if other_tests(tried, step) or step in held.force]
    if tried.members or not steps:
        why = "An answer made of several paths" if tried.members else "This path"
        st.caption(f"{why} has no step at which another test could be forced.")
        return
    step = held.step if held.step in steps else steps[0]
    at, test = st.columns([2, 3], gap="xsmall")
    with at:
        mirror(
            st.selectbox,
            "At step",
            steps,
            format_func=lambda each: str(each + 1),
            key="what-if-step",
            value=step,
            on_change=partial(setattr, held, "step"),
        )
    with test:
        forced = held.force.get(step, "")
        mirror(
            st.selectbox,
            "Force a test on",
            list(dict.fromkeys(["", forced, *other_tests(tried, step)])),
            format_func=lambda name: terminal(name) or "(not forced)",
            key="what-if-test",
            value=forced,
            on_change=partial(held.force_at, step),
        )


def _side_by_side(view: View, held: Trial, tried: Trace) -> None:
    trace = view.trace
    if tried is trace:
        st.info("Change a value or force a test, and the new path appears here, beside the old one.")
        return
    both = compare_traces(["Old path", "New path"], [trace, tried])
    moved = "stays" if both.agree else f"changes from {markdown(trace.label)} to"
    told = f"The label {moved} {markdown(tried.label)}."
    if view.table.amount:
        told = markdown(amounts.moved_sentence(trace, tried))
    st.markdown(f"**{told}** {markdown(parting_sentence(both))}")
    for caution in verdict(tried).cautions:
        warn(f"On the new path: {caution}")
    st.html(comparison_html(both, dark=view.dark))
    with st.container(horizontal=True):
        st.button("Undo all", icon=":material/undo:", on_click=held.put, args=({},))
        if held.changes and not held.force:
            st.button(
                "Explain this as a new row",
                help="The same rows stay out of training, so the answer is the same."
                if trace.left_out
                else None,
                on_click=action(
                    state.set_instance, Instance(values=tried.instance, leave_out=trace.left_out)
                ),
            )


def _sweep(view: View) -> None:
    model, trace = view.model, view.trace
    ordered = dict.fromkeys([*tested(trace), *trace.instance])
    alone = set(directed_attributes(view.table)).difference(*one_hot(view))
    names = [name for name in ordered if name in alone]
    if not names:
        return
    st.subheader(f"The {wording.answer_word(trace)} across one attribute's whole range")
    name = st.selectbox("Attribute", names, format_func=terminal, width=320)
    key = (view.setup, view.instance, name)
    text = "Walking again along the range…"
    button = "Walk along the range" if view.large else None
    sweep = jobs.run(view, "sweep", key, partial(label_along, model, trace, name), text=text, button=button)
    if sweep is not None and view.table.amount:
        st.markdown(markdown(amounts.sweep_sentence(trace, sweep)))
        if sweep.values:
            drawn = amount_sweep_figure(sweep, trace.target, trace.unit)
            chart(drawn, key="what-if-sweep", alt="The estimate along the range")
    elif sweep is not None:
        told, reversal = wording.sweep_sentences(sweep)
        st.markdown(markdown(told))
        if reversal:
            warn(reversal)
        if sweep.values:
            chart(
                sweep_figure(sweep),
                key="what-if-sweep",
                alt="The label and the probabilities along the range",
            )
