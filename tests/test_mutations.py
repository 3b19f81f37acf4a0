"""Damaged files either open or are refused with an InputError. The damage is seeded, so a failure repeats."""

import gzip
import json
import random
import zipfile

import pytest

from lazypath.core import Trace, read_table
from lazypath.core.costs.file import read_costs
from lazypath.core.data.profile import profile_column
from lazypath.core.errors import InputError
from lazypath.core.workspace import load_workspace
from tests.core.data.reading.support import AWKWARD, zipped
from tests.paths import RELEASE_1, RELEASE_2
from tests.releases.test_stored_files import TRACES, members

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
ROUNDS = 30
PIECES = [
    *(bytes([each]) for each in b",;\t\n\"'{}[]%@#:=<-. \\\0\xff"),
    b"NA",
    b"1e999",
    b"9" * 30,
    b"Total",
    b"true",
]
VALUES = [None, True, -1, 0.5, 10**30, "", "x", [], [[]], {}, {"a": None}]
TABLES = {
    **{
        name: (AWKWARD / name).read_bytes()[:900]
        for name in (
            *("counts.csv", "subtotals.csv", "two_header_rows.csv", "time_of_day.csv", "two_digit_years.csv"),
            *(
                "small_with_id.csv",
                "sparse_nominal.arff",
                "weights_and_comments.arff",
                "flags_in_any_order.tab",
            ),
        )
    },
    **{name: (AWKWARD / name).read_bytes() for name in ("zipped.zip", "stata.dta", "zoned_times.parquet")},
    "records.json": b'[{"a": 1.5, "b": {"c": "<0.5"}, "y": true}, {"a": -999, "b": {"c": "2"}, "y": false}]',
    "packed.csv.gz": gzip.compress(b"x,y\n1h 5m,a\n2:30:00,b\n", mtime=0),
}


def damaged(data, seed):
    rng, data = random.Random(seed), bytearray(data)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(data) + 1)
        piece = rng.choice([b"", rng.choice(PIECES), rng.choice(PIECES), data[start : start + 20] * 2])
        data[start : start + rng.choice([0, 1, len(piece), 8])] = piece
    return bytes(data)


def misshapen(plain, seed):
    """The JSON with one value, at any depth, replaced or left out."""
    rng, plain = random.Random(seed), json.loads(json.dumps(plain))
    part = plain
    while True:
        key = rng.choice(list(part) if isinstance(part, dict) else range(len(part)))
        if not (isinstance(part[key], dict | list) and part[key] and rng.random() < 0.8):
            break
        part = part[key]
    if rng.random() < 0.2:
        del part[key]
    else:
        part[key] = rng.choice(VALUES)
    return plain


def survives(attempt, whole, damage=damaged, *, checksummed=False):
    """The whole file opens, and so do some damaged copies, or the test would only try the first refusal."""
    attempt(whole)
    opened = 0
    for seed in range(ROUNDS):
        try:
            attempt(damage(whole, seed))
            opened += 1
        except InputError:
            continue
        except Exception as fault:
            fault.add_note(f"with seed {seed}")
            raise
    assert opened or checksummed


def read(data, **options):
    table = read_table(data, **options)
    profile_column(table, table.all_columns.columns[0])


@pytest.mark.parametrize("name", TABLES)
def test_a_table(name):
    survives(lambda data: read(data, name=name), TABLES[name], checksummed=name.endswith((".zip", ".gz")))


def test_a_c45_pair():
    names, rows = b"a, b.\nsize: continuous.\ncolour: red, blue. | a remark\n", b"1,red,a\n?,blue,b.\n"
    survives(lambda data: read(data, names=names), rows)
    survives(lambda data: read(rows, names=data), names)


@pytest.mark.parametrize("part", ["xl/workbook.xml", "xl/worksheets/sheet1.xml"])
def test_a_workbook(part):
    with zipfile.ZipFile(AWKWARD / "durations.xlsx") as book:
        parts = {name: book.read(name) for name in book.namelist()}
    survives(lambda data: read(zipped(parts | {part: data})), parts[part])


def test_a_cost_file():
    survives(read_costs, (RELEASE_1 / "costs-version-1.toml").read_bytes())


@pytest.mark.parametrize("path", [RELEASE_1 / "version-1.lazypath", RELEASE_2 / "cases" / "guided.lazypath"])
def test_a_workspace(path):
    files = members(path.read_bytes())

    def load(index):
        load_workspace(zipped(files | {"workspace.json": json.dumps(index)}))

    survives(load_workspace, path.read_bytes(), checksummed=True)
    survives(load, files["workspace.json"], misshapen)


@pytest.mark.parametrize("line", TRACES, ids=range(len(TRACES)))
def test_a_trace(line):
    survives(Trace.from_dict, json.loads(line), misshapen)
