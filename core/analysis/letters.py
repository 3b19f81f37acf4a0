"""Letters for the rows of an analysis: to whom each goes, the changes that it offers, and a whole file of them."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lazypath.core.algorithms.counterfactuals import ChangeLimits, Counterfactuals
from lazypath.core.data.profile import cell_text
from lazypath.core.data.reading import Table
from lazypath.core.data.reading.changed_columns import refuse_changed_columns
from lazypath.core.data.reading.spellings import find
from lazypath.core.data.target import Target
from lazypath.core.errors import InputError, Option
from lazypath.core.inspection.what_if import label_changes
from lazypath.core.predictors import Predictor
from lazypath.core.progress import Progress, unwatched
from lazypath.core.report.common.privacy import LEAST_NAMED
from lazypath.core.report.letter.draft import Draft, NoLetter, Recipient
from lazypath.core.report.letter.letter import Letter, write_letter
from lazypath.core.trace import Trace
from lazypath.core.workspace import Instance, LetterWording, load_wording

from .results import Page
from .rows import addressee_column


@dataclass(frozen=True)
class Withheld:
    """A flagged row that gets no letter. `row` counts from 0."""

    row: int
    reference: str
    why: InputError


@dataclass(frozen=True)
class Letters:
    """`written` has each letter under a name that is fit for a file: the row's ID, or else its number."""

    written: dict[str, Page] = field(default_factory=dict)
    withheld: list[Withheld] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Letters: {len(self.written):,} written, {len(self.withheld):,} withheld>"


def wording_of(given: Any) -> LetterWording:
    """From a file, or from what a file would hold."""
    if given is None or isinstance(given, Mapping):
        return LetterWording.from_dict(given or {})
    try:
        return load_wording(Path(given).read_bytes())
    except OSError as fault:
        raise InputError(f"The wording file '{given}' cannot be read: {fault.strerror}.") from fault


def draft_letter(
    table: Table,
    wording: LetterWording,
    trace: Trace,
    cells: Mapping[str, Any],
    limits: ChangeLimits,
    allow: Collection[str],
    addressee: str = "",
) -> Draft:
    """`cells` are the row's own, in all the columns of its file."""

    def text(name: str | None) -> str:
        value = cells.get(find(name, list(cells)) or "") if name else None
        return "" if pd.isna(value) else cell_text(value)

    recorded = trace.recorded
    if recorded is None and text(table.target):
        own = {text(table.target), str(cells.get(table.target))}
        recorded = next((each for each in trace.classes if each in own), text(table.target))
    recipient = Recipient(text(table.id_column), addressee or text(wording.addressee), recorded)
    allowed = [allow] if isinstance(allow, str) else allow
    return Draft(table, trace, wording, limits, recipient, allowed)


def own_cells(table: Table, instance: Instance, second: pd.DataFrame | None) -> dict[str, Any]:
    """Those of a row of the table or of the second file. Typed values come from no file."""
    if instance.lookup and not instance.values:
        row = instance.lookup.cells(table).to_pylist()[0]
        return {
            name: row[table.population.header(name)]
            for name in table.population.sample.all_columns
            if name != table.target
        }
    if instance.row is None:
        return {}
    rows = second if instance.second and second is not None else table.all_columns
    cells = {str(name): column.iloc[instance.row] for name, column in rows.items()}
    # The trace has the recorded class of a row of the table, with any classes merged.
    return cells if instance.second else {name: each for name, each in cells.items() if name != table.target}


def letter_changes(
    predictor: Predictor, draft: Draft, progress: Progress = unwatched
) -> Counterfactuals | None:
    if draft.limits is None:
        return None
    return label_changes(predictor.model, draft.trace, draft.limits, progress, min_rows=LEAST_NAMED)


def finished_letter(predictor: Predictor, draft: Draft, progress: Progress = unwatched) -> Letter:
    draft.check()  # before the search, which takes longer
    return write_letter(draft, letter_changes(predictor, draft, progress))


def flagged_class(predictor: Predictor) -> Target:
    """That of the scores. The overview's own choice, the rarest class, may be another."""
    predictor.table.require_classes("Writing to the flagged rows")
    if predictor.pos_label is None:
        raise InputError(
            "It is not clear which class gets the letters. Name it with ", Option("pos_label"), "."
        )
    return replace(predictor.target, label=predictor.as_recorded(predictor.pos_label))


def flagged_letters(
    predictor: Predictor,
    wording: LetterWording,
    rows: pd.DataFrame | None,
    limits: ChangeLimits,
    allow: Collection[str],
    progress: Progress,
) -> Letters:
    """For the new `rows` that get the class of interest. Without any, for the table's rows that await a letter."""
    table, letters, names = predictor.table, Letters(), set[str]()
    target = flagged_class(predictor)
    if rows is not None:
        refuse_changed_columns(rows)
    if rows is None and wording.addressee:
        addressee_column(wording, list(table.all_columns))
    flagged = _flagged(predictor, target, rows)
    for done, row in enumerate(flagged):
        progress(done, len(flagged))
        instance = Instance(row, second=rows is not None)
        trace = instance.explain(predictor.model, table, rows)
        draft = draft_letter(table, wording, trace, own_cells(table, instance, rows), limits, allow)
        try:
            draft.check()
        except NoLetter as why:
            letters.withheld.append(Withheld(row, draft.recipient.reference, why))
            continue
        name = re.sub(r"[^\w-]+", "-", draft.recipient.reference).strip("-")[:80] or f"row-{row + 1}"
        # Some file systems take two names that differ only in letter case for one.
        while name.casefold() in names:
            name += f"-row-{row + 1}"
        names.add(name.casefold())
        letters.written[name] = Page(finished_letter(predictor, draft).to_html())
    return letters


def _flagged(predictor: Predictor, target: Target, rows: pd.DataFrame | None) -> list[int]:
    table = predictor.table
    if rows is None and not predictor.can_refit:
        labels = predictor.described
    else:
        # One of our methods has learned the classes of the other rows.
        asked = table.frame[table.y.isna()] if rows is None else rows
        if asked.empty:
            raise InputError("Every row of the table has a class already. Give the new rows to write to.")
        labels = pd.Series(predictor.model.predict(asked[table.X.columns]), asked.index)
    return labels.index[np.flatnonzero(target.values(labels) == 1)].tolist()
