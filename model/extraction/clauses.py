"""Finds the clauses of a sentence, and propagates shared subjects, auxiliaries and negation between them."""

from dataclasses import dataclass, field

from ...core.eventuality import EventualityOccurrence
from ...core.sentence import ROOT
from .lexicon import IMPERSONAL_PREDICATES
from .tree import FINITE_TAGS, SUBJECT_LABELS, VERB_GROUP_LABELS, DependencyTree

_CLAUSE_LABELS = frozenset(
    {"root", "conj", "advcl", "ccomp", "parataxis", "csubj", "csubj:pass", "acl", "acl:relcl", "advcl:relcl", "list"}
)
# After these a participle has its main clause's subject: "after eating, we left".
_CONTROLLING_MARKS = frozenset(
    """after before while whilst when once since upon although though despite instead rather if unless thereby
    thus""".split()
)
_COPULA_ELLIPSIS_MARKS = ("when", "while", "once", "although", "though", "if", "unless", "until")


@dataclass(slots=True)
class Clause:
    """A predicate with its subject and verb group. Integers are word indexes."""

    head: int  # the syntactic head
    predicate: int  # `head`, except after "going to"
    subject: int | None
    verb_group: list[int]  # auxiliaries and copula, shared ones first
    shared_dependents: list[int] = field(default_factory=list)  # negations and objects shared between conjuncts
    first_conjunct: Clause | None = None
    is_controlled: bool = False  # a non-finite clause whose subject is a phrase of another clause
    has_antecedent_subject: bool = False  # the subject is the antecedent of "who" or "which"
    is_negated_by_coordinator: bool = False  # neither ... nor
    has_ambiguous_scope: bool = False
    is_imperative: bool = False  # the subject is an implicit "you"
    is_suppressed: bool = False  # it only states a causal link, as in "this caused a flood", and gives no node
    eventualities: list[EventualityOccurrence] = field(default_factory=list)  # those that it gives as a statement
    choices: list[dict[int, int]] = field(default_factory=list)  # the conjunct choice of each eventuality


def find_clauses(tree: DependencyTree) -> dict[int, Clause]:
    """Return the clauses of `tree` by head word. Each clause follows the clause that it depends on."""
    clauses: dict[int, Clause] = {}
    labels, upos = tree.labels, tree.upos
    for word in tree.get_subtree(tree.heads.index(ROOT)):
        if labels[word] not in _CLAUSE_LABELS:
            continue
        parent = clauses.get(tree.heads[word])
        clause = _build_clause(tree, word)
        is_verbal = upos[word] in ("VERB", "AUX") or bool(clause.verb_group) or clause.subject is not None
        if parent and labels[word] == "conj":
            if not is_verbal and not _shares_copula(tree, parent, word):
                continue
            _share_with_conjunct(tree, parent, clause)
        elif parent and labels[word] == "advcl" and clause.subject is None and _is_controlled(tree, parent, clause):
            clause.subject, clause.has_antecedent_subject, clause.is_controlled = (
                parent.subject,
                parent.has_antecedent_subject,
                True,
            )
        elif not is_verbal:
            continue
        clauses[word] = clause
    return clauses


def find_enclosing_clause(tree: DependencyTree, clauses: dict[int, Clause], word: int) -> Clause | None:
    """Return the innermost of `clauses` that contains `word`, or None."""
    while word != ROOT and word not in clauses:
        word = tree.heads[word]
    return clauses.get(word)


def is_negated(tree: DependencyTree, clause: Clause) -> bool:
    """Return True if `clause` is negated by an adverb, a coordinator or its subject."""
    return (
        clause.is_negated_by_coordinator
        or any(tree.is_negation(word) for word in clause.shared_dependents)
        or bool(tree.find_negations(clause.head))
        or (clause.subject is not None and tree.is_negative_phrase(clause.subject))
    )


def _build_clause(tree: DependencyTree, head: int) -> Clause:
    clause = Clause(head, head, None, [])
    for word in tree.children[head]:
        label = tree.labels[word]
        if label in VERB_GROUP_LABELS:
            clause.verb_group.append(word)
        elif label in SUBJECT_LABELS:
            if clause.subject is None or tree.labels[clause.subject] != "expl":
                clause.subject = word
        elif label == "expl" and tree.words[word] == "it" and word < head:
            clause.subject = word
        elif label in ("cc", "cc:preconj") and tree.words[word] in ("neither", "nor"):
            clause.is_negated_by_coordinator = True
    if clause.subject is not None and tree.words[clause.subject] in ("who", "which", "that"):
        first = tree.heads[head] if tree.labels[head] == "conj" else head
        if tree.labels[first] == "acl:relcl":
            clause.subject, clause.has_antecedent_subject = tree.heads[first], True
    if clause.subject is not None and tree.find_child(head, "nsubj:outer") is not None:
        # "The trouble is that he left": the first verb belongs to the outer clause.
        clause.verb_group = [word for word in clause.verb_group if word > clause.subject]
    if tree.words[head] in ("going", "gon") and (complement := tree.find_child(head, "xcomp")) is not None:
        marks = tree.find_children(complement, ("mark",))
        if marks and marks[0] == head + 1 and all(tree.lemmas[word] == "be" for word in clause.verb_group):
            clause.predicate = complement
            clause.verb_group += tree.find_children(complement, VERB_GROUP_LABELS)
    return clause


