"""Explaining the next row while the visitor reads this one. Leaving a row out means a refit, which can be slow."""

import threading
from contextlib import suppress

from core.errors import InputError
from core.workspace import Instance

from ..view import View

_DELAY = 0.3  # seconds, in which this row's page is sent and painted
_TURN = threading.Lock()  # so that a whole class's rows take no more of the interpreter than one click does


def prepare_next_row(view: View) -> None:
    if view.instance.row is None or view.large:
        return
    following = Instance(view.instance.row + 1, second=view.instance.second)
    timer = threading.Timer(_DELAY, _explain, (view, following))
    timer.daemon = True
    timer.start()


def _explain(view: View, instance: Instance) -> None:
    # If there is no such row, or it cannot be left out, the visitor is told on asking for it.
    with _TURN, suppress(InputError):
        view.explain(instance=instance)
