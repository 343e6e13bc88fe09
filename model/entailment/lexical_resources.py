"""Lexical relations between words or phrases, from WordNet, VerbOcean and CatVar. Each resource is optional."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...core.errors import InputError
from ...core.streams import open_text
from ..wordnet import ADJECTIVE, ADVERB, NOUN, VERB, Pointer, Synset, WordNet
from .phrases import ADPOSITIONS, get_lemmas, lemmatize_participle

_WORDNET_POS = {"VERB": VERB, "NOUN": NOUN, "ADJ": ADJECTIVE, "ADV": ADVERB}
_COMMON_SENSE_COUNT = 2


class LexicalRelations(NamedTuple):
    """The relations of one term to another, in any of their senses. The names are also feature names."""

    synonym: bool = False
    hypernym: bool = False  # this and the next two: at a distance of one or two
    hyponym: bool = False
    cohyponym: bool = False
    entails: bool = False
    stronger: bool = False
    weaker: bool = False
    antonym: bool = False
    cousin: bool = False  # the first senses share a grandparent, and no senses are closer
    far_hypernym: bool = False  # a grandparent of the first sense, and no senses are closer
    commonly_implies: bool = False  # a synonym, hyponym or entailing term, in the common senses of both


class _TermEntry(NamedTuple):
    senses: frozenset[Synset]
    parents: frozenset[Synset]
    grandparents: frozenset[Synset]
    entailed: frozenset[Synset]
    common: frozenset[Synset]
    commonly_implied: frozenset[Synset]
    first_grandparents: frozenset[Synset]
    lemmas: frozenset[str]
    antonyms: frozenset[str]


class LexicalResources:
    """Cached lookups in `wordnet` and the other resources."""

    def __init__(
        self,
        wordnet: WordNet | None = None,
        stronger: Iterable[tuple[str, str]] = (),
        variants: Iterable[tuple[str, str]] = (),
    ) -> None:
        """`stronger` has VerbOcean's (stronger, weaker) verbs, and `variants` CatVar's (word, cluster)."""
        self.wordnet = wordnet
        self.stronger, self.variants = set(stronger), set(variants)
        self._clusters: dict[str, set[str]] = defaultdict(set)
        for word, cluster in self.variants:
            self._clusters[word].add(cluster)
        self._get_entry = cache(self._read_entry)

    def get_relations(self, first: str, second: str, as_verbs: bool) -> LexicalRelations:
        """Return the relations of `first` to `second`: as verbs if `as_verbs`, otherwise as any part of speech."""
        source, target = self._get_entry(first, as_verbs), self._get_entry(second, as_verbs)
        if not source.lemmas or not target.lemmas:
            return LexicalRelations()
        synonym, siblings = _intersects(source.senses, target.senses), _intersects(source.parents, target.parents)
        parent, grandparent = (
            _intersects(source.senses, target.parents),
            _intersects(source.senses, target.grandparents),
        )
        hyponym = _intersects(source.parents, target.senses) or _intersects(source.grandparents, target.senses)
        entails = _intersects(source.entailed, target.senses)
        is_near = synonym or siblings or parent or hyponym or entails
        is_parent_sibling = _intersects(source.parents, target.grandparents) or _intersects(
            source.grandparents, target.parents
        )
        return LexicalRelations(
            synonym=synonym,
            hypernym=parent or grandparent,
            hyponym=hyponym,
            cohyponym=siblings or is_parent_sibling or _intersects(source.grandparents, target.grandparents),
            entails=entails,
            stronger=any((x, y) in self.stronger for x in source.lemmas for y in target.lemmas),
            weaker=any((y, x) in self.stronger for x in source.lemmas for y in target.lemmas),
            antonym=_intersects(source.antonyms, target.lemmas) or _intersects(target.antonyms, source.lemmas),
            cousin=not (is_near or is_parent_sibling)
            and _intersects(source.first_grandparents, target.first_grandparents),
            far_hypernym=not is_near and _intersects(source.common, target.first_grandparents),
            commonly_implies=_intersects(source.commonly_implied, target.common),
        )

    def get_implied_terms(self, term: str, as_verbs: bool) -> set[str]:
        """Return the synonyms, hypernyms and entailments of the common senses of `term`, as a verb if `as_verbs`."""
        return {lemma for synset in self._get_entry(term, as_verbs).commonly_implied for lemma in synset.lemmas} - {
            term
        }

    def get_hypernyms(self, verb: str) -> set[str]:
        """Return the verbs with a common sense that is a hypernym of any sense of `verb`.

        Any sense counts because "eat" is a hypernym of only the third and fourth senses of "devour".
        """
        parents = self._get_entry(verb, True).parents
        lemmas = {lemma for synset in parents for lemma in synset.lemmas} - {verb}
        return {lemma for lemma in lemmas if _intersects(self._get_entry(lemma, True).common, parents)}

    def get_families(self, word: str) -> set[str]:
        """Return the lemmas and CatVar clusters of `word`.

        Words that share one are inflectionally or derivationally related.
        """
        lemmas = {word}.union(*get_lemmas(word).values())
        return lemmas.union(*(self._clusters.get(lemma, ()) for lemma in lemmas))

    def _read_entry(self, term: str, as_verbs: bool) -> _TermEntry:
        analyses = [(term, VERB)]
        if not as_verbs:
            known = [
                (lemma, _WORDNET_POS[tag])
                for tag, matches in get_lemmas(term).items()
                if tag in _WORDNET_POS
                for lemma in matches[:1]
            ]
            analyses = known or [(lemmatize_participle(term) or term, pos) for pos in _WORDNET_POS.values()]
        lemmas = frozenset(lemma for lemma, _ in analyses)
        wordnet = self.wordnet
        if wordnet is None:
            return _TermEntry(*[frozenset()] * 7, lemmas, frozenset())  # pyright: ignore[reportCallIssue]

        def follow(synsets: Iterable[Synset], pointer: Pointer = Pointer.HYPERNYM) -> frozenset[Synset]:
            return frozenset(other for synset in synsets for other in wordnet.get_related_synsets(synset, pointer))

        matches = {analysis: wordnet.get_synsets(*analysis) for analysis in analyses}
        antonyms = frozenset(
            antonym
            for (lemma, _), synsets in matches.items()
            for synset in synsets
            for antonym in wordnet.get_related_words(lemma, synset, Pointer.ANTONYM)
        )
        sense_lists = [] if term in ADPOSITIONS and not as_verbs else matches.values()  # "in" is not the noun "inch"
        senses = frozenset(synset for synsets in sense_lists for synset in synsets)
        common = frozenset(synset for synsets in sense_lists for synset in synsets[:_COMMON_SENSE_COUNT])
        first_senses = [synsets[0] for synsets in sense_lists if synsets]
        implied = common | follow(common) | follow(common, Pointer.ENTAILMENT)
        parents, entailed = follow(senses), follow(senses, Pointer.ENTAILMENT)
        return _TermEntry(
            senses, parents, follow(parents), entailed, common, implied, follow(follow(first_senses)), lemmas, antonyms
        )


def _intersects(first: frozenset, second: frozenset) -> bool:
    return not first.isdisjoint(second)


def read_verbocean(path: Path) -> list[tuple[str, str]]:
    """Return the stronger-than pairs in `path`, in VerbOcean's format ("a [stronger-than] b :: 12.3") or a table.

    Raises InputError if it has none.
    """
    with open_text(path, "utf-8") as text:
        pairs = re.findall(r"([a-z]+)[^\w\n]+stronger-than[^\w\n]+([a-z]+)", text.read().lower())
    if not pairs:
        raise InputError(f'{path} has no line like "devour [stronger-than] eat". Expected a VerbOcean file.')
    return pairs


def read_catvar(path: Path) -> list[tuple[str, str]]:
    """Return the (word, cluster) pairs in `path`, in CatVar's format ("act_V%63#action_N%63") or a table.

    A table has a cluster number and a word per row. Raises InputError if there are no pairs.
    """
    entries = []
    with open_text(path, "utf-8") as text:
        for line_index, line in enumerate(text):
            entries += [(word.lower(), f"#{line_index}") for word in re.findall(r"([^#\s]+)_[A-Z]+%\d", line)]
            if row := re.match(r'"?(\d+)"?\s*[\t,;|]\s*"?([^\t,;|"\s]+)', line):
                entries.append((row[2].lower(), f"#{row[1]}"))
    if not entries:
        raise InputError(f'{path} has no line like "act_V%63#action_N%63". Expected a CatVar file.')
    return entries
