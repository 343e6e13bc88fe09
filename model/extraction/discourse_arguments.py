"""Finds the two arguments of each discourse connective."""

from collections.abc import Iterator

from ...core.relation import RelationType
from ...core.sentence import ROOT
from .analysis import Argument, RelationLink, SentenceAnalysis
from .clauses import Clause, find_enclosing_clause, is_negated
from .connective_detection import Connective, ConnectiveClass
from .connective_senses import is_past
from .lexicon import ATTRIBUTION_VERBS, CLAIM_VERBS, EXTRAPOSITION_PREDICATES
from .mood import is_inverted
from .tree import DependencyTree

_Type = RelationType
_TEMPORAL_TYPES = (_Type.PRECEDENCE, _Type.SUCCESSION, _Type.SYNCHRONOUS)
_CLAIM_LEVEL_TYPES = (_Type.CONJUNCTION, _Type.CONTRAST, _Type.CONCESSION, _Type.INSTANTIATION, _Type.RESTATEMENT)


def find_discourse_links(analysis: SentenceAnalysis, previous: SentenceAnalysis | None) -> Iterator[RelationLink]:
    """Yield the links within `analysis`, and those from `previous`, the preceding sentence of the paragraph."""
    for head, clause in analysis.clauses.items():
        connectives = analysis.connectives[head]
        subordinator = (
            connectives[0] if connectives and connectives[0].syntactic_class is ConnectiveClass.SUBORDINATOR else None
        )
        if link := _link_subordinate_clause(analysis, previous, clause, subordinator):
            yield link
        others = connectives[1:] if subordinator else connectives
        if (others or clause.first_conjunct) and (link := _link_coordinate_clause(analysis, previous, clause, others)):
            yield link
            yield from _find_secondary_senses(link, others)


def _find_secondary_senses(link: RelationLink, connectives: list[Connective]) -> Iterator[RelationLink]:
    """Yield the second sense of "and then" or "but also", as in PDTB. "And yet" and "but instead" have one sense."""
    for connective in connectives:
        if link.type is _Type.CONTRAST:
            is_secondary = connective.syntactic_class is ConnectiveClass.ADVERBIAL and connective.type in (
                _Type.CONJUNCTION,
                _Type.PRECEDENCE,
            )
        else:
            is_secondary = connective.type is _Type.CONJUNCTION and link.type not in (
                _Type.CONJUNCTION,
                _Type.CHOSEN_ALTERNATIVE,
            )
        if is_secondary and connective.type:
            yield link._replace(type=connective.type, connective=connective)


def _link_subordinate_clause(
    analysis: SentenceAnalysis, previous: SentenceAnalysis | None, clause: Clause, connective: Connective | None
) -> RelationLink | None:
    tree = analysis.tree
    first = clause.first_conjunct or clause
    label = tree.labels[first.head]
    if connective is None:
        inverted = label == "advcl" and first is clause and is_inverted(tree, clause)
        auxiliary = clause.verb_group[0] if inverted else None
        if auxiliary is None or tree.words[auxiliary] not in ("had", "were", "should"):
            return None
        connective = Connective(
            ConnectiveClass.SUBORDINATOR, _Type.CONDITION, (tree.words[auxiliary],), auxiliary, auxiliary
        )
    relation_type = connective.type
    if relation_type is None:
        return None
    tails = resolve_argument(analysis, clause, relation_type)
    for word in tree.find_children(clause.head, ("conj",)):
        # "because I was tired and hungry" gives two reasons.
        other = analysis.clauses.get(word)
        if other and tree.get_coordinator(word) in ("and", "or") and _is_in_subordinator_scope(analysis, other, clause):
            tails = tails + resolve_argument(analysis, other, relation_type)
    if label == "root" and first is clause:  # a sentence that is only "Because it rained."
        is_standalone = not tree.find_children(clause.head, ("advcl", "parataxis", "conj", "ccomp")) and tree.is_finite(
            clause.head
        )
        is_fragment = is_standalone or relation_type in (
            _Type.REASON,
            _Type.EXCEPTION,
            _Type.CONCESSION,
            _Type.ALTERNATIVE,
        )
        heads = find_last_statement(previous, relation_type) if previous and is_fragment else []
    elif label in ("advcl", "ccomp", "parataxis") or first is not clause:
        governor = tree.heads[first.head]
        if label != "advcl" and first is not clause:
            if tree.find_child(clause.head, "cc") is not None and not _is_corrected_reason(analysis, clause):
                return None  # "A, and if B" lacks its main clause
            governor = first.head
        if label == "ccomp" and first is clause and connective.phrase != ("so", "that"):
            return None
        main = find_enclosing_finite_clause(analysis, governor)
        heads = resolve_argument(analysis, main, relation_type) if main else []
    else:
        return None
    if relation_type is _Type.CHOSEN_ALTERNATIVE:  # the main clause is the one chosen
        heads, tails = tails, heads
    return RelationLink(heads, relation_type, tails, connective)


