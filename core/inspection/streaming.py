"""An answer for every row of a table that is too large to hold, a batch at a time."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lazypath.core.data.arrays import Ints
from lazypath.core.data.reading import read_instances
from lazypath.core.data.reading.changed_columns import CHANGED, refuse_changed_columns
from lazypath.core.data.reading.formats.source import File
from lazypath.core.predictors import ColumnPredictor, Predictor
from lazypath.core.progress import Progress, unwatched

from .many_rows import Labelled, label_rows, label_some_rows

if TYPE_CHECKING:
    from lazypath.core.database.streams import Stream

BATCH_ROWS = 20_000


def checked_example(predictor: Predictor, stream: "Stream", ignore: Collection[str] = ()) -> pd.DataFrame:
    """Some of the stream's rows, with the reader's notes. A renamed, emptied or recoded column is refused."""
    rows = read_instances(stream.example(), predictor.table, ignore=ignore)
    refuse_changed_columns(rows)
    return rows


def label_batches(
    predictor: Predictor, stream: "Stream", ignore: Collection[str] = (), progress: Progress = unwatched
) -> Iterator[tuple[Labelled, File]]:
    """Each batch's answers, which are indexed by their places in the batch, and its cells."""
    done, total = 0, stream.size
    for cells, positions in stream.batches(BATCH_ROWS):
        progress(done, total)
        yield _numbered(_label(predictor, cells, ignore, unwatched), positions), cells
        done += len(positions)


def label_whole(
    predictor: Predictor, stream: "Stream", ignore: Collection[str] = (), progress: Progress = unwatched
) -> tuple[Labelled, File]:
    """As `label_batches`, with all the rows in one batch."""
    cells, positions = stream.whole()
    return _numbered(_label(predictor, cells, ignore, progress), positions), cells


def _numbered(labelled: Labelled, positions: Ints) -> Labelled:
    return replace(labelled, frame=labelled.frame.assign(row=positions[labelled.frame.index] + 1))


def _label(predictor: Predictor, cells: File, ignore: Collection[str], progress: Progress) -> Labelled:
    table = predictor.table
    if predictor.can_predict or table.population is None:
        rows = read_instances(cells, table, ignore=ignore)
        rows.attrs.pop(CHANGED, None)  # one batch of a sorted table says nothing about its columns
        return label_rows(predictor, rows, progress)
    # Only a row of the explainer's own table has a prediction, so the batch joins the sample.
    fixed = (
        {"top": None, "threshold": predictor.model.explain_row(0).risk.threshold} if table.options.top else {}
    )
    longer = ColumnPredictor(table.population.sample_with(cells.frame, **fixed))
    start = len(table.frame)
    return label_some_rows(longer, np.arange(start, len(longer.table.frame)), predictor.table_scores())
