"""One line of the benchmark table: what was measured, against what, and whether it meets its target."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import median
from time import perf_counter


@dataclass(frozen=True)
class Figure:
    work: str
    ours: str
    peer: str
    result: str = ""
    target: str = ""
    met: bool | None = None
    in_docs: bool = False

    @property
    def cells(self) -> tuple[str, ...]:
        return self.work, self.ours, self.peer, self.result

    @property
    def missed(self) -> bool:
        # A comparison of NumPy's numbers gives NumPy's own False.
        return self.met is not None and not self.met

    def __str__(self) -> str:
        """The line for the terminal. Targets are for developers, so the docs leave them out."""
        line = " | ".join(cell for cell in self.cells if cell)
        if self.met is None:
            return line
        return f"{line} | target {self.target}: {'MISSED' if self.missed else 'met'}"

    def listed(self, wanted: bool = True) -> "Figure":
        """Mark a figure that a user would choose by. The docs list only those, and any weak figure."""
        return replace(self, in_docs=wanted)


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median time of `work`."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return median(times)


def digits(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}" if number >= 10 else f"{number:.2g}"


def duration(time: float) -> str:
    return f"{digits(time)} s" if time >= 1 else f"{digits(1000 * time)} ms"


def megabytes(size: float) -> str:
    return f"{digits(size / 1e6)} MB"


def sooner(work: str, ours: float, peer_name: str, peer: float, at_least: float | None = None) -> Figure:
    """A time that should be a small part of its peer's."""
    return Figure(
        work,
        duration(ours),
        f"{peer_name}: {duration(peer)}",
        f"{digits(peer / ours)}× faster" if ours <= peer else f"{digits(ours / peer)}× slower",
        "" if at_least is None else f"≥ {at_least:,g}× faster",
        None if at_least is None else peer / ours >= at_least,
    )


def within(
    work: str,
    ours: float,
    peer_name: str,
    peer: float,
    at_most: float | None = None,
    unit: Callable[[float], str] = duration,
) -> Figure:
    """A time or a size that should stay under a multiple of its peer's."""
    return Figure(
        work,
        unit(ours),
        f"{peer_name}: {unit(peer)}",
        f"{digits(ours / peer)}× as much",
        "" if at_most is None else f"≤ {at_most:g}×",
        None if at_most is None else ours / peer <= at_most,
    )