def find_enclosing_finite_clause(analysis: SentenceAnalysis, word: int) -> Clause | None:
    """Return the clause that contains `word`, skipping the infinitive of "It is hard to sleep when it thunders"."""
    tree = analysis.tree
    clause = find_enclosing_clause(tree, analysis.clauses, word)
    if clause and clause.subject is None and not tree.follows_punctuation(clause.head):
        label = tree.labels[clause.head]
        if label == "csubj" or (label == "advcl" and tree.find_child(clause.head, "mark") is not None):
            return find_enclosing_clause(tree, analysis.clauses, tree.heads[clause.head])
    return clause


def _is_in_subordinator_scope(analysis: SentenceAnalysis, conjunct: Clause, first: Clause) -> bool:
    """Return True if the subordinator of `first` also governs `conjunct`. False in "because A, and then B"."""
    if any(
        connective.syntactic_class is not ConnectiveClass.COORDINATOR
        for connective in analysis.connectives[conjunct.head]
    ):
        return False
    return conjunct.subject == first.subject or not analysis.tree.follows_punctuation(conjunct.head)


def _link_coordinate_clause(
    analysis: SentenceAnalysis, previous: SentenceAnalysis | None, clause: Clause, connectives: list[Connective]
) -> RelationLink | None:
    tree = analysis.tree
    connective = _select_primary_connective(connectives)
    relation_type = (
        connective.type
        if connective
        else {"and": _Type.CONJUNCTION, "or": _Type.ALTERNATIVE}.get(tree.get_coordinator(clause.head))
    )
    if relation_type is None:
        return None
    label = tree.labels[clause.head]
    if label in ("conj", "parataxis") and tree.heads[clause.head] < clause.head:
        preceding = find_preceding_clause(analysis, clause)
        if preceding is None:
            return None
        if _is_corrected_reason(analysis, clause) or (clause.is_suppressed and relation_type is _Type.CONJUNCTION):
            return None
        if label == "conj":
            relation_type = _resolve_coordinated_sense(tree, preceding, clause, relation_type)
            if relation_type is None:
                return None
        heads = resolve_argument(analysis, preceding, relation_type)
        if not heads and clause.subject != preceding.subject:
            heads = _resolve_complement_argument(analysis, preceding, relation_type)
        if connective and connective.phrase == ("rather", "than"):
            return RelationLink(analysis.get_clause_argument(clause), relation_type, heads, connective)
    elif connective and connective.type is _Type.RESULT and _is_result_participle(tree, clause):
        main = find_enclosing_clause(
            tree, analysis.clauses, tree.heads[clause.head]
        )  # "it leaked, thereby ruining the floor"
        heads = resolve_argument(analysis, main, relation_type) if main else []
    elif (
        connective
        and previous
        and _is_sentence_initial(analysis, clause)
        and _is_intersentential(analysis, clause, connective)
    ):
        heads = find_last_statement(previous, relation_type)
    else:
        return None
    return RelationLink(
        heads,
        relation_type,
        resolve_argument(analysis, clause, relation_type)
        or _find_next_conjunct_argument(analysis, clause, relation_type),
        connective,
    )


