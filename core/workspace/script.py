"""The Python lines, and the command, that make a case's explanation again."""

import re
import shlex
from dataclasses import fields, replace
from pathlib import PurePath
from typing import Any

from lazypath.core.costs import Costs
from lazypath.core.data.reading import Table
from lazypath.core.database.connection import SAMPLE_ROWS
from lazypath.core.estimators import Setup
from lazypath.core.predictors import predictor_of

from .case import Case, Source
from .newer import newer_source
from .rows import in_whole_table
from .values import json_value

_WIDTH = 100
_BARE = re.compile(r"[\w./:=+-]+")
# Between double quotes, one of a POSIX shell, cmd and PowerShell would still act on these.
_ACTIVE = re.compile(r"""["“”„$`%!\x00-\x1f]|\\(\\|$)""")


def python_lines(case: Case, table: Table) -> str:
    """A script that ends with `trace`. It looks for the user's files by name, where it is run."""
    lines = _imports(case, table)
    if case.instance.second:
        lines.insert(1, "from lazypath.core.data.reading import read_instances")
    return "\n".join(
        [*lines, *_opening("analysis", case, table), *_explaining(case, table), "print(trace)", ""]
    )


def diff_lines(case: Case, table: Table) -> str:
    """A script that ends with the `diff` that the Changes tab shows."""
    lines, others = [*_imports(case, table), *_opening("analysis", case, table)], []
    options = {"label": None if table.amount else case.focus}
    if source := newer_source(case, table):
        lines += _opening("newer", replace(case, source=source), source.read())
        others.append(_Name("newer"))
    else:
        options["at"] = case.at
    given = {name: each for name, each in options.items() if each}
    return "\n".join([*lines, _call("diff = analysis.diff", *others, **given), "print(diff)", ""])


def _imports(case: Case, table: Table) -> list[str]:
    setup = _setup_in_use(case, table)
    return [f"from lazypath import Analysis{', Costs' if setup and setup.costs else ''}", ""]


def _opening(name: str, case: Case, table: Table) -> list[str]:
    """The lines that make an `Analysis` with this name."""
    source, setup, lines = case.source, _setup_in_use(case, table), []
    given = source.options.to_dict()
    del given["format_version"]
    given.pop("target", None)
    if source.model:
        given["model"] = source.model.name
    if setup:
        given |= _named(setup)
    if setup and setup.costs:
        lines.append(_call("costs = Costs", **_stated(setup.costs)))
        given["costs"] = _Name("costs")
    # Scores that are explained as an amount have set an outcome aside, which must be found again.
    is_own_target = table.model is None and table.target == table.predictions
    target = source.options.target if is_own_target else table.target
    data, where = _location(source, table)
    if table.database and table.database.secrets:
        lines.append("# The password is left out. Give it to the driver, as with PGPASSWORD for PostgreSQL.")
    return [*lines, _call(f"{name} = Analysis", data, target, **where, **given)]


def _location(source: Source, table: Table) -> tuple[str, dict[str, Any]]:
    """The file or the URL, and the arguments that find the table there."""
    if (database := table.database) is None:
        return file_name(source), {}
    size = None if database.sample_rows == SAMPLE_ROWS else database.sample_rows
    where = {"table": database.table, "in_place": database.in_place, "sample_rows": size}
    address = database.address if "://" in database.address else PurePath(database.address).name
    return address, {name: value for name, value in where.items() if value}


def command_line(case: Case, table: Table, workspace: str) -> str:
    """The `lazypath explain` command, for any shell. Where flags cannot say everything in words that all shells
    read alike, it opens the file `workspace`.
    """
    source, setup, instance = case.source, _setup_in_use(case, table), in_whole_table(case.instance, table)
    (data, where), lookup = _location(source, table), instance.lookup
    model, costs = ["--model", source.model.name] if source.model else [], setup and setup.costs
    own_costs = costs and not (source.sample and costs == source.sample.costs())
    no_flag_for_row = instance.second or instance.leave_out or (instance.row is None and not instance.values)
    words = [data]
    for name, value in where.items():
        words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    if lookup:
        no_flag_for_row = False
        words += ["--row", str((lookup.position or 0) + 1)] if lookup.key is None else ["--id", lookup.key]
    if instance.row is not None:
        words += ["--row", str(instance.row + 1)]
    for name, value in instance.values.items():
        words += ["--set", f"{name}={json_value(value)}"]
    for name, value in _named(setup).items() if setup else ():
        words += (
            [f"--{name}", value]
            if name in ("method", "criterion")
            else ["--option", f"{name}={json_value(value)}"]
        )
    if costs:
        words += ["--costs", source.name]
    no_flags = own_costs or no_flag_for_row or source.names or source.options.given()
    if no_flags or any(map(_ACTIVE.search, words)):
        words = [workspace]
    return " ".join(map(_quoted, ["lazypath", "explain", words[0], *model, *words[1:]]))


def _quoted(word: str) -> str:
    """Windows' cmd knows only double quotes, which every other shell takes too."""
    if _BARE.fullmatch(word):
        return word
    return shlex.quote(word) if _ACTIVE.search(word) else f'"{word}"'


def _setup_in_use(case: Case, table: Table) -> Setup | None:
    """The case keeps its method while a user's model is explained, or an amount."""
    return predictor_of(table, case.setup).setup


def _named(setup: Setup) -> dict[str, Any]:
    """The method or the criterion is always named, so that no default comes into it."""
    first = {"method": setup.method} if setup.method else {"criterion": setup.settings["criterion"]}
    return first | dict(setup.options)


def file_name(source: Source) -> str:
    """What the script calls the file. An edited table is kept as Parquet, whatever it was read from."""
    parquet = (source.data or b"").startswith(b"PAR1") and not source.name.lower().endswith(
        (".parquet", ".pq")
    )
    return f"{source.name}.parquet" if parquet else source.name


def _explaining(case: Case, table: Table) -> list[str]:
    instance = in_whole_table(case.instance, table)
    row, lookup = instance.row, instance.lookup
    if lookup and not instance.values:
        by_id = f"trace = analysis.explain_id({lookup.key!r})"
        return [f"trace = analysis.explain_row({lookup.position})" if lookup.key is None else by_id]
    if instance.second and case.second:
        ignored = {"ignore": list(case.second.options.ignore)} if case.second.options.ignore else {}
        return [
            _call("rows = read_instances", case.second.name, _Name("analysis.table"), **ignored),
            f"trace = analysis.explain(rows.iloc[[{row}]])",
        ]
    others = {"leave_out": list(instance.leave_out)} if instance.leave_out else {}
    if row is None:
        values = {name: json_value(value) for name, value in instance.values.items()}
        return [_call("trace = analysis.explain", values, **others)]
    call = _call("trace = analysis.explain_row", row, **others)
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
