"""A case on a sample as a URL's parameters. They name a sample, never a file, so a link opens no path."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from lazypath.core.algorithms.counterfactuals import ChangeLimits
from lazypath.core.costs import Costs, costs_from_dict, costs_to_dict
from lazypath.core.data.reading import ReadOptions
from lazypath.core.errors import InputError, no_such_row, unknown
from lazypath.core.estimators import METHODS, Setup
from lazypath.core.samples import SAMPLES, Sample
from lazypath.core.trace.serialization import checked

from .case import Case, Instance, Source
from .letter_wording import LetterWording
from .values import MISSHAPEN, json_value

FORMAT_VERSION = 2
_VALUE = "is."
_OPTIONS = {name for method in (None, *METHODS) for name in Setup(method).settings}
_CHOICES = {"row", "leave_out", "method", "costs", "read", *_OPTIONS}


def to_query(case: Case) -> dict[str, str]:
    """Empty where the table or the row comes from an upload. Rows and steps count from 1."""
    sample, instance, setup = case.source.sample, case.instance, case.setup
    if sample is None or instance.second:
        return {}
    rivals = (
        {"method": each.method, "options": dict(each.options), "costs": _costs_text(each.costs, sample)}
        for each in case.rivals
    )
    params = {
        "sample": sample.name,
        # Only a link that needs the second version names it, so that the usual link stays short.
        "v": FORMAT_VERSION if case.limits.within or case.limits.goal is not None else None,
        "row": "new" if instance.row is None else str(instance.row + 1),
        **{_VALUE + name: _text(value) for name, value in instance.values.items()},
        "leave_out": "-".join(str(row + 1) for row in instance.leave_out),
        "method": setup.method,
        **{name: _text(value) for name, value in setup.options.items()},
        "costs": _costs_text(setup.costs, sample),
        "read": case.source.options.given() and _text(case.source.options.to_dict()),
        "focus": case.focus,
        "group": case.group,
        "against": case.against,
        "at": case.at,
        "new_predictions": case.new_predictions,
        "limits": case.limits and _text(case.limits.to_dict()),
        "wording": case.wording and _text(case.wording.to_dict()),
        "step": case.step and str(case.step + 1),
        "rivals": case.rivals and _text([{k: v for k, v in each.items() if v} for each in rivals]),
    }
    return {name: str(text) for name, text in params.items() if text}


def from_query(params: Mapping[str, str]) -> Case | None:
    """None if no sample is named. Parameters that are not about the case are left to others."""
    if "sample" not in params:
        return None
    try:
        return _case(params)
    except InputError as fault:
        raise InputError("This link is out of date or incomplete. ", fault) from fault
    except MISSHAPEN as fault:
        raise InputError("This link is damaged, perhaps cut short when it was copied.") from fault


def _case(params: Mapping[str, str]) -> Case:
    if params.get("v", "1") not in ("1", str(FORMAT_VERSION)):
        raise InputError("It was made by a newer Lazypath. Upgrade Lazypath to open it.")
    source = Source(params["sample"], options=ReadOptions.from_dict(json.loads(params.get("read", "{}"))))
    sample = SAMPLES[source.name]
    rivals = tuple(
        Setup(each.get("method"), each.get("options", {}), _costs(each.get("costs"), sample))
        for each in checked(json.loads(params.get("rivals", "[]")), list)
    )
    values = {key.removeprefix(_VALUE): _value(params[key]) for key in params if key.startswith(_VALUE)}
    case = Case.suggested(sample.name)
    if values or _CHOICES.intersection(params):
        options = {name: _value(params[name]) for name in _OPTIONS.intersection(params)}
        setup = Setup(params.get("method"), options, _costs(params.get("costs"), sample))
        chosen = values or "row" in params
        case = Case(source, setup, _instance(params, values, source) if chosen else case.instance)
    return replace(
        case,
        step=_place(params.get("step", "1"), "step"),
        rivals=rivals,
        focus=params.get("focus"),
        group=params.get("group"),
        against=params.get("against"),
        at=params.get("at"),
        new_predictions=params.get("new_predictions"),
        limits=ChangeLimits.from_dict(json.loads(params.get("limits", "{}"))),
        wording=LetterWording.from_dict(json.loads(params.get("wording", "{}"))),
    )


def _instance(params: Mapping[str, str], values: dict[str, Any], source: Source) -> Instance:
    table = source.read()
    typed = params.get("row", "new") == "new"
    row = None if typed else _place(params["row"], "row")
    others = [_place(text, "row") for text in params.get("leave_out", "").split("-") if text]
    if (last := max([row or 0, *others])) >= len(table.frame):
        raise no_such_row(last + 1, len(table.frame))
    for name in values if typed else ():
        if name not in table.X:
            raise unknown("attribute", name, table.X.columns)
    return Instance(row, tuple(others), values if typed else {})


def _place(text: str, what: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise InputError(f"A {what} is a whole number from 1, not '{text}'.")
    return int(text) - 1


def _text(value: Any) -> str:
    """Text stays bare, unless it would come back as a number or a flag."""
    value = json_value(value)
    if isinstance(value, str) and _value(value) == value:
        return value
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _value(text: str) -> Any:
    try:
        value = json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return text
    return text if isinstance(value, list | dict) else value


def _costs_text(costs: Costs | None, sample: Sample) -> str | None:
    if not costs:
        return None
    return "sample" if costs == sample.costs() else _text(costs_to_dict(costs))


def _costs(text: str | None, sample: Sample) -> Costs | None:
    if text == "sample" and sample.costs_path is None:
        raise InputError(f"The sample '{sample.name}' comes with no costs.")
    return None if not text else sample.costs() if text == "sample" else costs_from_dict(json.loads(text))
