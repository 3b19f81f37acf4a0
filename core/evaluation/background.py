"""A run that leaves its caller free, for the app: the folds work in processes of their own."""

import os
import threading
import weakref
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, wait
from dataclasses import dataclass, field

from ..errors import InputError
from .finished import Finished
from .fold import Task
from .results import Evaluation
from .run import Plan
from .workers import Finishing, numbered

_LOOK_SECONDS = 0.2


class _Stopped(Exception):
    pass


@dataclass
class Status:
    done: int = 0
    total: int = 0
    result: Evaluation | None = None
    error: str | None = None
    stopping: threading.Event = field(default_factory=threading.Event)


class BackgroundRun:
    """Starts at once. It stops when told to, or when nobody holds it any longer."""

    def __init__(self, plan: Plan, finished: Finished) -> None:
        self.status = Status()
        self._thread = threading.Thread(target=_work, args=(plan, finished, self.status), daemon=True)
        self._thread.start()
        weakref.finalize(self, self.status.stopping.set)

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def wait(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)

    def stop(self) -> None:
        """End the workers, in the middle of a fold if need be. Finished folds are kept."""
        self.status.stopping.set()
        self.wait(5)


def _work(plan: Plan, finished: Finished, status: Status) -> None:
    def report(done: int, total: int) -> None:
        status.done, status.total = done, total

    try:
        result = plan.run(lambda tasks: _own_processes(tasks, status.stopping), finished, report)
        result.summary  # noqa: B018  Scored here, so that the page does not wait for it.
        status.result = result
    except _Stopped:
        pass
    except (BrokenExecutor, MemoryError):
        status.error = "A worker ended in the middle of a fold, most likely for lack of memory."
    except InputError as error:
        status.error = str(error)
    except Exception as error:
        status.error = f"The run failed: {error!r}"
        raise


def _own_processes(tasks: Sequence[Task], stopping: threading.Event) -> Finishing:
    # joblib's Parallel shares one pool among threads, so stopping one visitor's run would end another's.
    from joblib import cpu_count
    from joblib.externals.loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(max(1, min(4, cpu_count() // 2)), initializer=_give_way)
    try:
        waiting = {pool.submit(numbered, number, task) for number, task in enumerate(tasks)}
        while waiting:
            done, waiting = wait(waiting, _LOOK_SECONDS, FIRST_COMPLETED)
            yield from (future.result() for future in done)
            if waiting and stopping.is_set():
                raise _Stopped
    finally:
        pool.shutdown(kill_workers=True)


def _give_way() -> None:
    if hasattr(os, "nice"):
        os.nice(5)
