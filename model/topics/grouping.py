"""Groups eventualities that say the same."""

from collections.abc import Mapping

from .signature import GroupKey, Signature


def assign_groups(signatures: Mapping[str, Signature]) -> dict[str, GroupKey]:
    """Return the group key of each node id in `signatures`.

    A node joins the most general other node that differs only by optional modifiers. Two nodes that differ from each
    other, such as "the TLS certificate expired" and "the root certificate expired", share a group only through such a
    node. The result does not depend on the order of `signatures`.
    """
    keys = {node_id: signature.key for node_id, signature in signatures.items()}
    present_keys = set(keys.values())
    parents: dict[GroupKey, GroupKey] = {}
    for node_id in sorted(signatures):
        general_keys = signatures[node_id].list_general_keys()
        if parent := next((key for key in general_keys if key in present_keys), None):
            parents.setdefault(keys[node_id], parent)

    def find_root(key: GroupKey) -> GroupKey:
        return find_root(parents[key]) if key in parents else key  # a parent has fewer terms, so there is no cycle

    return {node_id: find_root(key) for node_id, key in keys.items()}


def is_same_event(first: Signature, second: Signature) -> bool:
    """Return whether `assign_groups` would put `first` and `second` in one group if there were no others."""
    return first.key == second.key or first.key in second.list_general_keys() or second.key in first.list_general_keys()
