"""From a file to a table."""

import hashlib
import io
from pathlib import Path
from typing import Any

import pandas as pd

from .options import ReadOptions
from .table import Table


def read_table(source: Any, *, name: str | None = None, names: bytes | None = None, **options: Any) -> Table:
    given = ReadOptions().replace(**options)
    data = source if isinstance(source, bytes) else Path(source).read_bytes()
    read = pd.read_csv(io.BytesIO(data), keep_default_na=False, na_values=["", "?"], dtype=str)
    for column in read:
        try:
            if dict(given.types).get(column) == "nominal":
                raise ValueError
            read[column] = pd.to_numeric(read[column])
        except ValueError:
            read[column] = read[column].astype("category")
    target = given.target or read.columns[-1]
    return Table(
        frame=read.drop(columns=[*given.ignore, *filter(None, [given.id_column])]),
        target=target,
        all_columns=read,
        id_column=given.id_column or None,
        options=given.replace(target=target),
        fingerprint=hashlib.sha256(data + repr(given).encode()).hexdigest(),
    )
