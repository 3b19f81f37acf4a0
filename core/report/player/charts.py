"""One step's charts, as SVG: a numeric attribute with its cut, the score of every cut, and the amounts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from markupsafe import Markup

from lazypath.core.data.times import time_text
from lazypath.core.report.common.colours import AMOUNT
from lazypath.core.report.common.escape import html
from lazypath.core.report.common.numbers import count, counted, score
from lazypath.core.report.path.amount_wording import amounts_at
from lazypath.core.report.path.boxes import text
from lazypath.core.report.path.distribution import Plot
from lazypath.core.report.path.marks import OTHER_CLASSES, Symbol, grouped
from lazypath.core.report.path.picture import axis_ends
from lazypath.core.trace import Candidate, Curve, Histogram, Trace

_WIDTH, _LEFT, _RIGHT, _TOP = 440, 46, 430, 30
_MARGIN = 24
_MOST_CUTS = 50
_FAINT = 'fill-opacity=".72"'
_RULE = 'stroke="currentColor" stroke-opacity=".35" fill="none"'


@dataclass(frozen=True)
class _Axis:
    low: float
    high: float
    kind: str = ""  # "date", "time" or "duration"; "" for numbers

    def x(self, value: float) -> float:
        """A value outside the range stands at its edge."""
        part = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return _LEFT + (_RIGHT - _LEFT) * min(max(part, 0), 1)

    def written(self, value: float) -> str:
        return time_text(round(value), self.kind) if self.kind else f"{value:,.10g}"

    def frame(self, floor: float, least: str, most: str) -> Iterator[str]:
        yield f'<path d="M{_LEFT} {_TOP}V{floor}H{_RIGHT}" {_RULE}/>'
        yield text((_LEFT, floor + 14), self.written(self.low), 11, _FAINT)
        yield text((_RIGHT, floor + 14), self.written(self.high), 11, f'text-anchor="end" {_FAINT}')
        yield text((_LEFT - 5, floor), least, 11, f'text-anchor="end" {_FAINT}')
        yield text((_LEFT - 5, _TOP + 8), most, 11, f'text-anchor="end" {_FAINT}')


def _kind(histogram: Histogram) -> str:
    return "date" if histogram.date else histogram.clock


def histogram_svg(candidate: Candidate, symbols: Mapping[str, Symbol]) -> Markup:
    """The classes are stacked. Empty if the attribute has no histogram."""
    histogram = candidate.histogram
    if histogram is None:
        return Markup()
    axis, floor = _Axis(histogram.low, histogram.high, _kind(histogram)), 130
    heights = [sum(bar) for bar in zip(*histogram.counts.values(), strict=True)]
    parts = [
        *_bars(histogram, symbols, floor, max(heights) or 1),
        *axis.frame(floor, "0", count(max(heights))),
    ]
    return _with_cut(candidate, histogram, axis, floor, parts, "Histogram of")


def means_svg(trace: Trace, candidate: Candidate) -> Markup:
    """The mean amount along a numeric attribute. A larger dot stands for more rows. Empty for classes."""
    histogram = candidate.histogram
    if histogram is None or not histogram.means:
        return Markup()
    axis, floor, (bars,) = (
        _Axis(histogram.low, histogram.high, _kind(histogram)),
        130,
        histogram.counts.values(),
    )
    means = {place: mean for place, mean in enumerate(histogram.means) if mean is not None}
    least, most = min(means.values()), max(means.values())
    parts = [
        f'<circle cx="{_LEFT + (_RIGHT - _LEFT) * (place + 0.5) / len(bars):.0f}" '
        f'cy="{floor - 7 - (floor - _TOP - 14) * (mean - least) / (most - least or 1):.0f}" '
        f'r="{2 + 4 * (bars[place] / max(bars)) ** 0.5:.1f}" fill="{AMOUNT}">'
        f"<title>{counted(bars[place])}: mean {html(trace.format_amount(mean))}</title></circle>"
        for place, mean in means.items()
    ]
    parts += axis.frame(floor, *(html(trace.format_amount(each)) for each in (least, most)))
    return _with_cut(candidate, histogram, axis, floor, parts, "The mean amount by", margin=_MARGIN)


def distribution_svg(trace: Trace, before: int, after: int) -> Markup:
    """The amounts at step `after`, in front of those at step `before`."""
    old, new = amounts_at(trace, before), amounts_at(trace, after)
    plot = Plot(_LEFT, 18, _RIGHT - _LEFT, 92, old.edges)
    low, high = axis_ends(trace, old)
    mean = trace.format_amount(new.mean)
    parts = [
        plot.bars(old, max(old.bars), 'fill-opacity=".18"'),
        plot.bars(new, max(old.bars)),
        *plot.marks(new),
        f'<path class="lp-own-line" d="M{plot.x(new.mean):.0f} {plot.top - 3}V{plot.floor}"/>',
        _label(plot.x(new.mean), 11, f"mean {mean}", 'class="lp-own-ink"'),
        text((_LEFT - 5, plot.top + 8), count(max(old.bars)), 11, f'text-anchor="end" {_FAINT}'),
        text((_LEFT - 5, plot.floor), "0 rows", 11, f'text-anchor="end" {_FAINT}'),
        text((_LEFT, plot.floor + 20), html(low), 11, _FAINT),
        text((_RIGHT, plot.floor + 20), html(high), 11, f'text-anchor="end" {_FAINT}'),
    ]
    return _svg(
        parts, plot.floor + 24, f"Histogram of {trace.target}, from {low} to {high}. The mean is {mean}."
    )


def _with_cut(
    candidate: Candidate,
    histogram: Histogram,
    axis: _Axis,
    floor: float,
    parts: list[str],
    title: str,
    margin: int = 0,
) -> Markup:
    """Add the cut and the explained row to a chart's `parts`."""
    cuts = "".join(f"M{axis.x(cut):.0f} {_TOP - 2}V{floor}" for cut in histogram.marks[:_MOST_CUTS])
    parts.append(
        f'<path class="lp-cut" d="{cuts}" stroke="currentColor" stroke-width="1.5" stroke-dasharray="4 3"/>'
    )
    about = f"{title} {candidate.attribute}, from {axis.written(axis.low)} to {axis.written(axis.high)}."
    if len(histogram.marks) == 1:
        cut = _printed_cut(candidate, histogram.marks[0], axis)
        parts.append(_label(axis.x(histogram.marks[0]), _TOP - 6, f"cut at {cut}"))
        about += f" The cut is at {cut}."
    if histogram.instance is not None:
        x, value = axis.x(histogram.instance), axis.written(histogram.instance)
        parts.append(f'<path class="lp-own-line" d="M{x:.0f} {_TOP}V{floor}"/>')
        parts.append(_label(x, 10, f"this row: {value}", 'class="lp-own-ink"'))
        about += f" This row has {value}."
    return _svg(parts, floor + 18, about, margin)


