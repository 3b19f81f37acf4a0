"""A small file of loans, and cases that between them use every kind of choice."""

import numpy as np
import pandas as pd

from lazypath.core import Analysis, Costs
from lazypath.core.data.reading import ReadOptions, read_instances
from lazypath.core.estimators import Setup
from lazypath.core.samples import SAMPLES
from lazypath.core.workspace import Case, Instance, Source


def loans_file(rows=120, seed=0, first=1000):
    """As a French spreadsheet saves it: title rows, semicolons, decimal commas, cp1252, gaps, stray case."""
    random = np.random.default_rng(seed)
    lines = ["Prêts 2024;;;;;;;", ";;;;;;;", "Loan ID;Opened;Région;Income;Term;Owner;Status;Remark"]
    for row in range(rows):
        income, term = random.uniform(900, 6000), random.choice([12, 24, 36, 60])
        region, owner = random.choice(["Nord", "Sud", "sud ", "Île"]), random.choice(["yes", "no"])
        late = (income < 2600 and term > 12) or (owner == "no" and term == 60) or random.random() < 0.05
        opened = pd.Timestamp("2024-01-01") + pd.Timedelta(days=int(random.integers(300)))
        money = "?" if row % 17 == 9 else f"{income:,.2f} €".translate(str.maketrans(",.", ".,"))
        status = "" if row % 40 == 39 else "late" if late else "repaid"
        remark = f"Called the client on day {row} about the missing papers for file {row * 7}"
        lines.append(f"L-{first + row};{opened:%d/%m/%Y};{region};{money};{term};{owner};{status};{remark}")
    return "\r\n".join(lines).encode("cp1252")


LOANS = Source("loans.csv", loans_file())
NEW_LOANS = Source("new loans.csv", loans_file(12, seed=1, first=2000))
COSTS = Costs(mistakes={("repaid", "late"): 5}, tests={"Income": 2.5}, groups={"Term": ("desk", 0.5)})

ON_SAMPLES = [
    *(Case.suggested(name, each) for name in ("weather", "parcels") for each in SAMPLES[name].suggestions),
    Case(Source("weather"), instance=Instance()),
    Case(Source("iris"), Setup("hlazydt", {"bins": 3}), Instance(70, (2, 90)), step=1),
    Case(Source("iris"), Setup("auto", {"neighbors": None}), Instance(values={"petal width (cm)": 1.75})),
    Case(Source("house-prices"), Setup("guided", {"max_depth": 2}), Instance(8)),
    Case(Source("cars"), Setup("c45"), Instance(values={"doors": "2"})),
    Case(
        Source("heart-disease", options=ReadOptions(ignore=("age",), types=(("ca", "nominal"),))),
        Setup("cost-tree", costs=Costs(tests={"thal": 0.5}, blocking=["thal"])),
        rivals=(Setup("c45"), Setup(options={"criterion": "gini"}, costs=Costs(tests={"cp": 1}))),
    ),
]
ON_FILES = [
    Case(LOANS, Setup("auto", costs=COSTS), Instance(5), step=1, rivals=(Setup("id3"),)),
    Case(LOANS, instance=Instance(values={"Opened": "2024-03-01", "Région": "Île", "Term": 60})),
    Case(LOANS, Setup("lazy-forest", {"paths": 3}), Instance(2, second=True), second=NEW_LOANS),
    Case(Source(LOANS.name, LOANS.data, options=ReadOptions(target="Income", cut_target=(2000.0,)))),
    Case(Source(LOANS.name, LOANS.data, options=ReadOptions(target="Income", amount=True))),
]


def opened(case):
    """The case's table, fitted model and trace."""
    table = case.source.read()
    second = case.second and read_instances(case.second.data, table, name=case.second.name)
    analysis = Analysis(table, method=case.setup)
    return table, analysis.predictor.model, analysis.trace(case.instance, second)


# A category with more values than a search for changes tries.
SHOPS = (
    "shop,open\n" + "".join(f"shop {n % 300},{'yes' if n % 2 else 'no'}\n" for n in range(1_500))
).encode()
