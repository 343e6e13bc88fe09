"""Rewrites multiword connectives that UD analyzes as nouns or clauses into ordinary markers and adverbs."""

from .connectives import ADVERBIALS, TIME_NOUNS
from .tree import SUBJECT_LABELS, DependencyTree

_RELATIVE_LABELS = ("acl:relcl", "advcl:relcl", "acl")
_ADVERBIAL_NOUN_LABELS = ("obl", "obl:unmarked", "nmod:unmarked")
_TIME_NOUN_HEADS = frozenset(phrase[-1] for phrase in TIME_NOUNS)
_TRIGGER_WORDS = _TIME_NOUN_HEADS | {"why", "order", "rather", "only"}


def normalize_multiword_connectives(tree: DependencyTree) -> None:
    """Rewrite "every time", "that is why", "rather than" and "in order to" in `tree`, in place."""
    if _TRIGGER_WORDS.isdisjoint(tree.words):
        return
    for word, form in enumerate(tree.words):
        if form in _TIME_NOUN_HEADS:
            _normalize_time_noun(tree, word)
        elif form == "why":
            _normalize_that_is_why(tree, word)
        elif form == "order" and word > 0 and tree.words[word - 1] == "in":
            _normalize_in_order_to(tree, word)
        elif form == "rather" and tree.words[word + 1 : word + 2] == ["than"] and tree.labels[word] == "advmod":
            _normalize_rather_than(tree, word)
        elif form == "only" and tree.words[word - 1 : word] == ["if"] and tree.xpos[word + 1 : word + 2] == ["PRP"]:
            tree.labels[word] = "discourse" if tree.labels[word] == "advmod" else tree.labels[word]  # a wish


def _find_finite_clause(tree: DependencyTree, word: int) -> int | None:
    clauses = tree.find_children(word, (*_RELATIVE_LABELS, "ccomp"))
    return next(
        (head for head in clauses if head > word and tree.is_finite(head) and tree.find_children(head, SUBJECT_LABELS)),
        None,
    )


def _normalize_time_noun(tree: DependencyTree, noun: int) -> None:
    clause = _find_finite_clause(tree, noun)
    if clause is None or tree.labels[noun] not in _ADVERBIAL_NOUN_LABELS:
        return
    if tuple(tree.words[tree.find_first_word(noun) : noun + 1]) in TIME_NOUNS:
        if tree.words[noun + 1] in ("that", "when"):
            tree.labels[noun + 1] = "discourse"
        tree.reattach(clause, tree.heads[noun], "advcl")
        tree.reattach(noun, clause, "mark")


def _normalize_that_is_why(tree: DependencyTree, why: int) -> None:
    clause = _find_finite_clause(tree, why)
    if clause is None or why < 2 or tuple(tree.words[why - 2 : why + 1]) not in ADVERBIALS:
        return
    if tree.heads[why - 2] == tree.heads[why - 1] == why:
        tree.reattach(
            clause, tree.heads[why], "parataxis" if tree.labels[why] in _RELATIVE_LABELS else tree.labels[why]
        )
        for word in tree.children[why].copy():
            if why - 2 <= word < why:
                tree.labels[word] = "fixed"
            else:
                tree.reattach(word, clause, tree.labels[word])
        tree.reattach(why, clause, "advmod")


def _normalize_rather_than(tree: DependencyTree, rather: int) -> None:
    """Make "rather" the marker of the clause that it introduces. Parsers label it as an adverb."""
    for head in (tree.heads[rather], *tree.children[tree.heads[rather]]):
        if tree.labels[head] == "advcl" and head == rather + 2:
            tree.reattach(rather, head, "mark")
            if tree.xpos[head] == "NN":
                tree.upos[head], tree.xpos[head] = "VERB", "VB"
            return


def _normalize_in_order_to(tree: DependencyTree, order: int) -> None:
    """Exclude the words "in order" from the main clause."""
    head = order - 1 if tree.heads[order] == order - 1 else order
    if tree.words[order + 1 : order + 2] == ["to"] and tree.labels[head] in ("advmod", "obl", "nmod", "case"):
        tree.labels[head] = "discourse"
