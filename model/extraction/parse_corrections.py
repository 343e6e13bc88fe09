"""Corrects common parser errors that have only one plausible analysis."""

from itertools import compress

from ...core.lexicon import NEGATIONS
from ...core.sentence import ROOT
from .lexicon import PARENTHETICAL_VERBS
from .result_clauses import find_degree_word
from .tree import VERB_GROUP_LABELS, DependencyTree

_NOMINAL_SUBJECTS = ("nsubj", "nsubj:pass")
_PREDICATE_DEPENDENT_LABELS = frozenset({*_NOMINAL_SUBJECTS, "expl", "advmod"})
_QUESTION_EMBEDDING_VERBS = frozenset(
    {"know", "see", "wonder", "ask", "check", "doubt", "sure", "decide", "remember", "care", "test", "determine"}
)
_CLAUSE_COORDINATORS = ("so", "but", "and", "then", "therefore", "yet")
_SUBORDINATORS = ("except", "because", "after", "before", "until", "till", "since", "although", "though", "unless")
_NON_TEMPORAL_SUBORDINATORS = ("because", "since", "if", "unless", "although", "though", "so")
_PERCEPTION_VERBS = ("look", "seem", "sound", "feel", "appear")
_QUESTION_WORDS = ("if ", "where ", "when ")
_RECIPIENTS = ("me", "you", "him", "her", "us", "them")
_DITRANSITIVE_VERBS = frozenset("give send show offer hand lend sell teach tell pay owe bring buy".split())
_FLOATING_QUANTIFIERS = ("both", "all", "each")
# `correct_parse` skips a word that has none of these labels and forms.
_CORRECTED_LABELS = frozenset("nsubj nsubj:pass nsubj:outer expl obj conj ccomp parataxis advcl cc advmod".split())
_CORRECTED_FORMS = frozenset({*_SUBORDINATORS, "'d", "not", "never", "neither"})


def correct_parse(tree: DependencyTree) -> None:
    """Correct the tags, labels and arcs of `tree` in place."""
    labels = tree.labels
    if not VERB_GROUP_LABELS.isdisjoint(compress(labels, tree.children)):
        for word, head in enumerate(tree.heads):  # an auxiliary has no subject or negation of its own
            if labels[word] in _PREDICATE_DEPENDENT_LABELS and head != ROOT and labels[head] in VERB_GROUP_LABELS:
                tree.reattach(word, tree.heads[head], labels[word])
    for word, label in enumerate(labels):
        if label not in _CORRECTED_LABELS and tree.words[word] not in _CORRECTED_FORMS:
            continue
        if label in _NOMINAL_SUBJECTS:
            _correct_double_subject(tree, word)
            _retag_noun_after_pronoun(tree, word)
        elif label in ("expl", "nsubj:outer"):
            _relabel_outer_subject(tree, word)
        elif label == "obj":
            _correct_double_object(tree, word)
        elif label == "conj":
            _retag_coordinated_noun(tree, word)
            _reattach_coordinated_participle(tree, word)
        elif label in ("ccomp", "parataxis") and find_degree_word(tree, word) is not None:
            labels[word] = "advcl"
        elif label in ("advcl", "ccomp"):
            labels[word] = _correct_clause_label(tree, word)
            _reattach_to_reported_clause(tree, word)
        elif tree.words[word] in _SUBORDINATORS and _introduces_clause(tree, word):
            labels[word] = "mark"
        elif tree.words[word] == "except" and label == "case" and labels[tree.heads[word]] in _NOMINAL_SUBJECTS:
            tree.reattach(word, tree.heads[tree.heads[word]], "mark")
        elif tree.words[word] == "'d" and label == "aux" and _is_inflected(tree, tree.heads[word]):
            tree.xpos[word], tree.xpos[tree.heads[word]] = "VBD", "VBN"  # "he'd left" is "he had left"
            tree.lemmas[word] = "have"
        elif tree.words[word] in ("not", "never") and (infinitive := _find_negated_infinitive(tree, word)) is not None:
            tree.reattach(word, infinitive, "advmod")
        elif tree.words[word] == "neither" and _has_nor(tree, tree.heads[word]):
            labels[word] = "cc:preconj"
        elif (label == "cc" and _precedes_subject(tree, word)) or (
            label == "advmod" and _is_negative_response(tree, word)
        ):
            labels[word] = "discourse"


