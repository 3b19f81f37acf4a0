"""The path as Graphviz DOT: one column of nodes, joined by ribbons in the class colours."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from ..trace import Trace
from .colours import ACCENT, DARK, LIGHT, NEUTRAL, Theme
from .escape import dot
from .numbers import counted, counts_text, shortened
from .picture import Card, Detour, Level, Picture, picture, wrapped

_BAR, _SMALL_BAR = 180, 104
# Graphviz draws a list of colours as parallel lines, 2 points apart.
_MOST_STRANDS = 36


def path_dot(
    trace: Trace,
    *,
    step: int | None = None,
    dark: bool = False,
    until: int | None = None,
    unfolded: int | None = None,
) -> str:
    """DOT source. `step` (from 0) is the node to highlight.

    With `until`, that node is the last, and nothing shows where it leads. A path of more than `unfolded`
    nodes draws only the highlighted one and the next in full.
    """
    whole = picture(trace)
    if until is not None and until < len(whole.levels):
        last = replace(whole.levels[until], others=(), detours=())
        whole = replace(whole, levels=(*whole.levels[:until], last), members=(), label="", verdict="?")
    folded = unfolded is not None and len(whole.levels) > unfolded
    return "\n".join(_Graph(whole, DARK if dark else LIGHT, step, folded).lines()) + "\n"


def _font(text: str, colour: str, size: int, bold: bool = False) -> str:
    return f'<FONT COLOR="{colour}" POINT-SIZE="{size}">{f"<B>{dot(text)}</B>" if bold else dot(text)}</FONT>'


def _row(content: str) -> str:
    return f"<TR><TD>{content}</TD></TR>"


def _table(rows: list[str]) -> str:
    return f'<<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="1">{"".join(map(_row, rows))}</TABLE>>'


@dataclass(frozen=True)
class _Graph:
    picture: Picture
    theme: Theme
    step: int | None
    folded: bool

    def lines(self) -> Iterator[str]:
        theme, levels = self.theme, self.picture.levels
        yield "digraph path {"
        gap = 0.14 if self.folded else 0.26
        yield f'graph [bgcolor="transparent" ranksep={gap} nodesep=0.2 pad=0.06 tooltip=" "]'
        yield (
            'node [shape=box style="rounded,filled" fontname="Helvetica" margin="0.07,0.04" height=0.3 '
            f'color="{theme.line}" fillcolor="{theme.card}" tooltip=" "]'
        )
        yield 'edge [arrowhead=none fontname="Helvetica" fontsize=10 tooltip=" "]'
        spine = [f"n{i}" for i in range(len(levels))] + ["vote"] * bool(self.picture.members) + ["verdict"]
        for i, level in enumerate(levels):
            yield self._node(i, level.card)
            if i:
                yield f"n{i - 1} -> n{i} [{self._ribbon(level)} weight=100]"
        yield from self._ending(spine[max(len(levels) - 1, 0) :])
        for i, level in enumerate(levels):
            yield from self._beside(i, level, spine[i + 1])
        yield "}"

    def _node(self, i: int, card: Card) -> str:
        theme = self.theme
        if self.folded and (self.step is None or i - self.step not in (0, 1)):
            heading = _font(shortened(card.heading, 30), theme.ink, 10, bold=True)
            counts = _font(f"Step {i + 1} · {shortened(counts_text(card.counts, 3), 30)}", theme.faint, 9)
            rows = [heading, counts, self._bar(card.counts, _BAR, 4)]
            return f'n{i} [group=path margin="0.07,0.01" tooltip="{dot(card.heading)}" label={_table(rows)}]'
        rows = [_font(f"Step {i + 1} · {counted(card.size)}", theme.faint, 10)]
        rows[:0] = [_font(line, theme.ink, 12, bold=True) for line in wrapped(card.heading, 28)]
        rows += [self._bar(card.counts, _BAR, 10), *self._legend(card.counts, 34, theme.ink, 11)]
        rows += [_font(card.note, theme.faint, 10)] if card.note else []
        current = f' color="{ACCENT}" fillcolor="{theme.current}" penwidth=2.5' if i == self.step else ""
        return f'n{i} [group=path tooltip="{dot(card.heading)}"{current} label={_table(rows)}]'

    def _bar(self, counts: Mapping[str, float], width: int, height: int, alpha: str = "") -> str:
        cells = "".join(
            f'<TD BGCOLOR="{colour}{alpha}" WIDTH="{each}" HEIGHT="{height}" FIXEDSIZE="TRUE"></TD>'
            for colour, each in self.picture.stripes(counts, width)
        )
        size = f'FIXEDSIZE="TRUE" WIDTH="{width}" HEIGHT="{height}"'
        return (
            f'<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0" {size}><TR>{cells}</TR></TABLE>'
            if cells
            else " "
        )

    def _legend(self, counts: Mapping[str, float], letters: int, ink: str, size: int) -> list[str]:
        def item(colour: str, text: str) -> str:
            swatch = f'<TD BGCOLOR="{colour}" WIDTH="7" HEIGHT="7" FIXEDSIZE="TRUE"></TD>'
            return f'{swatch}<TD ALIGN="LEFT">{_font(text + " ", ink, size)}</TD>'

        cells = ("".join(item(*each) for each in line) for line in self.picture.legend(counts, letters))
        return [
            f'<TABLE BORDER="0" CELLSPACING="2" CELLPADDING="0" ALIGN="CENTER"><TR><TD></TD>{line}<TD></TD></TR></TABLE>'
            for line in cells
        ]

    def _ribbon(self, level: Level) -> str:
        counts = level.card.counts
        strands = max(round(_MOST_STRANDS * level.share), min(sum(map(bool, counts.values())), 3), 1)
        colours = [colour for colour, width in self.picture.stripes(counts, strands) for _ in range(width)]
        return f'color="{":".join(reversed(colours)) or NEUTRAL}" penwidth=2.4'

    def _ending(self, spine: list[str]) -> Iterator[str]:
        theme, colour = self.theme, self.picture.colours.get(self.picture.label, NEUTRAL)
        if self.picture.members:
            rows = [row for card in self.picture.members for row in self._member(card)]
            yield f"vote [group=path label={_table(rows)}]"
        rows = [_font("Predicted", theme.faint, 10)]
        rows += [_font(line, theme.ink, 14, bold=True) for line in wrapped(self.picture.verdict, 24)]
        yield (
            f'verdict [group=path color="{colour}" fillcolor="{colour}26" penwidth=2.5 margin="0.16,0.06" '
            f"label={_table(rows)}]"
        )
        if len(spine) > 1:
            yield f'{" -> ".join(spine)} [color="{theme.faint}" arrowhead=normal arrowsize=0.7 weight=100]'

    def _member(self, card: Card) -> list[str]:
        rows = [_font(wrapped(card.heading, 60, 1)[0], self.theme.ink, 11, bold=True)]
        if card.note:
            rows += [_font(line, self.theme.faint, 10) for line in wrapped(card.note, 60, 2)]
            rows.append(self._bar(card.counts, _BAR, 5))
        return rows

    def _beside(self, i: int, level: Level, below: str) -> Iterator[str]:
        """Detours go to the left of the next node, and branches not taken to its right."""
        theme, row = self.theme, [below]
        if level.detours:
            row.insert(0, f"d{i}")
            yield from self._detours(i, level.detours)
        if level.others and (not self.folded or i == self.step):
            row.append(f"o{i}")
            rows = [line for card in level.others for line in self._other(card)]
            share = level.share * sum(card.size for card in level.others) / (level.card.size or 1)
            yield f'o{i} [style="rounded" tooltip="Branches not taken" label={_table(rows)}]'
            yield f'n{i}:e -> o{i}:n [color="{theme.faint}40" penwidth={1 + 22 * share:.1f} weight=0]'
        if len(row) > 1:
            yield f"{{rank=same; {' -> '.join(row)} [style=invis]}}"

    def _other(self, card: Card) -> list[str]:
        faint = self.theme.faint
        rows = [_font(line, faint, 10, bold=True) for line in wrapped(card.heading, 20, 2)]
        return [*rows, self._bar(card.counts, _SMALL_BAR, 4, "80"), *self._legend(card.counts, 22, faint, 9)]

    def _detours(self, i: int, detours: tuple[Detour, ...]) -> Iterator[str]:
        theme, walked = self.theme, any(each.walked for each in detours)
        colour, rows = theme.alarm if walked else theme.faint, []
        for each in detours:
            rows.append(_font(each.title, theme.alarm if each.walked else theme.faint, 11, bold=True))
            rows += [_font(part, theme.ink, 10) for line in each.lines for part in wrapped(line, 20)]
        rows += [_font(f"back to step {i + 1}", colour, 10)] if walked else []
        yield f'd{i} [style="rounded,dashed" color="{colour}" label={_table(rows)}]'
        arrow = f'color="{colour}" arrowsize=0.7 weight=0'
        yield f"n{i} -> d{i} [{arrow} arrowhead=normal style={'solid' if walked else 'dotted'}]"
        if walked:
            yield f"n{i}:w -> d{i}:n [{arrow} dir=back arrowtail=normal style=dashed penwidth=1.6]"
