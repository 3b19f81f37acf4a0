"""A table, a target, a predictor and costs. Each method hands its question to the function that answers it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

import pandas as pd

from lazypath.core.algorithms.counterfactuals import ChangeLimits, Counterfactuals
from lazypath.core.base.inputs import checked_position
from lazypath.core.costs import Costs
from lazypath.core.data.reading import ReadOptions
from lazypath.core.data.reading.raw import ORIGIN
from lazypath.core.database import dialect_for
from lazypath.core.errors import InputError, Option
from lazypath.core.estimators import Setup
from lazypath.core.inspection.comparison import compare_traces
from lazypath.core.inspection.comparison_setups import setup_names, setups_named
from lazypath.core.inspection.diff import diff_row, make_diff, paired, two_periods
from lazypath.core.inspection.many_rows import Labelled, label_own_rows, label_rows, label_unlabelled
from lazypath.core.inspection.overview import make_overview
from lazypath.core.inspection.stability import check
from lazypath.core.inspection.what_if import NO_LIMITS, label_changes
from lazypath.core.predictors import MethodPredictor, predictor_of
from lazypath.core.progress import Progress, portion, unwatched
from lazypath.core.report.export.findings import Findings
from lazypath.core.report.export.html import report_html
from lazypath.core.report.letter.draft import Draft
from lazypath.core.trace import Frozen, Trace
from lazypath.core.workspace import Case, Instance
from lazypath.core.workspace.rows import row_with_id

from .defaults import choose_setup
from .letters import (
    Letters,
    draft_letter,
    finished_letter,
    flagged_letters,
    own_cells,
    wording_of,
)
from .results import ComparisonResult, DiffResult, OverviewResult, Page
from .rows import NewRows, given_cells, instance_of, new_rows, own_row
from .tables import drawn_at_random, open_table

_READING = {field.name for field in fields(ReadOptions)}


class Analysis:
    """Ask why the rows of a table get their labels or amounts.

    The app and the command line ask the same object, so all three give the same answers. The method is fitted
    when it is first needed, and is then kept, as are its held-out predictions.

    Parameters
    ----------
    data : path, str, Table, DataFrame or Ibis table
        A file, the name of a sample, a `Table`, or a pandas or Polars frame. A table may also stay in its
        database: give an Ibis table, a DuckDB relation, a DuckDB or SQLite file, or a URL. A sample then chooses
        the tests, and the database counts them in all rows.
    target : str, optional
        The column to predict. By default it is guessed.
    method : str, optional
        A method, such as "hlazydt", or a criterion for the plain walk, such as "hellinger". By default, a table
        of 100 rows or more gets "guided" and a smaller one the plain walk. A sample gets the method that the app
        opens it with. An option that only the plain walk has, such as ``criterion``, selects the plain walk.
    costs : Costs, optional
        The costs of mistakes and the prices of tests.
    model : estimator, callable or path, optional
        Your own model, which is then explained in place of a method. Loading a file runs its code.
    predictions : str, optional
        The column that holds your model's labels or scores, if there is no model to call.
    time : str, optional
        The column of dates or numbers that orders the rows. It is then no attribute, and held-out rows are
        later than those that were trained on.
    table : str, optional
        The table of a database that is given by its file or URL.
    in_place : bool, default=False
        Whether DuckDB queries a Parquet or CSV file without loading it.
    sample_rows : int, optional
        The size of the sample that is read from a database. By default it is about 50,000 rows.
    **options
        The options of `read_table`, such as ``ignore``, ``amount``, ``pos_label``, ``threshold`` and ``top``,
        and those of the method, such as ``max_depth``.

    Attributes
    ----------
    table : Table
        The table as it was read. Its ``notes`` list every guess.
    predictor : Predictor
        The method, the model or the column of predictions. Its ``model`` is the fitted estimator or `Explainer`.

    Raises
    ------
    InputError
        If the table or an option cannot be used.

    Examples
    --------
    >>> from lazypath import Analysis
    >>> Analysis("weather").explain({"outlook": "overcast"})
    Trace(label='yes', rule='outlook = overcast', stop='pure')
    """

    def __init__(
        self,
        data: Any,
        target: str | None = None,
        *,
        method: str | Setup | None = None,
        costs: Costs | None = None,
        model: Any = None,
        predictions: str | None = None,
        time: str | None = None,
        table: str | None = None,
        in_place: bool = False,
        sample_rows: int | None = None,
        **options: Any,
    ) -> None:
        options |= {"target": target, "predictions": predictions, "time": time}
        reading = {name: each for name, each in options.items() if name in _READING and each is not None}
        where = {"table": table, "in_place": in_place, "sample_rows": sample_rows}
        self._source, self.table = open_table(data, model, reading, where)
        if not isinstance(method, Setup):
            tuning = {name: each for name, each in options.items() if name not in _READING}
            method = choose_setup(self.table, method, tuning, costs, self._source.sample)
        self._setup, self.predictor = method, predictor_of(self.table, method)

    def explain_row(
        self, position: int, *, leave_out: Iterable[int] = (), force: Mapping[int, str] | None = None
    ) -> Trace:
        """Explain a row of the table. A method does not learn from that row, or from others with its ID.

        Parameters
        ----------
        position : int
            The row's position, from 0.
        leave_out : iterable of int, optional
            The positions of other rows to keep out of training.
        force : mapping of int to str, optional
            For some steps (from 0), the attribute to test there, whatever its score.

        Returns
        -------
        Trace
        """
        return self.trace(own_row(self.table, position, leave_out), force=force)

    def explain_id(self, key: Any, *, force: Mapping[int, str] | None = None) -> Trace:
        """Explain the first row that has an ID. No row with that ID is learned from, or counted.

        Parameters
        ----------
        key : str or int
            The ID. In a database, it is looked for in all rows.
        force : mapping of int to str, optional
            As for `explain_row`.

        Returns
        -------
        Trace
        """
        return self.trace(row_with_id(self.table, str(key), None, False), force=force)

    def explain(
        self, row: Any, *, leave_out: Iterable[int] = (), force: Mapping[int, str] | None = None
    ) -> Trace:
        """Explain a new row. It is read as the table was, with its spellings and its codes for missing values.

        Parameters
        ----------
        row : dict, Series or one-row DataFrame
            The row. An attribute that it leaves out counts as missing.
        leave_out, force
            As for `explain_row`.

        Returns
        -------
        Trace
        """
        if isinstance(row, pd.DataFrame) and len(row) == 1 and ORIGIN in row.attrs and not leave_out:
            # It was read for a user's model, which must get the row as its file has it.
            return self.trace(Instance(0, second=True), row, force)
        instance = instance_of(row, self.table)
        return self.trace(replace(instance, leave_out=(*instance.leave_out, *leave_out)), force=force)

    def counterfactuals(
        self,
        row: Any,
        *,
        goal: Any = None,
        locked: Collection[str] = (),
        increase_only: Collection[str] = (),
        decrease_only: Collection[str] = (),
        within: Mapping[str, tuple[Any, Any]] = Frozen(),
        progress: Progress = unwatched,
    ) -> Counterfactuals:
        """Find the smallest changes that give a row another answer.

        Parameters
        ----------
        row : int, dict, Series or one-row DataFrame
            The position of a row of the table, or a new row.
        goal, locked, increase_only, decrease_only, within, progress
            As for `PathClassifier.counterfactuals`.

        Returns
        -------
        list of Counterfactual
        """
        limits = ChangeLimits(locked, increase_only, decrease_only, within, goal)
        return label_changes(self.predictor.model, self.explain(row), limits, progress)

    def explain_rows(
        self, rows: Any, *, ignore: Collection[str] = (), progress: Progress = unwatched
    ) -> pd.DataFrame:
        """Give each of many new rows its answer, its rule, its score and its main reasons.

        Parameters
        ----------
        rows : path, DataFrame or list of dict
            The rows. Their columns are matched with the table's by name. A column that was renamed, emptied
            or recoded raises `InputError`.
        ignore : collection of str, optional
            Attributes to go on without. They count as missing in these rows.
        progress : callable, optional
            It is called with the number of rows done, and their total.

        Returns
        -------
        DataFrame
            It has the columns of ``lazypath predict``, and the rows' positions as its index.
        """
        return self.labelled(new_rows(rows, self.table, ignore), progress=progress).frame

    def held_out(self, *, progress: Progress = unwatched) -> pd.DataFrame:
        """Give each row of the table its answer and its rule, from a method that has not seen the row.

        Your own model cannot be fitted again, so its answers are those that it gives now. With ``time``, a
        row is answered from earlier rows, so the earliest rows are not in the result.

        Parameters
        ----------
        progress : callable, optional
            It is called with the number of rows done, and their total.

        Returns
        -------
        DataFrame
            As for `explain_rows`.
        """
        return label_own_rows(drawn_at_random(self.predictor), progress).frame

    def overview(
        self,
        *,
        label: Any = None,
        group: str | None = None,
        dialect: str | None = None,
        list_rows: bool = False,
        progress: Progress = unwatched,
    ) -> OverviewResult:
        """Find the segments in which a class is common, where the predictions are wrong, and how groups differ.

        Parameters
        ----------
        label : str, optional
            The class to look for. By default it is the rarest. For an amount, it is "high" or "low".
        group : str, optional
            A column whose groups are compared. It need not be an attribute.
        dialect : str, optional
            The database that the segments' SQL is written for, as for `Trace.to_sql`.
        list_rows : bool, default=False
            Whether to name each segment's typical row, and the categories and groups of fewer than five rows.
        progress : callable, optional
            It is called with the work done, and its total.

        Returns
        -------
        Overview
            It prints as text, shows itself in a notebook, and has ``to_dict()`` and ``to_html()``.
        """
        name = None if label is None else str(label)
        written_for = dialect_for(self.table, dialect)
        found = make_overview(self.predictor, label=name, group=group, progress=progress)
        named = list_rows or bool(self._source.sample)
        return OverviewResult(**vars(replace(found, dialect=written_for, list_rows=named)))

    def diff(
        self,
        newer: "Analysis | None" = None,
        *,
        at: Any = None,
        label: Any = None,
        row: int | None = None,
        dialect: str | None = None,
        list_rows: bool = False,
        progress: Progress = unwatched,
    ) -> DiffResult:
        """Say what changed between two periods, or between two models on the same rows.

        Parameters
        ----------
        newer : Analysis, optional
            A later table, or the same rows with another model. Without it, this table is cut in time.
        at : date, str or number, optional
            Where the new period begins, in the column ``time``. By default it is the middle of the table.
        label : str, optional
            The class whose rate or score is compared, as for `overview`.
        row : int, optional
            The position of a row of the new table, whose two answers are then compared too.
        dialect : str, optional
            The database that the segments' SQL is written for, as for `Trace.to_sql`.
        list_rows : bool, default=False
            As for `overview`.
        progress : callable, optional
            It is called with the work done, and its total.

        Returns
        -------
        Diff
            It prints as text, shows itself in a notebook, and has ``to_dict()`` and ``to_html()``.
        """
        if not isinstance(newer, Analysis | None):
            raise InputError(f"Give another Analysis to compare with, and not a {type(newer).__name__}.")
        if newer and at is not None:
            raise InputError(
                "A table is cut in two with ", Option("at"), ", so there can be no second table or model."
            )
        own = drawn_at_random(self.predictor)
        old, new = paired(own, drawn_at_random(newer.predictor)) if newer else two_periods(own, at)
        named = list_rows or bool(self._source.sample and (newer or self)._source.sample)
        shown: dict[str, Any] = {"dialect": dialect_for(self.table, dialect), "list_rows": named}
        if row is not None:
            shown["row"] = diff_row(old, new, checked_position(row, len(new.table.frame)))
        found = make_diff(old, new, label=None if label is None else str(label), progress=progress)
        return DiffResult(**vars(replace(found, **shown)))

    def compare(
        self, row: Any, methods: Sequence[str | Setup] = ("hellinger", "info-gain")
    ) -> ComparisonResult:
        """Put one row's paths under several criteria or methods side by side, and find where they diverge.

        Parameters
        ----------
        row : int, dict, Series or one-row DataFrame
            The position of a row of the table, or a new row.
        methods : sequence of str
            Two to four criteria or methods. Each gets the costs of this analysis.

        Returns
        -------
        Comparison
            It has the ``traces``, shows itself in a notebook, and has ``to_dict()`` and ``to_html()``.
        """
        self.table.require_classes("Comparing criteria")
        setups, instance = setups_named(methods, self._setup.costs), self._case(row).instance
        traces = [instance.explain(MethodPredictor(self.table, each).model, self.table) for each in setups]
        both = compare_traces(setup_names(setups), traces)
        return ComparisonResult(both.names, both.traces)

    def letter(
        self,
        row: Any,
        *,
        wording: Any = None,
        allow: Collection[str] = (),
        addressee: str = "",
        **limits: Any,
    ) -> Page:
        """Write a one-page letter for the person whom a row describes.

        Parameters
        ----------
        row : int, dict, Series or one-row DataFrame
            The position of a row of the table, or a new row. The letter carries its ID.
        wording : path or dict, optional
            A wording file, or its contents: your names, units, decisions and personal attributes.
        allow : collection of str, optional
            The personal attributes, such as age, that may be given as reasons.
        addressee : str, optional
            The person's name, if no column holds it.
        **limits
            ``locked``, ``increase_only``, ``decrease_only``, ``within`` and ``goal``, as for `counterfactuals`.
            Personal attributes are locked too.

        Returns
        -------
        str
            HTML, which shows itself in a notebook.

        Raises
        ------
        InputError
            If a personal attribute that is not allowed is among the main reasons, or if one of our methods
            predicts another class than the recorded one.
        """
        instance = self._case(row).instance
        trace, cells = self.trace(instance), own_cells(self.table, instance, None) or given_cells(row)
        draft = draft_letter(
            self.table, wording_of(wording), trace, cells, ChangeLimits(**limits), allow, addressee
        )
        return self.finish(draft)

    def letters(
        self,
        rows: Any = None,
        *,
        wording: Any = None,
        allow: Collection[str] = (),
        progress: Progress = unwatched,
        **limits: Any,
    ) -> Letters:
        """Write a letter for each row that gets the class of interest.

        Parameters
        ----------
        rows : path, DataFrame or list of dict, optional
            New rows. By default they are the table's own: all of them for your model, and otherwise those that
            have no class.
        wording, allow, **limits
            As for `letter`.
        progress : callable, optional
            It is called with the number of rows done, and their total.

        Returns
        -------
        Letters
            ``written`` has each letter by its row's ID. ``withheld`` lists the rows that got none, each with its
            ``row``, its ``reference`` and the reason ``why``.
        """
        words = wording_of(wording)
        if rows is not None:
            rows = new_rows(rows, self.table).with_addressees(words)
        return flagged_letters(self.predictor, words, rows, ChangeLimits(**limits), allow, progress)

    def report(
        self, row: Any, *, what_if: bool = False, evidence: bool = False, list_rows: bool = False
    ) -> Page:
        """Write a report on one row, as one page that opens offline.

        Parameters
        ----------
        row : int, dict, Series or one-row DataFrame
            The position of a row of the table, or a new row.
        what_if : bool, default=False
            Whether to add the smallest changes that would give another answer.
        evidence : bool, default=False
            Whether to add the held-out record, resampling and every criterion's vote.
        list_rows : bool, default=False
            Whether to list other rows of the table, with their IDs, and to name the categories and groups that
            have fewer than five rows.

        Returns
        -------
        str
            HTML, which shows itself in a notebook.
        """
        changes = ChangeLimits() if what_if else None
        found = self.findings(self._case(row), changes=changes, evidence=evidence, list_rows=list_rows)
        return Page(report_html(found))

    def trace(
        self, instance: Instance, second: pd.DataFrame | None = None, force: Mapping[int, str] | None = None
    ) -> Trace:
        """Explain a row as the app and the commands name it. Every explanation goes through here.

        Parameters
        ----------
        instance : Instance
            Typed values, or a row of the table or of the second file.
        second : DataFrame, optional
            The rows of the second file, from `read_instances`.
        force : mapping of int to str, optional
            As for `explain_row`.

        Returns
        -------
        Trace
        """
        trace = instance.explain(self.predictor.model, self.table, second, force)
        return self.predictor.with_percentile(replace(trace, of_sample=bool(self._source.sample)))

    def labelled(
        self, rows: NewRows | None = None, *, held_out: bool = False, progress: Progress = unwatched
    ) -> Labelled:
        """Answer many rows, and keep the figures that sum them up. The commands use this.

        Parameters
        ----------
        rows : NewRows, optional
            By default they are the table's own, as for `letters`.
        held_out : bool, default=False
            Whether to answer all the table's own rows, as `held_out` does.
        progress : callable, optional
            It is called with the number of rows done, and their total.

        Returns
        -------
        Labelled
        """
        if rows is not None:
            return label_rows(self.predictor, rows.frame, progress)
        if held_out or not self.predictor.can_refit:
            return label_own_rows(drawn_at_random(self.predictor), progress)
        return label_unlabelled(self.predictor, progress)

    def findings(
        self,
        case: Case,
        second: pd.DataFrame | None = None,
        *,
        changes: ChangeLimits | None = None,
        evidence: bool = False,
        list_rows: bool = False,
        progress: Progress = unwatched,
    ) -> Findings:
        """Gather all that a report, a letter or an export holds. The app and the commands use this.

        Parameters
        ----------
        case : Case
            The user's choices, which include the row.
        second : DataFrame, optional
            As for `trace`.
        changes : ChangeLimits, optional
            With this, changes are searched for, within these limits and those of the case.
        evidence, list_rows : bool, default=False
            As for `report`.
        progress : callable, optional
            It is called with the work done, and its total.

        Returns
        -------
        Findings
        """
        predictor, trace = self.predictor, self.trace(case.instance, second)
        found = Findings(case, self.table, trace, list_rows)
        if changes is not None:
            limits = case.limits_in(self.table) | changes
            made = label_changes(predictor.model, trace, limits, portion(progress, 0, 1, 2), found.least_rows)
            found = replace(found, changes=made, limits=limits)
        if evidence:
            found = replace(found, checks=check(predictor.refittable(), trace, portion(progress, 1, 2, 2)))
        return found

    def draft(
        self,
        case: Case,
        second: pd.DataFrame | None = None,
        *,
        limits: ChangeLimits = NO_LIMITS,
        allow: Collection[str] = (),
    ) -> Draft:
        """Gather what a letter needs, except its changes. The commands use this.

        Parameters
        ----------
        case, second
            As for `findings`.
        limits : ChangeLimits, optional
            They add to those of the case.
        allow : collection of str, optional
            As for `letter`.

        Returns
        -------
        Draft
        """
        trace, cells = self.trace(case.instance, second), own_cells(self.table, case.instance, second)
        return draft_letter(
            self.table, case.wording, trace, cells, case.limits_in(self.table) | limits, allow
        )

    def finish(self, draft: Draft, *, progress: Progress = unwatched) -> Page:
        """Search for a draft's changes, and write its letter.

        Parameters
        ----------
        draft : Draft
            From `draft`.
        progress : callable, optional
            It is called with the number of changes tried, and their total.

        Returns
        -------
        str
            HTML.
        """
        return Page(finished_letter(self.predictor, draft, progress).to_html())

    def _case(self, row: Any) -> Case:
        return Case(
            self._source, self._setup, row if isinstance(row, Instance) else instance_of(row, self.table)
        )

    def __repr__(self) -> str:
        table = self.table
        return f"<Analysis of {table.name!r}: {table.target!r} in {table.size:,} rows, by {self.predictor.title}>"
