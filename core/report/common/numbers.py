"""How counts, scores and lists are written for people."""

from collections.abc import Iterable, Mapping, Sequence


def count(value: float) -> str:
    """Rows may be fractional, under C4.5."""
    if 0 < value < 0.01:
        return f"{value:.1g}"
    return f"{value:,.2f}".rstrip("0").rstrip(".")


def counted(value: float, noun: str = "row", plural: str = "") -> str:
    return f"{count(value)} {noun if count(value) == '1' else plural or noun + 's'}"


def score(value: float) -> str:
    """Only a Benefit, which is an amount of money, runs into the tens."""
    return f"{value:z,.4f}" if abs(value) < 10 else amount(value)


def amount(value: float) -> str:
    """A price or a cost, in whatever unit the user chose."""
    return f"{value:.2g}" if 0 < abs(value) < 0.01 else f"{value:z,.2f}"


def percent(rate: float) -> str:
    """Never rounded to 0% or 100%."""
    return "under 1%" if 0 < rate < 0.01 else "over 99%" if 0.99 < rate < 1 else f"{rate:.0%}"


def listed(items: Sequence[str], most: int = 8) -> str:
    shown = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def listed_names(names: Iterable[str]) -> str:
    return listed([f"'{name}'" for name in names])


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """A line of text for each row, with its cells in columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the capitals in a user's names."""
    return text[:1].upper() + text[1:]


def shortened(text: str, most: int) -> str:
    """The middle is cut, since a condition ends in its value."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-((most - 1) // 2) :]}"


def largest(counts: Mapping[str, float], most: int) -> dict[str, float]:
    """The commonest classes that have rows, in their own order."""
    kept = set(sorted(counts, key=lambda name: -counts[name])[:most])
    return {name: n for name, n in counts.items() if n and name in kept}


def counts_text(counts: Mapping[str, float], most: int = 6) -> str:
    shown = [f"{name}: {count(n)}" for name, n in largest(counts, most).items()]
    hidden = sum(map(bool, counts.values())) - len(shown)
    return ", ".join([*shown, counted(hidden, "more class", "more classes")] if hidden else shown)
