"""Processes that work only while the machine has nothing better to do."""

import os
import signal
from concurrent.futures import Executor
from contextlib import suppress


def low_priority_pool(size: int, idle_seconds: float) -> Executor:
    """A worker ends after `idle_seconds` without work, also if its server was killed, and is started anew."""
    # joblib's Parallel shares one pool among threads, so stopping one visitor's run would end another's.
    from joblib.externals.loky import ProcessPoolExecutor

    return ProcessPoolExecutor(size, timeout=idle_seconds, initializer=_give_way)


def _give_way() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then ends its workers
    if hasattr(os, "nice"):
        os.nice(10)
    # However nice, a process may finish its time slice first, and a page's threads wake many times in a click.
    if hasattr(os, "SCHED_IDLE"):
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
