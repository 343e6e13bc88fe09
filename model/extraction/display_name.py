"""Builds the display name of an eventuality: its selected words as grammatical English."""

from collections.abc import Mapping, Sequence

from .canonical_text import SUBJECT_FORMS, find_index_after_subject
from .clauses import Clause
from .token_selection import TokenSelection
from .tree import OBJECT_LABELS, VERB_GROUP_LABELS, DependencyTree

_SINGULAR_VERB_FORMS = {
    "are": "is",
    "were": "was",
    "have": "has",
    "do": "does",
    "'re": "is",
    "'ve": "has",
    "go": "goes",
}
_DO_SUPPORT_FORMS = {"VBD": "did", "VBZ": "does"}
_PLURAL_PRONOUNS = frozenset({"we", "you", "they", "us", "them", "these", "those"})


def build_display_name(tree: DependencyTree, clause: Clause, selection: TokenSelection, ordered: list[int]) -> str:
    """Return the surface forms of `selection` in the order `ordered`, with the verb inflected for `clause`."""
    forms = tree.sentence.forms.copy()
    if clause.predicate != clause.head:
        ordered = _restore_going_to(clause, ordered)
    verb = _find_first_verb(selection, ordered)
    subject = selection.subject
    if (
        subject is not None
        and tree.labels[subject] in OBJECT_LABELS
        and (form := SUBJECT_FORMS.get(tree.words[subject]))
    ):
        forms[subject] = "I" if form == "i" else form
    if subject is not None and clause.is_controlled:
        ordered = _make_finite(tree, selection, verb, ordered, forms)
    elif subject is not None and clause.subject is not None and _has_split_subject(tree, clause.subject, selection):
        forms[verb] = _inflect_for_subject(tree, subject, verb)
    if selection.inserts_negation and not any(tree.is_negation(word) for word in ordered):
        needs_do_support = verb == selection.predicate and tree.lemmas[verb] != "be"
        forms[verb] = (
            f"{_DO_SUPPORT_FORMS.get(tree.xpos[verb], 'do')} not {tree.lemmas[verb]}"
            if needs_do_support
            else f"{forms[verb]} not"
        )
    return join_forms(tree, ordered, forms)


def _find_first_verb(selection: TokenSelection, ordered: list[int]) -> int:
    """Return the first auxiliary or copula in `ordered` if it is the predicate's, and otherwise the predicate."""
    for word in ordered:
        if (arc := selection.arcs.get(word)) and arc[1] in VERB_GROUP_LABELS:
            return word if arc[0] == selection.predicate else selection.predicate
    return selection.predicate


def join_forms(tree: DependencyTree, ordered: list[int], forms: Sequence[str] | Mapping[int, str]) -> str:
    """Return the `forms` of the words `ordered`, with the spacing and inner punctuation of the sentence."""
    sentence = tree.sentence
    starts, ends = sentence.starts, sentence.ends
    name, previous = forms[ordered[0]], ordered[0]
    for word in ordered[1:]:
        if word == previous + 2 and tree.words[word - 1] in ("-", "/", ","):
            previous += 1
            name += " " * (ends[previous - 1] < starts[previous]) + sentence.forms[previous]
        if word == previous + 1:
            has_space = ends[previous] < starts[word]
        else:
            has_space = not tree.words[word].startswith(("'", "n't"))
        name += " " + forms[word] if has_space else forms[word]
        previous = word
    return name


def _make_finite(
    tree: DependencyTree, selection: TokenSelection, verb: int, ordered: list[int], forms: list[str]
) -> list[int]:
    """Inflect the infinitive `verb` in `forms`, or give a participle an auxiliary. Return the remaining words."""
    subject = selection.subject
    assert subject is not None
    auxiliary = "had" if tree.words[verb] == "having" else "were" if _is_plural(tree, subject) else "was"
    if tree.xpos[verb] == "VB":
        if tree.words[verb] != "be" and not tree.find_negations(selection.predicate):
            forms[verb] = _inflect_for_subject(tree, subject, verb)
            return ordered
        auxiliary = auxiliary if tree.words[verb] == "be" else "would"
    forms[ordered[find_index_after_subject(selection, ordered) - 1]] += f" {auxiliary}"
    return [word for word in ordered if word != verb or tree.words[verb] not in ("be", "being", "having")]


def _restore_going_to(clause: Clause, ordered: list[int]) -> list[int]:
    position = next((index for index, word in enumerate(ordered) if word > clause.head), len(ordered))
    return [*ordered[:position], clause.head, clause.head + 1, *ordered[position:]]


def _has_split_subject(tree: DependencyTree, subject: int, selection: TokenSelection) -> bool:
    conjunct = tree.find_child(subject, "conj")
    return conjunct is not None and not (subject in selection.arcs and conjunct in selection.arcs)


def _is_plural(tree: DependencyTree, subject: int) -> bool:
    return tree.xpos[subject] in ("NNS", "NNPS") or tree.words[subject] in _PLURAL_PRONOUNS


def _inflect_for_subject(tree: DependencyTree, subject: int, verb: int) -> str:
    """Return `verb` in agreement with `subject` alone: "is" for Tom in "Tom and Ann are"."""
    form = tree.words[verb]
    if _is_plural(tree, subject):
        return tree.sentence.forms[verb]
    if tree.words[subject] in ("i", "me"):
        return {"are": "am", "were": "was"}.get(form, form)
    if form in _SINGULAR_VERB_FORMS or tree.xpos[verb] not in ("VBP", "VB"):
        return _SINGULAR_VERB_FORMS.get(form, form)
    if form.endswith("y") and form[-2:-1] not in "aeiou":
        return form[:-1] + "ies"
    return form + ("es" if form.endswith(("s", "sh", "ch", "x")) else "s")
