"""The Python lines, and the command, that make a case's explanation again."""

import shlex
from dataclasses import fields
from typing import Any

from lazypath.core.costs import Costs
from lazypath.core.data.reading import Table
from lazypath.core.estimators import Setup

from .case import Case, Source, same_id
from .values import json_value

_WIDTH = 100


def python_lines(case: Case, table: Table) -> str:
    """A script that ends with `trace`. It looks for the user's files by name, where it is run."""
    source, setup = case.source, case.setup
    if table.explains_model:
        return "\n".join([*_own_model_lines(case, table), *_explaining(case, table), "print(trace)", ""])
    setup = setup.for_amounts if table.amount else setup
    names = ["LazyTreeRegressor" if table.amount else "make_method" if setup.method else "LazyTreeClassifier"]
    names += ["Costs"] * bool(setup.costs) + ["read_table"] * (source.sample is None)
    lines = [f"from lazypath.core import {', '.join(sorted(names))}"]
    if case.instance.second:
        lines.append("from lazypath.core.data.reading import read_instances")
    given = source.options.to_dict()
    del given["format_version"]
    if source.sample:
        lines += ["from lazypath.core.samples import SAMPLES", ""]
        lines.append(_call(f"table = SAMPLES[{source.name!r}].read", **given))
    else:
        lines += ["", _call("table = read_table", file_name(source), **{"target": table.target, **given})]
    options = dict(setup.options) | ({"unit": _Name("table.unit")} if table.amount else {})
    if setup.costs:
        lines.append(_call("costs = Costs", **_stated(setup.costs)))
        options["costs"] = _Name("costs")
    groups = "" if table.groups is None else ", groups=table.groups"
    method = [setup.method] if setup.method and not table.amount else []
    lines += [_call(f"model = {names[0]}", *method, **options), f"model.fit(table.X, table.y{groups})"]
    return "\n".join([*lines, *_explaining(case, table), "print(trace)", ""])


def _own_model_lines(case: Case, table: Table) -> list[str]:
    source = case.source
    given = {"target": table.target, **source.options.to_dict()}
    del given["format_version"]
    imports = ["from functools import partial", ""] * bool(source.model and not source.sample)
    imports += ["from lazypath.core import read_table"] * (source.sample is None)
    imports += ["from lazypath.core.data.reading import read_instances"] * case.instance.second
    loading = "load_model, read_for_model, " * bool(source.model)
    imports.append(f"from lazypath.core.explainer import {loading}table_explainer")
    imports += ["from lazypath.core.samples import SAMPLES"] * bool(source.sample)
    sample, file = f"SAMPLES[{source.name!r}].read", file_name(source)
    if source.model:
        read = _Name(sample if source.sample else f"partial(read_table, {file!r})")
        reading = _call(
            "table = read_for_model", read, _Name(f"load_model({source.model.name!r}).model"), **given
        )
    else:
        reading = (
            _call(f"table = {sample}", **given)
            if source.sample
            else _call("table = read_table", file, **given)
        )
    return [*imports, "", reading, "model = table_explainer(table)"]


def command_line(case: Case, workspace: str) -> str:
    """The `lazypath explain` command. Where flags cannot say everything, it opens the file `workspace`."""
    source, setup, instance = case.source, case.setup, case.instance
    model = ["--model", source.model.name] if source.model else []
    if model or (source.sample and source.sample.predictions):
        setup = Setup()
    elif source.sample and source.sample.amount:
        setup = setup.for_amounts
    own_costs = setup.costs and not (source.sample and setup.costs == source.sample.costs())
    no_flag_for_row = instance.second or instance.leave_out or (instance.row is None and not instance.values)
    if own_costs or no_flag_for_row or source.names or source.options.given():
        return shlex.join(["lazypath", "explain", workspace, *model])
    words = ["lazypath", "explain", file_name(source), *model]
    if instance.row is not None:
        words += ["--row", str(instance.row + 1)]
    for name, value in instance.values.items():
        words += ["--set", f"{name}={json_value(value)}"]
    if setup.method:
        words += ["--method", setup.method]
    for name, value in setup.options.items():
        words += ["--option", f"{name}={json_value(value)}"]
    return shlex.join([*words, *(["--costs", source.name] if setup.costs else [])])


def file_name(source: Source) -> str:
    """What the script calls the file. An edited table is kept as Parquet, whatever it was read from."""
    parquet = (source.data or b"").startswith(b"PAR1") and not source.name.lower().endswith(
        (".parquet", ".pq")
    )
    return source.name + ".parquet" * parquet


def _explaining(case: Case, table: Table) -> list[str]:
    instance, row = case.instance, case.instance.row
    if row is None:
        values = {name: json_value(value) for name, value in instance.values.items()}
        fewer = f"model = model.without({list(instance.leave_out)})  # left out of training: positions count from 0"
        return [*([fewer] if instance.leave_out else []), _call("trace = model.explain", values)]
    if instance.second and case.second:
        return [
            f"rows = read_instances({case.second.name!r}, table)",
            f"trace = model.explain(rows[table.X.columns].iloc[[{row}]])",
        ]
    others = sorted({*(instance.leave_out or same_id(table, row))} - {row})
    call = _call("trace = model.explain_row", row, **({"leave_out": others} if others else {}))
    return [f"{call}  # row {row + 1}, left out of training: positions count from 0"]


def _stated(costs: Costs) -> dict[str, Any]:
    parts = {each.name: getattr(costs, each.name) for each in fields(costs)}
    return {name: part for name, part in parts.items() if part != getattr(Costs(), name)}


class _Name(str):
    """A variable, written without quotes."""

    def __repr__(self) -> str:
        return str(self)


def _call(head: str, *args: Any, **keywords: Any) -> str:
    parts = [("", each) for each in args] + [
        (f"{name}=", json_value(each)) for name, each in keywords.items()
    ]
    line = f"{head}({', '.join(f'{name}{each!r}' for name, each in parts)})"
    if len(line) <= _WIDTH:
        return line
    return "\n".join([f"{head}(", *(f"    {name}{_folded(each)}," for name, each in parts), ")"])


def _folded(value: Any) -> str:
    if not isinstance(value, dict) or len(repr(value)) < _WIDTH - 20:
        return repr(value)
    return "\n".join(["{", *(f"        {key!r}: {each!r}," for key, each in value.items()), "    }"])
