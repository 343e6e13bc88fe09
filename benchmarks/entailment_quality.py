"""Measures the cross-encoder, the local classifier and the global graph on Zeichner and on Levy/Holt.

Zeichner is cross-validated, with a pair of predicates always in one fold. Levy/Holt is never trained on.
Each graph has the predicates of its data set and no corpus. Recall is over all rows.
"""

import argparse
import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from sklearn.metrics import precision_recall_curve
from sklearn.model_selection import StratifiedGroupKFold

from asergraph.model.entailment.candidates import propose_candidates
from asergraph.model.entailment.classifier import LocalClassifier
from asergraph.model.entailment.features import PairFeaturizer
from asergraph.model.entailment.global_graph import GlobalGraphLearner
from asergraph.model.entailment.learning import assign_fold_groups, collect_canonical_predicates, fit_local_classifier
from asergraph.model.entailment.lexical_resources import LexicalResources, read_catvar, read_verbocean
from asergraph.model.entailment.options import EntailmentOptions
from asergraph.model.entailment.pairs import EntailmentExample, read_examples
from asergraph.model.entailment.predicate import PredicatePair, canonicalize_pair
from asergraph.model.entailment.rules import RuleGraph
from asergraph.model.entailment.scoring import LocalScorer
from asergraph.model.wordnet import find_wordnet

LAMBDA_OFFSETS = (-1.5, -0.75, 0.0, 0.75, 1.5, 2.25)  # of λ, from the one that `entail learn` chooses
METHODS = ("no-trans", "htl-frg", "tnf", "tncf")


class CachingFeaturizer(PairFeaturizer):
    """Caches the features of each pair, since every fold scores the same candidates."""

    rows: dict[PredicatePair, np.ndarray]

    def compute_features(
        self, pairs: Sequence[PredicatePair], context_sentences: Sequence[tuple[str, str] | None] = ()
    ) -> np.ndarray:
        """Return the feature rows of `pairs`. Rows that depend on `context_sentences` are not cached."""
        if context_sentences:
            return super().compute_features(pairs, context_sentences)
        rows = self.__dict__.setdefault("rows", {})
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in rows]:
            rows.update(zip(new, super().compute_features(new), strict=True))
        return np.array([rows[pair] for pair in pairs])


@dataclass
class DatasetEvaluation:
    """One data set, with each method's predictions for its rows."""

    name: str
    examples: list[EntailmentExample]
    features: PairFeaturizer
    scores: dict[str, np.ndarray] = field(default_factory=dict)
    rules: dict[tuple[str, float], np.ndarray] = field(default_factory=dict)
    rule_counts: dict[tuple[str, float], list[int]] = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self) -> None:
        self.pairs = [canonicalize_pair(*example.pair) for example in self.examples]
        self.labels = np.array([example.label for example in self.examples])
        self.predicates = {
            item.to_affirmative().to_unreversed(): 0.0 for example in self.examples for item in example.pair
        }
        self.canonical_predicates = collect_canonical_predicates(self.predicates)

    def record_scores(self, name: str, classifier: LocalClassifier, rows: np.ndarray | slice = slice(None)) -> None:
        """Store the scores that `classifier` gives `rows` under `name`, with and without their arguments."""
        row_indexes = np.arange(len(self.pairs))[rows]
        pairs, sentences = (
            [self.pairs[index] for index in row_indexes],
            [self.examples[index].sentences for index in row_indexes],
        )
        for suffix, context in (("", ()), (", with arguments", sentences)):
            if classifier.features:
                log_odds = LocalScorer(self.features, classifier).score_pairs(pairs, context)
            else:
                log_odds = classifier.predict_log_odds(self.features.compute_features(pairs, context))
            self.scores.setdefault(name + suffix, np.zeros(len(self.pairs)))[rows] = log_odds

    def record_rules(self, classifier: LocalClassifier, lambda_: float, rows: np.ndarray | slice = slice(None)) -> None:
        """Solve the graph with each method around `lambda_`, and store which of `rows` became rules."""
        candidates = propose_candidates(self.canonical_predicates, self.features, EntailmentOptions.neighbor_count)
        graph = GlobalGraphLearner(
            self.canonical_predicates, candidates, LocalScorer(self.features, classifier).score_pairs
        )
        graph.learn_edges(lambda_)
        for method in METHODS:
            for offset in LAMBDA_OFFSETS if method in ("no-trans", "tncf") else [0.0]:
                edges = graph.solve_scored_pairs(lambda_ + offset, method)
                has_rule = np.array(
                    RuleGraph(self.predicates, edges).contains_pairs([item.pair for item in self.examples])
                )
                self.rules.setdefault((method, offset), np.zeros(len(has_rule), bool))[rows] = has_rule[rows]
                self.rule_counts[method, offset].append(len(edges))

    def compute_recall_precision(self, method: str, offset: float) -> tuple[float, float]:
        """Return the recall and precision of the rules that `method` found at λ + `offset`."""
        accepted_labels = self.labels[self.rules[method, offset]]
        return accepted_labels.sum() / self.labels.sum(), accepted_labels.mean()

    def get_directional_mask(self) -> np.ndarray:
        """Return the mask of rows whose converse is also a row, with the opposite label."""
        sentence_pairs = [item.sentences and tuple(map(str.lower, item.sentences)) for item in self.examples]
        labels = dict(zip(sentence_pairs, self.labels, strict=True))
        return np.array(
            [bool(item) and labels.get(item[::-1], labels[item]) != labels[item] for item in sentence_pairs]
        )

    def print_report(self) -> None:
        """Print the local scores and the graphs as Markdown tables."""
        directional = self.get_directional_mask()
        print(f"\n{self.name}: {len(self.labels):,} rows, {self.labels.sum():,} true, {directional.sum()} directional")
        print("\n| Scores | Area | Area from the first point | Directional area | Recall at precision 0.80 |")
        print("|---|--:|--:|--:|--:|")
        for name, scores in self.scores.items():
            precision, recall, _ = precision_recall_curve(self.labels, scores)
            subset = (
                f"{compute_pr_area(self.labels[directional], scores[directional]):.3f}"
                if directional.sum() > 100
                else ""
            )
            areas = " | ".join(f"{compute_pr_area(self.labels, scores, from_zero):.3f}" for from_zero in (True, False))
            print(f"| {name} | {areas} | {subset} | {recall[precision >= 0.8].max():.3f} |")
        print("\n| Graph | λ | Recall | Precision | F1 | Rules |\n|---|--:|--:|--:|--:|--:|")
        for (method, offset), sizes in self.rule_counts.items():
            recall, precision = self.compute_recall_precision(method, offset)
            cells = f"{recall:.3f} | {precision:.3f} | {2 * recall * precision / (recall + precision):.3f}"
            print(
                f"| {method} | {f'{offset:+}' if offset else 'chosen'} | {cells} | {np.mean(sizes):,.0f} |", flush=True
            )


