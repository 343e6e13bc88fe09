"""Builds an eventuality from each conjunct combination of a clause that matches a pattern."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from math import prod

from ...core.eventuality import EventualityOccurrence, compute_eventuality_id
from .canonical_text import CanonicalText, build_canonical_text, order_tokens
from .clauses import Clause
from .coordination import ConjunctChoice, expand_conjuncts
from .display_name import build_display_name
from .lexicon import OBLIGATORY_TRANSITIVE_VERBS
from .patterns import COMPLEMENT_SUFFIX, ClauseShape, PredicateType, match_pattern, remove_subject
from .token_selection import MeaningChangedError, TokenSelection, TokenSelector
from .tree import NOMINAL_UPOS, DependencyTree

MAX_EVENTUALITY_WORDS = 40
MIN_PARSE_CONFIDENCE = 0.3
MIN_ARGUMENT_CONFIDENCE = 0.2
MAX_UNCHECKED_SENTENCE_WORDS = 8  # in short sentences, such as queries, competing parses mostly give the same text

_LOOSE_LABELS = frozenset({"punct", "discourse", "parataxis"})
_NON_ARGUMENT_LABELS = _LOOSE_LABELS | {"obl", "advmod", "advcl", "conj", "cc", "mark"}
_EQUIVALENT_COMPLEMENT_TYPES = {
    PredicateType.PASSIVE: PredicateType.VERB,
    PredicateType.THERE_BE: PredicateType.VERB,
    PredicateType.BE_PREPOSITION: PredicateType.BE_NOUN,
}
_MODIFIER_ARC_EXPONENT = 0.3  # a misattached modifier is less harmful than a wrong argument


def build_eventualities(
    tree: DependencyTree, clause: Clause, sentence_index: int, is_argument: bool = False
) -> Iterator[tuple[ConjunctChoice, EventualityOccurrence]]:
    """Yield the distinct eventualities of `clause`, each with its conjunct choice.

    With `is_argument`, a relation needs the clause, so it may keep embedded clauses and have a less confident parse.
    """
    seen = set()
    min_confidence = MIN_ARGUMENT_CONFIDENCE if is_argument else MIN_PARSE_CONFIDENCE
    for choice in expand_conjuncts(tree, clause):
        try:
            selection = TokenSelector(tree, clause, choice, is_argument).select_tokens()
        except MeaningChangedError:
            continue
        pattern = _find_pattern(tree, selection) if len(selection.arcs) <= MAX_EVENTUALITY_WORDS else None
        if not pattern or _compute_confidence(tree, selection) < min_confidence:
            continue
        ordered = order_tokens(tree, selection)
        canonical = build_canonical_text(tree, selection, ordered)
        if (text := canonical.text) not in seen:
            seen.add(text)
            name = build_display_name(tree, clause, selection, ordered)
            center = _find_center(tree, selection, choice)
            yield choice, build_occurrence(tree, canonical, name, pattern, center, sentence_index)


def build_occurrence(
    tree: DependencyTree, canonical: CanonicalText, name: str, pattern: str, center: int, sentence_index: int
) -> EventualityOccurrence:
    """Return the occurrence with the text `canonical`, centered on the word `center` of `tree`."""
    text, span = canonical.text, (tree.sentence.starts[center], tree.sentence.ends[center])
    id, is_negated = compute_eventuality_id(text), canonical.is_negated
    return EventualityOccurrence(id, text, name, pattern, is_negated, canonical.structure, span, sentence_index)


def _find_pattern(tree: DependencyTree, selection: TokenSelection) -> str | None:
    shape = _compute_shape(tree, selection)
    if not (pattern := shape and match_pattern(shape)):
        return None
    if selection.subject is None and not selection.inserts_you:
        pattern = remove_subject(pattern)
    has_complement = "ccomp" in tree.labels and "ccomp" in [label for _, label in selection.arcs.values()]
    return pattern + COMPLEMENT_SUFFIX if has_complement else pattern


def _find_center(tree: DependencyTree, selection: TokenSelection, choice: ConjunctChoice) -> int:
    """Return the center word. In "I want to eat and sleep" the second eventuality has the center "sleep"."""
    for first, chosen in choice.items():
        if chosen != first and tree.labels[first] == "xcomp" and tree.upos[chosen] == "VERB":
            return chosen
    return selection.predicate


def _compute_confidence(tree: DependencyTree, selection: TokenSelection) -> float:
    """Return the parser's confidence in the arcs in and around `selection`."""
    confidences = tree.sentence.confidences
    if confidences is None or len(confidences) <= MAX_UNCHECKED_SENTENCE_WORDS:
        return 1.0
    labels, adjacent_words = tree.labels, set(selection.arcs)
    adjacent_words.update(*map(tree.children.__getitem__, selection.arcs))
    arguments = {word for word in tree.children[selection.predicate] if _is_argument_label(labels[word])}
    if selection.subject is not None:
        arguments.add(selection.subject)
    if selection.subject is None or tree.heads[selection.subject] != selection.predicate:
        arguments.add(selection.predicate)  # its own arc determines its subject
    confidence = prod([confidences[word] for word in adjacent_words if labels[word] not in _LOOSE_LABELS])
    return confidence**_MODIFIER_ARC_EXPONENT * prod([confidences[word] for word in arguments])


