"""`python -m benchmarks [RUN ...]` measures, prints, and rewrites the tables in the docs."""

from argparse import ArgumentParser
from importlib import import_module

from . import table
from .tables import NoData

RUNS = (
    "speed",
    "scaling",
    "growth",
    "adult",
    "drawing",
    "reading",
    "databases",
    "browser",
    "classroom",
    "rules",
    "overview",
    "diff",
    "accuracy",
    "keel",
    "amounts",
    "costs",
    "own_model",
    "reasons",
    "what_if",
    "changes",
)


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("runs", nargs="*", metavar="RUN", help=f"any of {', '.join(RUNS)}; all by default")
    parser.add_argument("--print-only", action="store_true", help="leave the docs as they are")
    arguments = parser.parse_args()
    if unknown := set(arguments.runs) - set(RUNS):
        parser.error(f"there is no run called {min(unknown)}")

    for run in arguments.runs or RUNS:
        print(f"\n{run}", flush=True)
        figures = []
        try:
            for figure in import_module(f".{run}", __package__).measure():
                print(figure, flush=True)
                figures.append(figure)
        except NoData as reason:
            print(f"{run} was skipped: {reason}")
            continue
        if not arguments.print_only:
            table.record(run, figures)


if __name__ == "__main__":
    main()