def _correct_clause_label(tree: DependencyTree, word: int) -> str:
    label = tree.labels[word]
    if word > tree.heads[word] and tree.find_child(word, "mark") is None:
        first_children = tree.children[word][0:2]
        for other in first_children:
            is_coordinator = (
                tree.words[other] in _CLAUSE_COORDINATORS
                and tree.labels[other] in ("advmod", "cc")
                and other + 1 < word
            )
            if (
                is_coordinator
                and (label == "advcl" or tree.words[other - 1] == ",")
                and not _follows_speech(tree, word)
            ):
                return "parataxis"  # "It rained, so we left" has two main clauses
    if label == "ccomp" and tree.words[tree.find_first_word(word)] == "whether" and tree.follows_punctuation(word):
        return label if tree.lemmas[tree.heads[word]] in _QUESTION_EMBEDDING_VERBS else "advcl"
    if label == "ccomp" and _is_infinitive(tree, word):  # "I know how to swim"
        return "xcomp"
    return "ccomp" if _is_complement(tree, word) else label


def _reattach_to_reported_clause(tree: DependencyTree, word: int) -> None:
    """Attach the reason in "she quit, a colleague said, because she was bored" to the reported clause."""
    verb = tree.heads[word]
    if word < verb or tree.lemmas[verb] not in PARENTHETICAL_VERBS:
        return
    if tree.labels[word] != "advcl" and (tree.labels[word] != "ccomp" or tree.get_preposition(word) == "if"):
        return
    if tree.get_preposition(word) not in _NON_TEMPORAL_SUBORDINATORS or tree.find_children(verb, ("obj", "xcomp")):
        return
    if "," not in tree.words[verb : tree.find_first_word(word)]:
        return
    reported = [other for other in tree.find_children(verb, ("ccomp", "parataxis")) if other < verb]
    if reported:
        tree.reattach(word, reported[-1], "advcl")
    elif tree.labels[verb] == "parataxis" and tree.heads[verb] < verb and tree.find_child(verb, "ccomp") is None:
        tree.reattach(word, tree.heads[verb], "advcl")


def _follows_speech(tree: DependencyTree, word: int) -> bool:
    return tree.labels[word] == "ccomp" and tree.lemmas[tree.heads[word]] in ("say", "think", "reply", "add", "ask")


def _introduces_clause(tree: DependencyTree, word: int) -> bool:
    subject = tree.find_child(tree.heads[word], "nsubj")
    if subject is None or tree.labels[word] not in ("case", "cc", "advmod"):
        return False
    return word + 1 == tree.find_first_word(subject) and (tree.labels[word] != "advmod" or tree.words[word] == "except")


def _find_negated_infinitive(tree: DependencyTree, negation: int) -> int | None:
    """Return the infinitive that `negation` modifies, as "tell" in "I promised not to tell", or None."""
    verb, to = tree.heads[negation], negation + 1
    if not 0 <= verb < negation or tree.upos[verb] != "VERB" or tree.xpos[to : to + 1] != ["TO"]:
        return None
    return tree.heads[to] if tree.heads[to] > to and tree.heads[tree.heads[to]] == verb else None


def _is_inflected(tree: DependencyTree, verb: int) -> bool:
    is_only_auxiliary = len(tree.find_children(verb, VERB_GROUP_LABELS)) == 1
    return is_only_auxiliary and tree.upos[verb] == "VERB" and tree.words[verb] != tree.lemmas[verb]


def _has_nor(tree: DependencyTree, first: int) -> bool:
    return any(tree.get_coordinator(word) == "nor" for word in tree.find_children(first, ("conj",)))


def _precedes_subject(tree: DependencyTree, word: int) -> bool:
    return word < tree.heads[word] and tree.labels[tree.heads[word]] in _NOMINAL_SUBJECTS


def _correct_double_subject(tree: DependencyTree, word: int) -> None:
    """Keep one subject: the pronoun in "my aunt, she sings", and the first word in "they both sing"."""
    predicate = tree.heads[word]
    if tree.children[predicate][0] == word:
        return
    earlier = [other for other in tree.find_children(predicate, _NOMINAL_SUBJECTS) if other < word]
    if not earlier or word > predicate:
        return
    if tree.words[word] in _FLOATING_QUANTIFIERS:
        tree.labels[word] = "advmod"
    elif tree.xpos[word] in ("PRP", "DT"):
        for other in (*earlier, *tree.find_children(predicate, VERB_GROUP_LABELS)):
            if other < word:
                tree.labels[other] = "reparandum"


