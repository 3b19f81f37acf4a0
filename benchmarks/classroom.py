"""Sixty visitors on one server, each stepping through rows of their own, a fifth of them in their own files.

A click's time ends when the server has sent its whole answer. It is divided by a lone visitor's median for
the same kind of click on the same kind of table.
"""

import asyncio
import random
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from statistics import median, quantiles

import psutil

from .figures import Figure, digits, duration, megabytes, within
from .server import Server, serve
from .tables import synthetic
from .visitor import Visitor, visiting

_VISITORS, _UPLOAD_EVERY = 60, 5
_SAMPLE, _UPLOAD_ROWS = "german-credit", 5_000
_ROWS_EACH = 15  # of the sample's 1,000
_PAUSE = (2.0, 6.0)  # seconds between one visitor's clicks
_ARRIVAL, _SPELL = 30, 40  # seconds in which all arrive, and of each measured spell
_LONE_CLICKS, _LONE_JUMPS = 40, range(970, 1_000, 4)
_LONE_PAUSE = 0.8  # long enough for the server to come to rest
_TTL = 10
_OWNER = re.compile(rb"pupil(\d+)x")

Clicks = list[tuple[str, float]]


@dataclass
class _Pupil:
    number: int
    visitor: Visitor
    row: int = -1
    rows_seen: int = 0
    mistakes: list[str] = field(default_factory=list)

    @property
    def uploads(self) -> bool:
        return self.number % _UPLOAD_EVERY == 0

    @property
    def _table(self) -> str:
        return "upload" if self.uploads else "sample"

    async def arrive(self, after: float = 0) -> None:
        await asyncio.sleep(after)
        await self.visitor.open(query=f"sample={_SAMPLE}")
        if self.uploads:
            await self.visitor.upload("homework.csv", await asyncio.to_thread(self._file))

    async def click(self) -> tuple[str, float]:
        """The next step, or after the last one the next row."""
        if self.rows_seen and not self.visitor.widget("Next").proto.disabled:
            return f"step, {self._table}", await self.visitor.press("Next")
        self.rows_seen += 1
        return await self.show(self.number * _ROWS_EACH + self.rows_seen)

    async def show(self, row: int) -> tuple[str, float]:
        """The app prepares the row that follows, so a jump to any other is a click of another kind."""
        kind, self.row = "next row" if row == self.row + 1 else "jump", row
        time = await self.visitor.set("row", double_value=row)
        if f">Row {row:,}<" not in self.visitor.text:
            self.mistakes.append(f"row {row} was not shown")
        return f"{kind}, {self._table}", time

    async def work(self, seconds: float) -> Clicks:
        clock, clicks = asyncio.get_running_loop().time, []
        end = clock() + seconds
        await self.visitor.rest(random.uniform(0, _PAUSE[0] + _PAUSE[1]) / 2)
        while clock() < end:
            clicks.append(await self.click())
            await self.visitor.rest(random.uniform(*_PAUSE))
        return clicks

    def sees_only_own(self) -> bool:
        """Every upload's class names carry its owner's number. All that the server sent is searched."""
        return set(map(int, _OWNER.findall(self.visitor.received))) == (
            {self.number} if self.uploads else set()
        )

    def _file(self) -> bytes:
        X, y = synthetic(_UPLOAD_ROWS)
        X["class"] = y.map({0: f"pupil{self.number}xa", 1: f"pupil{self.number}xb"})
        return X.round(4).to_csv(index=False).encode()


def measure() -> Iterator[Figure]:
    random.seed(0)
    with serve(STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL=str(_TTL)) as server:
        yield from asyncio.run(_lesson(server))