@lru_cache(maxsize=256)
def _is_argument_label(label: str) -> bool:
    return label.partition(":")[0] not in _NON_ARGUMENT_LABELS


def _compute_shape(tree: DependencyTree, selection: TokenSelection) -> ClauseShape | None:
    dependents_by_head: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for word, (head, label) in selection.arcs.items():
        siblings = dependents_by_head[head]
        if label in siblings and label in ("obj", "xcomp"):
            return None
        siblings[label] = word

    dependents = dependents_by_head[selection.predicate]
    if selection.elided_be_label:
        dependents[selection.elided_be_label] = selection.predicate
    predicate_type = _classify_predicate(tree, selection.predicate, dependents)
    if predicate_type is None or predicate_type is PredicateType.ADJECTIVE:
        return None
    if (
        predicate_type is PredicateType.VERB
        and tree.lemmas[selection.predicate] in OBLIGATORY_TRANSITIVE_VERBS
        and _lacks_complement(selection)
    ):
        return None
    objects = ("obj" in dependents) + ("iobj" in dependents)
    preposition = ("obl" in dependents and "case" in dependents_by_head[dependents["obl"]]) or (
        "obl:agent" in dependents and "case" in dependents_by_head[dependents["obl:agent"]]
    )
    if "xcomp" not in dependents:
        return ClauseShape(predicate_type, objects, None, 0, preposition)

    complement = dependents["xcomp"]
    if tree.upos[complement] in NOMINAL_UPOS and "cop" not in dependents_by_head[complement]:  # "became a doctor"
        return ClauseShape(predicate_type, objects + 1, has_preposition=preposition)
    complement_dependents = dependents_by_head[complement]
    complement_type = _classify_predicate(tree, complement, complement_dependents)
    if complement_type is None:
        return None
    complement_type = _EQUIVALENT_COMPLEMENT_TYPES.get(complement_type, complement_type)
    if predicate_type is PredicateType.BE_ADJECTIVE:
        complement_type = PredicateType.VERB
    return ClauseShape(
        predicate_type, objects, complement_type, ("obj" in complement_dependents) + ("iobj" in complement_dependents)
    )


def _lacks_complement(selection: TokenSelection) -> bool:
    """Return True if the predicate is the last selected word and has no fronted object."""
    predicate = selection.predicate
    own_labels = {word: label for word, (head, label) in selection.arcs.items() if head == predicate}
    return max(own_labels, default=-1) < predicate and "obj" not in own_labels.values()


def _classify_predicate(tree: DependencyTree, word: int, dependents: dict[str, int]) -> PredicateType | None:
    upos = tree.upos[word]
    if "cop" in dependents and upos != "VERB":
        if "case" in dependents:
            return PredicateType.BE_PREPOSITION
        return PredicateType.BE_NOUN if upos in NOMINAL_UPOS else PredicateType.BE_ADJECTIVE
    if upos in ("ADJ", "ADV"):
        return PredicateType.BE_ADJECTIVE if "aux:pass" in dependents else PredicateType.ADJECTIVE
    lemma = tree.lemmas[word]
    if lemma == "be" and "expl" in dependents:
        return PredicateType.THERE_BE
    if lemma in ("be", "do", "have") and dependents.keys().isdisjoint(
        ("obj", "xcomp", "obl", "aux:pass", "compound:prt")
    ):
        # "I do" and "it is" are elliptical, but "he did well" is not.
        manner = (
            lemma == "do" and "advmod" in dependents and tree.words[dependents["advmod"]] in ("well", "badly", "better")
        )
        return PredicateType.VERB if manner else None
    if upos != "VERB" and lemma not in ("be", "do", "have"):
        return None
    return PredicateType.PASSIVE if "aux:pass" in dependents or "cop" in dependents else PredicateType.VERB
