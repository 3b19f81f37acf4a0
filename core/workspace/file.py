"""The workspace file: a ZIP of the choices as JSON, and of the user's files as they came."""

import io
import json
import zipfile
import zlib
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lazypath.core.algorithms.counterfactuals import ChangeLimits
from lazypath.core.data.reading import ReadOptions
from lazypath.core.data.reading.formats.json_records import parsed_size
from lazypath.core.data.reading.limits import limit
from lazypath.core.errors import InputError
from lazypath.core.estimators import Setup
from lazypath.core.explainer import NamedModel
from lazypath.core.trace.serialization import checked

from .case import Case, Instance, Source
from .letter_wording import LetterWording
from .rows import without_database
from .values import MISSHAPEN, json_value

FORMAT_VERSION = 2
SUFFIX = ".lazypath"
_INDEX = "workspace.json"
_OVERVIEW = ("focus", "group", "against", "at", "new_predictions")  # stored only if they were chosen
# A larger member is stored unpacked, so that no small workspace can unpack past the reader's limit.
_MOST_PACKED = ReadOptions.max_megabytes * 2**20
_INDEX_LIMIT = ReadOptions(max_megabytes=100)


def save_workspace(case: Case) -> bytes:
    case = without_database(case)
    instance, members = case.instance, dict[str, bytes]()
    index = {
        "format_version": FORMAT_VERSION,
        "table": _stored(case.source, "table", members),
        "second": case.second and _stored(case.second, "second", members),
        "setup": case.setup.to_dict(),
        "rivals": [each.to_dict() for each in case.rivals],
        "instance": {
            "row": instance.row,
            "leave_out": instance.leave_out,
            "values": dict(instance.values),
            "second": instance.second,
        },
        "step": case.step,
        **{name: each for name in _OVERVIEW if (each := getattr(case, name))},
        **{name: each.to_dict() for name in ("limits", "wording") if (each := getattr(case, name))},
    }
    text = json.dumps(index, indent=2, default=json_value)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in {_INDEX: text.encode(), **members}.items():
            packing = zipfile.ZIP_DEFLATED if len(data) <= _MOST_PACKED else zipfile.ZIP_STORED
            archive.writestr(zipfile.ZipInfo(name), data, packing, compresslevel=1)
    return file.getvalue()


def load_workspace(data: bytes) -> Case:
    """Nothing in the file is run, and nothing is written to disk."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _case(archive)
    except InputError as fault:
        raise InputError("This workspace cannot be opened. ", fault) from fault
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as fault:
        raise InputError(
            "This file is not a Lazypath workspace, or it was damaged or cut short. Save or copy it again."
        ) from fault
    except MISSHAPEN as fault:
        raise InputError(f"This workspace is damaged: its {_INDEX} is incomplete or was changed.") from fault


def _stored(source: Source, role: str, members: dict[str, bytes]) -> dict[str, Any]:
    files = {part: data for part in ("data", "names") if (data := getattr(source, part)) is not None}
    members.update({f"{role}.{part}": data for part, data in files.items()})
    model = {"model": source.model.title} if source.model else {}
    return {
        "name": source.name,
        "options": source.options.to_dict(),
        **model,
        **{p: f"{role}.{p}" for p in files},
    }


def _case(archive: zipfile.ZipFile) -> Case:
    text = _member(archive, _INDEX, _INDEX_LIMIT)
    if parsed_size(text) > _INDEX_LIMIT.max_megabytes * 2**20:
        raise InputError(f"Its '{_INDEX}' unpacks to more than the limit of {_INDEX_LIMIT.max_megabytes} MB.")
    index = json.loads(text)
    if index["format_version"] not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"It has format_version {index['format_version']!r}, and this Lazypath reads up to {FORMAT_VERSION}. "
            "Upgrade Lazypath to open it."
        )
    held = index["instance"]
    values = checked(held["values"], dict)
    if any(isinstance(value, list | dict) for value in values.values()):
        raise TypeError
    case = Case(
        source=_source(archive, index["table"]),
        setup=Setup.from_dict(index["setup"]),
        instance=Instance(held["row"], held["leave_out"], values, checked(held["second"], bool)),
        step=max(checked(index["step"], int), 0),
        second=_source(archive, index["second"]) if index["second"] else None,
        rivals=tuple(map(Setup.from_dict, index["rivals"])),
        **{name: checked(index[name], str) for name in _OVERVIEW if name in index},
        limits=ChangeLimits.from_dict(index.get("limits", {})),
        wording=LetterWording.from_dict(index.get("wording", {})),
    )
    reading_version = index["table"]["options"].get("format_version")
    if reading_version == 1:
        case = _from_release_1(case)
    return _with_earlier_target(case) if reading_version in (1, 2) else case


def _with_earlier_target(case: Case) -> Case:
    """A guessed target is not stored, and until version 3 of the reading options no price beat a class."""
    source = case.source
    if source.sample or source.model or source.options.target:
        return case
    with suppress(InputError):  # whoever reads the table reports it, and may raise a limit first
        for finding in source.read().findings:
            changes = finding.remedy.changes if finding.remedy else {}
            if "target" in changes and changes.get("amount") is False:  # the offer to predict the class
                return replace(case, source=replace(source, options=source.options.replace(**changes)))
    return case


def _from_release_1(case: Case) -> Case:
    """The reader now sets more IDs aside, but a column with a stored value or price stays an attribute."""
    options = case.source.options
    if case.source.sample:
        options = options.replace(count_column=None, skip_extra_rows=None)  # no sample has such rows
    else:
        priced = (
            name for setup in (case.setup, *case.rivals) if setup.costs for name in setup.costs.attributes
        )
        options = options.replace(keep=[*options.keep, *case.instance.values, *priced])
    return replace(case, source=replace(case.source, options=options))


def _source(archive: zipfile.ZipFile, held: dict[str, Any]) -> Source:
    data, names = (_member(archive, held[part]) if part in held else None for part in ("data", "names"))
    # The name is only shown. Nothing is ever loaded from it.
    model = NamedModel(checked(held["model"], str)) if "model" in held else None
    return Source(
        checked(held["name"], str), data, names, ReadOptions.from_dict(held["options"]), model=model
    )


def _member(archive: zipfile.ZipFile, name: str, options: ReadOptions | None = None) -> bytes:
    if name not in archive.namelist():
        raise InputError(f"It holds no '{name}'.")
    entry = archive.getinfo(name)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    most = limit("max_megabytes", options or ReadOptions())
    if entry.compress_type == zipfile.ZIP_DEFLATED and entry.file_size > most * 2**20:
        raise InputError(f"Its '{name}' unpacks to more than the limit of {most:,} MB.")
    with archive.open(entry) as member:
        return member.read(entry.file_size + 1)
