"""Opening a table in a database, for reading only, and running queries on it. No message holds a password."""

import os
import re
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import pandas as pd
import pyarrow as pa

from lazypath.core.data.reading import ReadOptions, Table
from lazypath.core.data.reading.cells import quoted, quoted_list
from lazypath.core.errors import InputError, Option, unknown
from lazypath.core.trace.sql import DIALECTS, dialect_named

SAMPLE_ROWS = 50_000
_INSTALL = 'Databases need the extra "databases". Install it with: pip install ".[databases]"'
_URL = re.compile(r"(?P<scheme>[A-Za-z][A-Za-z0-9+]+)://(?P<rest>.*)", re.DOTALL)
# A password may hold any sign, so it runs up to the last @. A port and a path are no password.
_PASSWORD = re.compile(r"(?P<user>[^:/?]*):(?!\d+/[^@]*\?)(?P<password>.*)@(?P<place>[^@]*)", re.DOTALL)
_SECRET_PARAMETER = re.compile(
    r"(?i)(?<=[?&;])[^=&;]*(?:pass|pwd|token|secret|key|credential)[^=&;]*=([^&]*)&?"
)
_DIALECTS = {"mssql": "tsql", "pyspark": "spark"}
# DuckDB would otherwise fetch extensions from the internet, and write its spills beside the user's files.
_DUCKDB = {"autoinstall_known_extensions": False, "temp_directory": ""}
# Without BOOLEAN, which would rename the classes yes and no.
_CSV_TYPES = ["BIGINT", "DOUBLE", "DATE", "TIMESTAMP", "VARCHAR"]
_RELATION = "lazypath_rows"


@dataclass(frozen=True, eq=False, repr=False)
class Database:
    """`rows` is an Ibis table. `address`, `table` and `in_place` would open it again, but for the password.

    A table that came as an object has no `address`. A DuckDB `relation` runs its own queries.
    """

    rows: Any
    name: str
    address: str = ""
    table: str | None = None
    in_place: bool = False
    sample_rows: int = SAMPLE_ROWS
    relation: Any = None
    secrets: tuple[str, ...] = ()
    # The app's threads share one connection.
    turn: Any = field(default_factory=threading.RLock)

    @property
    def engine(self) -> str:
        """Ibis's name for it."""
        return "duckdb" if self.relation is not None else self.rows.get_backend().name

    @property
    def dialect(self) -> str:
        """sqlglot's name for the engine, or "" if it has none."""
        name = _DIALECTS.get(self.engine, self.engine)
        return name if name in DIALECTS else ""

    def read(self, *, keep_rare: bool = True, **options: Any) -> Table:
        """The table, or a sample of it with its `population`. It takes the options of `read_table`."""
        from .sampling import read_sample

        return read_sample(self, options, keep_rare)

    def fetch(self, query: Any) -> pa.Table:
        with self._asking():
            if self.relation is None:
                return query.to_pyarrow(limit=None)
            return self._on_relation(query).to_arrow_table()

    def batches(self, query: Any, size: int) -> Iterator[pa.Table]:
        """The rows, a few at a time. Ask nothing else of this connection meanwhile."""
        with self._asking():
            if self.engine in ("sqlite", "pyspark"):
                yield from _row_by_row(query, size)
                return
            if self.relation is None:
                reader = query.to_pyarrow_batches(chunk_size=size, limit=None)
            else:
                reader = self._on_relation(query).to_arrow_reader(size)
            yield from (pa.Table.from_batches([batch]) for batch in reader if len(batch))

    def _on_relation(self, query: Any) -> Any:
        return self.relation.query(_RELATION, str(_ibis().to_sql(query, dialect="duckdb")))

    @contextmanager
    def _asking(self) -> Iterator[None]:
        with self.turn:
            try:
                yield
            except (InputError, MemoryError):
                raise
            except Exception as fault:  # each driver has its own kinds
                cause = _cause(fault, self.secrets)
                if self._is_connected():
                    raise InputError(f"The database could not read {quoted(self.name)}: {cause}") from None
                raise InputError(
                    f"The connection to the database of {quoted(self.name)} was lost: {cause} Connect again."
                ) from None

    def _is_connected(self) -> bool:
        with suppress(Exception):
            if self.relation is None:
                self.rows.get_backend().execute(_ibis().literal(1))
            else:
                self.relation.limit(0).fetchall()
            return True
        return False

    def __repr__(self) -> str:
        return f"<Database {self.name!r} {self.address!r} {self.sample_rows}>"


