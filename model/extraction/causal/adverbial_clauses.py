"""Matches the adverbial clauses that give a cause without a causal connective: purpose, means, motive and occasion."""

from ....core.relation import RelationType
from ..analysis import SentenceAnalysis
from ..clauses import Clause, find_enclosing_clause
from ..connective_senses import is_past, is_stative
from ..tree import DependencyTree
from .conditions import is_consequence, is_provocation
from .constructions import (
    DIRECTIVE_VERBS,
    MOTIVE_VERBS,
    NON_MEANS_GOVERNORS,
    NON_PURPOSE_GOVERNORS,
    NON_PURPOSE_INFINITIVES,
    CausalRole,
)
from .lexicon import INFINITIVE_NOUNS, MESSAGE_NOUNS, PURPOSEFUL_NOUNS, is_time_expression
from .matches import ArgumentReference, ConstructionMatch, ReferenceType

MIN_ATTACHMENT_CONFIDENCE = 0.5  # of the arc of a bare infinitive, which parsers confuse with a complement

type _Trigger = tuple[int, ...]  # the trigger's words; empty if the construction does not apply


def match_adverbial_clause(analysis: SentenceAnalysis, clause: Clause) -> ConstructionMatch | None:
    """Return a match if `clause` gives the purpose, means, motive or occasion of its main clause."""
    tree, head = analysis.tree, clause.head
    main = find_enclosing_clause(tree, analysis.clauses, tree.heads[head])
    if main is None:
        return None
    occasion = ()
    if tree.labels[head] == "acl" and main.head > tree.heads[head] and not _match_attempt(tree, head):
        return _match_adnominal_purpose(tree, head)
    if tree.is_infinitive(head):
        trigger = _match_attempt(tree, head) or _match_purpose(tree, head)
    elif tree.labels[head] == "acl":
        trigger = _match_motive(tree, head) if _is_misattached_motive(tree, head) else ()
    else:
        occasion = _match_occasion(analysis, clause, main)
        trigger = occasion or _match_means(tree, head) or _match_motive(tree, head)
    if not trigger:
        return _match_adnominal_purpose(tree, head) if tree.labels[head] == "acl" else None
    effect, cause = (ArgumentReference(ReferenceType.CLAUSE, word) for word in (main.head, head))
    return ConstructionMatch(effect, CausalRole.EFFECT, cause, trigger, main.head, explains_negation=bool(occasion))


def _match_adnominal_purpose(tree: DependencyTree, modifier: int) -> ConstructionMatch | None:
    """Match the purpose of an activity noun: "a strike demanding higher pay", "a meeting to discuss the budget"."""
    noun = tree.heads[modifier]
    trigger = (
        tuple(tree.find_modifiers(modifier, ("to",))[:1])
        if tree.is_infinitive(modifier)
        else _match_motive(tree, modifier)
    )
    if not trigger or tree.lemmas[noun] not in PURPOSEFUL_NOUNS or tree.get_preposition(modifier) not in ("to", ""):
        return None
    effect, cause = (
        ArgumentReference(ReferenceType.NOUN_PHRASE, noun),
        ArgumentReference(ReferenceType.CLAUSE, modifier),
    )
    return ConstructionMatch(effect, CausalRole.EFFECT, cause, trigger, modifier)


def _match_attempt(tree: DependencyTree, infinitive: int) -> _Trigger:
    """Match "in an effort to"."""
    noun = tree.heads[infinitive]
    is_attempt = tree.lemmas[noun] in ("bid", "effort", "attempt") and tree.words[max(noun - 2, 0) : noun] in (
        ["in", "a"],
        ["in", "an"],
    )
    return tuple(range(noun - 2, noun + 2)) if is_attempt and tree.xpos[noun + 1 : noun + 2] == ["TO"] else ()


def _is_misattached_motive(tree: DependencyTree, participle: int) -> bool:
    """Return True in "they blocked the road demanding water", and False in "a letter demanding payment"."""
    noun = tree.heads[participle]
    is_agent = tree.xpos[noun] in ("NNS", "NNPS") or tree.lemmas[noun] in MESSAGE_NOUNS
    return not is_agent and tree.lemmas[participle] in ("demand", "seek", "protest", "oppose", "condemn", "urge")


def _match_purpose(tree: DependencyTree, infinitive: int) -> _Trigger:
    """Match "to fetch water", "in order to" and "so as to"."""
    to = tree.find_modifiers(infinitive, ("to",))[0]
    if tree.words[max(to - 2, 0) : to] in (["in", "order"], ["so", "as"]):
        return to - 2, to - 1, to
    governor = tree.heads[infinitive]
    if tree.xpos[infinitive] != "VB" or tree.upos[infinitive] != "VERB" or tree.get_preposition(infinitive) != "to":
        return ()
    if (
        tree.lemmas[infinitive] in NON_PURPOSE_INFINITIVES
        or tree.get_confidence(infinitive) < MIN_ATTACHMENT_CONFIDENCE
    ):
        return ()
    if tree.labels[infinitive] == "acl":  # "they held a rally to demand justice"
        is_object = tree.labels[governor] == "obj" and _can_have_purpose(tree, tree.heads[governor])
        return (to,) if is_object and tree.lemmas[governor] in PURPOSEFUL_NOUNS else ()
    if not _can_have_purpose(tree, governor) or _is_licensed_elsewhere(tree, governor, infinitive, to):
        return ()
    return (to,)