def _bars(histogram: Histogram, symbols: Mapping[str, Symbol], floor: float, tallest: int) -> Iterator[str]:
    shown = grouped({name: sum(bars) for name, bars in histogram.counts.items()})
    rest = [bars for name, bars in histogram.counts.items() if name not in shown]
    tops: dict[int, float] = {}
    for name in shown:
        bars = tuple(map(sum, zip(*rest, strict=True))) if name is None else histogram.counts[name]
        width, outline = (_RIGHT - _LEFT) / len(bars), ""
        for place, rows in enumerate(bars):
            if rows:
                height = (floor - _TOP) * rows / tallest
                tops[place] = top = tops.get(place, floor) - height
                outline += f"M{_LEFT + place * width + 1:.1f} {top:.1f}h{width - 1:.1f}v{height:.1f}h{1 - width:.1f}z"
        colour = symbols.get(name or "", OTHER_CLASSES).colour
        yield f'<path d="{outline}" fill="{colour}"><title>{html(name or "Other classes")}</title></path>'


def _printed_cut(candidate: Candidate, cut: float, axis: _Axis) -> str:
    """As the rule prints it."""
    conditions = (branch.condition for branch in candidate.branches if branch.condition)
    printed = (each.printed for each in conditions if each.op in ("<=", ">") and each.printed is not None)
    return str(next(printed, axis.written(cut)))


def curve_svg(curve: Curve, histogram: Histogram | None, symbol: str) -> Markup:
    """On the histogram's axis, so that a peak stands under the place that it cuts."""
    ends = (histogram.low, histogram.high) if histogram else (curve.cuts[0], curve.cuts[-1])
    axis, floor = _Axis(*ends, _kind(histogram) if histogram else ""), 90
    least, most = min(0, *curve.scores), max(0, *curve.scores)
    points = [
        (axis.x(cut), floor - (floor - _TOP) * (value - least) / (most - least or 1))
        for cut, value in zip(curve.cuts, curve.scores, strict=True)
    ]
    best = next(place for place, value in enumerate(curve.scores) if value >= max(curve.scores) - 1e-9)
    (x, y), label = points[best], f"best {symbol}: {score(curve.scores[best])}"
    line = " ".join(f"{x:.0f},{y:.1f}" for x, y in points)
    parts = [
        *axis.frame(floor, f"{least:.3g}", f"{most:.3g}" if most < 1000 else count(round(most))),
        f'<polyline points="{line}" fill="none" stroke="currentColor" stroke-opacity=".7" stroke-width="1.5"/>',
        f'<circle class="lp-own-ink" cx="{x:.0f}" cy="{y:.0f}" r="4"/>',
        _label(x, y - 9, label, 'class="lp-own-ink"'),
    ]
    return _svg(
        parts,
        floor + 18,
        f"The score of each cut. The {label}.",
        _MARGIN if histogram and histogram.means else 0,
    )


def _label(x: float, y: float, words: str, look: str = "") -> str:
    half = 3.3 * len(words)
    at = (min(max(x, half), _WIDTH - half), y)
    return text(at, html(words), 11.5, f'text-anchor="middle" font-weight="600" {look}')


def _svg(parts: list[str], height: float, about: str, margin: int = 0) -> Markup:
    """The `margin` on the left is for long labels."""
    view = f"{-margin} 0 {_WIDTH + margin} {height}"
    frame = f'role="img" aria-label="{html(about)}" viewBox="{view}" fill="currentColor"'
    return Markup(f"<svg {frame}>{''.join(parts)}</svg>")
