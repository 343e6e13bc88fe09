"""Corrects the parser errors that are common around causal triggers."""

from ..tree import DependencyTree

_OBJECT_CONTROL_VERBS = frozenset({"cause", "force", "prompt", "compel", "allow", "enable"})
_NOUN_LIST_VERBS = frozenset({"cause", "trigger", "result", "lead"})
_TRIGGER_LEMMAS = _OBJECT_CONTROL_VERBS | _NOUN_LIST_VERBS | {"make", "by", "due"}


def correct_causal_parse(tree: DependencyTree) -> None:
    """Correct the arcs around the causal triggers of `tree`, in place."""
    if _TRIGGER_LEMMAS.isdisjoint(tree.lemmas):
        return
    for word, lemma in enumerate(tree.lemmas):
        if lemma == "cause" and tree.upos[word] == "NOUN" and tree.find_child(word, "obj") is not None:
            tree.upos[word], tree.xpos[word] = "VERB", "VBZ" if tree.words[word] == "causes" else "VBP"
        if lemma in _OBJECT_CONTROL_VERBS and tree.upos[word] == "VERB":
            _attach_infinitive(tree, word)
            _attach_agent(tree, word)
        if lemma in _NOUN_LIST_VERBS and tree.upos[word] == "VERB":
            _attach_noun_conjuncts(tree, word)
        elif lemma == "make" and tree.words[word + 1 : word + 2] == ["it"]:
            _attach_extraposed_infinitive(tree, word)
        elif lemma == "due":
            _correct_predicative_due(tree, word)
        elif lemma == "by" and tree.xpos[word + 1 : word + 2] == ["VBG"]:
            _restore_gerund(tree, word)


def _attach_infinitive(tree: DependencyTree, verb: int) -> None:
    """Make "to stop" the complement of the verb in "it caused the engine to stop", wherever it was attached."""
    noun = tree.find_child(verb, "obj")
    if noun is None or noun < verb or tree.find_child(verb, "xcomp") is not None:
        return
    nouns = [word for word in tree.get_subtree(noun) if word == noun or tree.labels[word] in ("nmod", "conj")]
    for governor in (verb, *nouns):
        for word in tree.find_children(governor, ("advcl", "acl")):
            if (
                word > noun
                and tree.is_infinitive(word)
                and tree.get_preposition(word) == "to"
                and not tree.follows_punctuation(word)
            ):
                tree.reattach(word, verb, "xcomp")
                return


def _attach_noun_conjuncts(tree: DependencyTree, verb: int) -> None:
    """Coordinate "nausea" with the object, and not with the verb, in "causes pain in the chest and nausea"."""
    complements = [word for word in tree.find_children(verb, ("obj", "obl", "obl:agent")) if word > verb]
    for word in tree.find_children(verb, ("conj",)):
        is_bare_noun = tree.upos[word] == "NOUN" and not tree.find_children(word, ("cop", "nsubj", "obj"))
        if is_bare_noun and complements and complements[0] < word:
            tree.reattach(word, complements[0], "conj")


def _attach_agent(tree: DependencyTree, verb: int) -> None:
    """Make "by the storm" the agent of the passive verb in "the airport was forced to close by the storm"."""
    complement = tree.find_child(verb, "xcomp")
    if complement is not None and tree.is_passive(verb) and not tree.is_passive(complement):
        for word in tree.find_children(complement, ("obl", "obl:agent")):
            if tree.get_preposition(word) == "by":
                tree.reattach(word, verb, "obl:agent")


def _attach_extraposed_infinitive(tree: DependencyTree, verb: int) -> None:
    """Make "to log in" the complement of the adjective in "making it impossible to log in"."""
    adjective = tree.find_child(verb, "xcomp")
    if adjective is None or tree.upos[adjective] != "ADJ":
        return
    for word in tree.find_children(verb, ("advcl", "ccomp", "csubj", "xcomp")):
        if word > adjective and tree.is_infinitive(word):
            tree.reattach(word, adjective, "advcl")


def _correct_predicative_due(tree: DependencyTree, due: int) -> None:
    """Give "due" the subject and copula of "the delay was due to fog", if they depend on its object."""
    for noun in tree.find_children(due, ("obl", "nmod")):
        for word in tree.find_children(noun, ("nsubj", "cop")):
            if word < due:
                tree.reattach(word, due, tree.labels[word])
        if tree.labels[due + 1 : due + 2] == ["fixed"] and noun > due + 1:
            tree.reattach(due + 1, noun, "case")


def _restore_gerund(tree: DependencyTree, by: int) -> None:
    """Make "reducing" a verb with an object in "cut costs by reducing waste", where the main verb is active."""
    gerund = by + 1
    noun = tree.heads[gerund]
    if tree.labels[gerund] != "amod" or tree.heads[by] != noun or tree.labels[noun] != "obl":
        return
    verb = tree.heads[noun]
    if tree.upos[verb] == "VERB" and not tree.is_passive(verb):
        tree.reattach(gerund, verb, "advcl")
        tree.reattach(noun, gerund, "obj")
        tree.reattach(by, gerund, "mark")
