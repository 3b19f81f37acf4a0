"""`lazypath predict` on rows that stay in a database or in a large file."""

import codecs
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lazypath.core.analysis.rows import NewRows
from lazypath.core.data.export import SHEET_ROWS, to_csv_bytes
from lazypath.core.data.reading import ReadOptions, Table
from lazypath.core.data.reading.instances import read_raw_columns
from lazypath.core.database import is_database
from lazypath.core.errors import InputError
from lazypath.core.inspection.many_rows import Labelled
from lazypath.core.inspection.streaming import label_batches, label_whole
from lazypath.core.predictors import Predictor
from lazypath.core.progress import Progress
from lazypath.core.report.common.escape import terminal
from lazypath.core.report.common.numbers import count, counted, listed

from .databases import can_query, database_at, database_flags, keep_flags
from .destinations import save
from .output import progress, write

if TYPE_CHECKING:
    from lazypath.core.database.streams import Stream


def place_new_rows(train: str, new: str | None, new_table: str | None) -> dict[str, object] | None:
    """The flags that find NEW in its engine, or None if it is loaded. Those that are only for NEW are taken away."""
    flags = database_flags()
    if new is None:
        return {"table": new_table} if new_table else None
    if is_database(new):
        if not is_database(train):
            keep_flags({**flags, "table": None})
        return {"table": new_table or flags.get("table")}
    if new_table:
        raise InputError("--new-table needs a DuckDB or SQLite file, or the URL of a database.")
    if not (flags.get("in_place") and can_query(new)):
        return None
    keep_flags({**flags, "in_place": can_query(train)})
    return {"table": None, "in_place": True}


def open_stream(
    data: str, where: Mapping[str, object], reading: ReadOptions, unlabelled_of: Table | None = None
) -> "Stream":
    """Through a connection of its own. `where` takes the place of the command's flags."""
    database = database_at(data, reading, **where)
    assert database is not None
    from lazypath.core.database.streams import Stream

    return Stream(database, unlabelled_of)


def label_at_once(
    predictor: Predictor, stream: "Stream", ignore: Collection[str], report: Progress
) -> tuple[Labelled, NewRows]:
    """For a result that holds all the answers. The rows come with them."""
    if stream.size > SHEET_ROWS:
        raise InputError(
            f"There are {stream.size:,} rows to label. So many are written only as CSV, and without letters. "
            "Name a .csv file with --output."
        )
    labelled, cells = label_whole(predictor, stream, ignore, report)
    return labelled, NewRows(cells, predictor.table, ignore)


def write_stream(
    predictor: Predictor, stream: "Stream", ignore: Collection[str], with_columns: bool, output: Path | None
) -> None:
    """The file is replaced only when the last batch has been written."""
    labels = Counter[str]()
    with progress("Labelling rows") as report:

        def chunks() -> Iterator[bytes]:
            columns = None
            for labelled, cells in label_batches(predictor, stream, ignore=ignore, progress=report):
                frame, table = labelled.frame, predictor.table
                labels.update(labelled.labels if "label" in frame else {})
                # A batch in which no row has a recorded class must still have the column.
                if "recorded" not in frame and table.recorded is not None and stream.has(table.target):
                    frame.insert(
                        frame.columns.get_loc("label" if "label" in frame else "amount") + 1, "recorded", None
                    )
                if with_columns:
                    frame = labelled.after(read_raw_columns(cells, table))
                if columns is None:
                    columns = frame.columns
                    yield to_csv_bytes(frame)
                else:
                    header = _without_mark(to_csv_bytes(frame.reindex(index=[], columns=columns)))
                    yield _without_mark(to_csv_bytes(frame.reindex(columns=columns))).removeprefix(header)

        if output is None:
            for chunk in chunks():
                write(chunk, None)
        else:
            save(chunks(), output)
    given = (
        f": {listed([f'{count(rows)} {label!r}' for label, rows in labels.most_common()])}" if labels else ""
    )
    click.echo(terminal(f"Answered {counted(stream.size)}{given}."), err=True)


def _without_mark(text: bytes) -> bytes:
    return text.removeprefix(codecs.BOM_UTF8)
