"""The lexicographic and string features of the paper's Table 2, and its prior constraints.

Stored classifiers refer to the features by name.
"""

from functools import cache

from rapidfuzz.distance import Levenshtein

from .lexical_resources import LexicalRelations, LexicalResources
from .phrases import ADPOSITIONS, NON_TENSE_MODALS, get_lemmas, lemmatize_participle, split_preposition
from .predicate import UNTYPED, Predicate

_WORDNET_RELATIONS = ("synonym", "hypernym", "hyponym", "cohyponym", "entails", "commonly_implies")
_VERBOCEAN_RELATIONS = ("stronger", "weaker")
WORDNET_FEATURES = tuple(f"{prefix}{name}" for name in _WORDNET_RELATIONS for prefix in ("", "loose_"))
# Risk features are changes that the cross-encoder tends to miss: "lead to" does not entail "lead", nor "try to sell"
# "sell", nor "eat" "devour".
PREPOSITION_FEATURES = ("remove_preposition", "add_preposition", "other_preposition")
RISK_FEATURES = (*PREPOSITION_FEATURES, "remove_attitude", "add_attitude", "remove_complement", "specialise")
LEXICAL_FEATURES = (
    *RISK_FEATURES,
    *WORDNET_FEATURES,
    *(f"{prefix}{name}" for name in _VERBOCEAN_RELATIONS for prefix in ("", "loose_")),
    *("catvar", "remove_word", "add_word", "remove_adjective", "add_adjective", "edit", "same_order"),
)

IMPLICATIVE_PREFIXES = ("manage to", "start to", "start", "decide to", "begin to", "begin", "continue to")
_NON_IMPLICATIVE_VERBS = """want wish hope plan intend mean expect try attempt seek promise offer threaten fail refuse
    pretend forget need seem appear cease afford"""
NON_IMPLICATIVE_PREFIXES = (
    *(f"{verb} to" for verb in _NON_IMPLICATIVE_VERBS.split()),
    "stop",
    "quit",
    "avoid",
    "consider",
)
_ATTITUDE_PREFIXES = tuple(
    f"{prefix} "
    for prefix in (*NON_IMPLICATIVE_PREFIXES, "have to", "like to", "love to", "be going to", "be supposed to")
)
_EQUIVALENT_PREPOSITIONS = (
    {"on", "upon", "onto"},
    {"in", "inside", "within", "into"},
    {"to", "toward", "towards"},
    {"under", "below"},
    {"about", "of"},
)

# Any other predicate is assumed not to entail its reversal. This list replaces the paper's VerbNet test.
_SYMMETRIC_PHRASES = frozenset(
    """marry,meet,resemble,equal,date,wed,divorce,adjoin,border,be married to,be engaged to,be related to,be similar to,
be equal to,be identical to,be same as,be different from,differ from,be next to,be near,be close to,be adjacent to,
be friend with,be at war with,be connected to,be connected with,be associated with,be compatible with,be with,
meet with,talk with,chat with,converse with,compete with,collaborate with,cooperate with,quarrel with,merge with,
collide with,coincide with,overlap with,shake hand with""".replace("\n", "").split(",")
)


