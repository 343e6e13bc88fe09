"""Writes a graph as a database of ASER 1.0 or 2.x."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import lru_cache
from hashlib import sha1
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from ....core.eventuality import NOUN_PHRASE_PATTERN, parse_structure
from ....core.sentence import ROOT
from .schema import (
    APPLICATION_ID,
    ASER_2,
    EDGE_EXTENSION_COLUMNS,
    EDGE_EXTENSION_TABLE,
    FORMAT_VERSION,
    NODE_EXTENSION_COLUMNS,
    NODE_EXTENSION_TABLE,
    AserSchema,
    EdgeComponent,
    sum_weight_columns,
)
from .tree_conversion import AserToken, convert_to_aser_dependencies, mark_finite_verb, tag_canonical_words
from .tree_inference import infer_clause_tree, infer_noun_phrase_tree
from .word_classes import AUXILIARY_VERBS, CLOSED_CLASS_TAGS

_SKELETON_LABELS = frozenset({"root", "nsubj", "nsubj:pass", "obj", "iobj", "xcomp", "cop", "expl"})
_PREPOSITIONAL_LABELS = frozenset({"obl", "obl:agent", "case"})


def write_aser_database(
    path: Path, schema: AserSchema, nodes: Iterable[dict[str, Any]], edges: Iterable[dict[str, Any]]
) -> None:
    """Create the database `path` in `schema` from the ledger's aggregated `nodes` and `edges`, sorted by head."""
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        connection.execute("PRAGMA journal_mode = OFF")  # the caller discards an unfinished file
        connection.execute("PRAGMA cache_size = -200000")
        connection.execute("CREATE TEMP TABLE ids (id PRIMARY KEY, aser_id) WITHOUT ROWID")
        insert_node = create_table(connection, "Eventualities", schema.eventuality_columns)
        insert_relation = create_table(connection, "Relations", schema.relation_columns)
        insert_node_extension = create_table(connection, NODE_EXTENSION_TABLE, NODE_EXTENSION_COLUMNS)
        insert_edge_extension = create_table(connection, EDGE_EXTENSION_TABLE, EDGE_EXTENSION_COLUMNS)
        for node in nodes:
            row = _build_eventuality_row(node, schema)
            connection.execute(insert_node, [row[column] for column in schema.eventuality_columns])
            connection.execute(insert_node_extension, [row["_id"], node["name"], node["structure"]])
            connection.execute("INSERT INTO ids VALUES (?, ?)", [node["id"], row["_id"]])
        for head_id, tail_id, components in _group_edges(connection, edges):
            relation_id = _compute_sha1(f"{head_id}${tail_id}")
            connection.execute(insert_relation, [relation_id, head_id, tail_id, *sum_weight_columns(components)])
            connection.execute(insert_edge_extension, [relation_id, json.dumps(components)])


def create_table(connection: sqlite3.Connection, table: str, columns: dict[str, str]) -> str:
    """Create `table` with the declarations `columns`, and return the statement that inserts a row."""
    declarations = ", ".join(f"{name} {declaration}" for name, declaration in columns.items())
    connection.execute(f"CREATE TABLE {table} ({declarations})")
    return f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})"


def _compute_sha1(text: str) -> str:
    return sha1(text.encode(), usedforsecurity=False).hexdigest()


def _build_tokens(node: dict[str, Any]) -> list[AserToken]:
    words, is_clause = node["text"].split(" "), node["pattern"] != NOUN_PHRASE_PATTERN
    if not node["structure"]:
        return infer_clause_tree(words, node["pattern"], (), (), ()) if is_clause else infer_noun_phrase_tree(words)
    tokens = tag_canonical_words(parse_structure(node["text"], node["structure"]))
    if is_clause:
        mark_finite_verb(tokens)
    return tokens


def _build_eventuality_row(node: dict[str, Any], schema: AserSchema) -> dict[str, Any]:
    words, tokens = node["text"].split(" "), _build_tokens(node)
    labels = _SKELETON_LABELS | _PREPOSITIONAL_LABELS if "-p-o" in node["pattern"] else _SKELETON_LABELS
    verb_indexes = [index for index, token in enumerate(tokens) if token.tag.startswith("VB")]
    skeleton_indexes = [index for index in range(len(tokens)) if _is_in_skeleton(tokens, index, labels)]
    skeleton = [words[index] for index in skeleton_indexes]
    row = {
        "frequency": node["frequency"],
        "pattern": node["pattern"],
        "words": node["text"],
        "verbs": " ".join(words[index] for index in verb_indexes),
        "skeleton_words": " ".join(skeleton),
    }
    if schema is not ASER_2:
        content_words = [word for word in skeleton if word not in CLOSED_CLASS_TAGS and word not in AUXILIARY_VERBS]
        return row | {"_id": _compute_sha1(node["text"]), "skeleton_words_clean": " ".join(content_words)}
    tags, dependencies = [token.tag for token in tokens], convert_to_aser_dependencies(tokens)
    tagged_words = list(zip(range(len(words)), words, tags, strict=True))
    tagged_edges = [(tagged_words[head], label, tagged_words[dependent]) for head, label, dependent in dependencies]
    info = {
        "_dependencies": dependencies,
        "words": words,
        "pos_tags": tags,
        "_ners": ["O"] * len(words),
        "_mentions": {},
        "_verb_indices": verb_indexes,
        "_skeleton_indices": skeleton_indexes,
        "_skeleton_dependency_indices": [
            index for index, (_, _, dependent) in enumerate(dependencies) if dependent in skeleton_indexes
        ],
    }
    return row | {"_id": _compute_sha1(json.dumps([tagged_edges, words, tags])), "info": json.dumps(info).encode()}


def _is_in_skeleton(tokens: list[AserToken], index: int, labels: frozenset[str]) -> bool:
    token = tokens[index]
    return token.label in labels and (token.head == ROOT or _is_in_skeleton(tokens, token.head, labels))


def _group_edges(
    connection: sqlite3.Connection, edges: Iterable[dict[str, Any]]
) -> Iterator[tuple[str, str, list[EdgeComponent]]]:
    """Yield the ASER ids of each connected pair of nodes, and all the `edges` between them."""

    @lru_cache(100_000)
    def get_aser_id(id: str) -> str:
        return connection.execute("SELECT aser_id FROM ids WHERE id = ?", [id]).fetchone()[0]

    get_component = itemgetter("type", "origin", "weight", "hedged_weight")
    for head, outgoing_edges in groupby(edges, itemgetter("head")):
        components_by_tail: dict[str, list[EdgeComponent]] = {}
        for edge in outgoing_edges:
            components_by_tail.setdefault(edge["tail"], []).append(get_component(edge))
        for tail, components in components_by_tail.items():
            yield get_aser_id(head), get_aser_id(tail), components
