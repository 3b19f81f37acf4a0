"""Real engines. PostgreSQL runs under `.ci/with-postgres`, and Spark under `make test-spark`."""

import os
import sqlite3
import uuid
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import ibis
import pytest

ENGINES = ["duckdb", "sqlite", "postgres", *(["spark"] if os.environ.get("LAZYPATH_TEST_SPARK") else [])]


@dataclass
class Engine:
    name: str
    connection: Any
    folder: Path
    made: list[str] = field(default_factory=list)

    def store(self, frame):
        """The frame as a table of this engine."""
        name = f"loans_{uuid.uuid4().hex[:8]}"
        if self.name == "sqlite":
            frame.to_sql(name, self.connection.con, index=False)
        elif self.name == "spark":
            frame.to_parquet(path := self.folder / f"{name}.parquet")
            self.connection.read_parquet(path, table_name=name)
        else:
            self.connection.create_table(name, frame)
            self.made.append(name)
        return self.connection.table(name)

    def count(self, table, where):
        """By the engine itself, and not through Ibis's expressions."""
        query = f"SELECT count(*) FROM {table.op().name} WHERE {where}"
        if self.name == "spark":
            return self.connection._session.sql(query).collect()[0][0]
        return self.connection.con.execute(query).fetchone()[0]


@pytest.fixture(scope="session")
def postgres_url():
    if not (url := os.environ.get("LAZYPATH_TEST_POSTGRES")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("run the tests under .ci/with-postgres")
    return url


def spark(folder):
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.memory": "2g",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
    }
    return ibis.pyspark.connect(SparkSession.builder.master("local[2]").config(map=settings).getOrCreate())


@pytest.fixture(scope="session", params=ENGINES)
def engine(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    connect = {
        "duckdb": lambda: ibis.duckdb.connect(autoinstall_known_extensions=False, threads=2),
        "sqlite": lambda: ibis.sqlite.from_connection(sqlite3.connect(":memory:")),
        "postgres": lambda: ibis.connect(request.getfixturevalue("postgres_url")),
        "spark": lambda: spark(folder),
    }
    found = Engine(request.param, connect[request.param](), folder)
    yield found
    for name in found.made:
        found.connection.drop_table(name)
    found.connection.disconnect()


@pytest.fixture
def sqlite_file(tmp_path):
    def write(**frames):
        with closing(sqlite3.connect(path := tmp_path / "bank.sqlite")) as database:
            for name, frame in frames.items():
                frame.to_sql(name, database, index=False)
        return path

    return write
