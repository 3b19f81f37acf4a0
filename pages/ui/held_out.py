"""Held-out labels, worked out once for every page that shows them."""

from typing import Any

from core.estimators import Setup
from core.evaluation.held_out import HeldOut, held_out

from . import jobs
from .view import View


def held_out_labels(view: View, setup: Setup | None = None, **how: Any) -> HeldOut | None:
    """None until they are there. `how` goes to `jobs.run`; give each of several setups its own `slot`."""
    method, table = setup or view.setup, view.table
    how.setdefault("text", "Labelling rows that the method has not seen…")
    return jobs.run(
        view,
        "held-out",
        method,
        lambda progress: held_out(method, table.X, table.y, progress=progress),
        **how,
    )
