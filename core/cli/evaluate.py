"""`lazypath evaluate`."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from lazypath.core.costs import Costs
from lazypath.core.criteria import CRITERIA
from lazypath.core.data.export import to_csv_bytes
from lazypath.core.data.names import distinct_names
from lazypath.core.data.reading import ReadOptions
from lazypath.core.data.reading.formats.source import TABLE_ENDINGS, tables_in, visible_in
from lazypath.core.errors import InputError, Option
from lazypath.core.estimators import METHODS, Setup
from lazypath.core.evaluation import BASELINES, METRICS, Evaluation
from lazypath.core.evaluation.folds import SCHEMES
from lazypath.core.evaluation.keel import GROUPS, load_keel
from lazypath.core.evaluation.run import DEFAULT_METHODS, plan
from lazypath.core.report.common.escape import terminal
from lazypath.core.report.common.numbers import listed
from lazypath.core.report.evaluation.diagram import critical_difference_svg
from lazypath.core.report.evaluation.latex import results_latex
from lazypath.core.report.evaluation.text import evaluation_text

from .folds import Runner, runner_options
from .method import tuning_options
from .output import as_json, output_options, write
from .reading import open_table, reading_options

_KEEL = "keel:"


@click.command()
@click.argument("data", nargs=-1, required=True)
@click.option(
    "--method",
    "names",
    metavar="NAME",
    multiple=True,
    help=f"A method ({', '.join(METHODS)}), a criterion, or a baseline ({', '.join(BASELINES)}). Repeatable. "
    f"Unset: {', '.join(DEFAULT_METHODS)}.",
)
@tuning_options
@click.option("--folds", type=click.Choice(list(SCHEMES)), default="10", help="Stratified folds (10).")
@click.option("--seed", type=int, default=0, metavar="N", help="The seed of the folds (0).")
@click.option(
    "--metric",
    type=click.Choice(list(METRICS)),
    metavar="NAME",
    default="auc",
    help=f"What ranks the methods (auc): {', '.join(METRICS)}.",
)
@runner_options
@output_options("text", "json", "csv", "zip", "tex", "svg")
@reading_options
def evaluate(
    data: tuple[str, ...],
    names: tuple[str, ...],
    options: dict[str, Any],
    costs: Costs | None,
    folds: str,
    seed: int,
    metric: str,
    runner: Runner,
    form: str,
    output: Path | None,
    reading: ReadOptions,
) -> None:
    """Cross-validate methods on one or more tables.

    DATA is a file, a folder of tables, the name of a sample, or KEEL's sets as keel:NAME, keel:low or
    keel:high. An option such as --bins goes to every method that has it. The tex format writes LaTeX tables,
    and svg draws a critical-difference diagram.
    """
    if form == "zip" and output is None:
        raise InputError("A ZIP file needs a name: add ", Option("output"), " FILE.zip.")
    if (reading.top or reading.threshold is not None) and not reading.predictions:
        raise InputError(
            "This command compares methods by their own labels, so leave out ",
            Option("top" if reading.top else "threshold"),
            ". To see what it catches, use `lazypath predict --held-out`.",
        )
    methods = _methods(names, options)
    read = [each for name in data for each in _tables(name, reading)]
    tables = dict(zip(distinct_names(name for name, _ in read), (table for _, table in read), strict=True))
    if form == "svg" and min(len(tables), len(methods)) < 2:
        raise InputError("A critical-difference diagram needs at least two methods and two tables.")
    planned = plan(tables, methods, folds=folds, seed=seed, costs=costs)
    for caution in planned.cautions:
        warnings.warn(caution, stacklevel=1)
    with runner.folds() as (finished, report):
        evaluation = planned.run(runner.workers, finished, report)
    write(_result(evaluation, metric, form), output)


def _tables(name: str, reading: ReadOptions) -> Iterator[tuple[str, Any]]:
    if name.startswith(_KEEL):
        asked = name.removeprefix(_KEEL)
        yield from ((each, load_keel(each)) for each in GROUPS.get(asked, [asked]))
    elif Path(name).is_dir():
        for path in _files(Path(name)):
            click.echo(f"Reading {terminal(path.name)}", err=True)
            try:
                yield path.name, open_table(str(path), reading)
            except InputError as error:
                raise InputError(f"{path.name}: ", error) from None
    else:
        table = open_table(name, reading)
        yield table.name if table.database else Path(name).name, table


def _files(folder: Path) -> list[Path]:
    if not (tables := tables_in(folder)):
        raise InputError(f"The folder '{folder}' holds no table ({', '.join(sorted(TABLE_ENDINGS))}).")
    if skipped := [path.name for path in visible_in(folder) if path not in tables]:
        click.echo(f"Note: Skipped what is not a table by its ending: {terminal(listed(skipped))}.", err=True)
    return tables


def _methods(names: tuple[str, ...], options: dict[str, Any]) -> list[Any]:
    if not names and "criterion" in options:
        return [Setup(None, options)]
    methods: list[Any] = []
    unused = dict(options)
    for name in names or DEFAULT_METHODS:
        setup = Setup.named(name) if name in METHODS or name in CRITERIA else None
        own = {key: value for key, value in options.items() if setup and key in setup.settings}
        methods.append(Setup(setup.method, {**setup.options, **own}) if setup and own else name)
        unused = {key: value for key, value in unused.items() if key not in own}
    if unused:
        raise InputError(f"None of these methods has the option '{next(iter(unused))}'.")
    return methods


def _result(evaluation: Evaluation, metric: str, form: str) -> Any:
    if form == "text":
        return evaluation_text(evaluation, metric)
    if form == "json":
        return as_json(evaluation.to_dict(metric))
    if form == "tex":
        return results_latex(evaluation, metric=metric)
    if form == "svg":
        return critical_difference_svg(evaluation, metric=metric)
    if form == "csv":
        return to_csv_bytes(evaluation.summary)
    from lazypath.core.report.evaluation.files import evaluation_zip

    return evaluation_zip(evaluation, metric)