def compute_pr_area(labels: np.ndarray, scores: np.ndarray, from_zero: bool = True) -> float:
    """Return the area under the precision-recall curve above precision 0.5, from recall 0 if `from_zero`."""
    precision, recall, _ = precision_recall_curve(labels, scores)
    precision[-1] = precision[-2] if from_zero else 0  # the last point, at recall 0, is not a measured one
    mask = precision >= 0.5
    return float(abs(np.trapezoid(precision[mask], recall[mask])))


def plot_curves(evaluations: list[DatasetEvaluation], path: Path) -> None:
    """Save the precision-recall curves of `evaluations` to `path`."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 4.2), layout="constrained")
    for axes, evaluation in zip(figure.subplots(1, len(evaluations), squeeze=False)[0], evaluations, strict=True):
        for name in ("cross-encoder", "classifier", "classifier, with arguments"):
            precision, recall, _ = precision_recall_curve(evaluation.labels, evaluation.scores[name])
            axes.plot(recall[recall > 0.02], precision[recall > 0.02], label=name, linewidth=1.2)
        for method, marker in (("no-trans", "s--"), ("tncf", "o-")):
            if evaluation.rules:
                axes.plot(
                    *zip(
                        *(evaluation.compute_recall_precision(method, offset) for offset in LAMBDA_OFFSETS), strict=True
                    ),
                    marker,
                    label=method,
                )
        axes.set(title=evaluation.name, xlabel="recall", ylabel="precision", xlim=(0, 1), ylim=(0.5, 1))
        axes.grid(alpha=0.3)
        axes.legend(loc="lower left")
    figure.savefig(path, dpi=90)


def main() -> None:
    """Print the scores of each method on Zeichner and on Levy/Holt."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("zeichner", type=Path)
    parser.add_argument("levyholt", type=Path)
    parser.add_argument("--verbocean", type=Path)
    parser.add_argument("--catvar", type=Path)
    parser.add_argument("--folds", type=int, default=3)
    parser.add_argument("--plot", type=Path, metavar="FILE.png", help="needs matplotlib")
    parser.add_argument("--no-graphs", action="store_true", help="only the local scores, which is much faster")
    args = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("asergraph").setLevel(logging.INFO)
    stronger_pairs = read_verbocean(args.verbocean) if args.verbocean else ()
    features = CachingFeaturizer(
        {}, LexicalResources(find_wordnet(), stronger_pairs, read_catvar(args.catvar) if args.catvar else ())
    )
    zeichner = DatasetEvaluation("Zeichner", read_examples(args.zeichner, labeled=True), features)
    levyholt = DatasetEvaluation("Levy/Holt", read_examples(args.levyholt, labeled=True), features)
    for evaluation in (zeichner, levyholt):
        evaluation.record_scores("cross-encoder", LocalClassifier.create_untrained())
        evaluation.record_scores(
            "classifier from WordNet",
            fit_local_classifier(evaluation.canonical_predicates, features, None, EntailmentOptions.precision)[0],
        )

    def evaluate_fold(
        evaluation: DatasetEvaluation, training_split: list[EntailmentExample], held_out: np.ndarray | slice
    ) -> None:
        classifier, lambda_ = fit_local_classifier([], features, training_split, EntailmentOptions.precision)
        evaluation.record_scores("classifier", classifier, held_out)
        if not args.no_graphs:
            evaluation.record_rules(classifier, lambda_, held_out)

    folds = StratifiedGroupKFold(args.folds, shuffle=True, random_state=0)
    for training_split, held_out in folds.split(zeichner.labels, zeichner.labels, assign_fold_groups(zeichner.pairs)):
        evaluate_fold(zeichner, [zeichner.examples[index] for index in training_split], held_out)
    zeichner.print_report()
    evaluate_fold(levyholt, zeichner.examples, slice(None))
    levyholt.print_report()
    if args.plot:
        plot_curves([zeichner, levyholt], args.plot)


if __name__ == "__main__":
    main()
