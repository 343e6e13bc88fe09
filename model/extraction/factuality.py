"""Decides whether a sentence asserts, hedges or denies what an embedded predicate says."""

from ...core.sentence import ROOT
from .clauses import Clause, find_enclosing_clause, is_negated
from .lexicon import (
    HEDGING_MODALS,
    HEDGING_MODIFIERS,
    HEDGING_PREDICATES,
    NON_FACTIVE_ADVERBS,
    NON_FACTIVE_NOUNS,
    NON_FACTIVE_PREDICATES,
    PROOF_VERBS,
    UNREALIZED_INFINITIVE_GOVERNORS,
)
from .result_clauses import find_degree_word, is_degree_negated
from .tree import OBJECT_LABELS, RELATIVE_LABELS, SUBJECT_LABELS, DependencyTree

_COMPLEMENT_LABELS = frozenset({"ccomp", "csubj", "csubj:pass"})
_ARGUMENT_LABELS = SUBJECT_LABELS | OBJECT_LABELS
_ATTEMPT_PREDICATES = frozenset({"try", "attempt", "seek", "remain", "aim", "hard", "difficult", "early", "premature"})
_REASON_MARKS = frozenset({"because", "due", "owing", "since", "for", "from", "by", "out"})


def is_in_non_factive_context(tree: DependencyTree, clauses: dict[int, Clause], predicate: int) -> bool:
    """Return True if `predicate` is embedded, at any depth, in a complement that is negated, doubted or questioned."""
    word = predicate
    while (head := tree.heads[word]) != ROOT:
        label = tree.labels[word]
        if label in _COMPLEMENT_LABELS and (_is_embedded_question(tree, word) or _is_non_factive(tree, clauses, head)):
            return True
        if label == "acl" and _is_denied_noun_complement(tree, clauses, word):
            return True
        if (degree := find_degree_word(tree, word)) is not None and is_degree_negated(tree, clauses, degree):
            return True
        is_adnominal = label in RELATIVE_LABELS or label == "acl"
        if is_adnominal and tree.labels[predicate] in _COMPLEMENT_LABELS and not _has_which_subject(tree, word):
            return True  # "the book he said I stole" has a gap
        word = head
    if tree.find_child(predicate, "nsubj:outer") is None:
        return False
    subject = clauses[predicate].subject if predicate in clauses else None
    return any(word < (subject or 0) for word in tree.find_negations(predicate))


def is_hedged(tree: DependencyTree, clauses: dict[int, Clause], word: int) -> bool:
    """Return True if a modal, an adverb, a condition or a verb of belief makes the claim at `word` uncertain."""
    while word != ROOT:
        clause, label, head = clauses.get(word), tree.labels[word], tree.heads[word]
        if tree.find_modifiers(word, HEDGING_MODIFIERS):
            return True
        if clause and any(tree.lemmas[auxiliary] in HEDGING_MODALS for auxiliary in clause.verb_group):
            return True
        if clause and tree.get_preposition(word) in ("if", "unless"):
            return True
        if label == "xcomp" or label in _COMPLEMENT_LABELS:
            if tree.lemmas[head] in HEDGING_PREDICATES or (label == "xcomp" and tree.lemmas[head] == "say"):
                return True
            if label != "xcomp":
                return False
        elif clause:
            return False
        word = head
    return False


def is_denied_reason(tree: DependencyTree, main: Clause, reason: int) -> bool:
    """Return True if the negation of `main` applies to its `reason`: "she didn't go because A, but because B".

    The negation is then excluded from the eventuality of `main`, since the sentence presupposes that event.
    """
    negations = [word for word in tree.find_modifiers(main.head, ("not", "n't")) if word < reason]
    if not negations or find_corrected_reason(tree, main.head, reason) is None:
        return False
    tree.connective_words.update(negations)
    return True


