"""Entailment graph learning: training the local classifier, scoring candidate pairs, and solving."""

import logging
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...core.errors import InputError
from ..wordnet import WORDNET_INSTALL_HINT
from .candidates import propose_candidates
from .classifier import FOLD_COUNT, LocalClassifier, find_threshold, train_classifier
from .distant_supervision import generate_examples
from .features import FEATURE_NAMES, PairFeaturizer
from .global_graph import GlobalGraphLearner
from .lexical_features import PREPOSITION_FEATURES, RISK_FEATURES, WORDNET_FEATURES
from .options import EntailmentOptions
from .pairs import EntailmentExample
from .predicate import Predicate, PredicatePair, canonicalize_pair
from .rules import RuleGraph
from .scoring import LocalScorer, apply_priors, compute_priors

logger = logging.getLogger(__name__)

UNTRAINED_LAMBDA = 2.0
MIN_EXAMPLES_PER_LABEL = 2 * FOLD_COUNT
_MAX_EXAMPLES = 8000  # SVM training time is quadratic in this number


@dataclass(frozen=True)
class LearnedGraph:
    """The result of a learning run: the rules, their local scorer, and the edge cost λ."""

    graph: RuleGraph
    scorer: LocalScorer
    lambda_: float


def learn_entailment_graph(
    predicates: Mapping[Predicate, float],
    featurizer: PairFeaturizer,
    examples: Sequence[EntailmentExample] | None,
    options: EntailmentOptions,
    listed: Iterable[Predicate] = (),
) -> LearnedGraph:
    """Learn rules among `predicates`, which are affirmative and unreversed, with `featurizer` and `options`.

    If `examples` is None, training pairs come from WordNet. The `listed` predicates also propose candidates among
    themselves, so that a large corpus does not displace them. Raises InputError if there are too few examples.
    """
    canonical = collect_canonical_predicates(predicates)
    classifier, lambda_ = fit_local_classifier(canonical, featurizer, examples, options.precision)
    lambda_ = lambda_ if options.lambda_ is None else options.lambda_
    scorer = LocalScorer(featurizer, classifier)
    groups = filter(None, (canonical, collect_canonical_predicates(listed)))
    candidates = sorted(
        {pair for group in groups for pair in propose_candidates(group, featurizer, options.neighbor_count)}
    )
    logger.info(f"Scoring {len(candidates):,} candidate pairs of {len(predicates):,} predicates")
    edges = GlobalGraphLearner(canonical, candidates, scorer.score_pairs).learn_edges(lambda_, options.algorithm)
    return LearnedGraph(RuleGraph(predicates, edges), scorer, lambda_)


def collect_canonical_predicates(predicates: Iterable[Predicate]) -> list[Predicate]:
    """Return the distinct canonical, affirmative, unreversed forms of `predicates`, sorted."""
    return sorted({predicate.to_affirmative().to_canonical().to_unreversed() for predicate in predicates})


def fit_local_classifier(
    canonical: Sequence[Predicate],
    featurizer: PairFeaturizer,
    examples: Sequence[EntailmentExample] | None,
    precision: float,
) -> tuple[LocalClassifier, float]:
    """Return the classifier, and the λ at which its cross-validated scores reach `precision`.

    It is trained on `examples`, or if None on WordNet pairs of the `canonical` predicates, with `featurizer`. Raises
    InputError if a label has fewer than MIN_EXAMPLES_PER_LABEL distinct pairs.
    """
    # In labeled data sets a changed preposition preserves entailment far more often than among candidates.
    feature_names = [name for name in FEATURE_NAMES if name not in PREPOSITION_FEATURES]
    if examples is None:
        if featurizer.lexicon.wordnet is None:
            logger.warning(
                f"With neither WordNet nor --train, only the cross-encoder's scores are used. {WORDNET_INSTALL_HINT}"
            )
            return LocalClassifier.create_untrained(), UNTRAINED_LAMBDA
        examples = generate_examples(canonical, featurizer.lexicon.wordnet, featurizer.embed_phrases)
        # The WordNet features would leak the labels, and the risk features are too rare in these pairs to learn.
        feature_names = [name for name in FEATURE_NAMES if name not in (*WORDNET_FEATURES, *RISK_FEATURES)]
    if len(examples) > _MAX_EXAMPLES:
        examples = random.Random(0).sample(examples, _MAX_EXAMPLES)
    pairs = [canonicalize_pair(*example.pair) for example in examples]
    labels, groups = np.array([example.label for example in examples], bool), np.array(assign_fold_groups(pairs))
    positive_count, negative_count = len(set(groups[labels])), len(set(groups[~labels]))
    if min(positive_count, negative_count) < MIN_EXAMPLES_PER_LABEL:
        raise InputError(
            f"Training needs {MIN_EXAMPLES_PER_LABEL} different pairs of each label, "
            f"and has {positive_count} with 1 and {negative_count} with 0."
        )
    logger.info(f"Training the local classifier on {len(pairs):,} pairs")
    classifier, held_out_scores = train_classifier(
        featurizer.compute_features(pairs), labels, groups.tolist(), feature_names
    )
    held_out_scores = apply_priors(held_out_scores, compute_priors(pairs, featurizer))
    lambda_ = find_threshold(held_out_scores, labels, precision)
    if lambda_ is None:
        logger.warning(f"No λ gives held-out pairs a precision of {precision}, so it is {UNTRAINED_LAMBDA}.")
        return classifier, UNTRAINED_LAMBDA
    accepted = labels[held_out_scores > lambda_]
    logger.info(
        f"λ = {lambda_:.2f}: held-out precision {accepted.mean():.2f}, recall {accepted.sum() / labels.sum():.2f}"
    )
    return classifier, lambda_


def assign_fold_groups(pairs: Sequence[PredicatePair]) -> list[int]:
    """Return a group id for each of `pairs`. Pairs of the same two phrases share one, and thus a fold."""
    group_ids: dict[frozenset[str], int] = {}
    return [group_ids.setdefault(frozenset(predicate.phrase for predicate in pair), len(group_ids)) for pair in pairs]
