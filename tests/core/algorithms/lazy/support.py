"""What the tests of the walk share: small tables, and ways to read a trace."""

import pandas as pd

from lazypath.core import LazyTreeClassifier
from lazypath.core.samples import SAMPLES

NEW_DAY = {"outlook": "sunny", "temperature": "cool", "humidity": "high", "windy": "TRUE"}


def read(path):
    """X and y, with the class last. Only all-number columns are numeric; TRUE stays text."""
    frame = pd.read_csv(path, dtype=str, keep_default_na=False, na_values=[""])
    for name in frame.columns[:-1]:
        numbers = pd.to_numeric(frame[name], errors="coerce")
        if numbers.count() == frame[name].count():
            frame[name] = numbers
    return frame.iloc[:, :-1], frame.iloc[:, -1]


def sample(name):
    X, y = read(SAMPLES[name].path)
    return X.drop(columns="parcel_id", errors="ignore"), y


def fitted(name, **options):
    return LazyTreeClassifier(**options).fit(*sample(name))


def walk(columns, classes, instance, **options):
    """The trace, as JSON values, of one instance on a table given by its columns."""
    model = LazyTreeClassifier(**options).fit(pd.DataFrame(columns), list(classes))
    return model.explain(instance).to_dict()


def scores(step):
    """Each scored attribute's score and parts."""
    scored = [each for each in step["candidates"] if each["status"] == "scored"]
    return {each["attribute"]: {"score": each["score"], **each["parts"]} for each in scored}


def statuses(step):
    return {each["attribute"]: each["status"] for each in step["candidates"]}


def counts(step):
    return {label: n for label, n in step["counts"].items() if n}


def condition(step):
    chosen = step["chosen"]
    return chosen and (chosen["attribute"], chosen["op"], chosen["value"])


def path(trace):
    return [condition(step) for step in trace["steps"] if step["chosen"]]


def events(trace):
    """(step, kind, attribute) for every event."""
    steps = enumerate(trace["steps"])
    return [(i, event["kind"], event.get("attribute")) for i, step in steps for event in step["events"]]