class LexicalFeaturizer:
    """Computes features and prior constraints of canonical pairs from `resources`."""

    def __init__(self, resources: LexicalResources) -> None:
        self._resources = resources
        self._get_families = cache(self._collect_families)

    def compute_features(self, premise: Predicate, hypothesis: Predicate) -> list[float]:
        """Return one value per entry of LEXICAL_FEATURES for `premise` and `hypothesis`."""
        first, second = premise.phrase, hypothesis.phrase
        catvar = not self._get_families(first).isdisjoint(self._get_families(second))
        if premise.reversed != hypothesis.reversed:
            return [{"catvar": catvar, "edit": 1}.get(name, 0) for name in LEXICAL_FEATURES]
        strict, loose = (
            self._resources.get_relations(first, second, as_verbs=True),
            self._compare_differing_words(first, second),
        )
        removed, added = _find_extra_word(first, second), _find_extra_word(second, first)
        return [
            *_compute_risk_features(first, second),
            any(relations.hypernym and not (relations.synonym or relations.hyponym) for relations in (strict, loose)),
            *(
                getattr(relations, name)
                for name in (*_WORDNET_RELATIONS, *_VERBOCEAN_RELATIONS)
                for relations in (strict, loose)
            ),
            catvar,
            *(word is not None for word in (removed, added)),
            *(word is not None and word not in ADPOSITIONS and "ADJ" in get_lemmas(word) for word in (removed, added)),
            Levenshtein.distance(first, second) / (len(first) + len(second)),
            1,
        ]

    def find_prior(self, premise: Predicate, hypothesis: Predicate) -> tuple[str, bool] | None:
        """Return (constraint name, whether `premise` entails `hypothesis`), or None if no constraint applies."""
        first, second = premise.phrase, hypothesis.phrase
        if premise == hypothesis:
            return "determiner or passive", True
        if first == second:
            return ("symmetric", True) if first in _SYMMETRIC_PHRASES else ("transitive opposite", False)
        if premise.to_affirmative().to_canonical() == hypothesis.to_affirmative().to_canonical():
            return "negation", False
        if premise.reversed != hypothesis.reversed:
            return None
        if _is_passive_of(first, second) or _is_passive_of(second, first):
            return "transitive opposite", False
        if first.endswith(f" {second}"):
            prefix = first.removesuffix(f" {second}")
            if prefix in IMPLICATIVE_PREFIXES:
                return "positive implication", True
            if prefix in NON_IMPLICATIVE_PREFIXES:
                return "uncertainty implication", False
        if premise.types != UNTYPED and remove_modal(first) == remove_modal(second):
            return "modal", True
        if premise.negated or hypothesis.negated:
            return None
        loose = self._compare_differing_words(first, second)
        if loose.antonym or self._resources.get_relations(first, second, as_verbs=True).antonym:
            return "antonym", False
        if loose.far_hypernym:
            return "indirect hypernym", False
        return ("cousin", False) if loose.cousin else None

    def _compare_differing_words(self, first: str, second: str) -> LexicalRelations:
        """Return the relations of the only word in which `first` and `second` differ, if there is exactly one."""
        first_words, second_words = first.split(), second.split()
        if len(first_words) != len(second_words):
            return LexicalRelations()
        differences = [index for index, word in enumerate(first_words) if word != second_words[index]]
        if len(differences) != 1:
            return LexicalRelations()
        return self._resources.get_relations(
            first_words[differences[0]], second_words[differences[0]], as_verbs=differences[0] == 0
        )

    def _collect_families(self, phrase: str) -> set[str]:
        content = (word for word in phrase.split() if word not in ADPOSITIONS and word not in ("be", "have", "not"))
        return set().union(*map(self._resources.get_families, content))


def remove_modal(phrase: str) -> str:
    """Return `phrase` without its leading modal, if it has one."""
    first, _, rest = phrase.partition(" ")
    return rest if first in NON_TENSE_MODALS and rest else phrase


def _is_passive_of(phrase: str, verb: str) -> bool:
    """Return True if `phrase` is a passive of `verb`, as "be scared of" is of "scare"."""
    auxiliary, _, participle = split_preposition(phrase)[0].partition(" ")
    return auxiliary == "be" and " " not in participle and bool(participle) and lemmatize_participle(participle) == verb


def _compute_risk_features(first: str, second: str) -> list[bool]:
    (stem, preposition), (other_stem, other_preposition) = split_preposition(first), split_preposition(second)
    changed = stem == other_stem and not any(
        {preposition, other_preposition} <= group for group in _EQUIVALENT_PREPOSITIONS
    )
    first_has_attitude, second_has_attitude = (
        first.startswith(_ATTITUDE_PREFIXES),
        second.startswith(_ATTITUDE_PREFIXES),
    )
    return [
        changed and bool(preposition) and not other_preposition,
        changed and bool(other_preposition) and not preposition,
        changed and bool(preposition and other_preposition) and preposition != other_preposition,
        first_has_attitude and not second_has_attitude,
        second_has_attitude and not first_has_attitude,
        stem.startswith(f"{second} ") and preposition != "of",  # "buy pair of" entails "buy"; "buy ticket for" does not
    ]


def _find_extra_word(longer: str, shorter: str) -> str | None:
    first_words, second_words = longer.split(), shorter.split()
    if len(first_words) != len(second_words) + 1:
        return None
    return next(
        (
            word
            for index, word in enumerate(first_words)
            if first_words[:index] + first_words[index + 1 :] == second_words
        ),
        None,
    )
