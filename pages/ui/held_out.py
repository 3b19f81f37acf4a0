"""How a method does on held-out rows, worked out once for every page that shows it."""

from typing import Any

from lazypath.core.estimators import Setup
from lazypath.core.evaluation.held_out import HeldOut
from lazypath.core.progress import Progress

from . import jobs
from .view import View

_SMALL_CELLS = 30_000
_JOB = "held-out"


def held_out(view: View, setup: Setup | None = None, *, unasked: bool = False, **how: Any) -> Any:
    """None until it is there. `how` goes to `jobs.run`; give each of several setups its own `slot`."""
    method, table = view.method(setup or view.setup), view.table
    how.setdefault("text", "Labelling rows that the method has not seen…")

    def work(progress: Progress) -> HeldOut:
        # Work that nobody asked for must not slow a click. On a small table, it ends before a process could start.
        if unasked and table.frame.size > _SMALL_CELLS:
            from lazypath.core.evaluation.background import held_out_in_background

            return held_out_in_background(method.estimator, table, progress)
        return method.held_out(progress)

    return jobs.run(view, _JOB, setup or view.setup, work, unasked=unasked, **how)


def finished_record(view: View) -> Any:
    """That of the sidebar's method, if it is known already."""
    return jobs.finished(view, _JOB, view.setup)


def measure_record(view: View) -> Any:
    """As `finished_record`, but it starts the work, or draws a button for that if the table is large."""
    return held_out(
        view,
        slot="record",
        quiet=not view.large,
        unasked=not view.large,
        text="Checking this method on rows that it has not seen…",
        button="Check this method on rows that it has not seen" if view.large else None,
    )
