"""What a cross-validation found over all its tables, as frames and as JSON."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from .folds import SCHEMES
from .metrics import (
    METRICS,
    find_metric,
)
from .ranks import Ranking, rank_methods
from .table_result import TableResult, size_of

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The result of `evaluate`: every method's scores on every table.

    Attributes
    ----------
    tables : dict of TableResult
        Each table's predictions, scores and curves, by the table's name.
    settings : dict
        The folds, the seed, each method's options and each table's costs, as JSON values.

    Examples
    --------
    >>> from lazypath import evaluate
    >>> from lazypath.core.samples import SAMPLES
    >>> tables = {name: SAMPLES[name].read() for name in ("iris", "hepatitis")}
    >>> result = evaluate(tables, ["id3", "naive-bayes"])
    >>> result
    <Evaluation: 2 methods on 2 tables, 10 stratified folds>
    >>> result.summary.shape[0]
    4
    """

    tables: Mapping[str, TableResult]
    settings: Mapping[str, Any]

    @property
    def methods(self) -> list[str]:
        """The methods' names, in the order given."""
        return list(self.settings["methods"])

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each table, method and fold."""
        return stacked({name: table.scores for name, table in self.tables.items()}, "table")

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each table and method: every metric, and its standard deviation over the folds as `NAME_sd`."""
        columns = [name + suffix for name in METRICS for suffix in ("", "_sd")]
        parts = {
            name: each.means.join(each.spreads.add_suffix("_sd"))[columns]
            for name, each in self.tables.items()
        }
        return pd.concat(parts, names=["table"]).reset_index()

    def means(self, metric: str = "auc") -> pd.DataFrame:
        """One metric for every table and method.

        Parameters
        ----------
        metric : str, default="auc"
            One of accuracy, precision, recall, f1, auc, label_auc, calibration_error, total_cost,
            path_length, backtrack_rate and seconds.

        Returns
        -------
        DataFrame
            A row for each table and a column for each method.

        Examples
        --------
        >>> from lazypath import evaluate
        >>> from lazypath.core.samples import SAMPLES
        >>> result = evaluate({"iris": SAMPLES["iris"].read()}, ["naive-bayes"])
        >>> round(float(result.means("accuracy").loc["iris", "naive-bayes"]), 2)
        0.95
        """
        name = find_metric(metric).name
        return pd.DataFrame({each.name: each.means[name] for each in self.tables.values()}).T.rename_axis(
            "table"
        )

    def ranking(self, metric: str = "auc") -> Ranking:
        """Rank the methods on each table, and test whether their average ranks differ.

        Parameters
        ----------
        metric : str, default="auc"
            The metric that ranks the methods, as in `means`.

        Returns
        -------
        Ranking
            It needs at least two methods and two tables.

        Examples
        --------
        >>> from lazypath import evaluate
        >>> from lazypath.core.samples import SAMPLES
        >>> tables = {name: SAMPLES[name].read() for name in ("iris", "hepatitis")}
        >>> result = evaluate(tables, ["id3", "naive-bayes"])
        >>> result.ranking("accuracy").control
        'naive-bayes'
        """
        return rank_methods(self.means(metric), larger_is_better=find_metric(metric).larger_is_better)

    def can_rank(self, metric: str = "auc") -> bool:
        """Whether at least two methods have this metric on at least two tables.

        Parameters
        ----------
        metric : str, default="auc"
            The metric that ranks the methods, as in `means`.

        Returns
        -------
        bool

        Examples
        --------
        >>> from lazypath import evaluate
        >>> from lazypath.core.samples import SAMPLES
        >>> result = evaluate({"iris": SAMPLES["iris"].read()}, ["naive-bayes"])
        >>> result.can_rank()
        False
        """
        return min(self.means(metric).dropna(how="all").dropna(axis=1).shape) > 1

    def to_dict(self, metric: str = "auc") -> dict[str, Any]:
        """All the results as JSON values.

        Parameters
        ----------
        metric : str, default="auc"
            The metric that ranks the methods, as in `means`.

        Returns
        -------
        dict
            A metric that a method lacks is None.

        Examples
        --------
        >>> from lazypath import evaluate
        >>> from lazypath.core.samples import SAMPLES
        >>> result = evaluate({"iris": SAMPLES["iris"].read()}, ["naive-bayes"])
        >>> result.to_dict()["tables"]["iris"]["rows"]
        150
        """
        return {
            "format_version": FORMAT_VERSION,
            "settings": dict(self.settings),
            "tables": {name: _table_dict(table) for name, table in self.tables.items()},
            "ranking": _ranking_dict(self.ranking(metric), metric) if self.can_rank(metric) else None,
        }

    def __repr__(self) -> str:
        sizes = f"{size_of(self.methods, 'method')} on {size_of(self.tables, 'table')}"
        in_time = all(table.time for table in self.tables.values())
        folds = "forward in time" if in_time else SCHEMES[self.settings["folds"]].title
        return f"<Evaluation: {sizes}, {folds}>"


def stacked(frames: Mapping[str, pd.DataFrame], column: str) -> pd.DataFrame:
    """The frames one under another, with their names in a new first column."""
    return pd.concat(frames, names=[column]).reset_index(level=0).reset_index(drop=True)


def frame_to_json(frame: pd.DataFrame, orient: Any) -> Any:
    """JSON values, with null for NaN."""
    return frame.astype(object).where(frame.notna(), None).to_dict(orient)


def _table_dict(table: TableResult) -> dict[str, Any]:
    return {
        "rows": len(table.y),
        "classes": list(table.classes),
        "positive": table.positive,
        "cautions": list(table.cautions),
        "groups": table.groups,
        "time": table.time,
        "trivial": asdict(table.trivial),
        "no_better_than_trivial": table.no_better_than_trivial,
        "encoded": dict(table.encoded),
        "score_kinds": table.score_kinds,
        "means": frame_to_json(table.means, "index"),
        "spreads": frame_to_json(table.spreads, "index"),
        "folds": frame_to_json(table.scores, "records"),
        "confusion": {method: frame_to_json(table.confusion(method), "index") for method in table.answers},
    }


def _ranking_dict(ranking: Ranking, metric: str) -> dict[str, Any]:
    return {
        "metric": metric,
        "control": ranking.control,
        "friedman": {"statistic": ranking.statistic, "p": ranking.p_value},
        "critical_difference": ranking.critical_difference,
        "holm": frame_to_json(ranking.holm, "index"),
        "duels": frame_to_json(ranking.duels, "records"),
    }
