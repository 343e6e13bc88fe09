"""Selects the words of a clause that form an eventuality, for one choice of conjuncts."""

from dataclasses import dataclass, field

from ...core.lexicon import GERUND_PREPOSITIONS
from ...core.sentence import ROOT
from .clauses import Clause
from .coordination import ConjunctChoice, is_clause
from .lexicon import WH_WORDS
from .relative_clauses import can_drop_relative
from .tree import RELATIVE_LABELS, SUBJECT_LABELS, VERB_GROUP_LABELS, DependencyTree

_PARENTHETICAL_LABELS = frozenset(
    {"punct", "discourse", "vocative", "parataxis", "reparandum", "dislocated", "list", "dep", "goeswith"}
)
_STRUCTURAL_LABELS = (
    SUBJECT_LABELS | VERB_GROUP_LABELS | {"conj", "cc", "cc:preconj", "mark", "nsubj:outer", "csubj:outer"}
)
_NOUN_MODIFIER_LABELS = frozenset({"det", "amod", "compound", "nummod", "flat", "nmod", "nmod:poss", "nmod:desc"})
_MODIFIER_LABELS = frozenset({"det", "case", "amod", "compound", "nummod", "nmod:poss", "advmod", "flat", "obj"})
_PLAIN_TAGS = frozenset({"DT", "IN", "JJ", "NN", "NNS", "NNP", "CD", "PRP", "PRP$", "RB"})
_INTERJECTION_TAGS = ("UH", "NFP")  # NFP: emoticons
_DEGREE_WORDS = frozenset({"as", "so"})
_MAX_COMPARISON_WORDS = 6


class MeaningChangedError(Exception):
    """Every possible selection of words would change the meaning of the clause."""


@dataclass(slots=True)
class TokenSelection:
    """The words of one eventuality, as a dependency tree over word indexes."""

    predicate: int
    subject: int | None
    arcs: dict[int, tuple[int, str]] = field(default_factory=dict)  # each word's head and label
    inserts_negation: bool = False  # "not" replaces a removed "neither" or "nor"
    elided_be_label: str = ""  # the label of the "be" that is elided in "when asked" and "though tired"
    inserts_you: bool = False  # the subject of an imperative


