"""Mutable view of a parsed sentence, with the lookups that the extraction rules use."""

from bisect import insort
from collections.abc import Container

from ...core.lexicon import CLIPPED_AUXILIARIES, NEGATIONS, STANDARD_SPELLING
from ...core.sentence import ROOT, Sentence

VERB_GROUP_LABELS = frozenset({"aux", "aux:pass", "cop"})
SUBJECT_LABELS = frozenset({"nsubj", "nsubj:pass", "csubj", "csubj:pass"})
OBJECT_LABELS = frozenset({"obj", "iobj"})
RELATIVE_LABELS = frozenset({"acl:relcl", "advcl:relcl"})
NOMINAL_UPOS = frozenset({"NOUN", "PROPN", "PRON", "NUM", "SYM"})
FINITE_TAGS = frozenset({"VBD", "VBZ", "VBP", "MD"})

_MISSING_LEMMAS = frozenset({"", "_"})
_IRREGULAR_FORMS = frozenset({*CLIPPED_AUXILIARIES, *STANDARD_SPELLING, "'d"})


class DependencyTree:
    """Copy of the tags and arcs of `sentence` with a child index. Words are identified by their index."""

    __slots__ = (
        "sentence",
        "words",
        "upos",
        "xpos",
        "heads",
        "labels",
        "children",
        "connective_words",
        "lemmas",
        "has_question_mark",
    )

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.words = list(map(str.lower, sentence.forms))
        characters = "".join(self.words)
        self.has_question_mark = "?" in characters
        if "’" in characters:
            self.words = [form.replace("’", "'") for form in self.words]
        self.upos = sentence.upos.copy()  # parse corrections modify these lists
        self.xpos = sentence.xpos.copy()
        self.heads = sentence.heads.copy()
        self.labels = sentence.labels.copy()
        self.children: list[list[int]] = [[] for _ in self.heads]
        for word, head in enumerate(self.heads):
            if head != ROOT:
                self.children[head].append(word)
        self.connective_words: set[int] = set()  # filled by connective detection; excluded from every eventuality
        self.lemmas = list(map(str.lower, sentence.lemmas))
        if not _IRREGULAR_FORMS.isdisjoint(self.words) or not _MISSING_LEMMAS.isdisjoint(self.lemmas):
            for word, form in enumerate(self.words):
                if form in _IRREGULAR_FORMS or self.lemmas[word] in _MISSING_LEMMAS:
                    self.lemmas[word] = self._normalize_lemma(word)

    def reattach(self, word: int, head: int, label: str) -> None:
        """Make `word` a dependent of `head` with `label`."""
        if self.heads[word] != ROOT:
            self.children[self.heads[word]].remove(word)
        if head != ROOT:
            insort(self.children[head], word)
        self.heads[word], self.labels[word] = head, label

    def _normalize_lemma(self, word: int) -> str:
        """Return the lowercase lemma of `word`, with contractions and spelling variants normalized."""
        form = self.words[word]
        if self.upos[word] == "AUX" and form in CLIPPED_AUXILIARIES:
            return CLIPPED_AUXILIARIES[form]
        if form == "'d" and self.xpos[word] == "VBD":
            return "have"
        if form in STANDARD_SPELLING and self.upos[word] in ("PART", "PRON", "ADV"):
            return STANDARD_SPELLING[form]
        return form if self.lemmas[word] in _MISSING_LEMMAS else self.lemmas[word]

    def find_child(self, head: int, label: str) -> int | None:
        """Return the first dependent of `head` that has `label`, or None."""
        for word in self.children[head]:
            if self.labels[word] == label:
                return word
        return None

    def find_children(self, head: int, labels: Container[str]) -> list[int]:
        """Return the dependents of `head` whose label is in `labels`, in sentence order."""
        return [word for word in self.children[head] if self.labels[word] in labels]

    def find_complementizer(self, head: int) -> int | None:
        """Return the "that" which introduces the clause of `head`, or None."""
        return next((word for word in self.find_children(head, ("mark",)) if self.words[word] == "that"), None)

    def get_subtree(self, head: int) -> list[int]:
        """Return `head` and its descendants, in breadth-first order."""
        subtree = [head]
        for word in subtree:
            subtree += self.children[word]
        return subtree

    def find_first_word(self, head: int) -> int:
        """Return the index of the first word in the subtree of `head`, ignoring punctuation."""
        if not self.children[head]:
            return head
        return min([word for word in self.get_subtree(head) if self.upos[word] != "PUNCT"], default=head)

    def follows_punctuation(self, head: int) -> bool:
        """Return True if a comma, dash, colon or opening bracket precedes the subtree of `head`."""
        before = self.find_first_word(head) - 1
        return before >= 0 and self.words[before] in (",", ";", ":", "(", "--", "—", "–")

    def get_coordinator(self, conjunct: int) -> str:
        """Return the coordinator of `conjunct`, or "". In "A, B or C" it is "or" for B too."""
        for sibling in self.children[self.heads[conjunct]]:
            if sibling >= conjunct and self.labels[sibling] == "conj" and (word := self.find_child(sibling, "cc")):
                return self.words[word] if sibling == conjunct or self.words[word] != "but" else ""
        return ""

    def is_negation(self, word: int) -> bool:
        """Return True if `word` negates: true of the head of "no longer", false of the "not" of "not only"."""
        if word in self.connective_words:
            return False
        if self.words[word] in ("longer", "more"):
            return word > 0 and self.words[word - 1] == "no"
        return self.lemmas[word] in NEGATIONS

    def find_negations(self, head: int) -> list[int]:
        """Return the negative adverbs that depend on `head`."""
        return [word for word in self.children[head] if self.labels[word] == "advmod" and self.is_negation(word)]

    def is_negative_phrase(self, head: int) -> bool:
        """Return True if the phrase under `head` is negatively quantified: "nobody", "no dog", "few people"."""
        return self.is_negation(head) or any(
            self.is_negation(word) or (self.words[word] == "few" and self.words[word - 1] != "a")
            for word in self.find_children(head, ("det", "amod", "advmod", "cc:preconj"))
        )

    def is_finite(self, predicate: int) -> bool:
        """Return True if `predicate` or one of its auxiliaries is a finite verb."""
        if self.xpos[predicate] in FINITE_TAGS:
            return True
        for word in self.children[predicate]:  # noqa: SIM110, because a generator takes twice as long
            if self.labels[word] in VERB_GROUP_LABELS and self.xpos[word] in FINITE_TAGS:
                return True
        return False

    def is_infinitive(self, predicate: int) -> bool:
        """Return True if `predicate` heads a to-infinitive."""
        return any(self.words[word] == "to" and self.xpos[word] == "TO" for word in self.children[predicate])

    def is_passive(self, verb: int) -> bool:
        """Return True if `verb` has a passive auxiliary, or is a past participle without "have" or an object."""
        labels = {self.labels[word]: word for word in self.children[verb]}
        if "aux:pass" in labels:
            return True
        return self.xpos[verb] == "VBN" and "obj" not in labels and "aux" not in labels

    def get_preposition(self, head: int) -> str:
        """Return the first preposition or subordinator that introduces the phrase of `head`, or ""."""
        for word in self.children[head]:
            if word < head and self.labels[word] in ("case", "mark"):
                return self.words[word]
        return ""

    def find_modifiers(self, head: int, forms: Container[str]) -> list[int]:
        """Return the dependents of `head` whose lowercase form is in `forms`."""
        return [word for word in self.children[head] if self.words[word] in forms]

    def get_confidence(self, word: int) -> float:
        """Return the parser's confidence in the arc of `word`, or 1 if it gave none."""
        return self.sentence.confidences[word] if self.sentence.confidences else 1.0