def dialect_for(table: Table, name: str | None) -> str:
    """The dialect that was asked for, or else that of the table's own database, or else standard SQL."""
    return table.database.dialect if name is None and table.database else dialect_named(name)


def is_database(data: Any) -> bool:
    """Whether this is an Ibis table, a DuckDB relation, a URL, or a DuckDB or SQLite file."""
    if isinstance(data, str | os.PathLike):
        text = os.fspath(data)
        return "\n" not in text and bool(_URL.match(text) or _file_engine(text))
    return isinstance(data, Database) or type(data).__module__.partition(".")[0] in (
        "ibis",
        "duckdb",
        "_duckdb",
    )


def open_database(
    data: Any,
    table: str | None = None,
    *,
    in_place: bool = False,
    sample_rows: int | None = None,
    reading: ReadOptions | None = None,
) -> Database:
    """`data` is what `is_database` takes, or with `in_place` a Parquet or CSV file, which `reading` describes."""
    if isinstance(data, Database):
        return data
    if sample_rows is not None and not (isinstance(sample_rows, int) and sample_rows >= 100):
        raise InputError("The value of ", Option("sample_rows"), " must be a whole number from 100.")
    size, is_named = sample_rows or SAMPLE_ROWS, isinstance(data, str | os.PathLike)
    if table is not None and not (is_named and is_database(data)):
        raise InputError(Option("table"), " needs a DuckDB or SQLite file, or the URL of a database.")
    if not is_named:
        return _given(data, size)
    address = os.fspath(data)
    if is_database(address):
        return _connected(address, table, size)
    if not in_place:
        raise InputError(
            Option("sample_rows"), " is for a database, or for a file with ", Option("in_place"), "."
        )
    with _opening(address):
        rows = _file_rows(Path(address).expanduser(), reading or ReadOptions())
    return Database(rows, Path(address).name, address, in_place=True, sample_rows=size)


def _ibis() -> Any:
    try:
        import ibis
    except ImportError:
        raise InputError(_INSTALL) from None
    return ibis


def _given(data: Any, size: int) -> Database:
    if not is_database(data):
        raise InputError(Option("in_place"), " needs the path of a Parquet or CSV file.")
    ibis = _ibis()
    if isinstance(data, ibis.Table):
        name = getattr(data.op(), "name", "table")
        return Database(data, "table" if name.startswith("ibis_") else name, sample_rows=size)
    if not hasattr(data, "to_arrow_table") or not hasattr(data, "alias"):
        raise InputError(
            f"A table is needed, and not a {type(data).__name__}. Choose one, as in .table('loans')."
        )
    with _opening("the relation"):
        schema = ibis.Schema.from_pyarrow(data.limit(0).to_arrow_table().schema)
    name = "table" if data.alias.startswith("unnamed") else data.alias
    return Database(ibis.table(schema, _RELATION), name, sample_rows=size, relation=data)


def _connected(address: str, table: str | None, size: int) -> Database:
    url, shown, secrets = _without_password(address)
    with _opening(shown, secrets):
        connection = _connect(url)
        names = connection.list_tables()
        if table is None and len(names) != 1:
            if not names:
                raise InputError(f"The database '{shown}' has no table.")
            choices = f". It has {quoted_list(names, 20)}."
            raise InputError(f"Choose a table of '{shown}' with ", Option("table"), choices)
        name = names[0] if table is None else table
        *schema, last = [name] if name in names else name.split(".")
        where = {"database": schema[0] if len(schema) == 1 else tuple(schema)} if schema else {}
        if last not in (connection.list_tables(**where) if where else names):
            raise unknown("table", name, names)
        rows = connection.table(last, **where)
    return Database(rows, name, shown, name, sample_rows=size, secrets=secrets)


def _connect(address: str) -> Any:
    ibis, url = _ibis(), _URL.match(address)
    if url and url["scheme"] not in ("duckdb", "sqlite"):
        if not url["scheme"].startswith("postgres"):
            return ibis.connect(address)
        connection = ibis.connect(
            address, **({} if "connect_timeout" in address else {"connect_timeout": 15})
        )
        connection.con.execute("SET default_transaction_read_only = on")
        return connection
    path = Path(url["rest"] if url else address).expanduser()
    if (engine := _file_engine(path)) is None:
        raise InputError(f"There is no DuckDB or SQLite file at '{path}'.")
    if engine == "duckdb":
        return ibis.duckdb.connect(path, read_only=True, **_DUCKDB)
    opened = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, check_same_thread=False)
    return ibis.sqlite.from_connection(opened)