def _is_result_participle(tree: DependencyTree, clause: Clause) -> bool:
    is_participle = tree.labels[clause.head] == "advcl" and tree.xpos[clause.head] == "VBG"
    return is_participle and (
        tree.follows_punctuation(clause.head) or bool(tree.find_modifiers(clause.head, ("thereby",)))
    )


def _is_corrected_reason(analysis: SentenceAnalysis, clause: Clause) -> bool:
    """Return True for the last clause of "not because A, but because B", which contrasts reasons and not events."""
    tree = analysis.tree
    if tree.get_preposition(clause.head) != "because" or not tree.find_modifiers(clause.head, ("but",)):
        return False
    return "because" in tree.words[: tree.find_first_word(clause.head)]


def _find_next_conjunct_argument(analysis: SentenceAnalysis, clause: Clause, relation_type: RelationType) -> Argument:
    """Return the first conjunct after "and" that has eventualities. A sentence-initial connective covers it too."""
    tree = analysis.tree
    if tree.heads[clause.head] != ROOT:
        return []
    following = (analysis.clauses.get(word) for word in tree.find_children(clause.head, ("conj",)))
    arguments = (
        resolve_argument(analysis, other, relation_type)
        for other in following
        if other and tree.get_coordinator(other.head) == "and"
    )
    return next(filter(None, arguments), [])


def _select_primary_connective(connectives: list[Connective]) -> Connective | None:
    """Return the connective that determines the type: the adverb in "and then", the coordinator in "but then"."""
    for relation_type in (_Type.CHOSEN_ALTERNATIVE, _Type.CONTRAST):
        for connective in connectives:
            if connective.type is relation_type:
                return connective
    return next(
        (connective for connective in connectives if connective.type is not _Type.CONJUNCTION),
        connectives[0] if connectives else None,
    )


def _resolve_coordinated_sense(
    tree: DependencyTree, preceding: Clause, clause: Clause, relation_type: RelationType
) -> RelationType | None:
    has_own_verb = tree.upos[clause.head] == "VERB" or any(
        tree.heads[word] == clause.head for word in clause.verb_group
    )
    if not has_own_verb and (
        relation_type in (_Type.CONJUNCTION, _Type.ALTERNATIVE) or tree.upos[clause.head] != "ADJ"
    ):
        return None
    if relation_type is _Type.ALTERNATIVE and clause.subject == preceding.subject and is_negated(tree, clause):
        own_negation = bool(tree.find_negations(clause.head))
        return relation_type if own_negation else _Type.CONJUNCTION  # "not A or B" denies both
    if relation_type is _Type.CONTRAST and any(
        tree.words[word] == "not" for word in tree.connective_words if word < clause.head
    ):
        return _Type.CONJUNCTION  # "not only A but B"
    return relation_type


def find_preceding_clause(analysis: SentenceAnalysis, clause: Clause) -> Clause | None:
    """Return the preceding sibling of `clause`, or else its governing clause."""
    tree = analysis.tree
    head = tree.heads[clause.head]
    for word in reversed(tree.find_children(head, ("conj", "parataxis"))):
        other = analysis.clauses.get(word)
        if head < word < clause.head and other and (other.eventualities or tree.labels[word] == "conj"):
            return other
    return find_enclosing_clause(tree, analysis.clauses, head)


def _is_sentence_initial(analysis: SentenceAnalysis, clause: Clause) -> bool:
    """Return True for the main clause, or for a quotation that starts the sentence."""
    tree = analysis.tree
    head = tree.heads[clause.head]
    return head == ROOT or (tree.labels[clause.head] == "ccomp" and tree.heads[head] == ROOT and clause.head < head)


def _is_intersentential(analysis: SentenceAnalysis, clause: Clause, connective: Connective) -> bool:
    tree = analysis.tree
    if connective.phrase == ("then",):
        # "If A, then B" has its relation already.
        for word in tree.find_children(clause.head, ("advcl",)):
            if word < connective.first:
                return False
    if connective.phrase == ("so",):
        return not _is_discourse_marker(tree, clause, connective)
    return True


