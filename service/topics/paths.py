"""A beam search for causal chains. A chain continues from an effect through any node that says the same."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import prod
from typing import NamedTuple

from ...cypher.causality import ParsedNode
from ...model.topics.grouping import is_same_event
from ...model.topics.signature import GroupKey, Signature
from .groups import CausalLink, group_statements
from .search import Topic, TopicNodeMatch, TopicSearch, build_node_signature

MAX_EXPANDED_EFFECTS = 20  # for each hop
MAX_OPEN_CHAINS = 200


class ChainLink(NamedTuple):
    """One hop of a chain. `cause` and `effect` are the most frequent members of its two groups."""

    link: CausalLink
    cause: ParsedNode
    effect: ParsedNode
    cause_signature: Signature
    effect_signature: Signature
    confidence: float
    reaches_tail: bool


type Chain = tuple[ChainLink, ...]


def compute_chain_confidence(chain: Chain) -> float:
    """Return the product of the confidences of the hops of `chain`."""
    return prod(hop.confidence for hop in chain)


def find_chains(search: TopicSearch, head: Topic, tail: Topic | None, max_hops: int) -> list[Chain]:
    """Return the acyclic chains of up to `max_hops` from `head`, best first: to `tail`, or without one all maximal."""
    tail_matches = search.match_topic(tail, "effect") if tail else {}
    if tail and not tail_matches:
        return []
    expander = _ChainExpander(search, tail_matches)
    final_cause_keys = {key for (key,) in group_statements(search, tail_matches, "effect", ["cause"])}

    def get_priority(chain: Chain) -> tuple[bool, tuple[float, list[str]]]:
        effect = chain[-1].effect_signature
        return final_cause_keys.isdisjoint([effect.key, *effect.list_general_keys()]), _get_rank(chain)

    chains: list[Chain] = [(hop,) for hop in expander.read_hops(search.match_topic(head, "cause"))]
    complete_chains: list[Chain] = []
    for _ in range(max_hops - 1):
        complete_chains += [chain for chain in chains if chain[-1].reaches_tail]
        open_chains = sorted((chain for chain in chains if not chain[-1].reaches_tail), key=get_priority)
        effect_keys = list(dict.fromkeys(chain[-1].effect_signature.key for chain in open_chains[:MAX_OPEN_CHAINS]))
        search.is_truncated |= len(open_chains) > MAX_OPEN_CHAINS or len(effect_keys) > MAX_EXPANDED_EFFECTS
        chains = []
        for index, chain in enumerate(open_chains):
            is_in_beam = (
                index < MAX_OPEN_CHAINS and chain[-1].effect_signature.key in effect_keys[:MAX_EXPANDED_EFFECTS]
            )
            extensions = expander.extend_chain(chain) if is_in_beam else []
            chains += extensions
            if not (tail or extensions):
                complete_chains.append(chain)
    complete_chains += [chain for chain in chains if chain[-1].reaches_tail or not tail]
    return sorted(complete_chains, key=_get_rank)


@dataclass
class _ChainExpander:
    search: TopicSearch
    tail_matches: Mapping[str, TopicNodeMatch]
    _hops_by_cause: dict[GroupKey, list[ChainLink]] = field(default_factory=dict)

    def extend_chain(self, chain: Chain) -> list[Chain]:
        """Return `chain` with each hop that starts at its last effect and returns to none of its events."""
        effect = Topic(chain[-1].effect.text, chain[-1].effect_signature)
        if effect.signature.key not in self._hops_by_cause:
            self._hops_by_cause[effect.signature.key] = self.read_hops(self.search.match_event(effect, "cause"))
        visited = [chain[0].cause_signature, *(hop.effect_signature for hop in chain)]
        return [
            (*chain, hop)
            for hop in self._hops_by_cause[effect.signature.key]
            if not any(is_same_event(hop.effect_signature, signature) for signature in visited)
        ]

    def read_hops(self, causes: Mapping[str, TopicNodeMatch]) -> list[ChainLink]:
        """Return the hops that start at the nodes `causes`."""
        links_by_ends: dict[tuple[GroupKey, GroupKey | None], CausalLink] = defaultdict(CausalLink)
        grouped_links = group_statements(self.search, causes, "cause", ["cause", "effect"])
        for (cause_key, effect_key), link in grouped_links.items():
            for statement, match in link.statements if cause_key != effect_key else ():
                end_key = None if statement.effect.id in self.tail_matches else effect_key  # the tail is one group
                tail_match = self.tail_matches.get(statement.effect.id, TopicNodeMatch())
                links_by_ends[cause_key, end_key].statements.append((statement, min(match, tail_match)))
        links = [(link, end_key is None) for (_, end_key), link in links_by_ends.items()]
        ends = [[link.collect_nodes(role).rank_members()[0] for role in ("cause", "effect")] for link, _ in links]
        return [
            ChainLink(
                link,
                cause,
                effect,
                build_node_signature(cause),
                build_node_signature(effect),
                link.compute_confidence(),
                final,
            )
            for (link, final), (cause, effect) in zip(links, ends, strict=True)
        ]


def _get_rank(chain: Chain) -> tuple[float, list[str]]:
    return -compute_chain_confidence(chain), [node.id for hop in chain for node in (hop.cause, hop.effect)]
