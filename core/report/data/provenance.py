"""What every report says about its table and about how it was made, as (term, text)."""

from collections.abc import Iterator
from importlib.metadata import version

from lazypath.core.data.reading import Table
from lazypath.core.report.common.numbers import counted


def table_line(table: Table) -> tuple[str, str]:
    return "Table", f"{table.name}: {counted(table.size)}, {counted(table.X.shape[1], 'attribute')}"


def closing_lines(table: Table) -> Iterator[tuple[str, str]]:
    if table.population:
        yield "Sample", table.population.sentence
    if table.set_aside:
        yield "Not used", "; ".join(f"{name}, because {why}" for name, why in table.set_aside.items())
    yield "Fingerprint", f"{table.fingerprint} (SHA-256 of the file and the reading options)"
    yield "Made with", f"Lazypath {version('lazypath')}"
