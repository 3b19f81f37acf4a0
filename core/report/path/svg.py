"""The drawing of a path: its nodes down the left, and each node's rows flowing into its branches.

The player and the SVG export show this same drawing. What step `i` adds to it is one group, so that the player
can hide, fade or animate it.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from lazypath.core.report.common.colours import ACCENT, LIGHT
from lazypath.core.report.common.escape import html
from lazypath.core.report.common.numbers import counted, counts_text, shortened
from lazypath.core.trace import Trace

from .boxes import PAD, Box, keyed, letters, text
from .marks import Point, class_symbols, grouped, rows_per_mark
from .picture import Card, Detour, PathNode, Picture, picture

_WIDTH, _NODE, _SIDE = 440, 198, 180
_GAP, _BETWEEN = 32, 6  # between lines of boxes, and between boxes in a line
_TRUNK = 22  # the width of the path where it runs past a dead end
_MARKED_STEPS = 24  # Marks are most of a drawing's size, and a path can have hundreds of steps.
_BOLD, _FAINT = 'font-weight="600"', 'fill-opacity=".72"'
_PLAIN = 'fill-opacity=".03" stroke="currentColor" stroke-opacity=".4"'
_ASIDE = 'fill="none" stroke="currentColor" stroke-opacity=".18"'
_AMOUNTS_KEY = (
    "The bars show how the amounts are spread.",
    "The line under them covers 80% of the rows,",
    "and its dot is the mean.",
)

Counts = Mapping[str | None, float]


def path_svg(trace: Trace) -> str:
    """A file of its own, on white."""
    drawn = picture(trace)
    about = f"The path to {drawn.verdict}" + (f": {trace.rule}" if trace.rule else "")
    drawing = _Drawing(drawn)
    width, height = _WIDTH + 16, round(drawing.y) + 16
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" '
        f'viewBox="-8 -8 {width} {height}" color="{LIGHT.ink}" fill="currentColor" '
        f'font-family="Helvetica, Arial, sans-serif"><title>{html(about)}</title>'
        f'<rect x="-8" y="-8" width="{width}" height="{height}" fill="{LIGHT.card}"/>{drawing.markup}</svg>\n'
    )


def inline_svg(trace: Trace) -> str:
    """For a page, whose font and text colour it takes. Its label does not tell the answer."""
    drawing = _Drawing(picture(trace))
    row = text((0, 3.5), "this row", 10, f'fill="#fff" text-anchor="middle" {_BOLD}')
    return (
        f'<svg role="img" aria-label="The path: at each step the rows are split, and one branch is followed." '
        f'viewBox="-2 -10 {_WIDTH + 4} {drawing.y + 16:.0f}" fill="currentColor">{drawing.markup}'
        f'<g class="lp-token" visibility="hidden"><rect x="-25" y="-7.5" width="50" height="15" rx="7.5" '
        f'fill="{ACCENT}"/>{row}</g></svg>'
    )


class _Drawing:
    """Laid out from the top down. `y` is how far it has come, and `_node` is the last box on the path."""

    def __init__(self, drawn: Picture) -> None:
        self._picture, self._symbols = drawn, class_symbols(drawn.colours)
        self._parts: list[str] = []
        self._route: list[Point] = []
        self.y = 0.0
        self._root(drawn.levels[0].card)
        groups = [self._group(-1, 0)]
        for i, level in enumerate(drawn.levels):
            top = self._node.top
            for detour in level.detours:
                self._detour(detour, i)
            if i + 1 < len(drawn.levels):
                self._split(level, drawn.levels[i + 1].card, i)
            else:
                self._ending()
            groups.append(self._group(i, top))
        self.markup = "".join(groups)

    def _group(self, i: int, top: float) -> str:
        """`data-route` lists the points that the explained row passes in this step."""
        route = " ".join(f"{x:.0f},{y:.0f}" for x, y in self._route)
        parts, self._parts, self._route = "".join(self._parts), [], []
        span = f'data-top="{top:.0f}" data-bottom="{self.y:.0f}"'
        return f'<g data-level="{i}" {span} data-route="{route}">{parts}</g>'

    def _box(self, left: float, width: float, gap: float = _GAP) -> Box:
        return Box(left, self.y + gap, width, self._symbols)

    def _root(self, card: Card) -> None:
        counts = grouped(card.counts)
        scale = rows_per_mark([(counts, _NODE - 2 * PAD)])
        self._enter(self._on_path(self._box(0, _NODE, 0), card, counts, scale, 0), card, 0)
        self._route.append((_NODE - 34, -1))
        key = grouped(card.counts, 3)
        others = counted(sum(map(bool, card.counts.values())) - 3, "other class", "other classes")
        lines = [keyed(self._node.symbol(name), self._picture.names.get(name or "", others)) for name in key]
        lines.append(f"<tspan {_FAINT}>Each mark is {'about ' if scale > 1 else ''}{counted(scale)}.</tspan>")
        if card.amounts:
            lines = [f"<tspan {_FAINT}>{each}</tspan>" for each in _AMOUNTS_KEY]
        self._parts += [text((_NODE + 14, 13 + 14 * n), line, 11.5) for n, line in enumerate(lines)]
        self.y = max(self.y, 14 * len(lines))

    def _on_path(self, box: Box, card: Card, counts: Counts, scale: int | None, i: int) -> Box:
        box.number(i + 1).write(card.heading, 12.5, _BOLD, lines=3, indent=20)
        if card.amounts:
            box.histogram(card.amounts, None if i else self._picture.ends).write(_mean(card), 10.5)
        else:
            box.rows(counts, scale).class_counts(counts, self._picture.names, f"{counted(card.size)}:")
        return box.write(card.note, 10.5, _FAINT) if card.note else box

    def _enter(self, box: Box, card: Card, i: int) -> None:
        self._parts.append(f'<g data-node="{i}">{box.drawn("lp-node", _PLAIN, _title(card))}</g>')
        self._node, self._counts, self.y = box, grouped(card.counts), max(self.y, box.bottom)

    def _sides(self, cards: Sequence[Card], left: float) -> list[tuple[Box, Counts]]:
        width = min(_SIDE, (_WIDTH - left + _BETWEEN) / max(len(cards), 1) - _BETWEEN)
        return [
            (self._box(left + (width + _BETWEEN) * place, width), grouped(card.counts))
            for place, card in enumerate(cards)
        ]

    def _split(self, level: PathNode, card: Card, i: int) -> None:
        """The node's rows part into the row's own branch, which is the next node, and the others."""
        own, counts = self._box(0, _NODE), grouped(card.counts)
        sides = self._sides(level.others, _NODE + PAD)
        boxes = [(each, box.inner) for box, each in [(own, counts), *sides]]
        scale = rows_per_mark(boxes) if i < _MARKED_STEPS else None
        self._on_path(own, card, counts, scale, i + 1)
        span = (PAD, _NODE - 2 * PAD)
        if level.detours:
            span = (PAD, _TRUNK)
            self._flow(span, self._node.bottom, [((PAD, _TRUNK), self._counts, 0.62)], self.y)
            self._route += [(PAD + _TRUNK, self._node.bottom + 8), (PAD + _TRUNK, self.y)]
        self._branches(
            span, self.y if level.detours else self._node.bottom, (own, counts), sides, level.others, scale
        )
        self._route.append((_NODE - 34, own.top - 1))
        self._enter(own, card, i + 1)

    def _branches(
        self,
        span: tuple[float, float],
        top: float,
        own: tuple[Box, Counts],
        sides: list[tuple[Box, Counts]],
        cards: Sequence[Card],
        scale: int | None,
    ) -> None:
        """Draw the ribbons from `span` to every branch, and the boxes of the branches not taken."""
        for (box, counts), card in zip(sides, cards, strict=True):
            box.write(card.heading, 10.5, f"{_BOLD} {_FAINT}", lines=3)
            if card.mean:
                box.write(_mean(card), 10.5, _FAINT)
            else:
                box.rows(counts, scale).class_counts(counts, self._picture.names)
        branches = [own, *sides]
        total = sum(sum(counts.values()) for _, counts in branches) or 1
        ends = [
            (
                (box.left + PAD, min(box.inner, (_NODE - 2 * PAD) * sum(counts.values()) / total)),
                counts,
                strength,
            )
            for (box, counts), strength in zip(branches, [0.62, *[0.3] * len(sides)], strict=True)
        ]
        self._flow(span, top, ends, own[0].top)
        self._send([box for box, _ in branches])
        self._parts += [
            box.drawn("lp-other", _ASIDE, _title(card)) for (box, _), card in zip(sides, cards, strict=True)
        ]
        self.y = max(box.bottom for box, _ in branches)
        scaled_above = 0 < len(self._node.marks) < sum(self._counts.values()) - 2
        if scale and any(box.marks for box, _ in branches) and (scale > 1 or scaled_above):
            note = f"1 mark {'≈' if scale > 1 else '='} {counted(scale)}"
            self._parts.append(text((_WIDTH, self.y + 11), note, 9.5, f'text-anchor="end" {_FAINT}'))

    def _flow(
        self,
        span: tuple[float, float],
        top: float,
        ends: Sequence[tuple[tuple[float, float], Counts, float]],
        bottom: float,
    ) -> None:
        """A ribbon for each class of each ((left, width), counts, opacity), as wide as its rows."""
        start = span[0]
        total = sum(sum(counts.values()) for _, counts, _ in ends)
        for (end, width), counts, opacity in ends:
            size = sum(counts.values())
            for name, rows in counts.items():
                above, below = max(span[1] * rows / total, 1), max(width * rows / size, 2)
                outline = (
                    f"M{start:.1f} {top:.0f}{_bend(start, top, end, bottom)}h{below:.1f}"
                    f"{_bend(end + below, bottom, start + above, top)}z"
                )
                colour = self._node.symbol(name).colour
                self._parts.append(
                    f'<path class="lp-ribbon" d="{outline}" fill="{colour}" fill-opacity="{opacity}"/>'
                )
                start, end = start + above, end + below

    def _send(self, boxes: Sequence[Box]) -> None:
        """Give each mark in these boxes a mark of its class in the node to start from."""
        sources, targets = defaultdict(list), defaultdict(list)
        for name, at in self._node.marks:
            sources[name].append(at)
        for box in boxes:
            for place, (name, _) in enumerate(box.marks):
                targets[name].append((box, place))
        for name, marks in targets.items():
            starts = sources[name] or sources[None] or [(_NODE / 2, self._node.bottom)]
            for n, (box, place) in enumerate(marks):
                box.origins[place] = starts[n * len(starts) // len(marks)]

    def _detour(self, detour: Detour, i: int) -> None:
        """A branch that led nowhere. If it was walked, one arrow leads into it and another leads back."""
        left = _TRUNK + 3 * PAD
        box, colour = self._box(left, _NODE - left), LIGHT.alarm if detour.walked else "currentColor"
        ink = f'class="lp-alarm-ink" fill="{colour}"' if detour.walked else _FAINT
        box.write(detour.title, 12, f"{_BOLD} {ink}")
        for line in detour.lines:
            box.write(line)
        if detour.walked:
            box.write(f"Go back to step {i + 1}", 11, ink)
        top, first = self._node.bottom, self.y < self._node.bottom + _GAP
        sides = self._sides(detour.others, _NODE + PAD)
        scale = rows_per_mark((counts, each.inner) for each, counts in sides)
        # Ribbons to a later detour would cross the boxes of the earlier ones.
        span = (_NODE / 2 + 20, _NODE / 2 - 20 - PAD)
        self._branches(span, top if first else box.top, (box, {}), sides, detour.others, scale)
        down, up, start = left + 18, left + 52, top if first else box.top - _GAP
        line = f'stroke="{colour}" fill="none" ' + (
            'data-alarm=""' if detour.walked else 'stroke-opacity=".5"'
        )
        self._parts.append(
            _arrow(down, start, box.top, line if detour.walked else f'{line} stroke-dasharray="2 3"')
        )
        self._parts.append(box.drawn("lp-detour", f'{line} stroke-dasharray="5 3"', " ".join(detour.lines)))
        if detour.walked:
            self._parts.append(_arrow(up, box.top, start, line))
            inside = (_NODE - 34, box.top - 1)
            self._route += [(down, box.top - 1), inside, inside, (up, box.top - 1), (up, top), (up, top)]

    def _ending(self) -> None:
        drawn, x = self._picture, PAD + _TRUNK / 2
        line, top = 'stroke="currentColor" stroke-opacity=".55" fill="none"', self._node.bottom
        if drawn.members:
            vote = self._box(0, _WIDTH)
            for card in drawn.members:
                words = f"{card.heading}: {card.note}" if card.note else card.heading
                words = shortened(words, letters(words, vote.inner - 12, 10.5))
                vote.line(keyed(vote.symbol(card.label), words) if card.label else html(words), 11)
            self._parts += [
                _arrow(x, top, vote.top, line),
                vote.drawn("lp-vote", _PLAIN, "The paths that voted"),
            ]
            top = self.y = vote.bottom
        box = self._box(0, _NODE, 22)
        colour = box.symbol(drawn.label).colour
        box.write("Predicted", 10.5, _FAINT).write(drawn.verdict, 14, 'font-weight="700"', lines=3)
        frame = f'fill="{colour}" fill-opacity=".16" stroke="{colour}" stroke-width="2"'
        self._parts += [_arrow(x, top, box.top, line), box.drawn("lp-label", frame, drawn.verdict)]
        if self._route:
            self._route += [(x + 12, top + 8), (x + 12, box.top - 8)]
        self._route.append((_NODE - 34, box.top - 1))
        self.y = box.bottom


def _bend(x0: float, y0: float, x1: float, y1: float) -> str:
    middle = (y0 + y1) / 2
    return f"C{x0:.1f} {middle:.0f} {x1:.1f} {middle:.0f} {x1:.1f} {y1:.0f}"


def _arrow(x: float, start: float, end: float, look: str) -> str:
    back = 6 if end < start else -6
    tip = end + back / 4
    return (
        f'<path d="M{x:.0f} {start:.0f}V{tip:.0f}m-4 {back}l4 {-back} 4 {back}" stroke-width="1.8" {look}/>'
    )


def _mean(card: Card) -> str:
    return f"{counted(card.size)}: mean {card.mean}"


def _title(card: Card) -> str:
    if card.mean:
        return f"{card.heading}: {_mean(card)}"
    return f"{card.heading}: {counted(card.size)} ({counts_text(card.counts)})"
