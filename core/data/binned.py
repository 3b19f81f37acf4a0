"""Cells as small integers, so that one pass counts a whole node."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .arrays import Flags, Floats, Ints
from .attributes import Attribute
from .binning import bin_edges, quantile_cuts
from .dataset import Dataset, Rows

# Under max_cuts="auto", tables up to this size try every cut, and larger ones 255 quantile cuts.
EXACT_ROWS = 5_000
AUTO_CUTS = 255
# Codes × classes in one block, which bounds the arrays of a wide or many-class table.
_BLOCK_CELLS = 1 << 21
# Codes in one block, so that its arrays stay in the processor's cache.
_BLOCK_CODES = 1 << 17
_GRID = 1 << 14
# Columns are turned into rows in pieces that stay in the processor's cache.
_TURNED_ROWS = 1 << 13
# Long columns are coded side by side. Each thread holds a few copies of its column, so there are few.
_THREADED_ROWS, _THREADS = 50_000, 2


@dataclass(frozen=True, eq=False)
class AttributeEncoder:
    """One attribute's codes: `size` for known values, then one for unseen values, then one for missing values.

    A numeric code stands for the training values from `lowest[code]` to `highest[code]`. `edges` is set
    if the codes are bins, which are then tested like nominal values.
    """

    attribute: Attribute
    size: int
    lowest: Floats
    highest: Floats
    edges: Floats | None = None

    @property
    def ordered(self) -> bool:
        """Whether the attribute is tested by thresholds."""
        return not self.attribute.nominal and self.edges is None

    @property
    def missing_code(self) -> int:
        return self.size + 1

    @cached_property
    def outline(self) -> "AttributeEncoder":
        """Enough to write the attribute's conditions. For thresholds, that is only its first and last code."""
        if not self.ordered:
            return replace(self)
        return replace(self, lowest=self.lowest[[0, -1]], highest=self.highest[[0, -1]])

    def code(self, cells: Floats) -> Ints:
        if self.attribute.nominal:
            codes = np.minimum(cells, self.size)
        else:
            codes = np.searchsorted(self.highest if self.edges is None else self.edges, cells)
        return np.where(np.isnan(cells), self.missing_code, codes).astype(np.intp)


@dataclass(frozen=True, eq=False)
class Block:
    """Attributes that are tested alike and counted together.

    A slot is a column's offset plus a code, and `keys[row, column]` is slot · classes + the row's class.
    """

    attributes: Ints
    ordered: bool
    offsets: Ints
    keys: Ints
    column_of_slot: Ints
    lowest_of_slot: Floats
    highest_of_slot: Floats

    @property
    def width(self) -> int:
        return int(self.offsets[-1])

    @property
    def missing_slots(self) -> Ints:
        return self.offsets[1:] - 1


@dataclass(frozen=True, eq=False)
class BinnedData:
    """A training set ready to be counted. `codes[attribute, row]` repeats the blocks, for picking rows."""

    data: Dataset
    encoders: tuple[AttributeEncoder, ...]
    blocks: tuple[Block, ...]
    codes: Ints

    @cached_property
    def every_row(self) -> Ints:
        """A node that holds this very array need not look its rows up."""
        return np.arange(len(self.data))

    @cached_property
    def missing_codes(self) -> Ints:
        """Each attribute's code for a missing value."""
        return np.array([encoder.missing_code for encoder in self.encoders])

    @cached_property
    def has_missing(self) -> Flags:
        """The attributes that some training row lacks."""
        return self.codes.max(axis=1) == self.missing_codes

    @cached_property
    def ordered(self) -> Flags:
        return np.array([encoder.ordered for encoder in self.encoders])

    def seen(self, attribute: int, code: float) -> bool:
        """Whether any training row has this nominal value."""
        codes = self.codes[attribute]
        return code < self.encoders[attribute].size and bool(
            (codes[:1000] == code).any() or (codes == int(code)).any()
        )

    def code(self, instances: Rows) -> Ints:
        """`codes[instance, attribute]`."""
        return np.column_stack(
            [encoder.code(row) for encoder, row in zip(self.encoders, instances.cells, strict=True)]
        )


