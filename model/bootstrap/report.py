"""The Markdown report of `asergraph bootstrap`."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from scipy.stats import binomtest

from ...core.relation import RelationType
from .adaptation import MIN_SEEDS, AdaptationStep, find_regression, select_step
from .head import PREDICTED_TYPES
from .options import LoopOptions

_METHOD = """\
Precision is measured on the bundled reference set, not on your text: annotated sentence pairs of GDTB (academic
writing, biographies, court transcripts, interviews, news and travel guides), each scored by a head that was not fitted
on its document. Intervals are Wilson's, at 95%. On other genres, expect lower precision.
"""
_GUARD = """Iteration 0 is the bundled classifier. A later one is rejected if it is worse on the reference set or on the
held-out seeds of your text, and the last that is not rejected labels the ledger. Shuffled pairs are two
distant sentences of one reference document, so some are truly related.
"""


def render_report(
    steps: Sequence[AdaptationStep], edge_counts: Counter[RelationType], options: LoopOptions
) -> Iterator[str]:
    """Yield the lines of the report on the `steps` of a run with `options` that added `edge_counts` occurrences."""
    selected = select_step(steps)
    yield f"# Bootstrapping\n\n{describe_selection(steps)}\n\n{_METHOD}"
    yield "| Type | Edges added | Reference edges | Their precision |\n|---|--:|--:|--:|"
    edges, correct = selected.score.edge_counts, selected.score.correct_counts
    rows = [*zip(PREDICTED_TYPES, map(edge_counts.__getitem__, PREDICTED_TYPES), edges, correct, strict=True)]
    for name, added_count, count, correct_count in [*rows, ("All", edge_counts.total(), edges.sum(), correct.sum())]:
        yield f"| {name} | {added_count:,} | {count} | {format_proportion(correct_count, count)} |"
    yield f"\n## Iterations\n\n{_GUARD}"
    yield (
        "| Iteration | Threshold | Self-labeled | Your pairs with an edge | Seed loss | Reference edges "
        f"| Their precision | Reference loss | Shuffled pairs with an edge | Rejected for |\n|{'--:|' * 9}---|"
    )
    for step in steps:
        score = step.score
        threshold, seed_loss = (
            "" if math.isnan(value) else f"{value:.3f}" for value in (step.threshold, step.seed_loss)
        )
        precision = format_proportion(score.correct_counts.sum(), score.edge_counts.sum())
        yield (
            f"| {step.number} | {threshold} | {step.self_labeled_count:,} | {step.edge_rate:.1%} | {seed_loss} "
            f"| {score.edge_counts.sum()} | {precision} | {score.loss:.3f} | {score.shuffled_rate:.1%} "
            f"| {find_regression(step, steps[0]) or ''} |"
        )
    yield format_options(options)


def describe_selection(steps: Sequence[AdaptationStep]) -> str:
    """Return a sentence that says which of `steps` labels the ledger, and why."""
    if number := select_step(steps).number:
        return f"The bundled classifier was adapted to the corpus, with the result of iteration {number}."
    if len(steps) == 1:
        return f"The bundled classifier is used unchanged: adaptation needs {MIN_SEEDS} seeds, and unlabeled pairs."
    return "The bundled classifier is used unchanged: every iteration was worse on held-out pairs."


def format_proportion(part: int, whole: int) -> str:
    """Return `part` / `whole` with its 95% Wilson interval, or an empty string if `whole` is 0."""
    if not whole:
        return ""
    low, high = binomtest(part, whole).proportion_ci(method="wilson")
    return f"{part / whole:.3f} ({low:.3f} to {high:.3f})"


def format_options(options: LoopOptions) -> str:
    """Return the report's last paragraph, which lists `options`."""
    return "\nSettings: " + ", ".join(f"`{name}={value}`" for name, value in asdict(options).items()) + "."
