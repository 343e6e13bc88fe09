"""Balanced training pairs generated from WordNet, as in section 4.2 of the paper."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ..wordnet import VERB, Pointer, Synset, WordNet
from .pairs import EntailmentExample
from .predicate import Predicate, PredicatePair

PAIRS_PER_LABEL = 480

_TRANSITIVE_FRAMES = frozenset([8, 9, 10, 11])  # "Somebody ----s something" and the like
_MIN_SENSE_COUNT = 8  # the SemCor frequency of a verb's first sense

_RANDOM_NEIGHBOR_COUNT = 8  # "random" pairs are drawn from the nearest neighbors, to resemble the candidates

EmbedPhrases = Callable[[Sequence[str]], np.ndarray]

_LABELS_BY_RELATION = {"synonym": True, "hypernym": True, "cohyponym": False, "hyponym": False, "random": False}


def generate_examples(
    predicates: Sequence[Predicate], wordnet: WordNet, embed_phrases: EmbedPhrases
) -> list[EntailmentExample]:
    """Return equally many positive and negative pairs from `wordnet`, with neighbors found by `embed_phrases`.

    Pairs of `predicates` have priority, and WordNet's common verbs fill the remainder.
    """
    common_verbs = (
        verb for verb in wordnet.iter_words(VERB) if wordnet.get_sense_count(verb, VERB, 0) >= _MIN_SENSE_COUNT
    )
    corpus_pairs, common_pairs = (
        _generate_pairs_by_relation(verbs, wordnet, embed_phrases)
        for verbs in (predicates, map(Predicate, common_verbs))
    )
    by_label: dict[bool, list[PredicatePair]] = defaultdict(list)
    for relation, label in _LABELS_BY_RELATION.items():
        quota = PAIRS_PER_LABEL // list(_LABELS_BY_RELATION.values()).count(label)
        by_label[label] += list(dict.fromkeys(corpus_pairs[relation] + common_pairs[relation]))[:quota]
    size = min(len(by_label[True]), len(by_label[False]))
    rng = random.Random(0)
    return [EntailmentExample(pair, label) for label in (True, False) for pair in rng.sample(by_label[label], size)]


def _generate_pairs_by_relation(
    predicates: Iterable[Predicate], wordnet: WordNet, embed_phrases: EmbedPhrases
) -> dict[str, list[PredicatePair]]:
    """Return pairs of `predicates` by relation. Only a verb's first sense is used, because there is no context."""
    first_senses: dict[Predicate, Synset] = {}
    verbs: dict[tuple[Synset, tuple[str, str]], list[Predicate]] = defaultdict(list)
    for predicate in sorted(predicates):
        for synset in wordnet.get_synsets(predicate.phrase, VERB)[:1]:
            if synset.frames & _TRANSITIVE_FRAMES:
                first_senses[predicate] = synset
                verbs[synset, predicate.types].append(predicate)
    by_types: dict[tuple[str, str], list[Predicate]] = defaultdict(list)
    for predicate in first_senses:
        by_types[predicate.types].append(predicate)
    neighbors: dict[Predicate, list[Predicate]] = {}
    for group in by_types.values():
        embedded = embed_phrases([predicate.phrase for predicate in group])
        for predicate, vector in zip(group, embedded, strict=True):
            neighbors[predicate] = [
                group[index] for index in np.argsort(-embedded @ vector)[: _RANDOM_NEIGHBOR_COUNT + 1]
            ]

    def follow(synsets: list[Synset], pointer: Pointer) -> list[Synset]:
        return [other for synset in synsets for other in wordnet.get_related_synsets(synset, pointer)]

    rng = random.Random(0)
    pairs_by_relation: dict[str, list[PredicatePair]] = defaultdict(list)
    for premise, synset in first_senses.items():
        parents = follow([synset], Pointer.HYPERNYM)
        senses = wordnet.get_synsets(premise.phrase, VERB)
        implied = {word for sense in senses for ancestor in wordnet.get_ancestors(sense) for word in ancestor.lemmas}
        related = {
            "synonym": [synset],
            "hypernym": parents,
            "cohyponym": follow(parents, Pointer.HYPONYM),
            "hyponym": follow(follow([synset], Pointer.HYPONYM), Pointer.HYPONYM),
        }
        partners = {
            relation: [other for related_synset in synsets for other in verbs.get((related_synset, premise.types), ())]
            for relation, synsets in related.items()
        } | {"random": [rng.choice(neighbors[premise])]}
        for relation, others in partners.items():
            allowed = (other for other in others if _LABELS_BY_RELATION[relation] or other.phrase not in implied)
            pairs_by_relation[relation] += [(premise, other) for other in allowed if other != premise]
    for pairs in pairs_by_relation.values():
        rng.shuffle(pairs)
    return pairs_by_relation