def _shares_copula(tree: DependencyTree, first: Clause, word: int) -> bool:
    """Return True in "the sun was hot and high", and False in "the sun was hot, the grass soft"."""
    own_subject = tree.upos[first.head] == "ADJ" != tree.upos[word] and tree.words[tree.find_first_word(word)] == "the"
    return not own_subject and any(tree.lemmas[auxiliary] == "be" for auxiliary in first.verb_group)


def _is_controlled(tree: DependencyTree, main: Clause, clause: Clause) -> bool:
    verb = clause.verb_group[0] if clause.verb_group else clause.head
    if (
        main.subject is None
        or tree.labels[main.subject] in ("expl", "csubj")
        or tree.find_children(main.head, ("expl",))
    ):
        return False
    if tree.is_negative_phrase(main.subject):  # "nobody left after eating" does not entail that nobody ate
        return False
    first_form = tree.words[tree.find_first_word(clause.head)]
    if tree.xpos[verb] == "VB":
        return first_form == "rather"
    if tree.xpos[verb] != "VBG":
        lacks_be = (
            verb == clause.head and tree.xpos[verb] in ("VBN", "JJ") and tree.words[verb] not in IMPERSONAL_PREDICATES
        )
        of_object = main.head < verb and tree.find_child(main.head, "obj") is not None  # "I like figs when dried"
        return lacks_be and not of_object and first_form in _COPULA_ELLIPSIS_MARKS
    if tree.find_child(clause.head, "mark") is None and verb == clause.head:  # "she ran off, laughing and waving"
        conjuncts = [word for word in tree.find_children(verb, ("conj",)) if tree.xpos[word] == "VBG"]
        if (
            conjuncts
            and tree.get_coordinator(conjuncts[0]) in ("and", "but")
            and tree.find_child(conjuncts[0], "nsubj") is None
        ):
            return True
    return first_form in _CONTROLLING_MARKS


def _share_with_conjunct(tree: DependencyTree, first: Clause, clause: Clause) -> None:
    clause.first_conjunct = first
    if clause.subject is not None:
        return
    coordinator = tree.get_coordinator(clause.head)
    clause.subject, clause.is_controlled = first.subject, first.is_controlled
    clause.has_antecedent_subject = first.has_antecedent_subject
    shared_verbs = _find_shared_verbs(tree, first, clause, coordinator)
    if shared_verbs is None:
        clause.subject = None
        return
    is_verb = tree.upos[clause.head] == "VERB"
    clause.verb_group = shared_verbs + clause.verb_group
    clause.shared_dependents = [
        word for word in tree.children[first.head] if word > clause.head and _is_argument(tree, word)
    ]

    negations = [
        word for word in (*first.shared_dependents, *tree.find_negations(first.head)) if tree.is_negation(word)
    ]
    if not negations or coordinator in ("but", "yet") or tree.find_negations(clause.head):
        return
    if coordinator in ("or", "nor"):
        clause.shared_dependents += negations
        clause.is_negated_by_coordinator = False
    elif shared_verbs:
        is_prohibition = tree.xpos[shared_verbs[0]] == "MD" or first.subject is None
        forbids_both = coordinator == "and" and clause.head == first.head + 2 and is_prohibition
        if forbids_both:  # "You can't drink and drive" forbids neither.
            first.has_ambiguous_scope = clause.has_ambiguous_scope = True
        elif is_verb and not tree.follows_punctuation(clause.head):
            clause.shared_dependents += negations
        else:  # "not clean and very small", "not rich and famous"
            clause.has_ambiguous_scope = True


def _is_argument(tree: DependencyTree, word: int) -> bool:
    return tree.labels[word] in ("obj", "obl", "obl:agent", "xcomp")


def _find_shared_verbs(tree: DependencyTree, first: Clause, clause: Clause, coordinator: str) -> list[int] | None:
    """Return the auxiliaries of `first` that `clause` shares, or None if `clause` is an imperative."""
    if not clause.verb_group and tree.upos[clause.head] not in ("VERB", "AUX"):
        return first.verb_group
    chain = [*first.verb_group, first.head]
    tags = [tree.xpos[word] for word in chain]
    tag = tree.xpos[clause.verb_group[0] if clause.verb_group else clause.head]
    if coordinator in ("or", "nor") and not clause.verb_group and first.verb_group:
        tag = {"VBP": "VB", "VBD": "VBN"}.get(tag, tag) if tag != tags[-1] else tag
    if tag in FINITE_TAGS:
        return []
    if tag in tags:
        return chain[: len(tags) - 1 - tags[::-1].index(tag)]
    if tag == "VB":
        if first.predicate != first.head:
            return []
        return [] if tags[0] in ("VBP", "VBD") and not tree.follows_punctuation(clause.head) else None
    be = [word for word in first.verb_group if tree.lemmas[word] == "be"]
    return first.verb_group if be else ([] if tag == "VBN" and tags[0] == "VBD" else None)
