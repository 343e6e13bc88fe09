"""Candidate generation: an inexpensive selection of the pairs that the cross-encoder scores."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import coo_array, csr_array

from .features import PairFeaturizer
from .lexical_features import IMPLICATIVE_PREFIXES, remove_modal
from .phrases import ADPOSITIONS, is_passive
from .predicate import Predicate, PredicatePair, canonicalize_pair

# A pair's candidate score is the cosine of its embeddings, adjusted by these terms.
_WORDNET_BONUS = 0.3
_SHARED_ARGUMENTS_BONUS = 0.25
_SWAP_PENALTY = 0.4
_SWAP_PENALTY_ACROSS_VOICES = 0.2  # "X be used in Y" and "Y use X"
_MIN_CANDIDATE_SCORE = 0.45

_BLOCK_SIZE = 256


def propose_candidates(
    predicates: Sequence[Predicate], featurizer: PairFeaturizer, neighbor_count: int
) -> list[PredicatePair]:
    """Pair each of the canonical, unreversed `predicates` with its hypernyms and `neighbor_count` nearest nodes.

    The result has both directions of each pair. `featurizer` supplies the embeddings and lexical resources.
    """
    nodes = [*predicates, *(predicate.swap_arguments() for predicate in predicates)]
    node_ids = {node: node_id for node_id, node in enumerate(nodes)}
    vectors = featurizer.embed_phrases([predicate.phrase for predicate in predicates])
    is_passive_voice = np.array([is_passive(predicate.phrase) for predicate in predicates])
    type_ids = np.unique([" ".join(node.slot_types) for node in nodes], return_inverse=True)[1]
    bonus = _SHARED_ARGUMENTS_BONUS * featurizer.distributional_featurizer.compute_overlaps(predicates, nodes).power(
        0.5
    )
    bonus += _WORDNET_BONUS * _build_wordnet_links(predicates, node_ids, featurizer)

    candidates = {pair for predicate in predicates for pair in _find_required_pairs(predicate, node_ids, featurizer)}
    for predicate in predicates:
        hypernyms = (predicate._replace(phrase=phrase) for phrase in featurizer.lexicon.get_hypernyms(predicate.phrase))
        candidates.update((predicate, other) for other in hypernyms if other in node_ids)
    for start in range(0, len(predicates), _BLOCK_SIZE):
        block = np.arange(start, min(start + _BLOCK_SIZE, len(predicates)))
        cosines = vectors[block] @ vectors.T
        penalty = np.where(
            is_passive_voice[block, None] != is_passive_voice, _SWAP_PENALTY_ACROSS_VOICES, _SWAP_PENALTY
        )
        scores = np.hstack([cosines, cosines - penalty]) + bonus[block].toarray()
        scores[type_ids[block, None] != type_ids] = 0
        scores[block - start, block] = scores[block - start, block + len(predicates)] = 0
        top_columns = np.argpartition(-scores, min(neighbor_count, len(nodes) - 1), axis=1)[:, :neighbor_count]
        for predicate, row, columns in zip(block.tolist(), scores, top_columns, strict=True):
            candidates.update(
                (predicates[predicate], nodes[column]) for column in columns if row[column] >= _MIN_CANDIDATE_SCORE
            )
    return sorted(candidates | {canonicalize_pair(second, first) for first, second in candidates})


def _find_required_pairs(
    predicate: Predicate, node_ids: dict[Predicate, int], featurizer: PairFeaturizer
) -> Iterator[PredicatePair]:
    """Yield the pairs with the premise `predicate` that a positive prior constraint requires."""
    reduced_phrases = [predicate.phrase.removeprefix(f"{prefix} ") for prefix in IMPLICATIVE_PREFIXES] + [
        remove_modal(predicate.phrase)
    ]
    for other in {predicate.swap_arguments(), *(predicate._replace(phrase=phrase) for phrase in reduced_phrases)} - {
        predicate
    }:
        if other in node_ids and other.slot_types == predicate.slot_types:
            prior = featurizer.lexical_featurizer.find_prior(predicate, other)
            if prior and prior[1]:
                yield predicate, other


def _build_wordnet_links(
    predicates: Sequence[Predicate], node_ids: dict[Predicate, int], featurizer: PairFeaturizer
) -> csr_array:
    """Link each predicate to those that result from replacing it, or one of its words, with a term that it entails."""
    links: list[tuple[int, int]] = []
    for node_id, predicate in enumerate(predicates):
        words = predicate.phrase.split()
        phrases = featurizer.lexicon.get_implied_terms(predicate.phrase, as_verbs=True)
        for index, word in enumerate(words):
            if word != "be" and word not in ADPOSITIONS:
                terms = featurizer.lexicon.get_implied_terms(word, as_verbs=index == 0)
                phrases.update(" ".join([*words[:index], term, *words[index + 1 :]]) for term in terms)
        others = (predicate._replace(phrase=phrase) for phrase in phrases)
        links += [(node_id, node_ids[other]) for other in others if other in node_ids]
    cells = np.array(links, np.int64).reshape(-1, 2).T
    return csr_array(coo_array((np.ones(len(links)), tuple(cells)), shape=(len(predicates), len(node_ids))))
