"""A slow, plain walk, one row at a time: the reference that the engine is held to.

It shares no code with `core`. A row is a dict, and a gap is None.
"""

from collections import Counter
from dataclasses import dataclass, field
from math import ceil, log2, sqrt

TOLERANCE = 1e-9

# In the criteria, `branches` maps each branch to a Counter of its classes, and `mine` is the instance's.


def merged(branches):
    return sum(branches.values(), Counter())


def entropy(amounts):
    total = sum(amounts)
    return -sum(n / total * log2(n / total) for n in amounts if n)


def gini(amounts):
    return 1 - sum((n / sum(amounts)) ** 2 for n in amounts)


def drop_in(impurity, branches):
    node = merged(branches)
    after = sum(each.total() / node.total() * impurity(each.values()) for each in branches.values())
    return impurity(node.values()) - after


def first_best(items, score):
    best = max(score(item) for item in items)
    return next(item for item in items if score(item) >= best - TOLERANCE)


def hellinger_by_class(branches, mine, inner=sqrt):
    """D_H, W_H-v and Split_H for each class against the rest."""
    node = merged(branches)
    for label in sorted(node):
        shares = {
            name: (each[label] / node[label], (each.total() - each[label]) / (node.total() - node[label]))
            for name, each in branches.items()
        }
        d_h = sqrt(sum((inner(plus) - inner(minus)) ** 2 for plus, minus in shares.values()))
        plus, minus = shares.get(mine, (0, 0))
        w_hv = abs(sqrt(plus) - sqrt(minus))
        yield {"score": sqrt(w_hv * d_h), "d_h": d_h, "w_hv": w_hv}


def lazy_gain(branches, mine):
    node = merged(branches)
    if mine not in branches:
        return 0
    return log2(len(node)) - entropy([branches[mine][label] / node[label] for label in node])


def dispersion(branches):
    node = merged(branches)
    n = node.total()
    top = {label: max(each[label] for each in branches.values()) for label in node}
    mean = sum(top.values()) / n
    above = sum(node[label] * (top[label] / node[label] - mean) ** 2 for label in node)
    below = sum((count / n - mean) ** 2 for each in branches.values() for count in each.values())
    return sqrt(above / below) if below else 0


# A score alone, or a dict of the score and its parts. `benefit` needs prices, so it is the walk's own.
CRITERIA = {
    "hellinger": lambda b, mine: first_best(list(hellinger_by_class(b, mine)), lambda x: x["score"]),
    "hellinger-printed": lambda b, mine: first_best(
        list(hellinger_by_class(b, mine, inner=float)), lambda x: x["score"]
    ),
    "hellinger-attribute": lambda b, mine: max(each["d_h"] for each in hellinger_by_class(b, mine)),
    "info-gain": lambda b, mine: drop_in(entropy, b),
    "gain-ratio": lambda b, mine: drop_in(entropy, b) / entropy([each.total() for each in b.values()]),
    "gini": lambda b, mine: drop_in(gini, b),
    "lazy-gain": lazy_gain,
    "dispersion": lambda b, mine: dispersion(b),
}


def midpoints(values):
    distinct = sorted(set(values))
    return [(distinct[i] + distinct[i + 1]) / 2 for i in range(len(distinct) - 1)]


def width_edges(values, bins):
    if len(set(values)) <= bins:
        return midpoints(values)
    return [min(values) + (max(values) - min(values)) * i / bins for i in range(1, bins)]


def mdl_edges(pairs):
    """Fayyad and Irani's cuts for (value, class) pairs."""
    cuts = midpoints(value for value, _ in pairs)
    if not cuts:
        return []

    def sides(cut):
        return {side: Counter(c for value, c in pairs if (value <= cut) == side) for side in (True, False)}

    cut = first_best(cuts, lambda cut: drop_in(entropy, sides(cut)))
    node, n = merged(sides(cut)), len(pairs)
    spread = [len(each) * entropy(each.values()) for each in (node, *sides(cut).values())]
    delta = log2(3 ** len(node) - 2) - (spread[0] - spread[1] - spread[2])
    if drop_in(entropy, sides(cut)) <= (log2(n - 1) + delta) / n:
        return []
    return [*mdl_edges([p for p in pairs if p[0] <= cut]), cut, *mdl_edges([p for p in pairs if p[0] > cut])]


