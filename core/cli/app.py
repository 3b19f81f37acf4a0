"""`lazypath app`."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lazypath.core.data.reading import ReadOptions
from lazypath.core.database import is_database
from lazypath.core.errors import InputError

from .databases import database_flags
from .reading import open_table, reading_options
from .streamlit_settings import prefer_users_settings

if TYPE_CHECKING:
    from lazypath.core.explainer import NamedModel

_ROOT = Path(__file__).resolve().parents[2]


@click.command()
@click.argument(
    "file",
    required=False,
)
@click.option(
    "--port", type=click.IntRange(1, 65_535), metavar="N", help="Unset, 8501 or the next that is free."
)
@click.option(
    "--address",
    metavar="HOST",
    help="Listen here. Unset, the address in your Streamlit settings, or else this machine only.",
)
@click.option("--browser/--no-browser", default=True, help="Open a browser window.")
@click.option(
    "--model",
    metavar="FILE_OR_NAME",
    help="Explain your own model on FILE: a joblib or booster's file, or module:attribute. Loading it runs its code.",
)
@click.option("--dialect", metavar="NAME", help="Begin with SQL for this database, such as mysql.")
@reading_options
def app(
    file: str | None,
    port: int | None,
    address: str | None,
    browser: bool,
    model: str | None,
    dialect: str | None,
    reading: ReadOptions,
) -> None:
    """Open the app, on FILE if one is given: a table, a workspace, or a database by its file or URL."""
    launch = {}  # what the pages are told, through the environment
    if dialect:
        from lazypath.core.trace.sql import dialect_named

        launch["LAZYPATH_DIALECT"] = dialect_named(dialect)
    loaded = None
    if model:
        from lazypath.core.explainer import load_model

        if not file:
            raise InputError(
                "--model needs a table of rows for the model, as in: lazypath app rows.csv --model FILE"
            )
        loaded = load_model(model)  # so that a fault is reported here, before the server starts
        launch["LAZYPATH_MODEL"] = model
    in_database = bool(database_flags() or is_database(file))
    if file and not in_database and not Path(file).is_file():
        raise click.BadParameter(f"File '{file}' does not exist.", param_hint="'[FILE]'")
    if reading.given() or in_database:
        _try_reading(file, reading, loaded)
        launch["LAZYPATH_READ"] = json.dumps(reading.to_dict())
    if in_database:
        # A password stays out of the server's command line, which other users of the machine can read.
        launch["LAZYPATH_DATABASE"] = json.dumps({"data": file, **database_flags()})
    elif file:
        launch["LAZYPATH_OPEN"] = str(Path(file).resolve())
    prefer_users_settings(_ROOT)
    os.environ.update(launch)
    address = address or os.environ.get("STREAMLIT_SERVER_ADDRESS") or "127.0.0.1"
    flags = ["--server.address", address, *(["--server.port", str(port)] if port else [])]
    flags += [] if browser else ["--server.headless", "true"]
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(_ROOT / "app.py"), *flags]
    # Streamlit takes this process's place, so that stopping one stops both. Windows cannot do that.
    if os.name == "posix":
        os.execv(sys.executable, command)
    sys.exit(subprocess.call(command))


def _try_reading(file: str | None, reading: ReadOptions, model: "NamedModel | None") -> None:
    """A flag that does not fit the table is reported here, before the server starts."""
    from lazypath.core.analysis import Analysis
    from lazypath.core.workspace import SUFFIX

    if file is None:
        raise InputError("These flags say how to read a table. Name one, as in: lazypath app rows.csv")
    if file.lower().endswith(SUFFIX):
        raise InputError("A workspace holds its own reading options. Change them in the app.")
    _ = Analysis(open_table(file, reading, model)).predictor.target
