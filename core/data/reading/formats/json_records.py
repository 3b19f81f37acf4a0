"""JSON records: a list of objects, one object on each line, or an object that holds such a list."""

import json
import re
from collections.abc import Iterator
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
    columns = [Column(_text(name) or "", each, point=True) for name, each in zip(kept, cells, strict=True)]
    return Cells(
        columns, [Finding(f"Left out {quoted_list(lists)}: lists cannot be tested.")] if lists else []
    )


def _documents(text: str) -> Iterator[Any]:
    """Numbers stay text, so that they are typed as those of any other file."""
    decoder, place = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str), 0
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
        elif all(isinstance(each, dict) and all(map(str.isdecimal, each)) for each in values):
            # pandas writes each column as an object, by the rows' numbers.
            rows: dict[str, dict[str, Any]] = {}
            for name, column in records.items():
                for row, value in column.items():
                    rows.setdefault(row, {})[name] = value
            records = list(rows.values())
        else:
            records = [records]
    return records if all(isinstance(record, dict) for record in records) else []


def _fields(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{key}."[-200:])
        else:
            yield prefix + key, value


def _text(value: str | bool | None) -> str | None:
    # JSON can spell half of a character, which UTF-8 cannot.
    return None if value is None else str(value).encode(errors="replace").decode()
