"""Letting the user's Streamlit settings win over ours.

Streamlit reads the config.toml beside the script last, so the one in our package would beat the user's own files.
Only the environment ranks higher, so that is where the user's values go.
"""

import json
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from lazypath.core.errors import InputError

_FILE = Path(".streamlit", "config.toml")
# The pages count on how their script is run: with other values, they would lose entries.
_OURS_ALONE = "runner."


def prefer_users_settings(root: Path) -> None:
    """Set a variable for each setting that both we and the user make. `root` is the folder of app.py."""
    ours, theirs = root / _FILE, dict[str, Any]()
    for file in (Path.home() / _FILE, Path.cwd() / _FILE):
        if file.is_file() and not file.samefile(ours):
            theirs |= _settings(file)
    for name in _settings(ours):
        # We give colours for the light and the dark theme apart, which would beat one that is given for both.
        for_both = re.sub(r"^theme\.(light|dark)\.", "theme.", name)
        value = theirs.get(name, theirs.get(for_both))
        if value is not None and not name.startswith(_OURS_ALONE):
            os.environ.setdefault(_variable(name), value if isinstance(value, str) else json.dumps(value))


def _settings(file: Path) -> dict[str, Any]:
    try:
        return dict(_flattened(tomllib.loads(file.read_text(encoding="utf-8"))))
    except (OSError, ValueError) as fault:
        raise InputError(f"Streamlit's settings in {file} cannot be read: {fault}.") from fault


def _flattened(section: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in section.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _variable(name: str) -> str:
    """server.maxUploadSize is STREAMLIT_SERVER_MAX_UPLOAD_SIZE."""
    return "STREAMLIT_" + re.sub(r"\.|(?<=[a-z])(?=[A-Z])", "_", name).upper()