class TokenSelector:
    """Builds the `TokenSelection` of `clause` in `tree`, taking from each coordination the conjunct in `choice`.

    With `keeps_embedded_clauses`, complement clauses and restrictive relative clauses are selected too.
    """

    __slots__ = ("tree", "clause", "choice", "keeps_embedded_clauses", "selection")

    def __init__(
        self, tree: DependencyTree, clause: Clause, choice: ConjunctChoice, keeps_embedded_clauses: bool = False
    ) -> None:
        self.tree, self.clause, self.choice = tree, clause, choice
        self.keeps_embedded_clauses = keeps_embedded_clauses
        self.selection = TokenSelection(
            choice.get(clause.predicate, clause.predicate),
            None if clause.subject is None else choice.get(clause.subject, clause.subject),
            {},
            clause.is_negated_by_coordinator,
            "",
            clause.is_imperative,
        )

    def select_tokens(self) -> TokenSelection:
        """Return the selection. Raise `MeaningChangedError` if the clause cannot be simplified."""
        tree, clause, selection = self.tree, self.clause, self.selection
        predicate = selection.predicate
        if tree.words[predicate] in WH_WORDS:
            raise MeaningChangedError
        selection.arcs[predicate] = (ROOT, "root")
        if clause.is_controlled and not clause.verb_group and tree.xpos[predicate] in ("VBN", "JJ", "JJR"):
            selection.elided_be_label = "aux:pass" if tree.upos[predicate] == "VERB" else "cop"
        self._add_subject()
        in_relative = tree.labels[clause.head] == "acl:relcl"
        for word in clause.verb_group:
            if predicate == clause.predicate or tree.heads[word] != clause.predicate or self._shares_verbs():
                self._add_phrase(word, predicate)
        dependents = tree.children[predicate] + clause.shared_dependents
        if predicate != clause.head:
            dependents += [word for word in tree.children[clause.head] if word != clause.predicate]
        for word in dependents:
            if word == clause.subject or (in_relative and tree.words[word] in ("where", "when")):
                continue
            label = tree.labels[word]
            if label not in _STRUCTURAL_LABELS:
                self._visit_dependent(word, predicate)
            elif label in SUBJECT_LABELS and not clause.has_antecedent_subject:
                # "It is hard to say" keeps its infinitive; "It is odd that he left" is like a complement.
                if not label.startswith("csubj") or tree.is_finite(word):
                    raise MeaningChangedError
                self._add_phrase(word, predicate)
        last = max(selection.arcs)
        if tree.xpos[last] == "IN" and tree.labels[last] in ("obl", "case", "nmod") and self._is_stranded(last):
            raise MeaningChangedError  # "I would like to travel with" has a gap
        return selection

    def _add_subject(self) -> None:
        tree, subject, predicate = self.tree, self.clause.subject, self.selection.predicate
        if subject is None:
            return
        if self.clause.has_antecedent_subject:
            self.selection.arcs[subject] = (predicate, "nsubj")
            for word in tree.find_children(subject, _NOUN_MODIFIER_LABELS):
                self._visit_dependent(word, subject)
        else:
            self._add_phrase(subject, predicate, None if tree.labels[subject] in SUBJECT_LABELS else "nsubj")

    def _shares_verbs(self) -> bool:
        """Return True if a later conjunct shares the "be" of the first: "going to be cut and dried"."""
        predicate = self.selection.predicate
        return self.tree.xpos[predicate] != "VB" and not self.tree.find_children(predicate, VERB_GROUP_LABELS)

    def _add_phrase(self, word: int, head: int, label: str | None = None) -> None:
        """Select the phrase under `word`, or the conjunct that replaces it, as a dependent of `head`."""
        tree = self.tree
        chosen = self.choice.get(word, word)
        if tree.labels[word].startswith("csubj") and tree.is_finite(word):
            raise MeaningChangedError
        if (tree.words[chosen] in WH_WORDS or tree.xpos[chosen] == "WDT") and self._leaves_gap(chosen, head):
            raise MeaningChangedError
        self.selection.arcs[chosen] = (head, label or tree.labels[word])
        if word not in self.choice:
            for dependent in tree.children[word]:
                self._visit_dependent(dependent, word)
            return
        negations = [] if tree.labels[word] == "xcomp" else tree.find_negations(chosen)
        for dependent in tree.children[chosen] + self._find_inherited_dependents(word, chosen):
            if tree.labels[dependent] in ("cc", "cc:preconj"):
                self.selection.inserts_negation |= tree.words[dependent] in ("neither", "nor")
            elif dependent in negations and chosen != word:  # "tea, not coffee"
                self.selection.inserts_negation = True
            elif tree.labels[dependent] != "conj":
                self._visit_dependent(dependent, chosen)
        if tree.get_coordinator(chosen) == "but" and chosen != word and tree.find_negations(self.clause.head):
            raise MeaningChangedError  # "not tea but coffee": the negation stops at "but"

    def _leaves_gap(self, wh_word: int, head: int) -> bool:
        """Return True in "what he did", and False in "he knows how to swim" or "he did what she said"."""
        tree = self.tree
        if tree.find_children(wh_word, RELATIVE_LABELS) or tree.words[wh_word + 1 : wh_word + 2] in (["to"], ["-"]):
            return False
        return self._is_in_main_clause(head)

    def _is_stranded(self, preposition: int) -> bool:
        """Return True if `preposition` lacks its object. A passive may strand one: "he was laughed at"."""
        passive = any(label in ("aux:pass", "cop") for _, label in self.selection.arcs.values())
        return not passive and self._is_in_main_clause(preposition)

    def _is_in_main_clause(self, word: int) -> bool:
        arcs = self.selection.arcs
        while word != ROOT and arcs[word][1] not in ("acl", "advcl", "csubj", "ccomp", *RELATIVE_LABELS):
            word = arcs[word][0]
        return word == ROOT

    def _find_inherited_dependents(self, first: int, chosen: int) -> list[int]:
        """Return the dependents of the conjunct `first` that apply to `chosen` too: "to", "with", "no", "my"."""
        if chosen == first:
            return []
        tree = self.tree
        own_labels = {tree.labels[word] for word in tree.children[chosen]}
        bare_noun = tree.upos[chosen] == "NOUN" and own_labels.isdisjoint(("det", "nmod:poss", "nummod"))
        is_disjunction = tree.get_coordinator(chosen) in ("or", "nor")
        inherited = []
        for word in tree.children[first]:
            label = tree.labels[word]
            if label in ("case", "mark"):
                shared = label not in own_labels
            elif label in VERB_GROUP_LABELS:
                shared = own_labels.isdisjoint(VERB_GROUP_LABELS) and tree.xpos[chosen] != "VB"
            elif label in ("det", "nmod:poss"):
                shared = bare_noun and "case" not in own_labels and tree.words[word] not in ("a", "an")
            elif label == "advmod":
                shared = is_disjunction and tree.is_negation(word)
            else:
                shared = label == "cc:preconj" or (word > chosen and label in ("obj", "obl", "nmod"))
            if shared:
                inherited.append(word)
        return inherited

    def _visit_dependent(self, word: int, head: int) -> None:
        tree = self.tree
        label = tree.labels[word]
        if word in self.selection.arcs:  # the predicate may be inside the phrase of its subject
            return
        is_leaf = label in _MODIFIER_LABELS and tree.xpos[word] in _PLAIN_TAGS and not tree.children[word]
        if is_leaf and word not in tree.connective_words and tree.words[word] not in WH_WORDS:
            self.selection.arcs[word] = head, label  # the most frequent case, which needs no further check
            return
        joins_kept_phrase = label == "cc" and self.selection.arcs[head][1] == "conj"
        if joins_kept_phrase:
            self._add_phrase(word, head)
            return
        if (
            label in _PARENTHETICAL_LABELS
            or word in tree.connective_words
            or (tree.xpos[word] in _INTERJECTION_TAGS and label == "advmod")
        ):
            return
        if label == "mark" and tree.words[word] == "that" and self.selection.arcs[head][1] == "ccomp":
            return
        if label in ("ccomp", "orphan"):
            if not self._is_result_clause(word):
                self._add_embedded_clause(word, head)
        elif label == "advcl":
            if self._is_prepositional(word) or self._is_short_comparison(word) or self._is_denied_purpose(word):
                self._add_phrase(word, head)
        elif label == "acl":
            # "time to eat", "the fact that he left" and "any room facing south" need their clause.
            if not tree.follows_punctuation(word):
                self._add_phrase(word, head)
        elif label in RELATIVE_LABELS:
            if tree.words[head] in WH_WORDS:  # "what she said" is the noun phrase itself
                self._add_phrase(word, head)
            elif not can_drop_relative(tree, self.clause, word):
                self._add_embedded_clause(word, head)
        elif label == "appos":
            if not tree.follows_punctuation(word):
                self._add_phrase(word, head)
        elif label != "conj" or not is_clause(tree, word):
            self._add_phrase(word, head)

    def _add_embedded_clause(self, word: int, head: int) -> None:
        """Select a clause that cannot be dropped. Raise `MeaningChangedError` if it cannot be kept whole either."""
        tree = self.tree
        if not self.keeps_embedded_clauses or word < head or tree.labels[word] == "orphan":
            raise MeaningChangedError
        if any(is_clause(tree, other) for other in tree.find_children(word, ("conj", "advcl"))):
            raise MeaningChangedError
        self._add_phrase(word, head)

    def _is_result_clause(self, word: int) -> bool:
        """Return True for the "that" clause of "so tired that he slept", which is adverbial whatever its label."""
        mark = self.tree.find_child(word, "mark")
        return mark is not None and mark in self.tree.connective_words and self.tree.words[mark] == "that"

    def _is_prepositional(self, word: int) -> bool:
        """Return True for a gerund after a preposition ("insisted on paying") or an adjective's infinitive."""
        tree = self.tree
        mark = tree.find_child(word, "mark")
        if mark is None or mark in tree.connective_words or tree.is_finite(word) or tree.follows_punctuation(word):
            return False
        if not tree.heads[word] < mark < word or tree.words[mark] not in GERUND_PREPOSITIONS:
            return False
        if tree.words[mark + 1] in ("order", "if"):
            return False
        infinitive = any(tree.xpos[other] == "TO" for other in tree.children[word])
        return not infinitive or tree.upos[tree.heads[word]] in ("ADJ", "ADV")

    def _is_denied_purpose(self, word: int) -> bool:
        """Return True for an infinitive in the scope of negation: "I didn't come to fight" does not deny coming."""
        tree, verb = self.tree, self.tree.heads[word]
        is_purpose = word > verb and tree.upos[verb] == "VERB" and tree.is_infinitive(word)
        return is_purpose and bool(tree.find_negations(verb)) and not tree.follows_punctuation(word)

    def _is_short_comparison(self, word: int) -> bool:
        """Return True for a comparative clause that must be kept, as in "as fast as he could"."""
        tree = self.tree
        mark = tree.find_child(word, "mark")
        if mark is None or mark in tree.connective_words or not is_comparison(tree, word):
            return False
        if len(tree.get_subtree(word)) > _MAX_COMPARISON_WORDS:
            raise MeaningChangedError
        return True


def is_comparison(tree: DependencyTree, clause: int) -> bool:
    """Return True if the clause headed by `clause` is the standard of a comparison with "than" or "as"."""
    mark = tree.find_child(clause, "mark")
    if mark is None or tree.words[mark] not in ("than", "as"):
        return False
    if tree.words[mark] == "than":
        return True
    return any(
        tree.words[word] in _DEGREE_WORDS
        for word in range(max(mark - 3, 0), mark - 1)
        if _is_degree_modifier(tree, word)
    )


def _is_degree_modifier(tree: DependencyTree, word: int) -> bool:
    return tree.labels[word] == "advmod" and tree.upos[word + 1] in ("ADJ", "ADV")
