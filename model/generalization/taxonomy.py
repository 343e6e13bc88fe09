"""Noun classes, hypernyms, synonyms and antonyms, from WordNet or Probase."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from ..wordnet import ADJECTIVE, ADVERB, NOUN, VERB, Pointer, Synset, WordNet

MAX_HYPERNYMS = 2
PERSON = "person"

# Abstract nouns mostly occur in idioms ("take place", "make sense"), which a hypernym does not preserve.
_CONCRETE_CLASSES = frozenset("animal artifact body food plant substance object location feeling".split())
_UNINFORMATIVE_HYPERNYMS = frozenset(
    """entity object whole unit thing matter substance artifact article instrumentality structure part piece organism
    being abstraction attribute state relation solid material creation covering location region area point
    commodity container chemical compound obstruction implement""".split()
)
_NON_PERSON_CLASSES = frozenset({"location", "object", "group"})
_FOOD_FILE = 13
_CACHE_SIZE = 200_000


class Taxonomy:
    """Cached lexical lookups.

    Hypernyms come from `probase` if given, else from `wordnet`; with neither there are none.
    """

    def __init__(self, wordnet: WordNet | None, probase: Mapping[str, Sequence[str]] | None = None) -> None:
        self._wordnet, self._probase = wordnet, probase
        self.get_hypernyms = lru_cache(_CACHE_SIZE)(self._get_hypernyms)
        self.get_noun_class = lru_cache(_CACHE_SIZE)(self._get_noun_class)
        self.is_non_person_name = lru_cache(_CACHE_SIZE)(self._is_non_person_name)
        self.get_synonyms = lru_cache(_CACHE_SIZE)(self._get_synonyms)
        self.get_antonyms = lru_cache(_CACHE_SIZE)(self._get_antonyms)

    def _get_noun_class(self, noun: str) -> str | None:
        return self._wordnet and self._wordnet.get_noun_class(noun)

    def get_verb_class(self, verb: str) -> int | None:
        """Return the lexicographer file of the most frequent sense of `verb`, such as that of motion, or None."""
        senses = self._wordnet.get_synsets(verb, VERB) if self._wordnet else ()
        return senses[0].lexicographer_file if senses else None

    def _get_hypernyms(self, noun: str, prefer_food: bool = False) -> tuple[str, ...]:
        """Return the hypernyms of `noun`, nearest first, each as one token. `prefer_food` selects a food sense."""
        if self.get_noun_class(noun) == PERSON:
            return (PERSON,)
        if self._probase is not None:
            return tuple(hypernym.replace(" ", "_") for hypernym in self._probase.get(noun, ()))
        if not self._wordnet or self.get_noun_class(noun) not in _CONCRETE_CLASSES:
            return ()
        senses = self._wordnet.get_synsets(noun, NOUN)
        if (
            prefer_food or self.get_noun_class(noun) == "plant"
        ):  # WordNet ranks the animal sense of "beef" and the tree sense of "mango" first
            senses = [sense for sense in senses if sense.lexicographer_file == _FOOD_FILE] or senses
        ancestors = list(self._wordnet.get_ancestors(senses[0]))[1:]
        hypernyms = [
            word for synset in ancestors if (word := synset.lemmas[0]) != noun and self._is_basic_level(synset)
        ]
        supersense = "food" if senses[0].lexicographer_file == _FOOD_FILE else self.get_noun_class(noun)
        if supersense and supersense in hypernyms[MAX_HYPERNYMS:]:
            hypernyms.insert(MAX_HYPERNYMS - 1, supersense)
        return tuple(dict.fromkeys(hypernyms))[:MAX_HYPERNYMS]

    def _is_basic_level(self, synset: Synset) -> bool:
        """Return True for a common category such as "animal", and False for "chordate" or "entity"."""
        word, wordnet = synset.lemmas[0], self._wordnet
        if not wordnet or " " in word or word in _UNINFORMATIVE_HYPERNYMS:
            return False
        sense_index = wordnet.get_synsets(word, NOUN).index(synset)
        return word == self.get_noun_class(word) or (
            sense_index < 2 and wordnet.get_sense_count(word, NOUN, sense_index) > 1
        )

    def _is_non_person_name(self, name: str) -> bool:
        """Return True if the proper `name` denotes a location, an organization, a date or a language."""
        if not self._wordnet or not (senses := self._wordnet.get_synsets(name, NOUN)):
            return False
        noun_class = self.get_noun_class(name)
        if noun_class in _NON_PERSON_CLASSES:
            return any(link.symbol == "@i" for link in senses[0].links)
        return noun_class == "time" or any(
            ancestor.lemmas[0] == "language" for ancestor in self._wordnet.get_ancestors(senses[0])
        )

    def _get_synonyms(self, word: str) -> frozenset[str]:
        """Return the single-word lemmas of the most frequent sense of `word`, and of its similar adjectives."""
        if not (wordnet := self._wordnet):
            return frozenset()
        senses = [
            (wordnet.get_sense_count(word, pos, 0), synsets[0])
            for pos in "avn"
            if (synsets := wordnet.get_synsets(word, pos))
        ]
        related = [max(senses, key=lambda sense: sense[0])[1]] if senses else []
        related += [similar for synset in related for similar in wordnet.get_related_synsets(synset, Pointer.SIMILAR)]
        return frozenset(lemma for synset in related for lemma in synset.lemmas if lemma.isalpha())

    def _get_antonyms(self, word: str) -> frozenset[str]:
        """Return the direct and indirect antonyms of `word`: "glad" is similar to "happy", the antonym of "unhappy"."""
        wordnet, antonyms = self._wordnet, set[str]()
        if wordnet:
            for pos in (ADJECTIVE, VERB, ADVERB, NOUN):
                for synset in wordnet.get_synsets(word, pos)[:3]:
                    for source in (synset, *wordnet.get_related_synsets(synset, Pointer.SIMILAR)):
                        for antonym in wordnet.get_related_synsets(source, Pointer.ANTONYM):
                            for target in (antonym, *wordnet.get_related_synsets(antonym, Pointer.SIMILAR)):
                                antonyms.update(target.lemmas)
        return frozenset(antonyms - {word})
