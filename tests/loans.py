"""A table of loans with the faults of a real one, and a planted segment of defaults."""

import numpy as np
import pandas as pd


def loans(rows=6_000, seed=0):
    """Two rows spell their city in a way that a small sample is unlikely to meet."""
    random = np.random.default_rng(seed)
    city = random.choice(["New York", "new york", "Boston", "L'Aquila"], rows, p=[0.3, 0.05, 0.4, 0.25])
    income = random.integers(10, 120, rows) * 1000
    risky = (np.char.lower(city) == "new york") & (income <= 50_000)
    default = random.random(rows) < np.where(risky, 0.8, 0.05)
    frame = pd.DataFrame(
        {
            "loan id": [f"L-{1000 + row}" for row in range(rows)],
            "home city": city,
            "income": np.where(random.random(rows) < 0.05, -999, income),
            "used": [f"{each}%" for each in random.integers(0, 100, rows)],
            "opened": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 400, rows), "D"),
            "region": random.choice(["north", "south", None], rows),
            "loss": np.round(risky * 900 + random.gamma(2, 100, rows), 2),
            "outcome": np.where(default, "default", "repaid"),
        }
    )
    frame.loc[np.flatnonzero(risky)[[5, 50]], "home city"] = "NEW YORK "
    return frame


def risky_rows(frame):
    return np.flatnonzero((frame["home city"] == "New York") & frame["income"].between(0, 40_000))
