"""Groups causal statements, and builds the counts, members and evidence of a group."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import prod
from typing import Any

from ...core.results import Passage
from ...cypher import provenance
from ...cypher.causality import CausalRole, CausalStatement, ParsedNode
from ...model.phrase_alignment import locate_phrases
from ...model.topics.grouping import assign_groups
from ...model.topics.signature import GroupKey
from ..schemas.topics import MAX_LISTED_PASSAGES
from .search import TopicNodeMatch, TopicSearch, build_node_signature

DOCUMENT_CONFIDENCE = 0.7  # of one unhedged statement whose node matches the topic exactly
HEDGE_FACTOR = 0.5
MAX_CONFIDENCE = 0.99


@dataclass
class NodeGroup:
    """Nodes that say the same, with the keys of the documents in which each is a cause, or each is an effect."""

    nodes: dict[str, ParsedNode] = field(default_factory=dict)
    documents_by_node: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def add_node(self, node: ParsedNode, document_keys: Iterable[str]) -> None:
        """Record that `node` occurs in the documents `document_keys`."""
        self.nodes[node.id] = node
        self.documents_by_node[node.id].update(document_keys)

    def count_documents(self) -> int:
        """Return the number of documents that have any member."""
        return len(set().union(*self.documents_by_node.values()))

    def rank_members(self) -> list[ParsedNode]:
        """Return the members by descending document count, and then the shortest first."""
        return sorted(
            self.nodes.values(), key=lambda node: (-len(self.documents_by_node[node.id]), len(node.text), node.text)
        )


@dataclass
class CausalLink:
    """Statements that say the same, each with the match by which it was found."""

    statements: list[tuple[CausalStatement, TopicNodeMatch]] = field(default_factory=list)

    def collect_nodes(self, role: CausalRole) -> NodeGroup:
        """Return the nodes that have `role` in the statements."""
        group = NodeGroup()
        for statement, _ in self.statements:
            group.add_node(getattr(statement, role), [statement.document_key])
        return group

    def compute_confidence(self) -> float:
        """Return the noisy-or of the best statement of each document."""
        scores: dict[str, float] = defaultdict(float)
        for statement, match in self.statements:
            scores[statement.document_key] = max(scores[statement.document_key], _score_statement(statement, match))
        return round(min(MAX_CONFIDENCE, 1 - prod(1 - score for score in sorted(scores.values()))), 3)

    def select_cited_statements(self) -> list[CausalStatement]:
        """Return the best statements, one for each document."""
        statements: dict[str, CausalStatement] = {}
        for statement, _ in sorted(self.statements, key=lambda pair: (-_score_statement(*pair), pair[0].passage_id)):
            statements.setdefault(statement.document_key, statement)
        return list(statements.values())[:MAX_LISTED_PASSAGES]


def assign_node_groups(nodes: Iterable[ParsedNode]) -> dict[str, GroupKey]:
    """Return the group key of each of `nodes`, by id."""
    return assign_groups({node.id: build_node_signature(node) for node in nodes})


def group_statements(
    search: TopicSearch, matches: Mapping[str, TopicNodeMatch], matched_role: CausalRole, roles: Sequence[CausalRole]
) -> dict[tuple[GroupKey, ...], CausalLink]:
    """Read the statements in which `matches` have `matched_role`, and group them by their nodes in `roles`."""
    statements = search.read_statements(matches, matched_role) if matches else []
    keys_by_role = {role: assign_node_groups(getattr(statement, role) for statement in statements) for role in roles}
    links: dict[tuple[GroupKey, ...], CausalLink] = defaultdict(CausalLink)
    for statement in statements:
        key = tuple(keys_by_role[role][getattr(statement, role).id] for role in roles)
        links[key].statements.append((statement, matches[getattr(statement, matched_role).id]))
    return links


def build_support_fields(search: TopicSearch, links: Sequence[CausalLink]) -> list[dict[str, Any]]:
    """Return the fields of `CausalSupport` for each of `links`."""
    citations = [link.select_cited_statements() for link in links]
    passage_ids = sorted({statement.passage_id for cited in citations for statement in cited})
    passages = provenance.read_passages(search.context.database, passage_ids)
    return [
        {
            "method": "generalized" if all(match.is_by_meaning for _, match in link.statements) else "edge",
            "confidence": link.compute_confidence(),
            "document_count": len({statement.document_key for statement, _ in link.statements}),
            "hedged": all(statement.hedged for statement, _ in link.statements),
            "evidence": [_add_spans(passages[each.passage_id], each) for each in cited if each.passage_id in passages],
        }
        for link, cited in zip(links, citations, strict=True)
    ]


def _add_spans(passage: Passage, statement: CausalStatement) -> Passage:
    cause_span, effect_span = locate_phrases(passage.text, statement.cause.name, statement.effect.name)
    return passage.model_copy(update={"cause_span": cause_span, "effect_span": effect_span})


def _score_statement(statement: CausalStatement, match: TopicNodeMatch) -> float:
    return DOCUMENT_CONFIDENCE * statement.confidence * match.closeness * (HEDGE_FACTOR if statement.hedged else 1)
