"""Long work in a thread of its own, with progress and a Stop button. The page stays usable meanwhile."""

import threading
import weakref
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

from lazypath.core.cache import Cache
from lazypath.core.errors import OUT_OF_MEMORY, InputError
from lazypath.core.progress import Progress
from lazypath.core.report.common.escape import markdown

from . import internals, markup, state
from .view import View

T = TypeVar("T")

THREAD_NAME = "lazypath-job"
_PATIENCE = 0.15  # seconds for which a page waits for a new job before it shows progress
_POLL, _UNASKED_POLL = 0.5, 2.0  # each look costs the server and the browser much of a click


class _StoppedError(Exception):
    pass


class _Job:
    """Its thread holds it weakly, so work ends once the job is replaced or its session is gone."""

    def __init__(self, cache: Cache, key: Hashable, work: Callable[[Progress], Any]) -> None:
        self.key, self.fraction, self.stopped = key, 0.0, False
        self.result: Any = None
        self.fault: Exception | None = None
        self.ended = threading.Event()
        args = (weakref.ref(self), cache, key, work)
        threading.Thread(target=_work, args=args, name=THREAD_NAME, daemon=True).start()


def _work(held: "weakref.ref[_Job]", cache: Cache, key: Hashable, work: Callable[[Progress], Any]) -> None:
    def progress(done: float, total: float) -> None:
        job = held()
        if job is None or job.stopped:
            raise _StoppedError
        job.fraction = min(done / total, 1.0) if total else 0.0

    result = None
    fault: Exception | None = None
    try:
        result = cache.get(key, lambda: work(progress))
    except _StoppedError:
        pass
    except MemoryError:  # Its traceback is dropped, since that holds the memory.
        fault = InputError(OUT_OF_MEMORY)
    except Exception as error:  # raised again in the page's own thread
        fault = error
    if job := held():
        job.result, job.fault = result, fault
        job.ended.set()


def finished(view: View, name: str, key: Hashable = None) -> Any:
    """A job's result if it is there already, else None. Starts nothing and draws nothing."""
    return view.store.jobs.peek(view.key((name, key)))


def run(
    view: View,
    name: str,
    key: Hashable,
    work: Callable[[Progress], T],
    *,
    text: str,
    button: str | None = None,
    slot: str | None = None,
    quiet: bool = False,
    unasked: bool = False,
    resumes: bool = False,
    on_stop: Callable[[], object] | None = None,
) -> T | None:
    """The result of `work(progress)`, or None while there is none; the page reruns when it is there.

    `work` must not call Streamlit or return None. It calls `progress(done, total)` often, which is also
    where it is stopped. The result is cached under the table, `name` and `key`, which holds all else that it
    depends on. With `button`, work starts only when that is pressed. A visitor has one job to a `slot` (by
    default the name): a new one stops the old. `quiet` shows `text` without a bar. An InputError is shown.
    After Stop, a button offers to start again, or to continue if the work `resumes` where it stopped; or else
    `on_stop` is called. Nobody waits for an `unasked` job, so it is looked at less often.
    """
    slot, full_key = f"job-{slot or name}", view.key((name, key))
    if (result := finished(view, name, key)) is not None:
        return result
    job = st.session_state.get(slot)
    if job is None or job.key != full_key or job.stopped:
        again = job is not None and job.key == full_key
        place = st.empty()
        label = "Continue" if again and resumes else button or ("Start again" if again else None)
        if label and not place.button(label, key=f"{slot}-start", type="secondary" if unasked else "primary"):
            return None
        place.empty()
        job = st.session_state[slot] = _Job(view.store.jobs, full_key, work)
        job.ended.wait(_PATIENCE)
    if not job.ended.is_set():
        st.fragment(_watch, run_every=_UNASKED_POLL if unasked else _POLL)(slot, text, quiet, on_stop)
    elif isinstance(job.fault, InputError):
        markup.refuse(job.fault)
    elif job.fault:
        raise job.fault
    return job.result


def _watch(slot: str, text: str, quiet: bool, on_stop: Callable[[], object] | None) -> None:
    if (job := st.session_state.get(slot)) is None:
        return
    if job.stopped and on_stop:
        del st.session_state[slot]
        on_stop()
    if job.ended.is_set() or job.stopped:
        state.repeat_report()
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center", key=f"working-{slot}"):
        if quiet:
            st.caption(markdown(text), width="content")
        else:
            st.progress(job.fraction, markdown(text))
        look: Any = "tertiary" if quiet else "secondary"
        st.button("Stop", key=f"{slot}-stop", type=look, on_click=_stop, args=(slot,))


def _stop(slot: str) -> None:
    """By its slot, because a callback that held the job would keep it at work after it was replaced."""
    with internals.uninterrupted():
        if job := st.session_state.get(slot):
            job.stopped = True
