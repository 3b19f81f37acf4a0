"""The flag that names the user's own model."""

from pathlib import Path
from typing import Any

import click

from lazypath.core.data.reading import Table
from lazypath.core.errors import InputError
from lazypath.core.estimators import Setup
from lazypath.core.explainer import load_model

from .destinations import check_not_imported


def _loaded(context: click.Context, _: click.Parameter, name: str | None) -> Any:
    if name is None:
        return None
    model = load_model(name)
    if isinstance(output := context.params.get("output"), Path):
        check_not_imported(output)
    return model


model_option = click.option(
    "--model",
    metavar="FILE_OR_NAME",
    callback=_loaded,
    help="Explain your own model: a joblib file, or module:attribute. Loading it runs its code.",
)


def check_unused_flags(setup: Setup, table: Table) -> Setup:
    """Refuse a choice that would have no effect. Returns the setup that applies to this table."""
    if table.explains_model and setup != Setup():
        raise InputError(
            "The labels come from your model here, so a method, its options and costs do not apply."
            + " To use them, add --predictions ''." * (table.model is None)
        )
    if table.amount and not table.explains_model:
        if setup.costs:
            table.require_classes("--costs")
        if setup.method not in (None, "guided") or "criterion" in setup.options:
            table.require_classes(setup.short_title)
        # Without --method, the options are the guided walk's.
        setup = Setup("guided", setup.options)
    if not table.explains_model and table.options.threshold is not None:
        raise InputError("--threshold is for a model's scores, so it needs --predictions or --model.")
    return setup