async def _lesson(server: Server) -> list[Figure]:
    process = psutil.Process(server.pid)
    lone = await _lone(server.address)
    async with visiting(server.address) as teacher:
        await _prepare_evaluation(teacher)
        before = await _emptied(process)
        async with AsyncExitStack() as stack:
            pupils = [
                _Pupil(number, await stack.enter_async_context(visiting(server.address)))
                for number in range(_VISITORS)
            ]
            await asyncio.gather(*(each.arrive(random.uniform(0, _ARRIVAL)) for each in pupils))
            opening = await _spell(pupils)
            sizes = [process.memory_info().rss]
            usual = await _spell(pupils)
            sizes.append(process.memory_info().rss)
            await teacher.press("Cross-validate")
            beside, _ = await asyncio.gather(_spell(pupils), teacher.rest(_SPELL))
            sizes.append(process.memory_info().rss)
            if not teacher.waiting:
                raise RuntimeError(f"The evaluation did not last for the whole spell. {teacher.errors}")
            await teacher.press("Stop")
        after = await _emptied(process)
    errors = [error for each in pupils for error in (*each.visitor.errors, *each.mistakes)]
    print(*dict.fromkeys(errors), sep="\n", end="", file=sys.stderr)
    mixed = sum(not each.sees_only_own() for each in pupils)
    clicks = len(opening) + len(usual) + len(beside)
    return [
        Figure(
            f"Errors in {clicks:,} clicks by {_VISITORS} visitors",
            str(len(errors)),
            "",
            "",
            "none",
            not errors,
        ),
        Figure("Visitors who were sent another's data", str(mixed), "", "", "none", not mixed),
        _slowdown("95% of clicks, when all jump to a row within 4 s", opening, lone),
        _slowdown("95% of clicks, later", usual, lone),
        _slowdown("95% of clicks, beside a long evaluation", beside, lone),
        within(
            f"Memory in the last {_SPELL} s of the class", sizes[2], "before them", sizes[1], 1.1, megabytes
        ),
        _released(before, max(sizes), after),
    ]


async def _lone(address: str) -> dict[str, float]:
    """Median times on the sample and on an upload, with nothing else at work, on rows that the class skips."""
    times = defaultdict(list)
    for number in (_VISITORS, _VISITORS + 1):
        async with visiting(address) as visitor:
            pupil = _Pupil(number, visitor)
            await pupil.arrive()
            while visitor.waiting:
                await visitor.rest(1)
            for row in (*_LONE_JUMPS, *[None] * _LONE_CLICKS):
                await visitor.rest(_LONE_PAUSE)
                kind, time = await (pupil.show(row) if row else pupil.click())
                times[kind].append(time)
    return {kind: median(each) for kind, each in times.items()}


async def _spell(pupils: list[_Pupil]) -> Clicks:
    return [
        click for clicks in await asyncio.gather(*(each.work(_SPELL) for each in pupils)) for click in clicks
    ]


async def _prepare_evaluation(teacher: Visitor) -> None:
    await teacher.open("lab")
    X, y = synthetic(50_000)
    await teacher.upload("large.csv", X.join(y).round(4).to_csv(index=False).encode())
    await teacher.set("study", string_array_value={"data": ["Run your own"]})


async def _emptied(process: psutil.Process) -> int:
    await asyncio.sleep(_TTL + 2)
    return process.memory_info().rss


def _slowdown(work: str, clicks: Clicks, lone: dict[str, float]) -> Figure:
    ratio = quantiles([time / lone[kind] for kind, time in clicks], n=20)[-1]
    slow = quantiles([time for _, time in clicks], n=20)[-1]
    alone = quantiles([lone[kind] for kind, _ in clicks], n=20)[-1]
    peer = f"a lone visitor: {duration(alone)}"
    return Figure(
        work, duration(slow), peer, f"{digits(ratio)}× as much, click for click", "≤ 5×", ratio <= 5
    )


def _released(before: int, most: int, after: int) -> Figure:
    share = (most - after) / (most - before)
    peer = f"before the class: {megabytes(before)}; in it: {megabytes(most)}"
    return Figure(
        "Memory once all have left", megabytes(after), peer, f"{share:.0%} given back", "≥ 50%", share >= 0.5
    )
