"""Decides whether a relative clause can be dropped without overgeneralizing the main clause."""

from .clauses import Clause, is_negated
from .lexicon import ATTITUDE_VERBS, GENERIC_QUANTIFIERS, LIGHT_NOUNS, SPECIFIC_DETERMINERS
from .tree import DependencyTree

_MODIFIER_LABELS = ("det", "det:predet", "amod", "advmod", "nummod", "nmod:poss")


def can_drop_relative(tree: DependencyTree, clause: Clause, relative: int) -> bool:
    """Return True if `clause` still follows from the sentence without the relative clause headed by `relative`."""
    noun = tree.heads[relative]
    label = tree.labels[relative]
    if label == "advcl:relcl":
        return tree.follows_punctuation(relative)  # ", which pleased her", but not the cleft "it was Tom who left"
    if tree.follows_punctuation(relative):
        return True
    if noun == clause.head and _is_cleft(tree, clause):
        return False
    if tree.upos[noun] == "PROPN":
        return True
    modifiers = tree.find_children(noun, _MODIFIER_LABELS)
    words = {tree.words[word] for word in modifiers}
    if "few" in words and "a" in words:
        return not is_negated(tree, clause)
    if (
        tree.lemmas[noun] in LIGHT_NOUNS
        or tree.words[noun] in GENERIC_QUANTIFIERS
        or not words.isdisjoint(GENERIC_QUANTIFIERS)
    ):
        return False
    if any(tree.xpos[word] in ("JJS", "RBS") for word in (noun, *modifiers)):
        return False
    if tree.upos[noun] == "PRON" and tree.words[noun] not in ("someone", "somebody"):
        return False  # "he who hesitates"
    if tree.labels[noun] == "nmod" and tree.words[tree.heads[noun]] in GENERIC_QUANTIFIERS:
        return False  # "none of the people who came"

    in_subject = clause.subject is not None and noun in tree.get_subtree(clause.subject)
    is_subject = in_subject and tree.find_child(clause.head, "expl") is None
    definite = "the" in words or any(tree.labels[word] == "nmod:poss" for word in modifiers)
    if definite or not words.isdisjoint(("this", "that", "these")):
        # "The students who cheated failed" is restrictive: it contrasts them with the other students.
        is_restrictive = tree.xpos[noun] == "NNS" and tree.words[tree.find_first_word(relative)] in (
            "who",
            "that",
            "which",
        )
        return not (is_subject and is_restrictive and "these" not in words)
    if is_negated(tree, clause) or any(tree.words[word] == "without" for word in tree.children[noun]):
        return False
    if not words.isdisjoint(SPECIFIC_DETERMINERS) or any(tree.labels[word] == "nummod" for word in modifiers):
        return True
    singular = not words.isdisjoint(("a", "an")) or tree.upos[noun] == "PRON"
    if is_subject:
        verb = clause.verb_group[0] if clause.verb_group else clause.head
        return singular and tree.xpos[verb] == "VBD"
    return tree.lemmas[clause.predicate] not in ATTITUDE_VERBS or (
        singular and tree.lemmas[clause.predicate] in ("want", "need")
    )


def _is_cleft(tree: DependencyTree, clause: Clause) -> bool:
    """Return True if the relative clause carries the content: "it was the light that woke me"."""
    noun = clause.head
    indefinite = any(tree.words[word] in ("a", "an") for word in tree.children[noun])
    is_expletive = clause.subject is not None and tree.words[clause.subject] == "it"
    return tree.upos[noun] == "PRON" or (is_expletive and not indefinite)