def _file_engine(path: str | Path) -> str | None:
    """By the file's first bytes. A pipe is not looked into, since that would use them up."""
    with suppress(OSError, ValueError, RuntimeError):
        if (file := Path(path).expanduser()).is_file():
            with file.open("rb") as opened:
                start = opened.read(16)
            is_duckdb = start[8:12] == b"DUCK" and b"\0" in start[12:]
            return "sqlite" if start == b"SQLite format 3\0" else "duckdb" if is_duckdb else None
    return None


def _file_rows(path: Path, reading: ReadOptions) -> Any:
    ibis = _ibis()
    with path.open("rb") as file:
        start = file.read(4)
    # DuckDB takes these signs in a name for a pattern.
    connection, exact = ibis.duckdb.connect(**_DUCKDB), re.sub(r"[*?\[]", r"[\g<0>]", str(path.resolve()))
    if start == b"PAR1":
        return connection.read_parquet(exact)
    if not {".csv", ".tsv", ".txt"} & set(map(str.lower, path.suffixes)):
        raise InputError(Option("in_place"), f" reads Parquet and CSV, and '{path.name}' is neither.")
    how = {
        "delim": reading.separator,
        "decimal_separator": reading.decimal,
        "encoding": reading.encoding and reading.encoding.replace("iso8859-1", "latin-1"),
        "skip": reading.header_row and reading.header_row - 1,
        "nullstr": reading.gap_markers and ["", *reading.gap_markers],
        "types": {name: "VARCHAR" for name, _ in reading.types},
    }
    given = {name: value for name, value in how.items() if value}
    return connection.read_csv(
        exact, header=reading.header_row != 0, auto_type_candidates=_CSV_TYPES, **given
    )


def _row_by_row(query: Any, size: int) -> Iterator[pa.Table]:
    """From SQLite and Spark, Ibis would fetch all the rows before it gave the first batch."""
    from ibis.backends.sqlite.converter import SQLitePandasData  # it parses times that are held as text

    backend, schema = query.get_backend(), query.schema()
    result = backend.raw_sql(backend.compile(query))
    cursor = result
    # Spark hands its times over on the clocks of this machine, and its session is in UTC.
    if backend.name == "pyspark":
        local = [each.dataType.typeName() == "timestamp" for each in result.schema]
        cursor = (tuple(map(_in_utc, row, local)) for row in result.toLocalIterator())
    while rows := list(islice(cursor, size)):
        frame = pd.DataFrame.from_records(rows, columns=schema.names, coerce_float=True)
        yield pa.Table.from_pandas(SQLitePandasData.convert_table(frame, schema), schema.to_pyarrow())


def _in_utc(cell: Any, is_local: bool) -> Any:
    return cell.astimezone(UTC).replace(tzinfo=None) if is_local and cell is not None else cell


def _without_password(address: str) -> tuple[str, str, tuple[str, ...]]:
    """The URL to connect with, the one to show, and the secrets that tell them apart."""
    if not (url := _URL.match(address)):
        return address, address, ()
    shown, secrets = address, []
    if found := _PASSWORD.fullmatch(url["rest"]):
        start, password = f"{url['scheme']}://{found['user']}", unquote(found["password"])
        escaped = quote(password, safe="")
        address, shown = f"{start}:{escaped}@{found['place']}", f"{start}@{found['place']}"
        secrets += [found["password"], password, escaped]
    secrets += [form for each in _SECRET_PARAMETER.findall(shown) for form in (each, unquote(each))]
    return address, _SECRET_PARAMETER.sub("", shown).rstrip("?&;"), tuple(filter(None, secrets))


@contextmanager
def _opening(shown: str, secrets: tuple[str, ...] = ()) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except ImportError as fault:
        raise InputError(
            f"'{shown}' needs a driver that is not installed. {_cause(fault, secrets)} {_INSTALL}"
        ) from None
    except Exception as fault:  # each driver has its own kinds
        raise InputError(f"'{shown}' cannot be opened: {_cause(fault, secrets)}") from None


def _cause(fault: Exception, secrets: tuple[str, ...]) -> str:
    text = getattr(fault, "strerror", None) or str(fault) or type(fault).__name__
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, "***")
    return " ".join(text.split())[:400].rstrip(".") + "."
