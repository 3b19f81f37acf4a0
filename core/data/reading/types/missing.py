"""Which texts stand for a missing value."""

import pyarrow as pa
import pyarrow.compute as pc

ALWAYS = ("", "?", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")
# Among words these may be meant: NA is Namibia, and None a kind of cover.
_WORDS = ("na", "n/a", "n.a.", "nan", "nat", "null", "<null>", "<na>", "none", "nil", "missing", "unknown")
AMONG_NUMBERS = (
    *ALWAYS,
    *dict.fromkeys(spell(word) for word in _WORDS for spell in (str.lower, str.upper, str.title)),
    *("NaN", "NaT", "\\N", "-", "--", "---", "–", "—", ".", "..", "..."),
)


def without(cells: pa.Array, markers: tuple[str, ...]) -> pa.Array:
    """The cells, with null for each marker."""
    marked = pc.is_in(cells, value_set=pa.array(markers, cells.type))
    return pc.if_else(marked, pa.scalar(None, cells.type), cells) if pc.any(marked).as_py() else cells
