"""Entry point of the extraction rules: applies them to the parsed sentences of one text."""

import re
from collections.abc import Iterable, Iterator
from itertools import batched, combinations, pairwise, product

from ...core.eventuality import (
    NOUN_PHRASE_PATTERN,
    EventualityOccurrence,
    ExtractionResult,
    group_phrases_by_role,
    parse_structure,
)
from ...core.relation import Relation, RelationType
from ...core.sentence import Sentence
from .analysis import RelationLink, SentenceAnalysis
from .causal.detection import find_constructions
from .causal.links import link_constructions
from .causal.matches import ConstructionMatch
from .causal.parse_corrections import correct_causal_parse
from .clauses import find_clauses, is_negated
from .connective_detection import find_connectives, mark_correlatives, match_coordinator
from .discourse_arguments import find_discourse_links
from .eventualities import build_eventualities
from .mood import is_statement
from .multiword_connectives import normalize_multiword_connectives
from .parse_corrections import correct_parse
from .tree import DependencyTree

RULES_VERSION = "4"  # increment whenever the output for the same parse changes

# Each rule runs on this many sentences in turn, which keeps its code in the CPU's caches and branch predictor.
SENTENCES_PER_BATCH = 64

BLANK_LINE = re.compile(r"\n\s*\n|\r[^\S\n]*\r")


def extract_from_parses(text: str, sentences: list[Sentence]) -> ExtractionResult:
    """Return the eventualities and relations in `sentences`, whose offsets index `text`."""
    result = ExtractionResult([], [], [], 0, [])
    links: dict[int, list[RelationLink]] = {}
    for sentence in sentences:
        result.sentences.append((sentence.starts[0], sentence.ends[-1]))
        result.word_count += len(sentence.forms) - sentence.upos.count("PUNCT")
        if sentence.error:
            result.skipped.append((sentence.starts[0], sentence.error))
    previous = None
    for analysis, constructions in _analyze_sentences(sentences):
        index = analysis.index
        if previous and (
            previous.index != index - 1
            or BLANK_LINE.search(text, result.sentences[index - 1][1], result.sentences[index][0])
        ):
            previous = None
        links[index] = _find_links(analysis, previous, constructions)
        for clause in analysis.clauses.values():
            result.eventualities += clause.eventualities
        previous = analysis
    _add_relations(result, sentences, links)
    return result


def _analyze_sentences(sentences: list[Sentence]) -> Iterator[tuple[SentenceAnalysis, list[ConstructionMatch]]]:
    """Yield the analysis of each parsed sentence, with its statements' eventualities, and its causal constructions."""
    indexes = [index for index, sentence in enumerate(sentences) if not sentence.error]
    for batch in batched(indexes, SENTENCES_PER_BATCH, strict=False):
        trees = [DependencyTree(sentences[index]) for index in batch]
        for correct_tree in (correct_parse, normalize_multiword_connectives, correct_causal_parse, mark_correlatives):
            for tree in trees:
                correct_tree(tree)
        analyses = [
            SentenceAnalysis(index, tree, find_clauses(tree), {}) for index, tree in zip(batch, trees, strict=True)
        ]
        clauses = [(analysis, clause) for analysis in analyses for clause in analysis.clauses.values()]
        for analysis, clause in clauses:
            analysis.connectives[clause.head] = find_connectives(analysis.tree, analysis.clauses, clause)
        constructions = list(map(find_constructions, analyses))
        statements = [(each, clause) for each, clause in clauses if is_statement(each.tree, each.clauses, clause)]
        for analysis, clause in statements:
            for choice, eventuality in build_eventualities(analysis.tree, clause, analysis.index):
                clause.choices.append(choice)
                clause.eventualities.append(eventuality)
        yield from zip(analyses, constructions, strict=True)


def _find_links(
    analysis: SentenceAnalysis, previous: SentenceAnalysis | None, constructions: list[ConstructionMatch]
) -> list[RelationLink]:
    """Return the links that end in the sentence of `analysis`."""
    links = (
        *(link_constructions(analysis, previous, constructions) if constructions else ()),
        *find_discourse_links(analysis, previous),
        *(_link_coordinated_complements(analysis) if "xcomp" in analysis.tree.labels else ()),
    )
    return [link for link in links if link.heads and link.tails]


