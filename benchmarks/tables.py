"""The tables that the benchmarks measure on."""

import os
from pathlib import Path

import numpy as np


class NoData(Exception):
    """A public table that the project does not ship is not at hand."""


def uci(name: str) -> Path:
    path = Path(os.environ.get("LAZYPATH_TEST_DATA", "")) / "uci" / f"{name}.csv"
    if not path.is_file():
        raise NoData(f"set LAZYPATH_TEST_DATA to a folder that holds uci/{name}.csv")
    return path