def _correct_double_object(tree: DependencyTree, word: int) -> None:
    """Relabel the first of two objects as the indirect object: "she gave the dog a bone"."""
    verb = tree.heads[word]
    if word == verb + 1 or tree.find_child(verb, "obj") == word:
        return
    first = next((other for other in tree.find_children(verb, ("obj",)) if verb < other < word), None)
    if first is None:
        return
    is_transfer = (
        tree.lemmas[verb] in _DITRANSITIVE_VERBS
        and tree.find_first_word(word) == first + 1
        and tree.upos[first + 1] == "DET"
    )
    if is_transfer or (first == verb + 1 and tree.words[first] in _RECIPIENTS):
        tree.labels[first] = "iobj"


def _retag_noun_after_pronoun(tree: DependencyTree, subject: int) -> None:
    """Retag as a verb a plural noun that has a pronoun subject and no copula: "he no longer smokes"."""
    verb = tree.heads[subject]
    if tree.xpos[verb] == "NNS" and tree.words[subject] in ("he", "she", "it") and subject < verb:
        before = [word for word in tree.children[verb] if subject < word < verb]
        if all(tree.xpos[word] in ("RB", "RBR", "JJR") for word in before):
            tree.upos[verb], tree.xpos[verb] = "VERB", "VBZ"
            for word in before:
                tree.labels[word] = "advmod"


def _retag_coordinated_noun(tree: DependencyTree, word: int) -> None:
    """Retag as a verb a bare noun that is coordinated with a verb: "did not smoke or drink"."""
    first = tree.heads[word]
    has_matching_tag = (tree.xpos[word], tree.xpos[first]) in (("NN", "VB"), ("NNS", "VBZ"))
    if has_matching_tag and word == first + 2 and tree.upos[first] == "VERB":
        tree.upos[word], tree.xpos[word] = "VERB", tree.xpos[first]


def _reattach_coordinated_participle(tree: DependencyTree, word: int) -> None:
    """Attach "waving" to "laughing" in "she ran off, laughing and waving"."""
    head = tree.heads[word]
    if tree.xpos[word] == "VBG" != tree.xpos[head] and not tree.find_children(word, (*VERB_GROUP_LABELS, "nsubj")):
        if tree.labels[head] == "xcomp" and tree.xpos[tree.heads[head]] == "VBG" and tree.upos[head] == "ADJ":
            tree.reattach(word, tree.heads[head], "conj")  # "making it slow and leaving us blind"
            return
        before = [other for other in tree.find_children(head, ("advcl",)) if head < other < word]
        if before and tree.xpos[before[-1]] == "VBG" and not tree.is_finite(before[-1]):
            tree.reattach(word, before[-1], "conj")


def _relabel_outer_subject(tree: DependencyTree, subject: int) -> None:
    """Assign the words before "that" in "it is just that he left" to the outer clause."""
    head = tree.heads[subject]
    that = tree.find_complementizer(head)
    if that is not None and subject < that and any(word > that for word in tree.find_children(head, _NOMINAL_SUBJECTS)):
        tree.labels[subject] = "nsubj:outer"
        for word in tree.find_children(head, ("advmod",)):
            if word < that and tree.lemmas[word] not in NEGATIONS:
                tree.labels[word] = "discourse"


def _is_infinitive(tree: DependencyTree, word: int) -> bool:
    return tree.find_child(word, "nsubj") is None and any(tree.xpos[other] == "TO" for other in tree.children[word])


def _is_complement(tree: DependencyTree, word: int) -> bool:
    """Return True for a complement labeled as adverbial: "I don't know if he left", "it looks as if he left"."""
    verb = tree.heads[word]
    following = " ".join(tree.words[verb + 1 : verb + 3])
    if tree.lemmas[verb] in _PERCEPTION_VERBS and following.startswith(("like ", "as if", "as though")):
        return word > verb and tree.find_child(word, "nsubj") is not None
    return (
        tree.lemmas[verb] in _QUESTION_EMBEDDING_VERBS
        and following.startswith(_QUESTION_WORDS)
        and tree.heads[verb + 1] == word
    )


def _is_negative_response(tree: DependencyTree, word: int) -> bool:
    """Return True for the response particle of "Not really, I liked it", which does not negate the clause."""
    if word > 3 or tree.labels[tree.heads[word]] != "root" or "," not in tree.words[word + 1 : word + 3]:
        return False
    return tree.words[tree.find_first_word(tree.heads[word])] in ("no", "not", "never") and word < tree.heads[word]
