"""Long work in a thread of its own, with progress and a Stop button. The page stays usable meanwhile."""

import sys
import threading
import time
import weakref
from collections.abc import Callable, Hashable
from typing import Any, Self, TypeVar

import streamlit as st

from core.errors import InputError
from core.report.escape import markdown

from . import address
from .cache import Cache
from .view import View

T = TypeVar("T")
Progress = Callable[[float, float], None]

THREAD_NAME = "lazypath-job"
_PATIENCE = 0.15  # seconds for which a page waits for a new job before it shows progress
_POLL = 0.5
_LONGEST_REST = 5.0

# NumPy gives up the GIL at nearly every call. At Python's usual 5 ms, a page would wait that long to get
# it back from a job, every time.
sys.setswitchinterval(0.0005)


_at_work: set[threading.Thread] = set()


class _StoppedError(Exception):
    pass


class _Pace:
    """Each of n jobs works an n-th of the time, so that together they slow the pages no more than one does."""

    def __enter__(self) -> Self:
        _at_work.add(threading.current_thread())
        self._used = time.thread_time()
        return self

    def __exit__(self, *_: object) -> None:
        _at_work.remove(threading.current_thread())

    def give_way(self) -> None:
        before, self._used = self._used, time.thread_time()
        if others := len(_at_work) - 1:
            time.sleep(min((self._used - before) * others, _LONGEST_REST))


class _Job:
    """Its thread holds it weakly, so work ends once the job is replaced or its session is gone."""

    def __init__(self, cache: Cache, key: Hashable, work: Callable[[Progress], Any]) -> None:
        self.key, self.share, self.stopped = key, 0.0, False
        self.result: Any = None
        self.fault: Exception | None = None
        self.ended = threading.Event()
        args = (weakref.ref(self), cache, key, work)
        threading.Thread(target=_work, args=args, name=THREAD_NAME, daemon=True).start()


def _work(held: "weakref.ref[_Job]", cache: Cache, key: Hashable, work: Callable[[Progress], Any]) -> None:
    pace = _Pace()

    def progress(done: float, total: float) -> None:
        pace.give_way()
        job = held()
        if job is None or job.stopped:
            raise _StoppedError
        job.share = min(done / total, 1.0) if total else 0.0

    def compute() -> Any:
        with pace:
            return work(progress)

    result, fault = None, None
    try:
        result = cache.get(key, compute)
    except _StoppedError:
        pass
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
    on_stop: Callable[[], object] | None = None,
) -> T | None:
    """The result of `work(progress)`, or None while there is none; the page reruns when it is there.

    `work` must not call Streamlit or return None. It calls `progress(done, total)` often, which is also
    where it is stopped. The result is cached under the table, `name` and `key`, which holds all else that it
    depends on. With `button`, work starts only when that is pressed. A visitor has one job to a `slot` (by
    default the name): a new one stops the old. `quiet` shows `text` alone, without a bar or Stop. An
    InputError is shown. After Stop a button offers to start again, unless `on_stop` is there to be called.
    """
    slot, full_key = f"job-{slot or name}", view.key((name, key))
    if (result := finished(view, name, key)) is not None:
        return result
    job = st.session_state.get(slot)
    if job is None or job.key != full_key or job.stopped:
        again = job is not None and job.key == full_key
        place = st.empty()
        if (button or again) and not place.button(
            button or "Start again", key=f"{slot}-start", type="primary"
        ):
            return None
        place.empty()
        job = st.session_state[slot] = _Job(view.store.jobs, full_key, work)
        job.ended.wait(_PATIENCE)
    if not job.ended.is_set():
        _watch(slot, text, quiet, on_stop)
    elif isinstance(job.fault, InputError):
        st.error(markdown(str(job.fault)), icon=":material/error:")
    elif job.fault:
        raise job.fault
    return job.result


@st.fragment(run_every=_POLL)
def _watch(slot: str, text: str, quiet: bool, on_stop: Callable[[], object] | None) -> None:
    job = st.session_state[slot]
    if job.stopped and on_stop:
        del st.session_state[slot]
        on_stop()
    if job.ended.is_set() or job.stopped:
        address.restore()
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom", key=f"working-{slot}"):
        if quiet:
            st.caption(markdown(text))
        else:
            st.progress(job.share, markdown(text))
            st.button("Stop", key=f"{slot}-stop", on_click=setattr, args=(job, "stopped", True))
