"""Matches phrases that have no subject, as ConceptNet's, to eventualities with any subject."""

from array import array
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ..core.eventuality import get_subtree_indexes
from ..core.lexicon import NEGATIONS
from ..model.generalization.concepts import AnalyzedEventuality
from ..model.generalization.person_slots import PRONOUNS
from ..model.generalization.synonyms import CONTENT_UPOS, SimilarWordIndex

MAX_SIMILAR_WORDS, MIN_COSINE = 10, 0.6

_ARTICLES = frozenset({"a", "an", "the"})
_FUNCTION_WORDS = {
    *NEGATIONS,
    *PRONOUNS,
    *"be to of in on at for with from into about some it its one 's someone something somebody will can do".split(),
}


def split_phrase(phrase: str) -> tuple[str, ...]:
    """Return the words of `phrase` without articles."""
    return tuple(word for word in phrase.replace("n't", " not").split() if word not in _ARTICLES)


class PhraseMatcher:
    """Matches `phrases` to eventualities, which are indexed in the order in which they are added."""

    def __init__(self, phrases: Sequence[str]) -> None:
        self.vocabulary: dict[str, int] = {}
        self._phrases = [split_phrase(phrase) for phrase in phrases]
        self._exact: dict[tuple[str, ...], list[int]] = {words: [] for words in self._phrases}
        self._words, self._ends, self._negated = array("i"), array("q", [0]), array("b")

    def add_eventuality(self, eventuality: AnalyzedEventuality) -> None:
        """Index the content words and the polarity of `eventuality`."""
        subject = eventuality.find_child(eventuality.root, "nsubj", "nsubj:pass")
        subject_indexes = get_subtree_indexes(eventuality.words, subject) if subject is not None else []
        if (
            predicate_lemmas := tuple(
                lemma for index, lemma in enumerate(eventuality.lemmas) if index not in subject_indexes
            )
        ) in self._exact:
            self._exact[predicate_lemmas].append(len(self._negated))
        content = {
            word.lemma for word in eventuality.words if word.upos in CONTENT_UPOS or word.upos == "X"
        } - NEGATIONS
        self._words.extend(self.vocabulary.setdefault(word, len(self.vocabulary)) for word in sorted(content))
        self._ends.append(len(self._words))
        self._negated.append(not NEGATIONS.isdisjoint(eventuality.lemmas))

    def match_exactly(self) -> csr_array:
        """Return a phrase-by-eventuality matrix of those that equal the phrase without their subject."""
        return self._build_matrix([np.array(self._exact[words], int) for words in self._phrases])

    def match_nearest(self, word_index: SimilarWordIndex, degrees: np.ndarray, edge_budget: float) -> csr_array:
        """Return a phrase-by-eventuality matrix of the best IDF matches of the same polarity.

        `word_index` expands each word. A phrase takes matches until their `degrees` sum to `edge_budget`.
        """
        shape = (len(self._negated), len(self.vocabulary))
        word_matrix = csr_array((np.ones(len(self._words), np.float32), self._words, self._ends), shape=shape)
        counts = word_matrix.sum(0)
        idf = np.log1p(shape[0] / (counts + 5))
        length_norm = (word_matrix @ idf**2).clip(1e-6) ** -0.25
        postings, negated, matches = csr_array(word_matrix.T), np.array(self._negated, bool), []
        for words in self._phrases:
            query_weights: dict[int, float] = defaultdict(float)
            for word in sorted(set(words) - _FUNCTION_WORDS):
                word_idf = idf[self.vocabulary[word]] if word in self.vocabulary else idf.max(initial=0)
                for similar_word, cosine in word_index.find_nearest(word, MAX_SIMILAR_WORDS).items():
                    if cosine > MIN_COSINE:
                        query_weights[similar_word] += word_idf * idf[similar_word] * cosine**2
            sums = csr_array(np.array([list(query_weights.values())], np.float32)) @ postings[list(query_weights)]
            has_same_polarity = negated[sums.indices] != NEGATIONS.isdisjoint(words)
            nodes = sums.indices[has_same_polarity]
            scores = sums.data[has_same_polarity] * length_norm[nodes]
            best = (
                np.argpartition(-scores, int(edge_budget))[: int(edge_budget) + 1]
                if len(nodes) > edge_budget
                else slice(None)
            )
            nodes = nodes[best][np.lexsort((nodes[best], -scores[best]))]
            matches.append(nodes[np.cumsum(degrees[nodes]) - degrees[nodes] < edge_budget])
        return self._build_matrix(matches)

    def _build_matrix(self, rows: list[np.ndarray]) -> csr_array:
        ends = np.cumsum([0, *map(len, rows)])
        cells = (np.ones(ends[-1], np.float32), np.concatenate(rows), ends)
        return csr_array(cells, shape=(len(rows), len(self._negated)))
