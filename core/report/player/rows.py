"""Training rows as the player lists them."""

import numpy as np

from lazypath.core.data.reading import Table
from lazypath.core.report.common.frames import unused
from lazypath.core.report.evidence.wording import value_text

MOST_COLUMNS = 40


def readable_rows(
    table: Table, positions: tuple[int, ...], first: list[str], labels: np.ndarray | None = None
) -> dict[str, list[str]]:
    """Each row's number, ID and class, and then its attributes with `first` in front, all as text.

    `labels` are those of a user's model for the whole table.
    """
    names = list(dict.fromkeys(filter(None, [table.id_column, table.target, *first, *table.frame])))
    at, columns = list(positions), {}
    for name in names[:MOST_COLUMNS]:
        source = table.y if name == table.target else table.all_columns[name]
        columns[name] = [value_text(cell) for cell in source.array.take(at)]
    if labels is not None and table.recorded is not None:
        columns = {unused("Your model", columns): [value_text(each) for each in labels[at]], **columns}
    return {unused("Row", columns): [str(each + 1) for each in at], **columns}
