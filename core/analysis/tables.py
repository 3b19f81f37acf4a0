"""The table of an `Analysis`, from what Python users hand to it: data in any form, with their own model."""

import os
import warnings
from collections.abc import Mapping
from functools import partial
from typing import Any

from lazypath.core.data.reading import ReadOptions, Table
from lazypath.core.database import Database, is_database, open_database
from lazypath.core.errors import TableWarning
from lazypath.core.explainer import NamedModel, load_model, read_for_model
from lazypath.core.predictors import MethodPredictor, Predictor
from lazypath.core.samples import find_table, sample_named
from lazypath.core.workspace import Source


def open_table(
    data: Any, model: Any, given: dict[str, Any], where: Mapping[str, Any]
) -> tuple[Source, Table]:
    """The source only names the table, for a report to cite. `given` holds reading options, and `where` the
    arguments of `open_database`.
    """
    if any(where.values()) or is_database(data):
        data = open_database(data, **where, reading=ReadOptions().replace(**given))
    if isinstance(model, str | os.PathLike):
        model = load_model(os.fspath(model))
    elif model is not None:
        model = _named(model)
    if isinstance(data, Table):
        if model is None and data.options.replace(**given) == data.options:
            return Source(data.name, b""), data
        read, options = partial(find_table, data.raw.file), data.raw.given
        if data.database:
            read = partial(data.database.read, keep_rare=model is None and data.model is None)
        if data.model is not None:
            model = model or _named(data.model)
            options = options.replace(target=data.target, amount=False)
        if given.get("target", data.target) != data.target:
            options = options.predicting(given["target"])
        if model is not None:
            options = options.replace(predictions=None)
        given = options.given() | given
    elif isinstance(data, Database):
        read = partial(data.read, keep_rare=model is None)
    else:
        read = partial(find_table, data)
    table = read(**given) if model is None else read_for_model(read, model.model, **given)
    for caution in (*(finding.message for finding in table.warnings), *table.leaks.values()):
        warnings.warn(caution, TableWarning, stacklevel=3)
    name, contents = (data, None) if sample_named(data) else (table.name, b"")
    return Source(name, contents, options=ReadOptions().replace(**given), model=model), table


def drawn_at_random(predictor: Predictor) -> Predictor:
    """For work that states a sample's own rates. It warns of the sample, and drops the extra rows of a rare class."""
    table = predictor.table
    if table.population is None:
        return predictor
    if table.population.rare_classes:
        table = table.database.read(keep_rare=False, **table.raw.given.given())
        predictor = MethodPredictor(table, predictor.refittable().setup)
    warnings.warn(f"This rests on {table.population.about}.", TableWarning, stacklevel=3)
    return predictor


def _named(model: Any) -> NamedModel:
    return NamedModel(getattr(model, "__name__", type(model).__name__), model)
