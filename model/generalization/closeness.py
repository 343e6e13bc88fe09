"""The closeness of a match to its query: how well the content words of each are covered by those of the other."""

from collections.abc import Callable
from functools import lru_cache

from .compatibility import has_similar_structure, is_substitutable
from .concepts import AnalyzedEventuality
from .person_slots import SLOT_PATTERN

MIN_WORD_SIMILARITY = 0.5  # every word outside a modifier needs a counterpart with this cosine
SYNONYM_SIMILARITY = 0.8  # at least, for WordNet synonyms and the predicates of an entailment rule
MODIFIER_WEIGHT = 0.25

_CONTENT_UPOS = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "X"})
_ASPECTUAL_VERBS = frozenset("be get become grow feel begin start keep go".split())  # "get tired" is "be tired"

type WordSimilarity = Callable[[str, str], float]


def measure_closeness(
    query: AnalyzedEventuality, match: AnalyzedEventuality, word_similarity: WordSimilarity, min_similarity: float = 0
) -> float:
    """Return the mean `word_similarity` of each content word of `query` and `match` to its nearest in the other.

    No word outside a modifier scores below `min_similarity`. Return 0 if one scores below MIN_WORD_SIMILARITY.
    """

    def compare_words(first: str, second: str) -> float:
        if first == second:
            return 1.0
        are_synonyms = second in query.taxonomy.get_synonyms(first) or first in query.taxonomy.get_synonyms(second)
        return max(word_similarity(first, second), SYNONYM_SIMILARITY * are_synonyms)

    closeness, query_words, match_words = 0.0, _list_content_words(query), _list_content_words(match)
    for words, other_words in ((query_words, match_words), (match_words, query_words)):
        for word, weight in words.items():
            similarity = max((compare_words(word, other) for other in other_words), default=0)
            if weight > MODIFIER_WEIGHT and (similarity := max(similarity, min_similarity)) < MIN_WORD_SIMILARITY:
                return 0.0
            closeness += weight * similarity / (2 * sum(words.values()))
    return round(min(closeness, 1.0), 6)


def measure_similar_match(
    query: AnalyzedEventuality, match: AnalyzedEventuality, word_similarity: WordSimilarity
) -> float:
    """Return the closeness of a `match` that was found by its vector, or 0 if it cannot replace `query`."""
    closeness = measure_closeness(query, match, word_similarity)
    is_compatible = (
        closeness and is_substitutable(query, match) and has_similar_structure(query, match, word_similarity)
    )
    return closeness if is_compatible else 0.0


@lru_cache(50_000)
def _list_content_words(eventuality: AnalyzedEventuality) -> dict[str, float]:
    """Map the content words of `eventuality`, with placeholders for names, to their weights."""
    weights: dict[str, float] = {}
    columns = zip(eventuality.words, eventuality.slotted_form.lemmas, eventuality.remove_modifiers(), strict=True)
    for index, (word, lemma, core_lemma) in enumerate(columns):
        is_content = word.upos in _CONTENT_UPOS or word.head < 0 or word.label == "compound:prt"
        is_aspectual = lemma in _ASPECTUAL_VERBS and eventuality.find_child(index, "xcomp") is not None
        if lemma and is_content and not is_aspectual and (word.head < 0 or not SLOT_PATTERN.match(lemma)):
            weights[lemma] = max(weights.get(lemma, 0), 1 if core_lemma else MODIFIER_WEIGHT)
    return weights
