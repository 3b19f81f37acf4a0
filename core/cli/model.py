"""The flag that names the user's own model."""

from pathlib import Path
from typing import Any

import click

from lazypath.core.explainer import load_model
from lazypath.core.explainer.printing import reserving_stdout

from .destinations import check_not_imported


def _loaded(context: click.Context, _: click.Parameter, name: str | None) -> Any:
    if name is None:
        return None
    context.with_resource(reserving_stdout())
    model = load_model(name)
    if isinstance(output := context.params.get("output"), Path):
        check_not_imported(output)
    return model


model_option = click.option(
    "--model",
    metavar="FILE_OR_NAME",
    callback=_loaded,
    help="Explain your own model: a joblib or booster's file, or module:attribute. Loading it runs its code.",
)
new_model_option = click.option(
    "--new-model", metavar="FILE_OR_NAME", callback=_loaded, help="The model to compare with, as for --model."
)
