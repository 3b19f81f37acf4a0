"""A table of people with values that only a few of them have, and a search for those in a file."""

import base64
import gzip
import html
import json
import re

import numpy as np
import pandas as pd

ROWS = 240
# Each is in one to four rows, and none in the first, which is the one that the tests explain.
SECRETS = (
    "astronaut",
    "falconer",
    "Atlantis",
    "repossessed",
    "7654321",
    "1234.56",
    "1931-07-19",
    "9876543",
    "P-0107",
)


def people() -> pd.DataFrame:
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "id": [f"P-{row:04}" for row in range(ROWS)],
            "job": random.choice(["nurse", "clerk", "driver"], ROWS).astype(object),
            "region": random.choice(["north", "south"], ROWS).astype(object),
            "income": random.uniform(20_000, 90_000, ROWS).round(2),
            "opened": (np.datetime64("2020-01-01") + random.integers(0, 900, ROWS)).astype(str),
        }
    )
    frame.loc[0, ["job", "region", "income"]] = "nurse", "north", 31_000.0
    frame.loc[[11, 12], "job"] = "astronaut"
    frame.loc[[13, 14, 15, 16], "job"] = "falconer"
    frame.loc[17, "region"] = "Atlantis"
    frame.loc[[18, 19], "income"] = 7_654_321, 1_234.56
    frame.loc[20, "opened"] = "1931-07-19"
    late = (frame["income"] < 45_000) & (frame["job"] != "astronaut") ^ (random.random(ROWS) < 0.05)
    frame["outcome"] = np.where(late, "late", "repaid").astype(object)
    frame.loc[[0, 21], "outcome"] = "late", "repossessed"
    return frame


def spending() -> pd.DataFrame:
    """The same people with an amount to predict. One of those who are like the first has an extreme one."""
    frame = people().drop(columns="outcome")
    frame["spent"] = (frame["income"].clip(upper=90_000) / 7).round(2)
    frame.loc[frame.index[frame["income"].between(30_000, 32_000)][1], "spent"] = 9_876_543
    return frame


def unpacked(text: str) -> str:
    """With the player's compressed pieces written out, and without the commas in numbers."""
    pieces = [
        json.loads(gzip.decompress(base64.b64decode(each))).values()
        for each in re.findall(r'data-pieces="([^"]+)"', text)
    ]
    whole = " ".join([re.sub(r'data-pieces="[^"]+"', "", text), *(part for each in pieces for part in each)])
    return re.sub(r"(?<=\d),(?=\d{3})", "", html.unescape(whole))


def found_in(text: str, secrets=SECRETS) -> set[str]:
    whole = unpacked(text)
    return {each for each in secrets if re.search(rf"(?<![\d.]){re.escape(each)}", whole)}
