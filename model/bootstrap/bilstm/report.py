"""The results of each iteration of the paper's classifier, as a Markdown report and a plot."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO, NamedTuple

from ..report import format_options, format_proportion
from .options import BiLstmOptions


class IterationResult(NamedTuple):
    """The statistics of one iteration. Checkpoints store it as a JSON array, in field order."""

    number: int
    threshold: float
    loss: float
    self_labeled_count: int  # cumulative, in the training set
    edge_counts: dict[str, int]  # by type, in the whole ledger, extrapolated from the training set
    predicted_seed_count: int  # predictions for held-out seeds
    correct_seed_count: int  # those that have the connective's type

    @property
    def edge_count(self) -> int:
        """The estimated number of edges of all types."""
        return sum(self.edge_counts.values())


def plot_history(history: Sequence[IterationResult], file: BinaryIO) -> None:
    """Write a PNG plot of the edge count and the precision on held-out seeds in `history` to `file`."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure(figsize=(8, 3), layout="constrained")
    edge_axes, precision_axes = figure.subplots(1, 2, sharex=True)
    numbers = [iteration.number for iteration in history]
    edge_axes.plot(numbers, [iteration.edge_count for iteration in history], "o-")
    edge_axes.set(title="Edges that the classifier would add", xlabel="iteration")
    edge_axes.set_ylim(0, 1.1 * max(1, *(iteration.edge_count for iteration in history)))
    precisions = [entry.correct_seed_count / (entry.predicted_seed_count or float("nan")) for entry in history]
    precision_axes.plot(numbers, precisions, "o-", color="tab:orange")
    precision_axes.set(title="Precision on held-out seeds", xlabel="iteration", ylim=(0, 1))
    edge_axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.savefig(file, format="png", dpi=100)


def render_paper_report(history: Sequence[IterationResult], options: BiLstmOptions, image_name: str) -> Iterator[str]:
    """Yield the Markdown lines of the report on `history` and `options`, with a link to the plot `image_name`."""
    yield f"# Bootstrapping\n\n![Edges and precision by iteration]({image_name})\n"
    yield "Edges are counted once per occurrence, and extrapolated from the training set. Precision is measured on"
    yield "held-out seeds, which have a connective. That of the edges, which have none, is far lower.\n"
    yield "| Iteration | Threshold | Loss | Self-labeled | Edges | Precision on seeds |\n|--:|--:|--:|--:|--:|--:|"
    for entry in history:
        precision = format_proportion(entry.correct_seed_count, entry.predicted_seed_count)
        counts = f"{entry.self_labeled_count:,} | {entry.edge_count:,}"
        yield f"| {entry.number} | {entry.threshold:.3f} | {entry.loss:.3f} | {counts} | {precision} |"
    yield "\n| Type | Edges |\n|---|--:|"
    yield from (f"| {relation_type} | {count:,} |" for relation_type, count in history[-1].edge_counts.items())
    yield format_options(options)