def bin_dataset(
    data: Dataset,
    *,
    numeric: str | Callable[[Attribute, Floats], Floats] = "threshold",
    bins: int = 5,
    max_cuts: int | str | None = "auto",
    seed: int = 0,
) -> BinnedData:
    """`numeric` names a way to cut numbers, or is a function that gives the edges for a column's values."""
    if max_cuts == "auto":
        max_cuts = AUTO_CUTS if len(data) > EXACT_ROWS else None
    cuts = None if max_cuts is None else int(max_cuts)

    def edges_of(attribute: Attribute, values: Floats, y: Ints) -> Floats:
        if callable(numeric):
            return numeric(attribute, values)
        if numeric == "threshold":
            return _threshold_edges(values, cuts, seed)
        return bin_edges(numeric, values, y, bins, seed)

    def code(attribute: Attribute, cells: Floats) -> tuple[AttributeEncoder, Ints]:
        if attribute.nominal:
            encoder = AttributeEncoder(attribute, len(attribute.values), np.empty(0), np.empty(0))
            return encoder, encoder.code(cells).astype(np.min_scalar_type(encoder.missing_code))
        is_missing = np.isnan(cells)
        known = ~is_missing if is_missing.any() else slice(None)
        values = cells[known]
        known_codes: Ints
        if numeric == "threshold" and cuts is None and len(values):
            distinct, known_codes = np.unique(values, return_inverse=True)
            encoder = AttributeEncoder(attribute, len(distinct), distinct, distinct)
        else:
            encoder, known_codes = _numeric_encoder(
                attribute, values, edges_of(attribute, values, data.y[known]), as_bins=numeric != "threshold"
            )
        codes = np.full(len(cells), encoder.missing_code, dtype=np.min_scalar_type(encoder.missing_code))
        codes[known] = known_codes
        return encoder, codes

    # k-means has threads of its own.
    threaded = len(data) >= _THREADED_ROWS and numeric != "kmeans"
    with ThreadPoolExecutor(_THREADS) as pool:
        results = list((pool.map if threaded else map)(code, data.attributes, data.cells))
    encoders, columns = [encoder for encoder, _ in results], [codes for _, codes in results]
    blocks = [_block(group, encoders, columns, data) for group in _groups(encoders, len(data.count_names))]
    return BinnedData(data, tuple(encoders), tuple(blocks), np.stack(columns))


def _threshold_edges(values: Floats, max_cuts: int | None, seed: int) -> Floats:
    if max_cuts is None or len(np.unique(values[: 8 * max_cuts])) <= max_cuts:
        distinct = np.unique(values)
        if max_cuts is None or len(distinct) <= max_cuts:
            return distinct[:-1]
    cuts = quantile_cuts(values, max_cuts, seed)
    return cuts[cuts < values.max()]


def _numeric_encoder(
    attribute: Attribute, values: Floats, edges: Floats, *, as_bins: bool
) -> tuple[AttributeEncoder, Ints]:
    codes = _bin_codes(values, edges)
    lowest, highest = np.full(len(edges) + 1, np.inf), np.full(len(edges) + 1, -np.inf)
    np.minimum.at(lowest, codes, values)
    np.maximum.at(highest, codes, values)
    return AttributeEncoder(attribute, len(edges) + 1, lowest, highest, edges if as_bins else None), codes


def _bin_codes(values: Floats, edges: Floats) -> Ints:
    """How many edges lie under each value. A binary search is slow unless the values come in order."""
    if len(edges) <= 16:
        return (values > edges[:, None]).sum(axis=0, dtype=np.uint8).astype(np.intp)
    if len(values) < _GRID:
        order, codes = values.argsort(), np.empty(len(values), dtype=np.intp)
        codes[order] = np.searchsorted(edges, values[order])
        return codes
    # An even grid places most values at once; only those that share a cell with an edge are searched.
    low, high = edges[0] / 2, edges[-1] / 2

    def cells(numbers: Floats) -> Ints:
        fractions = np.clip(numbers / 2, low, high)
        fractions -= low
        fractions /= max(high - low, np.finfo(float).tiny)
        fractions *= _GRID
        return fractions.astype(np.intp)

    edges_in = np.bincount(cells(edges), minlength=_GRID + 1)
    codes = np.where(edges_in, -1, np.cumsum(edges_in)).take(cells(values))
    shared = np.flatnonzero(codes < 0)
    codes[shared] = np.searchsorted(edges, values[shared])
    return codes


def _groups(encoders: list[AttributeEncoder], classes: int) -> Iterator[list[int]]:
    for ordered in (False, True):
        group: list[int] = []
        cells = 0
        for index, encoder in enumerate(encoders):
            if encoder.ordered != ordered:
                continue
            if group and cells + encoder.size > min(_BLOCK_CELLS // classes, _BLOCK_CODES):
                yield group
                group, cells = [], 0
            group.append(index)
            cells += encoder.size
        if group:
            yield group


def _block(group: list[int], encoders: list[AttributeEncoder], columns: list[Ints], data: Dataset) -> Block:
    widths = [encoders[index].missing_code + 1 for index in group]
    offsets = np.concatenate([[0], np.cumsum(widths)])
    classes = len(data.count_names)
    keys = np.empty((len(data), len(group)), dtype=np.min_scalar_type(offsets[-1] * classes))
    for start in range(0, len(data), _TURNED_ROWS):
        rows = slice(start, start + _TURNED_ROWS)
        piece = np.stack([columns[index][rows] for index in group]).astype(keys.dtype, copy=False)
        piece += offsets[:-1, None].astype(keys.dtype)
        piece *= classes
        piece += data.y[rows].astype(keys.dtype)
        keys[rows] = piece.T
    lowest, highest = np.full(offsets[-1], np.inf), np.full(offsets[-1], -np.inf)
    for offset, index in zip(offsets, group, strict=False):
        encoder = encoders[index]
        lowest[offset : offset + len(encoder.lowest)] = encoder.lowest
        highest[offset : offset + len(encoder.highest)] = encoder.highest
    column_of_slot = np.repeat(np.arange(len(group)), widths)
    return Block(np.array(group), encoders[group[0]].ordered, offsets, keys, column_of_slot, lowest, highest)
