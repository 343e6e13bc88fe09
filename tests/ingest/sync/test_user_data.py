"""No load deletes or takes over a user's own nodes, edges or labels."""

import pytest
from support.ledgers import REASON_SENTENCE, RUN_ID, SLEEP_ID, add_documents, remove_source, take_snapshot

from asergraph.core.errors import InputError
from asergraph.cypher import writer
from asergraph.ingest.sync import rebuild_graph

# Derived nodes and edges, with the properties by which the loader recognizes them.
CREATE_DERIVED_DATA = """
MATCH (sleep:Eventuality {id: $id})
CREATE (sleep)-[:HasPredicate {x: 'we', y: ''}]->(predicate:Predicate:Asergraph {id: 'p1', text: 'X sleep'}),
  (predicate)-[:Entails {score: 0.9}]->(:Predicate:Asergraph {id: 'p2', text: 'X rest'}),
  (:Concept:Asergraph {id: 'c1', text: 'PersonX sleep'})-[:Reason {weight: 1, size: 1}]->(:Concept:Asergraph {id: 'c2'})
"""
CREATE_USER_EDGE = "MATCH (a {id: $head}), (b {id: $tail}) CREATE (a)-[:$($type) {note: 'mine'}]->(b)"
USER_EDGES = [
    (SLEEP_ID, "About", "c1"),
    (SLEEP_ID, "HasPredicate", "p2"),
    ("c1", "Reason", "c2"),
    ("p2", "Entails", "p1"),
    ("p1", "About", RUN_ID),
    (SLEEP_ID, "Reason", RUN_ID),
]


def read_all_edges(graph):
    return sorted(tuple(record) for record in graph.read("MATCH (a)-[edge]->(b) RETURN a.id, type(edge), b.id"))


def test_user_nodes_and_edges_survive_rebuild_and_removal(graph):
    graph.write("CREATE (:Eventuality {id: 'mine', text: 'we sleep'})-[:Reason {weight: 5}]->(:Passage {id: 'p'})")
    add_documents(graph, "a", ("1", REASON_SENTENCE))
    graph.write(
        """MATCH (a {id: $head}), (b {id: $tail}), (passage:Passage:Asergraph)
        CREATE (note:Note {id: 'n'})-[:About]->(a), (note)-[:Quotes]->(passage), (a)-[:Reason {weight: 9}]->(b)
        SET b:Starred""",
        head=SLEEP_ID,
        tail=RUN_ID,
    )
    expected = take_snapshot(graph)
    assert (expected["stats"]["eventualities"], expected["stats"]["by_type"]["Reason"]) == (2, 1)
    rebuild_graph(graph)
    assert take_snapshot(graph) == expected
    remove_source(graph, "a")
    assert take_snapshot(graph)["edges"] == [edge for edge in expected["edges"] if "evidence" not in dict(edge[3])]
    remaining = graph.read("MATCH (n:Asergraph&!AsergraphLedger) RETURN keys(n)")
    assert [sorted(keys) for (keys,) in remaining] == [["id", "label"]] * 3
    add_documents(graph, "a", ("1", REASON_SENTENCE))
    assert take_snapshot(graph) == expected


def test_user_edges_at_concepts_and_predicates_are_detected_and_kept(graph):
    add_documents(graph, "a", ("1", REASON_SENTENCE))
    graph.write(CREATE_DERIVED_DATA, id=SLEEP_ID)
    for head, type, tail in USER_EDGES:
        assert not writer.has_user_data(graph)
        graph.write(CREATE_USER_EDGE, head=head, type=type, tail=tail)
        assert writer.has_user_data(graph)
        graph.write("MATCH ()-[edge {note: 'mine'}]->() DELETE edge")
    for head, type, tail in USER_EDGES:
        graph.write(CREATE_USER_EDGE, head=head, type=type, tail=tail)
    remove_source(graph, "a")
    assert read_all_edges(graph) == sorted([*USER_EDGES, ("c1", "Reason", "c2"), ("p1", "Entails", "p2")])
    rebuild_graph(graph)
    assert read_all_edges(graph) == sorted(USER_EDGES)


def test_a_user_node_with_an_eventuality_id_is_not_overwritten(graph):
    graph.write("CREATE (:Eventuality {id: $id, frequency: 7})", id=SLEEP_ID)
    expected = take_snapshot(graph)["nodes"]
    with pytest.raises(InputError, match="did not create"):
        add_documents(graph, "a", ("1", REASON_SENTENCE))
    assert take_snapshot(graph)["nodes"] == expected
