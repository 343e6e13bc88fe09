"""Finds the nodes of a topic, and their causal statements."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from ...core.document_filter import DocumentFilter
from ...core.errors import InputError
from ...cypher import causality, concept_index, lookup, topics
from ...cypher.causality import CausalRole, CausalStatement, NodeCache, ParsedNode
from ...model.question_answering.terms import list_content_words, list_word_forms, stem_word
from ...model.topics.grouping import is_same_event
from ...model.topics.matching import score_meaning_match, score_word_match
from ...model.topics.signature import Signature, build_signature, has_content, list_equivalent_words
from ..errors import InvalidFieldsError
from ..handlers.context import HandlerContext

MAX_TOPIC_TERMS = 16
MAX_TOPIC_NODES = 1000
MAX_TOPIC_HITS = 30_000
MAX_EVENT_HITS = 2000  # the nodes that say the same as an event are short, and so among the first hits
MAX_STATEMENTS_PER_NODE = 5000
MIN_TRANSITIVE_WORDS = 3  # a shorter topic has no roles to swap, so it is not parsed

MAX_SIMILAR_NODES = 100
MIN_NODE_COSINE = 0.65
MIN_WORD_COSINE = 0.65


class Topic(NamedTuple):
    """A topic as the user gave it, or the text of the node whose id they gave."""

    text: str
    signature: Signature


class TopicNodeMatch(NamedTuple):
    """How closely a node matches a topic, from 0 to 1, and whether it does so only by meaning."""

    closeness: float = 1.0
    is_by_meaning: bool = False


@dataclass
class TopicSearch:
    """The reads of one request, within `document_filter`. `is_truncated` is set once any of them reaches a limit."""

    context: HandlerContext
    document_filter: DocumentFilter
    is_truncated: bool = False
    nodes: NodeCache = field(default_factory=dict)

    def parse_topic(self, text: str, field_name: str) -> Topic:
        """Return the topic `text`. Raise `InvalidFieldsError` for `field_name` if it has too many words."""
        if node := lookup.find_node(self.context.database, text):
            parsed = causality.read_parsed_nodes(self.context.database, [node.id], self.nodes).get(node.id)
            return Topic(node.text, build_node_signature(parsed) if parsed else build_signature(node.text))
        signature = build_signature(text)
        if len(signature.terms) > MAX_TOPIC_TERMS:
            message = f"It has {len(signature.terms)} content words; the limit is {MAX_TOPIC_TERMS}"
            raise InvalidFieldsError([(field_name, message)])
        if len(text.split()) >= MIN_TRANSITIVE_WORDS:
            for occurrence in self.context.resolver.extract_eventualities(text)[:1]:
                signature = replace(signature, roles=build_signature(occurrence.text, occurrence.structure).roles)
        return Topic(text, signature)

    def match_topic(self, topic: Topic, role: CausalRole) -> dict[str, TopicNodeMatch]:
        """Return the nodes with `role` that are about `topic`, by id: by words, and with an index also by meaning."""
        if not has_content(topic.text):
            return {}
        nodes = self._find_nodes(topic.text, topic.signature.terms, role, MAX_TOPIC_HITS)
        scores = {node.id: score_word_match(topic.signature, build_node_signature(node)) for node in nodes}
        matches = {node_id: TopicNodeMatch(closeness) for node_id, closeness in scores.items() if closeness}
        with suppress(InputError):  # the index's embedding model is not on this machine, and words suffice
            matches = self._match_meaning(topic, role) | matches
        return matches

    def match_event(self, event: Topic, role: CausalRole) -> dict[str, TopicNodeMatch]:
        """Return the nodes with `role` that say the same as `event`, by id."""
        signature = event.signature
        if not has_content(event.text):
            return {}
        nodes = self._find_nodes(event.text, signature.terms - signature.optional_terms, role, MAX_EVENT_HITS)
        return {node.id: TopicNodeMatch() for node in nodes if is_same_event(signature, build_node_signature(node))}

    def read_statements(self, node_ids: Iterable[str], role: CausalRole) -> list[CausalStatement]:
        """Return the causal statements in which one of `node_ids` has `role`."""
        arguments = (sorted(node_ids), role, self.document_filter, MAX_STATEMENTS_PER_NODE, self.nodes)
        statements = causality.read_causal_statements(self.context.database, *arguments)
        counts = Counter(getattr(statement, role).id for statement in statements)
        self.is_truncated |= MAX_STATEMENTS_PER_NODE in counts.values()
        return statements

    def _find_nodes(self, text: str, terms: frozenset[str], role: CausalRole, scan_limit: int) -> list[ParsedNode]:
        written_words = _index_words(text)
        conditions = []
        for term in sorted(terms)[:MAX_TOPIC_TERMS]:
            words = [written_words.get(term, term), *list_equivalent_words(term)]
            conditions.append(topics.WordAlternatives(term, {form for word in words for form in _list_forms(word)}))
        database = self.context.database
        nodes, is_truncated = topics.find_causal_nodes(database, conditions, role, MAX_TOPIC_NODES, scan_limit)
        self.is_truncated |= is_truncated
        self.nodes |= {node.id: node for node in nodes}
        return nodes

    def _match_meaning(self, topic: Topic, role: CausalRole) -> dict[str, TopicNodeMatch]:
        database = self.context.database
        metadata = concept_index.read_metadata(database)
        if not (metadata and metadata.model):
            return {}
        from ..generalization.matching import find_similar_nodes  # imports SciPy and ONNX Runtime, which is slow

        index, topic_words = self.context.index_cache.read_view(database), _index_words(topic.text)

        def has_similar_word(node_text: str, term: str) -> bool:
            word, other_words = (
                topic_words.get(term, term),
                set(list_content_words(node_text)) - {*topic_words.values()},
            )
            return other_words.isdisjoint(index.taxonomy.get_antonyms(word)) and any(
                index.reader.compute_word_similarity(word, other_word) >= MIN_WORD_COSINE for other_word in other_words
            )

        text, sum_keys = " ".join(list_content_words(topic.text)), topics.get_causal_sum_keys(role)
        matches = {}
        for node in find_similar_nodes(database, index, text, MIN_NODE_COSINE, sum_keys, MAX_SIMILAR_NODES):
            signature = build_signature(node.text, node.structure or "")
            if closeness := score_meaning_match(topic.signature, signature, partial(has_similar_word, node.text)):
                matches[node.id] = TopicNodeMatch(closeness, is_by_meaning=True)
        return matches


def build_node_signature(node: ParsedNode) -> Signature:
    """Return the signature of `node`."""
    return build_signature(node.text, node.structure or "")


def _index_words(text: str) -> Mapping[str, str]:
    return {stem_word(word): word for word in list_content_words(text)}


def _list_forms(word: str) -> list[str]:
    """Return `word`, its irregular forms, and the lemmas that its stem can have: "lose" for "los"."""
    stem = stem_word(word)
    return [*list_word_forms(word), stem, f"{stem}e", f"{stem}y", stem + stem[-1]]
