"""Explaining rows of a Parquet file in place, beside one DuckDB query that counts a rule's classes."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from .figures import Figure, megabytes, seconds, within

_SMALL, _LARGE, _ROWS_EXPLAINED = 5_000_000, 50_000_000, 8
_PEER = "one DuckDB query"
# Ten columns. `u(i, k)` is a number from 0 to 1 that follows from the row's place.
_TABLE = """
COPY (
    SELECT *, CASE WHEN hash(id, 99) % 1000 < CASE WHEN income < 40000 AND used > 0.6 THEN 600
        WHEN late > 3 AND channel = 'broker' THEN 400 ELSE 40 END THEN 'default' ELSE 'repaid' END AS outcome
    FROM (
        SELECT i AS id, (18 + u(i, 1) * 60)::INTEGER AS age, round(15000 + u(i, 2) * 100000) AS income,
            round(u(i, 3), 3) AS used, (u(i, 4) ^ 3 * 6)::INTEGER AS late, round(500 + u(i, 5) * 30000, 2) AS amount,
            ['north', 'south', 'east', 'west'][1 + floor(u(i, 6) * 4)::INTEGER] AS region,
            ['web', 'branch', 'broker'][1 + floor(u(i, 7) * 3)::INTEGER] AS channel,
            DATE '2020-01-01' + (u(i, 8) * 1500)::INTEGER AS opened
        FROM range({rows}) AS rows(i)
    )
) TO '{path}'
"""


def measure() -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        small, large = (_in_a_new_process(Path(folder) / "loans.parquet", rows) for rows in (_SMALL, _LARGE))
    size = f"{_LARGE // 10**6} million rows"
    yield within(f"The first explanation, {size}", large["first"], _PEER, large["query"], 12).listed()
    yield within("Another row", large["another"], _PEER, large["query"], 2).listed()
    fewer = f"{_SMALL // 10**6} million rows"
    yield within(f"Peak memory, {size}", large["peak"], fewer, small["peak"], 1.5, megabytes).listed()
    yield within("Peak memory", large["peak"], "the limit", 1e9, 1, megabytes)
    differing = small["differing"] + large["differing"]
    rules = f"{2 * _ROWS_EXPLAINED} rules"
    yield Figure(
        "Counts that differ from the rule's SQL", str(differing), rules, "", "none", not differing
    ).listed()


def _duckdb() -> Any:
    import duckdb

    return duckdb.connect(config={"autoinstall_known_extensions": False})


def _in_a_new_process(path: Path, rows: int) -> dict[str, float]:
    """A peak cannot be reset, and writing the file takes memory too."""
    with _duckdb() as database:
        database.execute("CREATE MACRO u(i, k) AS (hash(i * 16 + k) % 1000000) / 1000000")
        database.execute(_TABLE.format(rows=rows, path=path))
    command = [sys.executable, "-m", __name__, str(path), str(rows)]
    return json.loads(subprocess.check_output(command, cwd=Path(__file__).parent.parent))


def _explain(path: str, rows: int) -> dict[str, float]:
    """Imports are not timed. Nor is a row whose rule was counted before, since that needs no query."""
    import ibis.backends.duckdb  # noqa: F401

    from lazypath import Analysis

    times, traces = [], []
    start = perf_counter()
    analysis = Analysis(path, "outcome", in_place=True)
    for key in range(rows // 100, rows, rows // _ROWS_EXPLAINED):
        traces.append(analysis.explain_id(key))
        times.append(perf_counter() - start)
        start = perf_counter()
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    assert peak
    database, queries, differing = _duckdb(), [], 0
    for trace in traces:
        query = f"SELECT outcome, count(*) FROM '{path}' WHERE {trace.to_sql('duckdb')} GROUP BY outcome"
        queries.append(seconds(lambda: database.execute(query).fetchall(), 3))  # noqa: B023
        counts = dict(database.execute(query).fetchall())
        counts[trace.recorded] -= 1
        differing += sum(rows != counts.get(name, 0) for name, rows in trace.steps[-1].counts.items())
    new = [
        time
        for place, time in enumerate(times)
        if place and traces[place].path not in [each.path for each in traces[:place]]
    ]
    return {
        "first": times[0],
        "another": median(new),
        "query": median(queries),
        "peak": 1024 * int(peak[1]),
        "differing": differing,
    }


if __name__ == "__main__":
    print(json.dumps(_explain(sys.argv[1], int(sys.argv[2]))))