def _is_licensed_elsewhere(tree: DependencyTree, governor: int, infinitive: int, to: int) -> bool:
    """Return True if the infinitive completes a degree word or a noun: "too tired to walk", "a book to read"."""
    if to < governor:
        return tree.lemmas[infinitive] in ("answer", "put", "give", "use", "judge")  # "to answer your question"
    preceding = tree.words[tree.find_first_word(governor) : to]
    if "too" in preceding or "enough" in preceding or "first" in preceding or tree.words[to - 1] == "only":
        return True
    if any(tree.lemmas[word] in INFINITIVE_NOUNS for word in (to - 1, *tree.find_children(governor, ("obj", "obl")))):
        return True
    last = max(word for word in tree.get_subtree(infinitive) if tree.upos[word] != "PUNCT")
    if tree.xpos[last] == "IN":  # "a bench to sit on"
        return True
    if tree.upos[to - 1] != "NOUN" or tree.find_children(infinitive, ("obj", "xcomp", "ccomp")):
        return False
    has_gap = tree.lemmas[infinitive] in ("see", "read", "watch", "do", "eat", "drink", "use", "buy", "make", "visit")
    return has_gap or (tree.children[infinitive] == [to] and tree.labels[to - 1] != "obl")


def _can_have_purpose(tree: DependencyTree, verb: int) -> bool:
    """Return True if `verb` is a deliberate action that does not take an infinitive as its complement."""
    lemma = tree.lemmas[verb]
    objects = tree.find_children(verb, ("obj", "iobj"))
    if tree.upos[verb] != "VERB":
        return lemma in PURPOSEFUL_NOUNS or lemma == "underway"  # "they are on strike to get a raise"
    if (lemma, *tree.words[verb + 1 : verb + 2]) in (
        ("go", "on"),
        ("set", "out"),
        ("turn", "out"),
        ("run", "out"),
        ("call", "on"),
        ("call", "upon"),
    ):
        return False
    if lemma in DIRECTIVE_VERBS or any(
        tree.words[word] == "it" for word in tree.find_children(verb, ("nsubj", "expl"))
    ):
        return False
    if lemma in ("take", "make", "give"):  # "took a pill to sleep", but not "it took an hour to finish"
        arguments = (*objects, *tree.find_children(verb, ("nsubj", "expl")))
        return not any(
            tree.words[word] in ("it", "this", "that") or is_time_expression(tree, word) for word in arguments
        )
    return lemma not in NON_PURPOSE_GOVERNORS or (lemma in ("continue", "start", "begin") and bool(objects))


def _match_means(tree: DependencyTree, gerund: int) -> _Trigger:
    """Match "by reducing waste"."""
    if tree.get_preposition(gerund) != "by" or tree.is_finite(gerund):
        return ()
    by = tree.find_modifiers(gerund, ("by",))[0]
    return () if tree.lemmas[tree.heads[gerund]] in NON_MEANS_GOVERNORS or tree.words[by - 1] == "close" else (by,)


def _match_motive(tree: DependencyTree, participle: int) -> _Trigger:
    """Match the participle of "they marched, demanding higher pay"."""
    if tree.xpos[participle] != "VBG" or tree.lemmas[participle] not in MOTIVE_VERBS:
        return ()
    if participle > 0 and tree.lemmas[participle - 1] in MESSAGE_NOUNS:
        return ()  # "they passed a resolution condemning the war"
    return () if tree.get_preposition(participle) or tree.is_finite(participle) else (participle,)


def _match_occasion(analysis: SentenceAnalysis, clause: Clause, main: Clause) -> _Trigger:
    """Match the temporal connective of "two people died after the bus overturned"."""
    tree = analysis.tree
    connective = next(iter(analysis.connectives[clause.head]), None)
    if connective is None or connective.type not in (RelationType.SUCCESSION, RelationType.SYNCHRONOUS):
        return ()
    if tree.heads[clause.head] != main.head or not (tree.upos[main.head] == "VERB" or is_consequence(tree, main.head)):
        return ()
    has_noun_subject = not clause.is_controlled and clause.subject is not None and tree.upos[clause.subject] == "NOUN"
    is_provoked = is_provocation(tree, clause.head) and not clause.is_controlled
    if connective.phrase == ("after",):
        # The style of news reports: "the minister apologized after auditors found the payments".
        is_report = main.head < clause.head and has_noun_subject and is_past(tree, main) and not is_stative(tree, main)
        is_causal = is_consequence(tree, main.head) or is_provoked or is_report
    elif connective.phrase in (("when",), ("as",)):
        is_progressive = "VBG" in (tree.xpos[main.head], tree.xpos[clause.head])
        is_harm = is_consequence(tree, main.head) and (
            tree.is_passive(main.head) or tree.find_child(main.head, "obj") is None
        )
        is_past_event = (
            main.head < clause.head and is_past(tree, clause) and not (is_progressive or is_stative(tree, clause))
        )
        is_causal = is_past_event and (
            is_harm or (is_provoked and (has_noun_subject or is_consequence(tree, main.head)))
        )
    else:
        return ()
    return (connective.first,) if is_causal else ()
