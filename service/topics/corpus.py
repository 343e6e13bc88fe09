"""Groups the causes or the effects of the whole corpus."""

from collections import defaultdict
from typing import NamedTuple

from ...cypher import causality, provenance
from ...cypher.causality import CausalRole
from ...model.topics.signature import GroupKey, has_content
from .groups import CausalLink, NodeGroup, assign_node_groups
from .search import TopicNodeMatch, TopicSearch

MAX_CORPUS_NODES = 10_000
MAX_CACHED_RANKINGS = 4
MAX_SAMPLED_MEMBERS = 10
MAX_SAMPLED_STATEMENTS = 10  # for each member: enough for the evidence, and for the confidence to saturate


class CorpusRanking(NamedTuple):
    """Groups by descending document count. They are of the `MAX_CORPUS_NODES` most frequent nodes if truncated."""

    groups: list[NodeGroup]
    is_truncated: bool


def rank_corpus_groups(search: TopicSearch, role: CausalRole) -> CorpusRanking:
    """Return the groups of all nodes with `role`. The result is cached until the graph changes."""
    stats, cache = provenance.read_stats(search.context.database), search.context.corpus_rankings
    key = (stats["version"], role, search.document_filter)
    if stats["loading"]:
        return _compute_ranking(search, role)
    if (ranking := cache.get(key)) is None:
        ranking = _compute_ranking(search, role)
        if len(cache) >= MAX_CACHED_RANKINGS:
            cache.clear()
        cache[key] = ranking
    return ranking


def sample_statements(search: TopicSearch, groups: list[NodeGroup], role: CausalRole) -> list[CausalLink]:
    """Return, for each of `groups`, some of the statements in which its most frequent members have `role`."""
    links = [CausalLink() for _ in groups]
    links_by_node = {
        node.id: link
        for group, link in zip(groups, links, strict=True)
        for node in group.rank_members()[:MAX_SAMPLED_MEMBERS]
    }
    arguments = (sorted(links_by_node), role, search.document_filter, MAX_SAMPLED_STATEMENTS)
    for statement in causality.read_causal_statements(search.context.database, *arguments):
        links_by_node[getattr(statement, role).id].statements.append((statement, TopicNodeMatch()))
    return links


def _compute_ranking(search: TopicSearch, role: CausalRole) -> CorpusRanking:
    all_nodes = causality.rank_causal_nodes(search.context.database, role, search.document_filter, MAX_CORPUS_NODES + 1)
    nodes = [node for node in all_nodes[:MAX_CORPUS_NODES] if has_content(node.eventuality.text)]
    keys = assign_node_groups(node.eventuality for node in nodes)
    groups: dict[GroupKey, NodeGroup] = defaultdict(NodeGroup)
    for node in nodes:
        groups[keys[node.eventuality.id]].add_node(node.eventuality, node.document_keys)
    ranked_groups = sorted(groups.values(), key=lambda group: (-group.count_documents(), min(group.nodes)))
    return CorpusRanking(ranked_groups, len(all_nodes) > MAX_CORPUS_NODES)
