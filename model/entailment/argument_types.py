"""Semantic types of arguments, for typed entailment graphs. The types are WordNet's noun supersenses."""

from functools import cache

from ...core.errors import InputError
from ..wordnet import WORDNET_INSTALL_HINT, WordNet
from .phrases import ADPOSITIONS, get_lemmas
from .predicate import PredicatePair

DEFAULT_TYPE = "entity"

_PERSON_WORDS = frozenset(
    """i me you he him she her we us they them who someone somebody everyone everybody anyone anybody nobody people
    myself yourself himself herself ourselves themselves""".split()
)
_UNTYPED_WORDS = frozenset("it itself this that these those something anything nothing everything one what all".split())


class ArgumentTyper:
    """Assigns types from `wordnet`, and raises InputError if it is None. `get_type(argument, is_name)` is cached."""

    def __init__(self, wordnet: WordNet | None) -> None:
        if wordnet is None:
            raise InputError(f"Typed predicates need WordNet. {WORDNET_INSTALL_HINT}")
        self._wordnet = wordnet
        self.get_type = cache(self._get_type)

    def assign_types(self, pair: PredicatePair, x: str, y: str) -> PredicatePair:
        """Return `pair` with the types of the arguments `x` and `y` on both predicates."""
        slot_types = self.get_type(x), self.get_type(y)
        first, second = (
            predicate._replace(types=slot_types[::-1] if predicate.reversed else slot_types) for predicate in pair
        )
        return first, second

    def _get_type(self, argument: str, is_name: bool = False) -> str:
        words = argument.lower().split()
        end = next((index for index, word in enumerate(words) if index and word in ADPOSITIONS), len(words))
        head = words[end - 1]
        if head in _PERSON_WORDS or head in _UNTYPED_WORDS:
            return "person" if head in _PERSON_WORDS else DEFAULT_TYPE
        nouns = (" ".join(words), *get_lemmas(head).get("NOUN", ()), head)
        noun_class = next(filter(None, map(self._wordnet.get_noun_class, nouns)), DEFAULT_TYPE)
        # The name "Bill" is not a statute.
        return "person" if is_name and noun_class not in ("location", "group", "time") else noun_class
