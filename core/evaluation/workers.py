"""Where folds run. Each way takes tasks, and yields (a task's number, its answers) as they finish."""

import os
import warnings
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import nullcontext
from dataclasses import replace
from importlib import import_module
from typing import Any

from lazypath.core.errors import InputError, Option
from lazypath.core.processes import follow_parent, starting_workers

from .fold import Answers, FoldTask, run_task
from .problem import Problem

Finishing = Generator[tuple[int, Answers], None, None]
Workers = Callable[[Sequence[FoldTask]], Finishing]

WORKER_ENDED = "A worker ended in the middle of a fold, most likely for lack of memory."
_CONNECT_SECONDS = 10


def numbered(number: int, task: FoldTask) -> tuple[int, Answers]:
    return number, run_task(task)


def with_joblib(tasks: Sequence[FoldTask], jobs: int) -> Finishing:
    from joblib import Parallel, delayed

    parallel = Parallel(
        n_jobs=jobs, return_as="generator_unordered", initializer=follow_parent, initargs=(os.getpid(),)
    )
    with nullcontext() if jobs == 1 else starting_workers():
        finishing = parallel(delayed(numbered)(number, task) for number, task in enumerate(tasks))
    try:
        for finished in finishing:  # noqa: UP028  `yield from` would close it before the `finally` below.
            yield finished
    except BrokenExecutor:
        raise InputError(WORKER_ENDED, " Use fewer processes with ", Option("jobs"), ".") from None
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib warns about the folds that a stop cancels.
            finishing.close()


def with_dask(tasks: Sequence[FoldTask], address: str) -> Finishing:
    client = _connect(address)
    from distributed import KilledWorker, as_completed

    with client:
        # Each table travels once, as a task: unlike scattered data, that outlives the worker that holds it.
        problems = {id(task.problem): task.problem for task in tasks}
        held = {key: client.submit(_itself, problem, pure=False) for key, problem in problems.items()}
        futures = [
            client.submit(_on, held[id(task.problem)], number, replace(task, problem=None), pure=False)  # type: ignore[arg-type]
            for number, task in enumerate(tasks)
        ]
        try:
            for future in as_completed(futures, loop=client.loop):
                yield future.result()
        except KilledWorker:
            raise InputError(
                "One fold ended several of the cluster's workers. They may lack memory."
            ) from None
        except (CancelledError, OSError):
            raise InputError(f"The Dask scheduler at {address} stopped answering.") from None


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('A Dask cluster needs an optional extra: pip install "lazypath[dask]"') from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    try:
        client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        client.run(import_module, __name__)
    except TimeoutError:
        client.close()
        raise InputError(f"The Dask scheduler at {address} has no workers.") from None
    except ImportError as error:
        client.close()
        raise InputError(f"Install Lazypath on the cluster's scheduler and workers: {error}.") from None
    return client


def _itself(problem: Problem) -> Problem:
    return problem


def _on(problem: Problem, number: int, task: FoldTask) -> tuple[int, Answers]:
    return numbered(number, replace(task, problem=problem))
