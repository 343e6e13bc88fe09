"""Scores a pronoun's candidates by how often their nouns have its role in the graph: cats are thirsty, milk is not."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import exp, log
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..generalization.synonyms import SimilarWordIndex
from .features import CO_ARGUMENT_ROLES, Participant, RoleFeature, SemanticRole

NEIGHBOR_COUNT = 50
COSINE_DECAY = 0.15  # a word's weight falls by a factor of e per this much cosine distance
CO_ARGUMENT_WEIGHT = 0.5  # the weight of a co-argument feature, relative to a predicate feature
FREQUENCY_SMOOTHING = 30  # each of a word's n occurrences weighs (n + this) ** -0.5, so "have" does not dominate
PSEUDO_COUNT = 1e-3
MAX_EVIDENCE_ITEMS = 10

_SLOTS_PER_WORD = 2 * len(SemanticRole)


class CandidateScore(NamedTuple):
    """The evidence for one candidate antecedent."""

    log_lift: float  # of the observed over the expected weight of its noun in the pronoun's role; 0 for a name
    eventualities: list[str]  # the ids of those that contribute most


class NounAssociations:
    """The participant `arrays` of the index, searched with `word_index`.

    A participant is a subject, object or possessor of one eventuality.
    """

    def __init__(self, arrays: Mapping[str, np.ndarray], word_index: SimilarWordIndex) -> None:
        self._word_index, self._ids, nouns = word_index, arrays["ids"], arrays["nouns"]
        self.participant_count = len(nouns)
        self._is_noun, word_count = nouns >= 0, len(word_index.word_ids)
        slots = arrays["number"] * _SLOTS_PER_WORD + arrays["place"] * 2 + arrays["negated"]
        self._by_slot = _build_incidence(slots, arrays["participant"], (word_count * _SLOTS_PER_WORD, len(nouns)))
        self._by_noun = _build_incidence(nouns[self._is_noun], np.flatnonzero(self._is_noun), (word_count, len(nouns)))

    def score_candidates(self, pronoun: Participant, candidates: Sequence[Participant]) -> list[CandidateScore]:
        """Return a score for each of `candidates` as the antecedent of `pronoun`."""
        attributive_features = [
            feature._replace(role=SemanticRole.MODIFIED)  # "a thirsty cat" for "it is thirsty"
            for feature in pronoun.features
            if feature.role is SemanticRole.SUBJECT and not feature.negated
        ]
        indexes, weights = self._find_similar_participants([*pronoun.features, *attributive_features])
        similarities = np.bincount(indexes, weights, self.participant_count) * self._is_noun
        mean_similarity = similarities.sum() / (self._by_noun.nnz or 1)
        scores = []
        for candidate in candidates:
            neighbors = self._weight_neighbors(candidate.noun) if candidate.noun else {}
            indexes, weights = _expand_with_damping(neighbors, self._by_noun)
            observed = weights * similarities[indexes]
            lift = (observed.sum() + PSEUDO_COUNT) / (weights.sum() * mean_similarity + PSEUDO_COUNT)
            significant = np.flatnonzero(observed > observed.max(initial=0) / 30)
            top = indexes[significant[np.argsort(-observed[significant], kind="stable")[:MAX_EVIDENCE_ITEMS]]]
            scores.append(CandidateScore(log(lift), list(dict.fromkeys(id.tobytes().hex() for id in self._ids[top]))))
        return scores

    def _find_similar_participants(self, features: Sequence[RoleFeature]) -> tuple[np.ndarray, np.ndarray]:
        """Return the participants that have `features`, or the same roles with similar words, and their weights."""
        slots: dict[int, float] = defaultdict(float)
        for word, role, negated in dict.fromkeys(features):
            for word_id, weight in self._weight_neighbors(word).items():
                slot = word_id * _SLOTS_PER_WORD + role * 2 + negated
                slots[slot] += weight * (CO_ARGUMENT_WEIGHT if role in CO_ARGUMENT_ROLES else 1)
        return _expand_with_damping(slots, self._by_slot)

    def _weight_neighbors(self, word: str) -> dict[int, float]:
        return {
            word_id: exp((cosine - 1) / COSINE_DECAY)
            for word_id, cosine in self._word_index.find_nearest(word, NEIGHBOR_COUNT).items()
        }


def decode_vocabulary(arrays: Mapping[str, np.ndarray]) -> list[str]:
    """Return the vocabulary stored in the index's participant `arrays`."""
    return arrays["words"].tobytes().decode().split(" ")


def _build_incidence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows), bool), (rows, columns)), shape=shape)


def _expand_with_damping(row_weights: dict[int, float], matrix: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Return the columns that `matrix` has in the rows of `row_weights`, each with its row's damped weight."""
    rows = matrix[np.array(list(row_weights), int)]
    sizes = np.diff(rows.indptr)
    return rows.indices, np.repeat(np.array(list(row_weights.values())) * (sizes + FREQUENCY_SMOOTHING) ** -0.5, sizes)
