"""Explanations of a user's own model, or of its stored predictions."""

import copy
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from lazypath.core.algorithms.counterfactuals import ChangeLimits, Counterfactuals, Sweep
from lazypath.core.algorithms.counterfactuals.search import MOST_TRIED
from lazypath.core.algorithms.guided.amounts import with_unit
from lazypath.core.algorithms.guided.fidelity import rule_finder
from lazypath.core.algorithms.lazy import Model, Outcomes
from lazypath.core.base import PathModel
from lazypath.core.base.inputs import as_frame, as_labels
from lazypath.core.base.options import Constraint, number, whole
from lazypath.core.base.risk import cut_option
from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.dataset import Dataset, Rows, amount_dataset, labelled_dataset
from lazypath.core.data.decoding import FrameDecoder, RealRows
from lazypath.core.data.labels import class_codes
from lazypath.core.errors import InputError, TableWarning
from lazypath.core.progress import Progress, unwatched
from lazypath.core.trace import Trace

from .boosters import user_model
from .calling import ModelCaller, ModelFailed, first_call
from .checks import check_pairing, unsteadiness
from .explained_model import ExplainedModel, RealValues, UnknownLabel, real_support
from .meaning import Meaning
from .model_output import AMOUNTS, OutputFormat, as_output
from .recorded import Recorded
from .scores import ModelScores
from .sources import NO_MODEL, CalledModel, Stored, StoredPredictions

_OPTIONS = ("threshold", "max_depth", "min_support", "min_agreement", "random_state")


