"""A table that comes with a user's model, or with its stored predictions."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lazypath.core.data.reading import ReadOptions, Table
from lazypath.core.data.reading.cells import quoted_list
from lazypath.core.data.reading.roles.predictions import likely_predictions, score_names
from lazypath.core.errors import InputError

from .explainer import Explainer
from .model_output import class_codes
from .user_model import predicts_amounts

# The column that stands in for the outcome, where a file that is read for a model has none.
PREDICTION = "model's prediction"


def table_explainer(table: Table) -> Explainer:
    """For a table that has a column of predictions, or that `read_for_model` read."""
    threshold, y = table.options.threshold, table.recorded
    given = table.all_columns[table.predictions] if table.model is None else None
    if given is not None and threshold is None and table.target == table.predictions:
        given = table.y  # whose classes may have been merged or renamed

    def explainer(y: pd.Series | None, classes: Any) -> Explainer:
        options = {"threshold": threshold, "classes": classes, "groups": table.groups}
        options |= {"amount": table.amount, "unit": table.unit if table.amount else ""}
        if given is None:
            return Explainer(table.model, _with_nan(table.X), y, **options)
        return Explainer.from_predictions(table.X, given, y, **options)

    if given is not None and threshold is not None and (y is None or y.nunique() != 2):
        return explainer(None, score_names(threshold))
    found = explainer(y, None)
    names = None if y is None or table.amount else _names_of_numbers(found, y)
    return explainer(y, names) if names else found


def _with_nan(frame: pd.DataFrame) -> pd.DataFrame:
    """Missing numbers and flags as `pandas.read_csv` gives them. Many models cannot take `pandas.NA`."""
    plain = frame.copy(deep=False)
    for name, column in frame.items():
        if not isinstance(column.dtype, np.dtype) and column.dtype.kind in "iufb":
            plain[name] = column.to_numpy(object if column.dtype.kind == "b" else float, na_value=np.nan)
    return plain


def _names_of_numbers(explainer: Explainer, y: pd.Series) -> list[Any] | None:
    """The recorded classes that a model's labels 0, 1 and so on stand for. Encoders number them in sorted order."""
    recorded = np.array(sorted(y.dropna().unique().tolist()), dtype=object)
    numbered = explainer.classes_.tolist() == list(range(len(recorded)))
    if not numbered or (class_codes(recorded, explainer.classes_) >= 0).all():
        return None
    given, actual = class_codes(explainer.labels_, explainer.classes_), class_codes(y.to_numpy(), recorded)
    known = (given >= 0) & (actual >= 0)
    # Of two classes, 1 is the one of interest, whatever its place in the alphabet.
    swapped = len(recorded) == 2 and np.cov(given[known], actual[known], bias=True)[0, 1] < 0
    return recorded[:: -1 if swapped else 1].tolist()


def read_for_model(read: Callable[..., Table], model: Any, **options: Any) -> Table:
    """A table whose attributes are the columns that `model` takes. `read` takes the options of `read_table`.

    The target is the recorded outcome. If the file has none, or `target` is "", it is the model's label.
    """
    given = ReadOptions().replace(**options)
    if given.predictions:
        raise InputError("Explain either a model or a column of predictions, and not both.")
    without_outcome = given.target in ("", PREDICTION)
    given = given.predicting(None) if without_outcome else given
    amount = options.get("amount") or (predicts_amounts(model) and given.threshold is None)
    given = given.replace(amount=bool(amount))
    # The model knows values as the file spells them.
    table = read(**given.replace(merge_spellings=False, predictions="").given())
    names = _model_columns(model, table, given, without_outcome)
    without_outcome |= table.target in names or (not given.target and table.options.cut_target is not None)
    kept = [*names, *([] if without_outcome else [table.target])]
    unused = (name for name in table.all_columns if name not in kept and name != PREDICTION)
    # What was guessed about the roles of columns no longer holds.
    overruled = {"keep", "predictions", *(("target", "cut_target") if without_outcome else ())}
    table = replace(
        table,
        frame=table.all_columns[names].assign(**{} if without_outcome else {table.target: table.y}),
        set_aside=dict.fromkeys(unused, "the model does not take it"),
        findings=tuple(each for each in table.findings if not overruled & each.options),
        options=table.options.replace(predictions=None),
        leaks={},
        model=model,
    )
    if not without_outcome:
        return table
    labels = Explainer(model, _with_nan(table.frame), threshold=given.threshold, amount=given.amount).labels_
    column = {PREDICTION: pd.Series(labels).astype("category" if labels.dtype.kind in "OU" else labels.dtype)}
    return replace(
        table,
        frame=table.frame.assign(**column),
        all_columns=table.all_columns.assign(**column),
        target=PREDICTION,
        predictions=PREDICTION,
        options=table.options.predicting(PREDICTION, amount=given.amount),
        doubt="",
    )


def _model_columns(model: Any, table: Table, given: ReadOptions, without_outcome: bool) -> list[str]:
    """Those that the model was fitted on, if it says so, in its order. Otherwise the table's attributes."""
    owner, columns = getattr(model, "__self__", model), table.all_columns
    declared = [str(name) for name in getattr(owner, "feature_names_in_", ())]
    # LightGBM writes _ for a space, and makes up names for the columns of an array.
    if declared and declared != [f"Column_{place}" for place in range(len(declared))]:
        known = {name.replace(" ", "_"): name for name in columns} | {name: name for name in columns}
        if absent := [name for name in declared if name not in known]:
            raise InputError(f"The model takes {quoted_list(absent)}, which the table does not have.")
        return [known[name] for name in declared]
    outputs = {PREDICTION, *likely_predictions(columns)} - {*given.keep}
    names = [name for name in columns if name in table.frame and name not in outputs]
    if without_outcome or (not given.target and getattr(owner, "n_features_in_", None) == len(names)):
        return names
    return [name for name in names if name != table.target]
