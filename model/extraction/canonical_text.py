"""Builds the canonical text and the structure string of an eventuality from its selected words."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from ...core.lexicon import ARTICLES, MASS_NOUNS, NEGATIONS, PRONOUN_FORMS, STANDARD_SPELLING
from ...core.sentence import ROOT, Sentence
from .lexicon import TENSE_AUXILIARIES
from .token_selection import TokenSelection
from .tree import OBJECT_LABELS, VERB_GROUP_LABELS, DependencyTree

INSERTED_NOT, INSERTED_BE, INSERTED_YOU = -2, -3, -4  # pseudo-indexes of words that are not in the sentence

SUBJECT_FORMS = {object_form: subject for subject, (object_form, _) in PRONOUN_FORMS.items()}

_INSERTED_WORDS = {INSERTED_NOT: ("not", "PART", "advmod"), INSERTED_YOU: ("you", "PRON", "nsubj")}
_COMPARATIVE_TAGS = frozenset({"JJR", "JJS", "RBR", "RBS"})
_INFLECTED_TAGS = _COMPARATIVE_TAGS | {"POS", "VBN", "VBD", "VBG"}  # these may keep their form


class CanonicalText(NamedTuple):
    """The lemmas of an eventuality, and the `UPOS/head/label` of each, joined by spaces."""

    lemmas: list[str]
    structure: str

    @property
    def text(self) -> str:
        """The lemmas, joined by spaces."""
        return " ".join(self.lemmas)

    @property
    def is_negated(self) -> bool:
        """True if one of the lemmas is a negation."""
        return not NEGATIONS.isdisjoint(self.lemmas)


def canonicalize_clause(sentence: Sentence, kept: Sequence[int]) -> CanonicalText:
    """Return the canonical text of the words `kept`, which are ascending indexes into `sentence` and include its root.

    This serves clauses whose words were selected elsewhere, such as imported ones. `sentence` needs no offsets.
    """
    tree, selection = _select_words(sentence, kept)
    return build_canonical_text(tree, selection, order_tokens(tree, selection))


def order_clause(sentence: Sentence, kept: Sequence[int]) -> list[int]:
    """Return the indexes `kept` of `sentence` in the order that `canonicalize_clause` gives them."""
    return order_tokens(*_select_words(sentence, kept))


def _select_words(sentence: Sentence, kept: Sequence[int]) -> tuple[DependencyTree, TokenSelection]:
    tree, root = DependencyTree(sentence), sentence.heads.index(ROOT)
    subjects = tree.find_children(root, ("nsubj",)) or tree.find_children(root, ("nsubj:pass",)) or kept
    retained = {ROOT, *kept}
    arcs = {word: (_find_retained_ancestor(tree.heads, word, retained), tree.labels[word]) for word in kept}
    return tree, TokenSelection(root, subjects[0], arcs)


def _find_retained_ancestor(heads: Sequence[int] | Mapping[int, int], word: int, retained: Container[int]) -> int:
    head = heads[word]
    while head not in retained:
        head = heads[head]
    return head


def order_tokens(tree: DependencyTree, selection: TokenSelection) -> list[int]:
    """Return the words of `selection` in sentence order, except that subject, verb and object are in that order."""
    arcs, predicate = selection.arcs, selection.predicate
    words = sorted(arcs)
    verbs, fronted_words, labels = [], [], []
    for word in words:
        head, label = arcs[word]
        if head == predicate:
            labels.append(label)
            if label in VERB_GROUP_LABELS:
                verbs.append(word)
            elif word < predicate and label in ("obj", "xcomp"):
                fronted_words.append(word)
    if verbs and predicate < verbs[0] and selection.subject is not None:  # "Happy is the man", "Attached is the file"
        moved = [word for word in words if word < min(verbs[0], _get_selected_subtree(selection, selection.subject)[0])]
        words = [word for word in words if word not in moved] + moved
    elif "cop" not in labels:
        verbs = sorted([*verbs, predicate])
    existential = "expl" in labels and tree.lemmas[predicate] == "be"
    if selection.subject is not None and selection.subject > verbs[0] and not existential:
        # The subject of "after quickly eating, we left" goes before the adverb.
        is_controlled = tree.heads[selection.subject] > predicate and verbs == [predicate]
        subject = _get_selected_subtree(selection, selection.subject)
        words = _move_phrase(words, subject, words[0] if is_controlled and words[0] not in subject else verbs[0], 0)
    for word in fronted_words:
        words = _move_phrase(words, _get_selected_subtree(selection, word), predicate, 1)
    return words


def _get_selected_subtree(selection: TokenSelection, head: int) -> list[int]:
    subtree = [head]
    for parent in subtree:
        subtree += [word for word, arc in selection.arcs.items() if arc[0] == parent]
    return sorted(subtree)


def find_index_after_subject(selection: TokenSelection, words: list[int]) -> int:
    """Return the index in `words` that follows the subject phrase of `selection`, or 0 if it has none."""
    if selection.subject is None:
        return 0
    subject = _get_selected_subtree(selection, selection.subject)
    return max(position for position, word in enumerate(words, 1) if word in subject)


def _move_phrase(words: list[int], phrase: list[int], anchor: int, after: int) -> list[int]:
    remaining = [word for word in words if word not in phrase]
    position = remaining.index(anchor) + after
    return remaining[:position] + phrase + remaining[position:]


def build_canonical_text(tree: DependencyTree, selection: TokenSelection, ordered: list[int]) -> CanonicalText:
    """Return the canonical text of `selection`, whose words are in the order `ordered`."""
    arcs = selection.arcs
    kept = [word for word in ordered if arcs[word][1] not in ("det", "aux") or not _is_dropped(tree, selection, word)]
    if selection.inserts_negation or "not" in tree.lemmas:
        _position_negation(tree, selection, kept)
    if selection.elided_be_label:
        kept.insert(find_index_after_subject(selection, kept), INSERTED_BE)
    if selection.inserts_you:
        kept.insert(0, INSERTED_YOU)
    positions = {word: index for index, word in enumerate(kept)}
    positions[ROOT] = ROOT
    lemmas, parts = [], []
    for word in kept:
        if word < 0:
            lemma, upos, label = _INSERTED_WORDS.get(word) or ("be", "AUX", selection.elided_be_label)
            head = selection.predicate
        else:
            lemma, upos, (head, label) = tree.lemmas[word], tree.upos[word], arcs[word]
            if upos == "PRON" or tree.xpos[word] in _INFLECTED_TAGS:
                lemma = _get_canonical_form(tree, selection, word)
            if not lemma.isalnum():
                lemma = "_".join(lemma.split())
            if head not in positions:
                head = _find_retained_ancestor({other: arc[0] for other, arc in arcs.items()}, word, positions)
        lemmas.append(lemma)
        parts.append(f"{upos}/{positions[head]}/{label}")
    return CanonicalText(lemmas, " ".join(parts))


def _is_dropped(tree: DependencyTree, selection: TokenSelection, word: int) -> bool:
    label = selection.arcs[word][1]
    if label == "det":
        return tree.words[word] in ARTICLES and not _is_positive_quantifier(tree, word)
    if label == "aux":
        lemma = tree.lemmas[word]
        return lemma in TENSE_AUXILIARIES or lemma == "be"
    return False


def _is_positive_quantifier(tree: DependencyTree, article: int) -> bool:
    """Return True for the article of "a few friends", which does not mean "few friends"."""
    following = tree.words[article + 1 : article + 3]
    if tree.words[article] != "a" or not following:
        return False
    if following[0] == "little":
        return tree.labels[article + 1] != "amod" or following[-1] in MASS_NOUNS
    return following[0] == "few"


def _position_negation(tree: DependencyTree, selection: TokenSelection, kept: list[int]) -> None:
    """Move "not" to its simple-present position in `kept`, so that "will not be" and "is not" are one node."""
    arcs, predicate = selection.arcs, selection.predicate
    predicate_dependents = [word for word in kept if arcs[word][0] == predicate]
    negation = next(
        (word for word in predicate_dependents if arcs[word][1] == "advmod" and tree.lemmas[word] == "not"), None
    )
    if negation is None and not selection.inserts_negation:
        return
    verb = next((word for word in predicate_dependents if arcs[word][1] in VERB_GROUP_LABELS), predicate)
    after = tree.lemmas[verb] == "be" or tree.xpos[verb] == "MD"
    if negation is None:
        if not any(tree.is_negation(word) for word in kept):
            kept.insert(kept.index(verb) + after, INSERTED_NOT)
        return
    if (
        (negation < verb) == after
        and ((selection.subject or 0) < negation or verb == predicate)
        and abs(negation - verb) < 4
    ):
        kept.remove(negation)
        kept.insert(kept.index(verb) + after, negation)


def _get_canonical_form(tree: DependencyTree, selection: TokenSelection, word: int) -> str:
    form, tag = tree.words[word], tree.xpos[word]
    if tree.upos[word] == "PRON":
        form = STANDARD_SPELLING.get(form, form)
        return (
            SUBJECT_FORMS.get(form, form) if word == selection.subject and tree.labels[word] in OBJECT_LABELS else form
        )
    if tag in _COMPARATIVE_TAGS:
        return form
    if tag == "POS":
        return "'s"
    if tag in ("VBN", "VBD", "VBG") and tree.upos[word] == "VERB":
        label = selection.arcs[word][1]
        auxiliaries = {arc[1]: tree.lemmas[other] for other, arc in selection.arcs.items() if arc[0] == word}
        if form == "got" and _is_possessive_got(tree, word):
            return "have"
        if selection.elided_be_label and label == "root":
            return form
        passive = "aux:pass" in auxiliaries or (
            label != "root" and auxiliaries.get("aux") != "have" and (tag == "VBN" or label == "xcomp")
        )
        if label in ("amod", "compound", "case") or (passive and tag != "VBG"):
            return form
    return tree.lemmas[word]


def _is_possessive_got(tree: DependencyTree, got: int) -> bool:
    """Return True in "I've got a car" and "I've got to go", where "got" means "have"."""
    present = any(tree.words[word] in ("have", "has", "'ve", "'s", "ve") for word in tree.find_children(got, ("aux",)))
    if not present or tree.find_children(got, ("compound:prt",)):
        return False
    return tree.find_child(got, "obj") is not None or tree.words[got + 1 : got + 2] in (["to"], ["ta"])