def _is_discourse_marker(tree: DependencyTree, clause: Clause, connective: Connective) -> bool:
    """Return True if a sentence-initial "so" only introduces a new topic: "Okay, so this is ..."."""
    context_upos = tree.upos[max(connective.first - 2, 0) : connective.last + 3]
    if "INTJ" in context_upos or clause.predicate != clause.head:
        return True
    if clause.subject is not None and tree.words[clause.subject] in ("this", "that", "these", "here"):
        return True
    is_action = tree.upos[clause.head] == "VERB" and tree.lemmas[clause.head] not in ATTRIBUTION_VERBS
    if is_past(tree, clause):
        return False
    return tree.words[connective.last + 1 : connective.last + 2] == [","] or not (
        is_action or tree.upos[clause.head] == "ADJ"
    )


def find_last_statement(analysis: SentenceAnalysis, relation_type: RelationType) -> Argument:
    """Return the eventualities of `analysis` that a connective of `relation_type` in the next sentence refers to."""
    tree = analysis.tree
    main = analysis.clauses.get(tree.heads.index(ROOT))
    if main is None:
        return _find_sole_statement(analysis)
    following = [
        analysis.clauses.get(word) for word in tree.find_children(main.head, ("conj", "parataxis")) if word > main.head
    ]
    for clause in reversed(following):
        if clause and (arguments := resolve_argument(analysis, clause, relation_type)):
            return arguments
    return (
        resolve_argument(analysis, main, relation_type)
        or _resolve_complement_argument(analysis, main, relation_type)
        or _find_sole_statement(analysis)
    )


def _find_sole_statement(analysis: SentenceAnalysis) -> Argument:
    """Return the eventualities of the only non-adverbial clause that has any."""
    statements = [
        clause.eventualities
        for clause in analysis.clauses.values()
        if clause.eventualities and analysis.tree.labels[clause.head] != "advcl"
    ]
    return statements[0] if len(statements) == 1 else []


def _resolve_complement_argument(analysis: SentenceAnalysis, clause: Clause, relation_type: RelationType) -> Argument:
    """Return the argument in the complement of `clause`: "it was late" in "She said it was late, but nobody left"."""
    complement = next(iter(analysis.tree.find_children(clause.head, ("ccomp", "csubj", "csubj:pass"))), None)
    inner = analysis.clauses.get(complement) if complement is not None else None
    return resolve_argument(analysis, inner, relation_type) if inner and relation_type not in _TEMPORAL_TYPES else []


def resolve_argument(analysis: SentenceAnalysis, clause: Clause, relation_type: RelationType) -> Argument:
    """Return the eventualities that stand for `clause` in a relation of `relation_type`.

    "I think A" resolves to A, except for temporal relations. A clause that is no statement is built on demand.
    """
    if clause.eventualities:
        return clause.eventualities
    if _is_transparent(analysis.tree, clause, relation_type) and (
        complement := _resolve_complement_argument(analysis, clause, relation_type)
    ):
        return complement
    return analysis.get_clause_argument(clause)


def _is_transparent(tree: DependencyTree, clause: Clause, relation_type: RelationType) -> bool:
    """Return True if `clause` only frames its complement. "I laugh because people think A" is about their thinking."""
    if clause.subject is None:
        return False
    verb = tree.lemmas[clause.head]
    is_causal = relation_type in (_Type.REASON, _Type.RESULT)
    is_source = tree.words[clause.subject] in ("i", "you", "we") if is_causal else tree.upos[clause.subject] == "PRON"
    if verb == "say" or (verb in ATTRIBUTION_VERBS and is_source):
        return True
    if relation_type in _CLAIM_LEVEL_TYPES and (verb in ATTRIBUTION_VERBS or verb in CLAIM_VERBS):
        return True
    return verb in EXTRAPOSITION_PREDICATES and tree.words[clause.subject] in ("it", "this", "that", "which")
