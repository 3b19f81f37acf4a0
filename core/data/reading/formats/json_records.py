"""JSON records: a list of objects, one object on each line, an object that holds such a list, or pandas' layouts."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from lazypath.core.data.reading.cells import Cells, Column, gather, quoted_list
from lazypath.core.data.reading.findings import Finding
from lazypath.core.data.reading.limits import check_bytes, check_shape
from lazypath.core.data.reading.options import ReadOptions
from lazypath.core.errors import InputError

# About what Python needs for a value, and for a list or an object, beyond its text.
_VALUE_BYTES, _CONTAINER_BYTES = 16, 64
_SPACE = re.compile(r"\s*")


def is_json(text: bytes) -> bool:
    return bool(re.match(rb'\s*+(\[\s*+)?\{\s*+"[^"\n]*"\s*:', text[:1000]))


def parsed_size(text: bytes) -> int:
    """About how much memory the text takes once it is parsed."""
    return (
        len(text) + _VALUE_BYTES * text.count(b",") + _CONTAINER_BYTES * (text.count(b"[") + text.count(b"{"))
    )


def read_json(text: bytes, options: ReadOptions) -> Cells:
    check_bytes(parsed_size(text), options, unpacked=True)
    try:
        records = [
            dict(_fields(record)) for record in _records(list(_documents(text.decode(errors="replace"))))
        ]
    except json.JSONDecodeError as fault:
        raise InputError(f"Line {fault.lineno:,} is not valid JSON: {fault.msg}.") from None
    except RecursionError:
        raise InputError("The JSON is nested too deeply to be a table.") from None
    names = dict.fromkeys(name for record in records for name in record)
    check_shape(len(records), len(names), options)
    lists = dict.fromkeys(
        name for record in records for name, value in record.items() if isinstance(value, list)
    )
    if not (kept := [name for name in names if name not in lists]):
        raise InputError(
            'The JSON holds no table. It must be a list of records, such as [{"age": 30}, {"age": 41}].'
        )
    cells = gather(([_text(record.get(name)) for name in kept] for record in records), len(kept), options)
    columns = [
        Column(_text(name) or "", each, point=True, epoch=_holds_numbers(records, name))
        for name, each in zip(kept, cells, strict=True)
    ]
    return Cells(
        columns, [Finding(f"Left out {quoted_list(lists)}: lists cannot be tested.")] if lists else []
    )


def _documents(text: str) -> Iterator[Any]:
    """A number keeps its digits, so that it is typed as those of any other file. As bytes, it differs from text."""
    decoder = json.JSONDecoder(parse_float=str.encode, parse_int=str.encode, parse_constant=str.encode)
    place = 0
    while (space := _SPACE.match(text, place)) and space.end() < len(text):
        document, place = decoder.raw_decode(text, space.end())
        yield document


def _records(documents: list[Any]) -> list[dict[str, Any]]:
    records = documents[0] if len(documents) == 1 else documents
    if isinstance(records, dict):
        values = list(records.values())
        tables = [each for each in values if isinstance(each, list) and each and isinstance(each[0], dict)]
        if tables:
            records = max(tables, key=len)
        elif all(isinstance(records.get(key), list) for key in ("columns", "data")):  # orient="split"
            names = [_text(name) or "" for name in records["columns"]]
            if not all(isinstance(row, list) and len(row) == len(names) for row in records["data"]):
                raise InputError(
                    "In the JSON, each row of 'data' must have one value for each of the 'columns'."
                )
            records = [dict(zip(names, row, strict=True)) for row in records["data"]]
        elif all(isinstance(each, dict) for each in values):
            records = _keyed_rows(records)
        else:
            records = [records]
    return records if all(isinstance(record, dict) for record in records) else []


def _keyed_rows(outer: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    """pandas writes an object for each column, or with orient="index" one for each row."""
    inner: dict[str, dict[str, Any]] = {}
    for first, part in outer.items():
        for second, value in part.items():
            inner.setdefault(second, {})[first] = value
    # A column holds one type of value; rows are often numbered; and there are usually more rows than columns.
    by_index = (_of_one_type(inner.values()), all(map(str.isdecimal, outer)))
    by_column = (_of_one_type(outer.values()), all(map(str.isdecimal, inner)))
    if by_index != by_column:
        rows = outer if by_index > by_column else inner
    elif by_column[1] or len(inner) > 2 * len(outer):
        rows = inner
    elif len(outer) > 2 * len(inner):
        rows = outer
    else:
        raise InputError(
            'The JSON does not show whether its objects are rows (orient="index" in pandas) or columns. '
            'Save it as a list of records (orient="records").'
        )
    if all(map(str.isdecimal, rows)):
        return list(rows.values())
    return [{"index": key, **row} for key, row in rows.items()]


def _of_one_type(columns: Iterable[dict[str, Any]]) -> bool:
    return all(
        len({type(value) for value in column.values() if value is not None}) <= 1 for column in columns
    )


def _holds_numbers(records: list[dict[str, Any]], name: str) -> bool:
    values = (record.get(name) for record in records)
    return isinstance(next((value for value in values if value is not None), None), bytes)


def _fields(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{key}."[-200:])
        else:
            yield prefix + key, value


def _text(value: str | bytes | bool | None) -> str | None:
    if isinstance(value, bytes):
        return value.decode()
    # JSON can spell half of a character, which UTF-8 cannot.
    return None if value is None else str(value).encode(errors="replace").decode()
