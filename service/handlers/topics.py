"""The handlers of /causes, /effects and /paths."""

from itertools import islice

from ...cypher.causality import CausalRole
from ..schemas.topics import (
    MAX_LISTED_MEMBERS,
    CausalGroup,
    CausalGroups,
    CausalHop,
    CausalPath,
    CausalPaths,
    CausesRequest,
    EffectsRequest,
    GroupMember,
    PathsRequest,
)
from ..topics.corpus import rank_corpus_groups, sample_statements
from ..topics.groups import CausalLink, NodeGroup, build_support_fields, group_statements
from ..topics.paths import compute_chain_confidence, find_chains
from ..topics.search import TopicSearch
from .context import HandlerContext

_RETRY_HINT = "Try fewer or other words, or ask a question, which also searches the passages."


def find_causes(request: CausesRequest, context: HandlerContext) -> CausalGroups:
    """Return the grouped causes of `request.topic`. Raise `InvalidFieldsError` if it has too many words."""
    return _find_groups(request, context, "cause")


def find_effects(request: EffectsRequest, context: HandlerContext) -> CausalGroups:
    """Return the grouped effects of `request.topic`. Raise `InvalidFieldsError` if it has too many words."""
    return _find_groups(request, context, "effect")


def find_paths(request: PathsRequest, context: HandlerContext) -> CausalPaths:
    """Return the causal chains from `request.head`. Raise `InvalidFieldsError` if a topic has too many words."""
    search = TopicSearch(context, request.document_filter)
    head, tail = search.parse_topic(request.head, "head"), request.tail and search.parse_topic(request.tail, "tail")
    chains = find_chains(search, head, tail or None, request.max_hops)
    page = request.slice_page(chains)
    links = [hop for chain in page.results for hop in chain]
    hops = (
        CausalHop(cause=hop.cause.name, effect=hop.effect.name, **fields)
        for hop, fields in zip(links, build_support_fields(search, [hop.link for hop in links]), strict=True)
    )
    paths = []
    for chain in page.results:
        path_hops = list(islice(hops, len(chain)))
        text = " -> ".join([path_hops[0].cause, *(hop.effect for hop in path_hops)])
        paths.append(CausalPath(text=text, confidence=round(compute_chain_confidence(chain), 3), hops=path_hops))
    return CausalPaths(
        head=request.head,
        tail=request.tail or None,
        results=paths,
        next_offset=page.next_offset,
        truncated=search.is_truncated,
        reason=None
        if chains
        else f"No chain of stated causes was found with max_hops={request.max_hops}. {_RETRY_HINT}",
    )


def _find_groups(request: CausesRequest | EffectsRequest, context: HandlerContext, role: CausalRole) -> CausalGroups:
    search = TopicSearch(context, request.document_filter)
    if request.topic:
        ranked = _rank_topic_groups(search, request.topic, role)
        page = request.slice_page(ranked)
        groups, links = [group for group, _ in page.results], [link for _, link in page.results]
        reason = f"No sentence states {'a cause' if role == 'cause' else 'an effect'} of this topic. {_RETRY_HINT}"
    else:
        ranked, search.is_truncated = rank_corpus_groups(search, role)
        page = request.slice_page(ranked)
        groups, links = page.results, sample_statements(search, page.results, role)
        reason = "No sentence of the selected documents states a cause and its effect."
    return CausalGroups(
        topic=request.topic or None,
        intent="causes" if role == "cause" else "effects",
        results=_build_groups(search, groups, links),
        next_offset=page.next_offset,
        truncated=search.is_truncated,
        reason=None if ranked else reason,
    )


def _rank_topic_groups(search: TopicSearch, topic: str, role: CausalRole) -> list[tuple[NodeGroup, CausalLink]]:
    topic_role = "effect" if role == "cause" else "cause"
    matches = search.match_topic(search.parse_topic(topic, "topic"), topic_role)
    pairs = [
        (link.collect_nodes(role), link) for link in group_statements(search, matches, topic_role, [role]).values()
    ]
    return sorted(
        pairs, key=lambda pair: (-pair[0].count_documents(), -pair[1].compute_confidence(), min(pair[0].nodes))
    )


def _build_groups(search: TopicSearch, groups: list[NodeGroup], links: list[CausalLink]) -> list[CausalGroup]:
    results = []
    for group, fields in zip(groups, build_support_fields(search, links), strict=True):
        members = [
            GroupMember(**node._asdict(), document_count=len(group.documents_by_node[node.id]))
            for node in group.rank_members()[:MAX_LISTED_MEMBERS]
        ]
        fields["document_count"] = group.count_documents()  # `links` may be a sample
        results.append(CausalGroup(text=members[0].name, members=members, member_count=len(group.nodes), **fields))
    return results
