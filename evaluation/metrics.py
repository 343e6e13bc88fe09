"""Accuracy and coverage with 95% Wilson intervals."""

from collections.abc import Iterable, Mapping
from typing import Any

from scipy.stats import binomtest

from ..service.schemas.rendering import TableRow

Scores = dict[str, Any]


def compute_proportion(name: str, count: float, total: int) -> Scores:
    """Return `count` / `total` under the key `name`, with its interval. Both are None if `total` is 0."""
    if not total:
        return {name: None, f"{name}_interval": None}
    interval = binomtest(round(count), total).proportion_ci(method="wilson")
    return {name: count / total, f"{name}_interval": [float(interval.low), float(interval.high)]}


def score_choices(choices: Iterable[int | None], labels: Iterable[int]) -> Scores:
    """Score `choices` against `labels` as in Table 8. A choice of None is an abstention.

    Ap is the accuracy on answered questions. Ao counts an abstention as half correct.
    """
    outcomes = [None if choice is None else choice == label for choice, label in zip(choices, labels, strict=True)]
    correct_count, incorrect_count, unanswered_count = map(outcomes.count, (True, False, None))
    return (
        {"right": correct_count, "wrong": incorrect_count, "unanswered": unanswered_count, "total": len(outcomes)}
        | compute_proportion("answered", correct_count + incorrect_count, len(outcomes))
        | compute_proportion("Ap", correct_count, correct_count + incorrect_count)
        | compute_proportion("Ao", correct_count + unanswered_count / 2, len(outcomes))
    )


def format_percentage(scores: Scores, name: str) -> str:
    """Return the proportion `name` of `scores` as a percentage with its interval."""
    if scores[name] is None:
        return "-"
    low, high = scores[f"{name}_interval"]
    return f"{scores[name]:.1%} ({100 * low:.1f} to {100 * high:.1f})"


def build_score_rows(scores_by_method: Mapping[str, Scores]) -> list[TableRow]:
    """Return a table row for each method in `scores_by_method`."""
    return [
        {"method": method}
        | {name: scores[name] for name in ("right", "wrong", "unanswered")}
        | {name: format_percentage(scores, name) for name in ("answered", "Ap", "Ao")}
        for method, scores in scores_by_method.items()
    ]
