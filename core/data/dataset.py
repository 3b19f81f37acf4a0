"""Training rows and instances, typed column by column."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lazypath.core.errors import InputError, TableWarning, unknown

from .amounts import as_amounts
from .arrays import Flags, Floats, Ints
from .attributes import Attribute, encode, learn_attribute
from .groups import id_groups
from .precision import lost_precision

# Whole numbers with more distinct values than this, nearly one for each row, are measurements.
_MOST_NUMBERED_CLASSES = 20


@dataclass(frozen=True, eq=False)
class Rows:
    """`cells[attribute, row]`, as `Attribute` describes them."""

    attributes: tuple[Attribute, ...]
    cells: Floats

    def __len__(self) -> int:
        return self.cells.shape[1]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(attribute.name for attribute in self.attributes)

    def pick(self, rows: Ints | slice) -> "Rows":
        return Rows(self.attributes, self.cells[:, rows])

    def values(self, row: int) -> dict[str, Any]:
        cells = self.cells[:, row].tolist()
        return {each.name: each.value(cell) for each, cell in zip(self.attributes, cells, strict=True)}


@dataclass(frozen=True, eq=False)
class Dataset(Rows):
    """Rows with classes: `y` indexes the sorted `classes`, and `positions` the table that was given.

    Rows with the same number in `groups` are not independent, so any tuning must hold them out together.
    If the target is an amount, `amounts` holds it. There are then no classes, and `y` is 0 throughout.
    """

    y: Ints
    classes: np.ndarray
    positions: Ints
    target: str
    groups: Ints | None = None
    cautions: tuple[str, ...] = ()  # about the table as a whole, for every trace to repeat
    amounts: Floats | None = None

    @cached_property
    def class_names(self) -> tuple[str, ...]:
        return tuple(str(label) for label in self.classes.tolist())

    @cached_property
    def count_names(self) -> tuple[str, ...]:
        """What a node counts, in the order of `y`: the rows of each class, or with no classes just its rows."""
        return self.class_names or ("rows",)

    @cached_property
    def medians(self) -> dict[str, Any]:
        """A middle value of each ordered attribute with more than two values. A large table gives a sample's."""
        medians = {}
        for attribute, cells in zip(self.attributes, self.cells[:, :: len(self) // 10_000 + 1], strict=True):
            known = np.sort(cells[~np.isnan(cells)])
            if not attribute.nominal and np.count_nonzero(known[1:] != known[:-1]) > 1:
                medians[attribute.name] = attribute.value(float(known[len(known) // 2]))
        return medians

    def subset(self, kept: Flags) -> "Dataset":
        """What a fit on the kept rows alone would see: a class with no row left is gone."""
        classes, y, amounts = self.classes, self.y[kept], None
        if self.amounts is None:
            classes, y = self._classes_among(y)
        elif kept.any():
            amounts = self.amounts[kept]
        else:
            raise InputError("Every row is left out of training here, so there is nothing to learn from.")
        return replace(
            self,
            cells=self.cells.compress(kept, axis=1),
            y=y,
            classes=classes,
            positions=self.positions[kept],
            groups=None if self.groups is None else self.groups[kept],
            amounts=amounts,
        )

    def _classes_among(self, y: Ints) -> tuple[np.ndarray, Ints]:
        """The classes that occur in `y`, and its codes for those."""
        present, y = np.unique(y, return_inverse=True)
        if len(present) < 2:
            left = f"only one class, '{self.classes[present[0]]}', is" if len(present) else "no row is"
            gone = ", ".join(f"'{name}'" for name in np.delete(self.classes, present).tolist())
            raise InputError(
                f"Every row of {gone} is left out of training here, so {left} left: "
                "there is nothing to tell apart."
            )
        return self.classes[present], y

    def grouped(self, groups: Any) -> "Dataset":
        """With a group for each row of the table that was given. A row without one is independent."""
        if groups is None:
            return self
        return replace(self, groups=id_groups(pd.Series(groups).iloc[self.positions]))

    def instances(self, frame: pd.DataFrame, *, partial: bool = False) -> Rows:
        """New rows, matched by column name. With `partial`, an absent column counts as missing."""
        frame = _named(frame)
        known = set(self.names)
        for name in frame.columns:
            if name not in known and name != self.target:
                raise unknown("attribute", name, self.names)
        absent = [name for name in self.names if name not in frame.columns]
        if absent and not partial:
            raise InputError(f"The rows to label have no column '{absent[0]}'. Add it, even if it is empty.")
        attributes = list(self.attributes)
        cells = np.full((len(attributes), len(frame)), np.nan)
        for place, attribute in enumerate(self.attributes):
            if attribute.name in frame.columns:
                attributes[place], cells[place] = encode(attribute, frame[attribute.name])
        return Rows(tuple(attributes), cells)

    def instance(self, row: Any) -> Rows:
        """One new row, from a dict, a Series, a one-row frame, or its values in column order."""
        if isinstance(row, pd.DataFrame):
            if len(row) != 1:
                raise InputError(f"One row can be explained at a time, but {len(row):,} were given.")
            row = next(_named(row).astype(object).iterrows())[1]
        if not isinstance(row, Mapping | pd.Series):
            values = np.asarray(row, dtype=object).ravel()
            if len(values) != len(self.names):
                raise InputError(f"The row has {len(values)} values for {len(self.names)} attributes.")
            row = dict(zip(self.names, values, strict=True))
        given = dict(row.items())
        if len(given) == len(self.names):
            cells = [each.cell(given.get(each.name)) for each in self.attributes]
            # Building a frame takes longer than a short walk, so only a row that needs reading gets one.
            if None not in cells:
                return Rows(self.attributes, np.array(cells, dtype=float)[:, None])
        frame = pd.DataFrame({name: [value] for name, value in given.items()}, index=[0])
        return self.instances(frame, partial=True)


def learn_dataset(frame: pd.DataFrame, y: pd.Series, *, amount: bool = False) -> tuple[Dataset, Rows, Ints]:
    """The labelled rows; and the rows without a class or an `amount`, with their positions."""
    frame = _named(frame)
    if len(frame) != len(y):
        raise InputError(f"X has {len(frame):,} rows but y has {len(y):,}: inconsistent numbers of samples.")
    if frame.empty:
        lacking = "rows" if len(frame) == 0 else "attribute besides the class"
        raise InputError(f"The table has no {lacking}, so there is nothing to learn from.")
    target = str(y.name) if y.name is not None else "amount" if amount else "class"
    if amount:
        data, rest, unlabelled = amount_dataset(frame, amounts := as_amounts(y, target), target)
        if y.dtype.kind in "iu" and (caution := lost_precision(target, y, amounts)):
            data = replace(data, cautions=(*data.cautions, caution))
    else:
        data, rest, unlabelled = labelled_dataset(frame, *_classes(y, target), target)
    for caution in data.cautions:
        warnings.warn(caution, TableWarning, stacklevel=3)
    if len(unlabelled):
        lacking = "an amount" if amount else "a class"
        message = f"{len(unlabelled):,} row(s) without {lacking} are left out of training."
        warnings.warn(message, TableWarning, stacklevel=3)
    return data, rest, unlabelled


def labelled_dataset(
    frame: pd.DataFrame, codes: Ints, classes: np.ndarray, target: str
) -> tuple[Dataset, Rows, Ints]:
    """As `learn_dataset`, with the classes given. The code -1 is for a row without one."""
    rows, cautions = learn_rows(frame)
    labelled, unlabelled = np.flatnonzero(codes >= 0), np.flatnonzero(codes < 0)
    cells = rows.cells.take(labelled, axis=1) if len(unlabelled) else rows.cells
    data = Dataset(rows.attributes, cells, codes[labelled], classes, labelled, target, cautions=cautions)
    return data, rows.pick(unlabelled), unlabelled


def amount_dataset(frame: pd.DataFrame, amounts: Floats, target: str) -> tuple[Dataset, Rows, Ints]:
    """As `learn_dataset`, with the amounts given. NaN is for a row without one."""
    known = np.where(np.isnan(amounts), -1, 0)
    data, rest, unlabelled = labelled_dataset(frame, known, np.empty(0, dtype=object), target)
    return replace(data, amounts=amounts[data.positions]), rest, unlabelled


def learn_rows(frame: pd.DataFrame) -> tuple[Rows, tuple[str, ...]]:
    """The typed rows, and a caution for each column that lost digits."""
    attributes, cautions, cells = [], [], np.empty(frame.shape[::-1])
    for place, (name, column) in enumerate(_named(frame).items()):
        attribute, cells[place] = learn_attribute(name, column)
        attributes.append(attribute)
        if not attribute.nominal and (caution := lost_precision(name, column, cells[place])):
            cautions.append(caution)
    return Rows(tuple(attributes), cells), tuple(cautions)


def _named(frame: pd.DataFrame) -> pd.DataFrame:
    frame = frame.set_axis([str(name) for name in frame.columns], axis=1)
    if frame.columns.has_duplicates:
        raise InputError(f"Two columns are named '{frame.columns[frame.columns.duplicated()][0]}'.")
    return frame


def _classes(y: pd.Series, target: str) -> tuple[Ints, np.ndarray]:
    codes, distinct = pd.factorize(y)
    labels = np.asarray(distinct)
    order = [
        place for place in range(len(labels)) if not (isinstance(labels[place], str) and not labels[place])
    ]
    order.sort(key=lambda place: (isinstance(labels[place], str), labels[place]))
    lookup = np.full(len(labels) + 1, -1)
    lookup[order] = np.arange(len(order))
    codes, classes = lookup[codes], labels[order]
    if classes.dtype == object and not any(isinstance(label, str) for label in classes):
        classes = np.array(classes.tolist())
    _check_classes(classes, int((codes >= 0).sum()), target)
    return codes, classes


def _check_classes(classes: np.ndarray, rows: int, target: str) -> None:
    if len(classes) == 0:
        raise InputError(f"No row has a class: '{target}' is missing in every row.")
    if classes.dtype.kind == "f" and np.isinf(classes).any():
        raise InputError(f"The class column '{target}' holds an infinite value.")
    fractions = classes.dtype.kind == "f" and (classes % 1 != 0).any()
    if fractions or (classes.dtype.kind in "iuf" and len(classes) > max(_MOST_NUMBERED_CLASSES, rows / 2)):
        raise InputError(
            f"'{target}' holds continuous measurements ({len(classes):,} different numbers), not classes. "
            "Predict another column, cut this one into classes, or use LazyTreeRegressor."
        )
    if len(classes) == 1:
        raise InputError(f"'{target}' has only one class, '{classes[0]}', so there is nothing to tell apart.")
    if len({str(label) for label in classes.tolist()}) < len(classes):
        raise InputError(f"'{target}' holds the same class both as a number and as text.")
