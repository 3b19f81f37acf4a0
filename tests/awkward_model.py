"""Seeded files with awkward columns, each with a pipeline that was fitted on `pd.read_csv` of it."""

import io
from dataclasses import dataclass

import joblib
import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

ROWS = 160
DAYS = pd.date_range("2023-01-01", periods=400)
# For each column, the texts that its cells are drawn from.
CATEGORIES = {
    "flag": ["True", "False"],
    "flag with gaps": ["True", "False", ""],
    " term": [" 36 months", " 60 months"],
    "job": ["?", "", "clerk", "cook"],
    "cover": ["None", "NA", "house", "car"],
    "zip": ["02134", "00501", "10001"],
    "city": ["York", " York", "york", "Bath"],
}
MEASURES = {
    "income": [*["-999", ""] * 12, *map(str, range(20, 90))],
    "rate": [f"{each}%" for each in range(1, 200)],
    "fee": [f"${each:,.2f}" for each in np.arange(500, 3000, 12.5)],
    "day": list(DAYS.strftime("%d/%m/%Y")),
    "hour": [f"{hour:02}:{minute:02}" for hour in range(24) for minute in range(0, 60, 10)],
}
# How a person would put a suggested value into the file.
WRITTEN = {
    "term": lambda value: f" {value}",
    "rate": lambda value: f"{value}%",
    "fee": lambda value: f"${value:,.2f}",
    "day": lambda value: pd.Timestamp(value).strftime("%d/%m/%Y"),
}


def numbers(rows):
    """It is strict, so it fails on any value that is not written as the file writes it."""
    read = {
        "income": lambda cells: cells.fillna(500),
        "rate": lambda cells: cells.str.extract(r"^([\d.]+)%$")[0].astype(float),
        "fee": lambda cells: (
            cells.str.extract(r"^\$((?:\d,)?\d{3}\.\d\d+)$")[0].str.replace(",", "").map(float)
        ),
        "day": lambda cells: (pd.to_datetime(cells, format="%d/%m/%Y") - DAYS[0]).dt.days,
        "hour": lambda cells: pd.to_datetime(cells, format="%H:%M").dt.hour,
    }
    found = pd.DataFrame({name: read[name](cells) for name, cells in rows.items()})
    assert found.notna().all(axis=None)
    return found


@dataclass
class Awkward:
    """`texts` and `new` hold the cells of rows.csv and new.csv."""

    texts: pd.DataFrame
    new: pd.DataFrame
    separator: str
    model: object = None

    def read(self, texts):
        """Under the table's own rows, so that pandas gives a few rows the dtypes that it gave those."""
        both = pd.concat([self.texts, texts]).to_csv(index=False, sep=self.separator)
        return pd.read_csv(io.StringIO(both), sep=self.separator).drop(columns="outcome")[len(self.texts) :]

    def labels(self, texts):
        return self.model.predict(self.read(texts)).tolist()

    def changed(self, texts, row, changes):
        """One row's cells, with a change that Lazypath suggested."""
        names = {name.strip(): name for name in texts}
        written = {names[name]: WRITTEN.get(name, str)(value) for name, value in changes.items()}
        return texts.iloc[[row]].assign(**written)


def awkward(seed, folder):
    """Write rows.csv, new.csv and model.joblib. The outcome is noise, so the model uses every spelling."""
    random = np.random.default_rng(seed)
    categories = ["job", *random.choice(sorted(CATEGORIES.keys() - {"job"}), 4, replace=False).tolist()]
    measures = random.choice(list(MEASURES), 3, replace=False).tolist()
    names = random.permutation([*categories, *measures]).tolist()
    cells = pd.DataFrame({name: random.choice((CATEGORIES | MEASURES)[name], ROWS + 12) for name in names})
    cells["outcome"] = random.choice(["bad", "good"], len(cells))
    made = Awkward(cells[:ROWS], cells[ROWS:], random.choice([",", "\t"]).item())
    made.texts.to_csv(folder / "rows.csv", index=False, sep=made.separator)
    made.new.to_csv(folder / "new.csv", index=False, sep=made.separator)
    columns = make_column_transformer((OneHotEncoder(), categories), (FunctionTransformer(numbers), measures))
    fitted_on = pd.read_csv(folder / "rows.csv", sep=made.separator)
    made.model = make_pipeline(columns, ExtraTreesClassifier(3, random_state=0))
    made.model.fit(fitted_on.drop(columns="outcome"), fitted_on["outcome"])
    joblib.dump(made.model, folder / "model.joblib")
    return made