class Explainer(PathModel):
    """Explain the labels of your own model with short rules.

    The label is always the model's. The guided walk looks for a large group of rows to which the model gives
    the same label. A third of the rows play no part in that, and measure how often the model follows the rule:
    see ``Trace.fidelity``. An explainer has the methods of `PathClassifier`, and they all ask your model.

    For a regressor, ``Trace.amount`` is the model's own number, and the rule describes rows for which it
    predicts similar numbers.

    Parameters
    ----------
    model : estimator or callable
        A fitted estimator or pipeline, a booster of LightGBM, XGBoost or CatBoost, or a function from a frame to
        labels, scores, probabilities or amounts. It gets batches of rows with the columns and dtypes of `X`, and
        an index from 0. If it names its columns, it gets those, in its own order. It gets arrays if `X` is one,
        or if it was fitted on one.
    X : DataFrame, array or list of dict
        Rows like those that the model is used on, as a pandas or Polars frame. They may hold text and missing
        values.
    y : array-like, optional
        The recorded class of each row. With it, a trace also says how often the model was right.
    pos_label : object, optional
        The class of interest. It is evident for 0 and 1, for False and True, as the second of `classes`, and
        for scores that clearly follow `y`. Otherwise a `threshold` needs it.
    threshold : float, optional
        A score of at least this gives `pos_label`. The default is 0.5 for probabilities, and an estimator's own
        ``predict``.
    top : float, optional
        In place of `threshold`, the fraction of the rows of `X` to flag, such as 0.05. That fixes a threshold.
        Rows that tie with the last of them are flagged too.
    classes : sequence, optional
        Names for the model's classes: for its columns of probabilities, for its labels 0, 1 and so on, or for
        low and high scores. By default they take the classes of `y` with which they clearly agree, or else they
        stay numbers.
    amount : bool, optional
        Whether the model predicts an amount. By default it does if it is a regressor, or if it gives numbers
        that are neither classes nor probabilities.
    unit : str, default=""
        How an amount is written, as in `LazyTreeRegressor`.
    groups : array-like, optional
        Equal for rows that are not independent. Rows of one group never both choose and check a rule.
    max_depth : int or None, default=5
        The most tests on a path. None sets no limit.
    min_support : int, optional
        The fewest real rows that may choose a rule. The default is 2 if the model can be called, because synthetic
        rows then help, and otherwise 10, or fewer on a table of under 200 rows.
    min_agreement : float, default=0.96
        The walk stops when the model gives the label to this fraction of the rows that meet the rule.
    random_state : int, RandomState or None, default=0
        The seed for the rows that check a rule, and for synthetic rows.

    Attributes
    ----------
    classes_ : ndarray
        The model's classes, sorted. A model of amounts does not have this attribute.
    pos_label_ : object or None
        The class of interest, if it was given or is evident.
    labels_ : ndarray
        The model's label for each row of `X`. It is None where a stored prediction is missing.

    Raises
    ------
    InputError
        If the model fails, or returns something that is not labels, scores or probabilities.

    Examples
    --------
    >>> from lazypath import Explainer
    >>> X = [{"age": age, "city": city} for age in range(20, 80) for city in "ABC"]
    >>> def model(rows):
    ...     return ((rows["age"] > 50) & (rows["city"] == "A")).map({True: "yes", False: "no"})
    >>> Explainer(model, X).explain({"age": 72, "city": "A"})
    Trace(label='yes', rule='city = A and age > 50', stop='agreement')
    """

    _title = "Your model"
    _model: ExplainedModel
    _constraints: ClassVar[dict[str, Constraint]] = {
        **PathModel._constraints,
        "threshold": number(-1e300, np.inf, None),
        "max_depth": whole(0, None),
        "min_support": whole(1, None),
        "min_agreement": number(0, 1),
    }
    costs = None

    def __init__(
        self,
        model: Any,
        X: Any,
        y: Any = None,
        *,
        pos_label: Any = None,
        threshold: float | None = None,
        top: float | None = None,
        classes: Sequence[Any] | None = None,
        amount: bool | None = None,
        unit: str = "",
        groups: Any = None,
        max_depth: int | None = 5,
        min_support: int | None = None,
        min_agreement: float = 0.96,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.model, self.pos_label, self.threshold, self.top = model, pos_label, threshold, top
        self.classes = None if classes is None else list(classes)
        self.max_depth, self.min_support, self.min_agreement = max_depth, min_support, min_agreement
        self.amount, self.unit, self.random_state = amount, unit, random_state
        self.fit(X, y, groups)

    @classmethod
    def from_predictions(cls, X: Any, predictions: Any, y: Any = None, **options: Any) -> Self:
        """Explain predictions that are already made, when there is no model to call.

        Only the rows of `X` can be explained, and there are no counterfactuals.

        Parameters
        ----------
        X : DataFrame, array or list of dict
            The rows, without the column of predictions.
        predictions : array-like of shape (n_rows,) or (n_rows, n_classes)
            For each row, a label, a score, or a probability for each class. A row without one is not used.
        y : array-like, optional
            The recorded class of each row.
        **options
            The options of `Explainer`, such as ``threshold``.

        Returns
        -------
        Explainer

        Examples
        --------
        >>> from lazypath import Explainer
        >>> X = [{"age": age} for age in range(20, 80)]
        >>> scores = [row["age"] / 100 for row in X]
        >>> Explainer.from_predictions(X, scores, threshold=0.41, classes=["low", "high"]).explain_row(50)
        Trace(label='high', rule='age > 40', stop='agreement')
        """
        return cls(Stored(predictions), X, y, **options)

    def fit(self, X: Any, y: Any = None, groups: Any = None, **fit_params: Any) -> Self:
        """Take other rows to describe the model with. The model itself is never changed.

        Parameters
        ----------
        X, y, groups
            As for `Explainer`.
        **fit_params
            None are supported.

        Returns
        -------
        self

        Examples
        --------
        >>> from lazypath import Explainer
        >>> explainer = Explainer(lambda rows: rows["age"] > 50, [{"age": 20}, {"age": 60}])
        >>> explainer.fit([{"age": 70}]).labels_.tolist()
        [True]
        """
        self._check_options(self._options())
        cut = cut_option(self.threshold, self.top)
        self._frame, like = self._model_input(X)
        self._y, rows = None if y is None else as_labels(y), len(self._frame)
        if self._frame.empty:
            raise InputError("X needs at least one row and one column.")
        if self._y is not None and len(self._y) != rows:
            raise InputError(f"X has {rows:,} rows but y has {len(self._y):,}.")
        stored = self.model.predictions if isinstance(self.model, Stored) else None
        for name, values in (("y", y), ("predictions", stored), ("groups", groups)):
            check_pairing(X, name, values)
        self._caller: ModelCaller | None = None
        if isinstance(self.model, Stored):
            output = as_output(stored, rows, "The predictions are")
        else:
            self._caller, output = first_call(user_model(self.model), self._frame, like, cut)
        self._format: OutputFormat = self._meaning().format_of(
            output, lambda: self._caller.probabilities(self._frame) if self._caller else None
        )
        self._output, given = output.values, self._format.read(output.values)
        self.labels_, self.pos_label_ = given.labels, self._format.pos_label
        self._recorded = Recorded.beside(self._y, self.labels_, self._format)
        return self._fit(X, pd.Series(given.codes), groups, fit_params)

    def _model_input(self, X: Any) -> tuple[pd.DataFrame, Any]:
        """The rows with the values that the model takes, and an example of the kind of table that it takes."""
        return as_frame(X).copy(deep=False), X

    def _meaning(self) -> Meaning:
        is_regressor = bool(self._caller and self._caller.model.amount)
        return Meaning(
            self._y, self.classes, self.pos_label, self.threshold, self.amount, is_regressor, top=self.top
        )

    def _options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _OPTIONS}

    @property
    def can_call(self) -> bool:
        """Whether there is a model to call. It is False for stored predictions."""
        return self._caller is not None

    @property
    def can_judge(self) -> bool:
        """Whether the model's answers can be compared with `y`: they have the same classes, or the same scale."""
        return self._recorded.y is not None

    @property
    def gives_probabilities(self) -> bool:
        """Whether the model does. If not, `predict_proba` gives the rates of its labels under each row's rule."""
        return self._model.source.of_rows(np.arange(1)).probabilities is not None

    @property
    def predicts_amounts(self) -> bool:
        """Whether the model's answers are amounts. If so, `labels_` holds them, and there are no classes."""
        return self._format == AMOUNTS

    def predict(self, X: Any) -> np.ndarray:
        """Give the model's own label or amount for each row.

        Parameters
        ----------
        X : DataFrame, array or list of dict
            The rows. With stored predictions, they must be rows of the table.

        Returns
        -------
        ndarray of shape (n_rows,)

        Examples
        --------
        >>> from lazypath import Explainer
        >>> explainer = Explainer(lambda rows: rows["age"] > 50, [{"age": 20}, {"age": 60}])
        >>> explainer.predict([{"age": 70}]).tolist()
        [True]
        """
        return self._model.source.predictions(self._instances(X)).labels

    def predict_proba(self, X: Any) -> Floats:
        """Give the model's own probabilities, or if it has none, the rates of its labels under each row's rule.

        Parameters
        ----------
        X : DataFrame, array or list of dict
            The rows, as for `predict`.

        Returns
        -------
        ndarray of shape (n_rows, n_classes)
            The columns are in the order of `classes_`.

        Raises
        ------
        InputError
            If the model predicts amounts.

        Examples
        --------
        >>> from lazypath import Explainer
        >>> explainer = Explainer(lambda rows: rows["age"] / 100, [{"age": 20}, {"age": 60}])
        >>> explainer.predict_proba([{"age": 75}]).tolist()
        [[0.25, 0.75]]
        """
        if self.predicts_amounts:
            raise InputError("The model predicts amounts, so there are no probabilities.")
        given = self._model.source.predictions(self._instances(X)).probabilities
        return self.outcomes(X).probabilities if given is None else given

    def row_outcomes(self, positions: Iterable[int], *, with_paths: bool = False) -> Outcomes:
        """Find the rules of many rows of `X`. Unlike `explain_row`, this leaves no row out.

        Parameters
        ----------
        positions : iterable of int
            The rows' positions (from 0).
        with_paths : bool, default=False
            Whether to keep the conditions of each path.

        Returns
        -------
        Outcomes

        Examples
        --------
        >>> from lazypath import Explainer
        >>> explainer = Explainer(lambda rows: rows["age"] > 50, [{"age": age} for age in range(20, 80)])
        >>> explainer.row_outcomes([0, 59]).depth.tolist()
        [1.0, 1.0]
        """
        at = np.fromiter(map(self._checked, positions), np.intp)
        return replace(self._model, positions=at).outcomes(self._rows.pick(at), with_paths)

    def explain_row(
        self, position: int, *, leave_out: Iterable[int] = (), force: Mapping[int, str] | None = None
    ) -> Trace:
        at = np.array([self._checked(position)])
        instance = self._called.decoder.real(at) if self.can_call else self._rows.pick(at)
        other = copy.copy(self.without([*self._group_of(position), *leave_out]))
        other._model = replace(other._model, positions=at)
        return replace(
            other._explain(instance, force or {}), recorded=self._recorded.name(position, self._table)
        )

    def without(self, positions: Iterable[int]) -> Self:
        other, left_out = copy.copy(self), [*map(self._checked, positions)]
        other._left_out = tuple(sorted({*self._left_out, *left_out}))
        kept = np.isin(self._table.positions, other._left_out, invert=True)
        other._model = replace(self._model, finder=self._model.finder.without(kept))
        # Values that are asked about without a row were edited from that row.
        is_edited = left_out and self.can_call
        return other._around(self._called.decoder.real(np.array(left_out[:1]))) if is_edited else other

    def sweep(self, row: Any, attribute: str, *, progress: Progress = unwatched) -> Sweep:
        return super(Explainer, self._around(self._instance(row))).sweep(row, attribute, progress=progress)

    @property
    def _called(self) -> CalledModel:
        if not isinstance(source := self._model.source, CalledModel):
            raise InputError(f"{NO_MODEL}, so the label of a changed row cannot be known.")
        return source

    def _around(self, instance: Rows) -> Self:
        """A copy for rows that are made by changing this one, as `CalledModel.around` describes."""
        other = copy.copy(self)
        other._model = replace(self._model, source=self._called.around(instance))
        return other

    def _instance(self, row: Any) -> Rows:
        instance = super()._instance(as_frame(row) if hasattr(row, "to_pandas") else row)
        real = row.real if isinstance(row, RealValues) and self.can_call else None
        if real is None or not real.own.columns.equals(self._frame.columns):
            return instance
        return RealRows.of(instance, self._called.around(real).decoder.decode(instance))

    def _adopt(self, data: Dataset, model: Model) -> None:
        super()._adopt(data, model)
        if data.amounts is None:
            self.classes_ = data.classes

    def _judge(self, instances: Rows) -> Outcomes:
        return self._model.answers(instances)

    def _search(
        self, instance: Rows, limits: ChangeLimits, progress: Progress, min_rows: int
    ) -> Counterfactuals:
        try:
            return super(Explainer, self._around(instance))._search(instance, limits, progress, min_rows)
        except UnknownLabel as fault:
            return self._knowing(fault.label)._search(instance, limits, progress, min_rows)
        except ModelFailed as fault:
            self._judge(instance)  # If it fails on the row itself, that is an error.
            cause = str(fault).rstrip(".")
            return Counterfactuals(
                omitted=(f"The model could not answer changed rows, so none was checked. {cause}.",)
            )

    def _search_budget(self, start: Outcomes) -> int:
        """A call to the model takes no longer for a larger table."""
        return MOST_TRIED

    def _dataset(self, frame: pd.DataFrame, y: pd.Series) -> tuple[Dataset, Rows, Ints]:
        columns = (self._recorded.y, getattr(self.model, "predictions", None))
        names = (getattr(each, "name", None) for each in columns)
        target = next((str(name) for name in names if name is not None), "prediction")
        if self.predicts_amounts:
            data, rest, positions = amount_dataset(frame, self.labels_, target)
        else:
            data, rest, positions = labelled_dataset(frame, y.to_numpy(), self._format.classes, target)
        if (caller := self._caller) and (
            caution := unsteadiness(self._output, lambda rows: caller.output(self._frame.iloc[rows]).values)
        ):
            data = replace(data, cautions=(*data.cautions, caution))
        for caution in filter(None, (*data.cautions, self._recorded.why_not)):
            warnings.warn(TableWarning(caution), stacklevel=3)
        self._rows = data.instances(frame) if len(rest) else data
        return data, rest, positions

    def _learn(self, data: Dataset) -> Model:
        source: CalledModel | StoredPredictions = (
            CalledModel(self._caller, self._format, FrameDecoder(self._frame, self._rows))
            if self._caller
            else StoredPredictions(self._format.read(self._output), self._format, self._rows)
        )
        synthetic = (
            source.synthetic_codes if isinstance(source, CalledModel) and not self.predicts_amounts else None
        )
        finder = rule_finder(
            data,
            synthetic,
            self._recorded.of_rows(data),
            min_support=self.min_support or (2 if synthetic else real_support(len(data))),
            min_agreement=self.min_agreement,
            max_depth=self.max_depth,
            seed=self._seed,
        )
        return ExplainedModel(source, finder, ModelScores(source, data, self._seed, self.top))

    def _explain(self, instance: Rows, force: Mapping[int, str]) -> Trace:
        try:
            trace = super()._explain(instance, force)
        except UnknownLabel as fault:
            return self._knowing(fault.label)._explain(instance, force)
        trace = with_unit(trace, self.unit) if self.predicts_amounts else trace
        if isinstance(instance, RealRows):
            trace = replace(trace, instance=RealValues.of(trace.instance, instance))
        notes = (*trace.notes, *self._format.notes(), str(self._recorded.why_not))
        return replace(trace, notes=tuple(filter(None, notes)))

    def _knowing(self, label: Any) -> Self:
        """A copy with one more class."""
        other = copy.copy(self)
        other._format = self._format.knowing(label)
        classes = other._format.classes
        other._table = replace(
            self._table, classes=classes, y=class_codes(self.classes_, classes)[self._table.y]
        )
        other._adopt(other._table, other._learn(other._table))
        return other.without(())

    def __repr__(self) -> str:
        model = getattr(self.model, "__name__", type(self.model).__name__) if self.can_call else "predictions"
        answers = "amounts" if self.predicts_amounts else f"classes {self.classes_.tolist()}"
        return f"<Explainer of {model}: {len(self.labels_):,} rows, {answers}>"