def _link_coordinated_complements(analysis: SentenceAnalysis) -> Iterator[RelationLink]:
    """Yield links between coordinated open complements, such as the verbs of "I want to eat and sleep"."""
    tree = analysis.tree
    for clause in analysis.clauses.values():
        if len(clause.eventualities) < 2:
            continue
        ordered = sorted(zip(clause.eventualities, clause.choices, strict=True), key=lambda pair: pair[0].center)
        for (head, head_choice), (tail, tail_choice) in pairwise(ordered):
            changed = [(first, chosen) for first, chosen in tail_choice.items() if head_choice[first] != chosen]
            if len(changed) != 1 or tree.labels[changed[0][0]] != "xcomp" or tree.upos[changed[0][1]] != "VERB":
                continue
            coordinator = tree.find_child(changed[0][1], "cc")
            connective = match_coordinator(tree, coordinator) if coordinator is not None else None
            if connective and connective.type:
                denies_both = connective.type is RelationType.ALTERNATIVE and is_negated(tree, clause)
                relation_type = RelationType.CONJUNCTION if denies_both else connective.type
                yield RelationLink([head], relation_type, [tail], connective)


def _add_relations(result: ExtractionResult, sentences: list[Sentence], links: dict[int, list[RelationLink]]) -> None:
    """Add to `result` the arguments of `links`, which are grouped by sentence, and then all the relations."""
    arguments = [each for group in links.values() for link in group for each in (*link.heads, *link.tails)]
    distinct = {_get_key(eventuality): eventuality for eventuality in (*result.eventualities, *arguments)}
    result.eventualities = sorted(distinct.values(), key=lambda eventuality: eventuality.center)
    indexes = {_get_key(eventuality): index for index, eventuality in enumerate(result.eventualities)}
    clause_indexes: dict[int, list[int]] = {}
    for index, eventuality in enumerate(result.eventualities):
        if eventuality.pattern != NOUN_PHRASE_PATTERN:
            clause_indexes.setdefault(eventuality.sentence, []).append(index)
    for index, group in links.items():
        if not group and len(clause_indexes.get(index, ())) < 2:
            continue
        relations: dict[tuple[int, RelationType, int], Relation] = {}
        for link in group:
            for head, tail in _pair_arguments(link):
                key = indexes[_get_key(head)], link.type, indexes[_get_key(tail)]
                if key not in relations and key[0] != key[2]:
                    relations[key] = _build_relation(sentences[index], link, key[0], key[2])
        result.relations += relations.values()
        pairs = combinations(clause_indexes.get(index, ()), 2)
        result.relations += [Relation(head, RelationType.CO_OCCURRENCE, tail) for head, tail in pairs]


def _pair_arguments(link: RelationLink) -> Iterable[tuple[EventualityOccurrence, EventualityOccurrence]]:
    """Return the related pairs of `link`. In "Ann and Jo ran to catch it", Ann's running is not for Jo's catching."""
    pairs = product(link.heads, link.tails)
    if len(link.heads) == 1 or len(link.tails) == 1:
        return pairs
    subjects = {each.text: _get_subject(each) for each in (*link.heads, *link.tails)}
    if {subjects[each.text] for each in link.heads} != {subjects[each.text] for each in link.tails}:
        return pairs
    return [(head, tail) for head, tail in pairs if subjects[head.text] == subjects[tail.text]]


def _get_subject(eventuality: EventualityOccurrence) -> tuple[str, ...]:
    return tuple(group_phrases_by_role(parse_structure(eventuality.text, eventuality.structure)).get("subject", ()))


def _get_key(eventuality: EventualityOccurrence) -> tuple[int, int, str]:
    return eventuality.sentence, eventuality.center[0], eventuality.text


def _build_relation(sentence: Sentence, link: RelationLink, head: int, tail: int) -> Relation:
    relation = Relation(head, link.type, tail, link.origin, hedged=link.is_hedged)
    if connective := link.connective:
        relation.connective = " ".join(connective.phrase)
        relation.connective_span = sentence.starts[connective.first], sentence.ends[connective.last]
    return relation