@dataclass
class Split:
    """One test at a node: the rows on each branch, and which branch the instance takes."""

    attribute: str
    rows: dict
    mine: tuple
    scores: dict = field(default_factory=dict)

    @property
    def kept(self):
        return self.rows.get(self.mine, [])

    @property
    def condition(self):
        op, value = self.mine
        return {"attribute": self.attribute, "op": op, "value": list(value) if op == "in" else value}


@dataclass(kw_only=True)
class Walker:
    """The training rows and the options. `edges` holds the bin edges of the columns that are binned."""

    rows: list
    labels: list
    numbers: set
    edges: dict = field(default_factory=dict)
    criterion: str = "hellinger"
    neighbors: int | None = None
    on_empty: str = "stop"
    min_support: int | None = None
    min_node: int | str | None = None
    max_depth: int | None = None
    missing: str = "join"
    mistakes: dict = field(default_factory=dict)
    prices: dict = field(default_factory=dict)
    groups: dict = field(default_factory=dict)  # attribute -> (group, discounted price)

    def explain(self, instance):
        """The walk in the shape of a trace's JSON, with each step's `rows` and the tests `bought`."""
        node = self.nearest(instance) if self.neighbors else list(range(len(self.rows)))
        steps, spent, paid, stop = [], set(), [], None
        while stop is None:
            step = {"rows": node, "counts": self.count(node), "candidates": {}, "chosen": None, "events": []}
            if not steps and self.missing != "category":
                step["events"] += [("missing_value", name) for name in instance if instance[name] is None]
            stop, node = self.take_step(step, len(steps), instance, spent, paid)
            steps.append(step)
        return {"steps": steps, "stop": stop, "bought": self.receipt(paid), **self.verdict(steps)}

    def take_step(self, step, depth, instance, spent, paid):
        """Fill in `step`. Returns the reason to stop, or else the next node."""
        node = step["rows"]
        if len(step["counts"]) == 1:
            return "pure", None
        if self.max_depth is not None and depth >= self.max_depth:
            return "max_depth", None
        offers = {
            name: self.offer(name, node, instance, paid, self.criterion)
            for name in instance
            if name not in spent
        }
        step["candidates"] = {name: getattr(offer, "scores", offer) for name, offer in offers.items()}
        splits = [offer for offer in offers.values() if isinstance(offer, Split)]
        while splits:
            best = first_best(splits, lambda split: split.scores["score"])
            if best.scores["score"] <= TOLERANCE and self.criterion != "dispersion":
                return "zero_score", None
            step["events"] += self.remarks(best, splits, node, instance)
            if best.kept or self.on_empty != "retry":
                return self.follow(best, step, spent, paid)
            paid.append(best.attribute)
            spent.add(best.attribute)
            splits.remove(best)
        return "no_candidates", None

    def follow(self, split, step, spent, paid):
        step["chosen"] = split.condition
        paid.append(split.attribute)
        if not split.kept:
            return "empty_subset", None
        least = ceil(sqrt(len(self.rows))) if self.min_node == "sqrt" else self.min_node or 0
        if len(split.kept) < least:
            return "min_node", None
        if split.attribute not in self.numbers or split.attribute in self.edges:
            spent.add(split.attribute)
        return None, split.kept

    def remarks(self, best, splits, node, instance):
        top = max(split.scores["score"] for split in splits)
        if sum(split.scores["score"] >= top - TOLERANCE for split in splits) > 1:
            yield "tie", best.attribute
        if self.criterion == "hellinger":
            by_d_h = [self.offer(s.attribute, node, instance, [], "hellinger-attribute") for s in splits]
            rival = first_best(by_d_h, lambda split: split.scores["score"])
            if not rival.kept:
                yield "backtrack_avoided", rival.attribute
        if not best.kept:
            yield "empty_subset", best.attribute

    def offer(self, name, node, instance, paid, criterion):
        """An attribute's best test, or the status that says why it has none."""
        if instance[name] is None and self.missing != "category":
            return "missing"
        splits = [split for split in self.splits(name, node, instance[name]) if len(split.rows) > 1]
        if not splits:
            return "constant"
        splits = [split for split in splits if len(split.kept) >= (self.min_support or 0)]
        if not splits:
            return "too_few_rows"
        for split in splits:
            split.scores = self.score(split, paid, criterion)
        return first_best(splits, lambda split: split.scores["score"])

    def splits(self, name, node, own):
        values = {i: self.rows[i][name] for i in node}
        if self.missing != "category":
            values = {i: own if value is None else value for i, value in values.items()}
        by_threshold = name in self.numbers and name not in self.edges
        for cut in midpoints(v for v in values.values() if v is not None) if by_threshold else [None]:
            rows = {}
            for i, value in values.items():
                rows.setdefault(self.branch(name, value, cut), []).append(i)
            yield Split(name, rows, self.branch(name, own, cut))

    def branch(self, name, value, cut):
        if value is None:
            return "is_missing", None
        if cut is not None:
            return "<=" if value <= cut else ">", cut
        if name in self.edges:
            low = max((edge for edge in self.edges[name] if edge < value), default=None)
            return "in", (low, min((edge for edge in self.edges[name] if edge >= value), default=None))
        return "==", value

    def score(self, split, paid, criterion):
        branches = {name: self.count(rows) for name, rows in split.rows.items()}
        if criterion == "benefit":
            node = merged(branches)
            saved = self.least_cost(node) - sum(self.least_cost(each) for each in branches.values())
            return {"score": saved - self.price(split.attribute, paid) * node.total()}
        result = CRITERIA[criterion](branches, split.mine)
        return result if isinstance(result, dict) else {"score": result}

    def count(self, node):
        return Counter(self.labels[i] for i in node)

    def class_cost(self, counts, label):
        return sum(
            n * self.mistakes.get((label, actual), 1) for actual, n in counts.items() if actual != label
        )

    def least_cost(self, counts):
        return min(self.class_cost(counts, label) for label in set(self.labels))

    def price(self, name, paid):
        if name in paid:
            return 0
        if name in self.groups:
            group, discounted = self.groups[name]
            if any(self.groups[other][0] == group for other in paid if other in self.groups):
                return discounted
        return self.prices.get(name, 0)

    def receipt(self, paid):
        return {name: self.price(name, paid[: paid.index(name)]) for name in paid}

    def verdict(self, steps):
        classes = sorted(set(self.labels))
        estimate = dict.fromkeys(classes, 1 / len(classes))
        for step in steps:
            counts = step["counts"]
            estimate = {c: (counts[c] + estimate[c]) / (counts.total() + 1) for c in classes}
        majority = max(classes, key=estimate.get)
        label = min(classes, key=lambda c: (self.class_cost(counts, c), -estimate[c]))
        if label != majority:
            steps[-1]["events"].append(("cost_override", None))
        return {"label": label, "probabilities": estimate}

    def nearest(self, instance):
        distances = [0.0] * len(self.rows)
        for name, own in instance.items():
            known = {i: row[name] for i, row in enumerate(self.rows) if row[name] is not None}
            if own is None or not known:
                continue
            span = max(known.values()) - min(known.values()) if name in self.numbers else None
            for i, value in known.items():
                if span is None:
                    distances[i] += value != own
                elif span:
                    distances[i] += ((value - own) / span) ** 2
        order = sorted(range(len(self.rows)), key=lambda i: round(distances[i], 9))
        return sorted(order[: self.neighbors])


def records(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def fit(X, y, **options):
    """A walker on a data frame, whose number columns are numeric."""
    return Walker(rows=records(X), labels=list(y), numbers=set(X.select_dtypes("number")), **options)


def explain_row(X, y, position, **options):
    others = [i for i in range(len(X)) if i != position]
    return fit(X.iloc[others], y.iloc[others], **options).explain(records(X.iloc[[position]])[0])
