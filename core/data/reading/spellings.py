"""Values that differ only in letter case or spacing."""

import re
import unicodedata
from collections.abc import Sequence

# A space between digits stays: "1 23" and "12 3" are different codes.
_SPACING = re.compile(r"(?<!\d) | (?!\d)|[\u200b\ufeff]")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}


def folded(text: str) -> str:
    """What two spellings of one value have in common."""
    return _SPACING.sub("", " ".join(composed(text).translate(_FULL_WIDTH).casefold().split()))


def composed(text: str) -> str:
    """As a keyboard types it: each accent one with its letter, and plain spaces."""
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ")


def usual_spellings(values: Sequence[str], counts: Sequence[int]) -> dict[str, str]:
    """Each rarer spelling, with the commonest one of the same value; of equals, the first."""
    usual: dict[str, str] = {}
    changes = {}
    for place in sorted(range(len(values)), key=lambda place: -counts[place]):
        value = values[place]
        if (first := usual.setdefault(folded(value), value)) != value:
            changes[value] = first
    return changes


def find(name: str, known: Sequence[str]) -> str | None:
    """The name itself, or the one known name that it is another spelling of."""
    if name in known:
        return name
    alike = [each for each in known if folded(each) == folded(name)]
    return alike[0] if len(alike) == 1 else None
