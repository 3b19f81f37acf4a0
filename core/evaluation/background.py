"""Folds for the app: in processes of their own, at low priority, so that other visitors do not wait."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from itertools import islice

from ..errors import InputError
from .finished import Finished
from .fold import Task
from .held_out import Progress
from .results import Evaluation
from .run import Plan
from .workers import Finishing, numbered

_LOOK_SECONDS = 0.2
# A worker whose server was killed ends after this long without work.
_IDLE_SECONDS = 30
_MOST_PROCESSES = 4
# Each process holds a copy of its table, so any further run waits for its turn.
_TURNS = threading.Semaphore(2)


def run_in_background(plan: Plan, finished: Finished, progress: Progress) -> Evaluation:
    """`progress` is called several times a second. If it raises, the workers end in the middle of a fold."""
    latest = [0, 0]

    def report(done: int, total: int) -> None:
        latest[:] = done, total
        progress(done, total)

    result = plan.run(lambda tasks: _own_processes(tasks, lambda: progress(*latest)), finished, report)
    result.summary  # noqa: B018  Scored here, so that the page does not wait for it.
    return result


def _own_processes(tasks: Sequence[Task], pulse: Callable[[], None]) -> Finishing:
    while not _TURNS.acquire(timeout=_LOOK_SECONDS):
        pulse()
    try:
        yield from _in_new_pool(tasks, pulse)
    except (BrokenExecutor, MemoryError):
        raise InputError("A worker ended in the middle of a fold, most likely for lack of memory.") from None
    finally:
        _TURNS.release()


def _in_new_pool(tasks: Sequence[Task], pulse: Callable[[], None]) -> Finishing:
    # joblib's Parallel shares one pool among threads, so stopping one visitor's run would end another's.
    from joblib import cpu_count
    from joblib.externals.loky import ProcessPoolExecutor

    size = max(1, min(_MOST_PROCESSES, cpu_count() // 2))
    pool = ProcessPoolExecutor(size, timeout=_IDLE_SECONDS, initializer=_give_way)
    waiting, running = enumerate(tasks), set[Future]()
    try:
        # Handed over a few at a time: Python does not exit until all that the pool holds is done.
        while running := running | {
            pool.submit(numbered, *each) for each in islice(waiting, size - len(running))
        }:
            done, running = wait(running, _LOOK_SECONDS, FIRST_COMPLETED)
            yield from (future.result() for future in done)
            pulse()
    finally:
        pool.shutdown(kill_workers=True)


def _give_way() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
