"""Folds for the app: in processes of their own, at low priority, so that other visitors do not wait."""

import threading
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from joblib import cpu_count

from lazypath.core.data.reading import Table
from lazypath.core.errors import InputError
from lazypath.core.processes import low_priority_pool, starting_workers
from lazypath.core.progress import Progress

from .finished import Finished
from .fold import FoldTask
from .held_out import HeldOut, held_out
from .results import Evaluation
from .run import Plan
from .workers import WORKER_ENDED, Finishing, numbered

T = TypeVar("T")

_LOOK_SECONDS = 0.2
_IDLE_SECONDS = 30
_MOST_PROCESSES = 4
# Each process holds a copy of its table, so any further work waits for its turn.
_RUN_TURNS, _LABELLING_TURNS = threading.Semaphore(2), threading.Semaphore(1)


def run_in_background(plan: Plan, finished: Finished, progress: Progress) -> Evaluation:
    """`progress` is called several times a second. If it raises, the workers end in the middle of a fold."""
    latest = [0.0, 0.0]

    def report(done: float, total: float) -> None:
        latest[:] = done, total
        progress(done, total)

    def workers(tasks: Sequence[FoldTask]) -> Finishing:
        calls = (partial(numbered, *each) for each in enumerate(tasks))
        return _own_processes(calls, _RUN_TURNS, lambda: progress(*latest))

    result = plan.run(workers, finished, report)
    result.summary  # noqa: B018  Scored here, so that the page does not wait for it.
    return result


def held_out_in_background(estimator: Any, table: Table, progress: Progress) -> HeldOut:
    """`progress` learns nothing but may raise, which ends the worker."""
    work = partial(held_out, estimator, table.X, table.y, groups=table.groups, times=table.times)
    (labels,) = _own_processes([work], _LABELLING_TURNS, lambda: progress(0, 0), 1)
    return labels


def _own_processes(
    calls: Iterable[Callable[[], T]],
    turns: threading.Semaphore,
    pulse: Callable[[], None],
    most: int = _MOST_PROCESSES,
) -> Generator[T, None, None]:
    while not turns.acquire(timeout=_LOOK_SECONDS):
        pulse()
    try:
        yield from _in_new_pool(calls, pulse, most)
    except BrokenExecutor:
        raise InputError(WORKER_ENDED) from None
    finally:
        turns.release()


def _in_new_pool(
    calls: Iterable[Callable[[], T]], pulse: Callable[[], None], most: int
) -> Generator[T, None, None]:
    size = max(1, min(most, cpu_count() // 2))
    pool: Any = low_priority_pool(size, _IDLE_SECONDS)
    waiting, running = iter(calls), set[Future]()

    def submit(call: Callable[[], T]) -> Future:
        with starting_workers():
            return pool.submit(call)

    try:
        # Handed over a few at a time: Python does not exit until all that the pool holds is done.
        while running := running | set(map(submit, islice(waiting, size - len(running)))):
            done, running = wait(running, _LOOK_SECONDS, FIRST_COMPLETED)
            yield from (future.result() for future in done)
            pulse()
    finally:
        pool.shutdown(kill_workers=True)