def is_insufficient_reason(tree: DependencyTree, main: Clause, connective: int) -> bool:
    """Return True if "just" precedes the word `connective` under negation: "don't quit just because it is hard"."""
    if connective == 0 or tree.words[connective - 1] not in ("just", "simply", "merely"):
        return False
    return is_negated(tree, main) or any(
        tree.lemmas[word] == "mean" and tree.find_negations(word) for word in range(connective, len(tree.words))
    )


def find_corrected_reason(tree: DependencyTree, predicate: int, reason: int) -> int | None:
    """Return the head of the phrase or clause that replaces `reason` after "but", as in "but because B", or None."""
    for word in (*tree.children[reason], *tree.children[predicate]):
        if word > reason and tree.find_modifiers(word, ("but",)) and tree.get_preposition(word) in _REASON_MARKS:
            return word
    return None


def _has_which_subject(tree: DependencyTree, relative: int) -> bool:
    return any(tree.words[word] == "which" for word in tree.find_children(relative, SUBJECT_LABELS))


def _is_embedded_question(tree: DependencyTree, complement: int) -> bool:
    first = tree.find_first_word(complement)
    return tree.words[first] in ("if", "whether") and tree.heads[first] == complement


def _is_denied_noun_complement(tree: DependencyTree, clauses: dict[int, Clause], complement: int) -> bool:
    """Return True in "there is no evidence that A", "the myth that A" and "the question whether A"."""
    if _is_embedded_question(tree, complement):
        return True
    noun = tree.heads[complement]
    if tree.find_complementizer(complement) is None or tree.lemmas[noun] == "fact":
        return False
    if tree.is_negative_phrase(noun):
        return tree.lemmas[noun] not in ("doubt", "question", "surprise", "secret", "wonder")
    if tree.lemmas[noun] in NON_FACTIVE_NOUNS or tree.find_modifiers(noun, ("little", "insufficient", "false")):
        return True
    return tree.heads[noun] != ROOT and _is_non_factive(tree, clauses, tree.heads[noun])


def _is_non_factive(tree: DependencyTree, clauses: dict[int, Clause], governor: int) -> bool:
    """Return True if `governor`, or a verb above it ("I refuse to believe"), negates or doubts its complement."""
    clause = find_enclosing_clause(tree, clauses, governor)
    while True:
        if _denies_complement(tree, governor):
            return True
        head, label = tree.heads[governor], tree.labels[governor]
        if label != "xcomp" and not (label in ("advcl", "csubj", "acl") and tree.is_infinitive(governor)):
            break
        if _is_unrealized_infinitive(tree, governor):
            return True
        if label != "xcomp":
            break
        governor = head
    if tree.upos[governor] != "VERB" and tree.is_negative_phrase(governor):
        return True
    return clause is not None and is_negated(tree, clause)


def _denies_complement(tree: DependencyTree, governor: int) -> bool:
    lemma = tree.lemmas[governor]
    if lemma in NON_FACTIVE_PREDICATES or lemma in ("exclude", "dismiss", "debunk") or tree.find_negations(governor):
        return True
    if tree.find_modifiers(governor, ("out",) if lemma == "rule" else NON_FACTIVE_ADVERBS):
        return True
    return any(tree.is_negative_phrase(word) for word in tree.find_children(governor, _ARGUMENT_LABELS))


def _is_unrealized_infinitive(tree: DependencyTree, infinitive: int) -> bool:
    """Return True in "failed to show", "was unable to confirm", "have yet to show" and "tried to prove"."""
    head = tree.heads[infinitive]
    if tree.lemmas[head] in UNREALIZED_INFINITIVE_GOVERNORS or tree.lemmas[head] in ("failure", "inability"):
        return True
    if any(
        tree.words[word + 1 : word + 2] == ["to"]
        for other in (head, infinitive)
        for word in tree.find_modifiers(other, ("yet",))
    ):
        return True
    is_proof = tree.lemmas[infinitive] in PROOF_VERBS or (tree.lemmas[infinitive] == "say" and tree.upos[head] == "ADJ")
    return is_proof and tree.lemmas[head] in _ATTEMPT_PREDICATES
