"""Builds a graph from text on the session's Neo4j, for the tests of one module."""

from contextlib import contextmanager

from asergraph.core.settings import Settings
from asergraph.service.knowledge_graph import KnowledgeGraph


@contextmanager
def open_ingested_graph(neo4j, data_directory, source, documents):
    """Empty the server `neo4j`, ingest `documents` under `source`, and yield the `KnowledgeGraph`."""
    address = neo4j.start()
    settings = Settings(data=data_directory, neo4j_uri=address.uri, neo4j_password=address.password)
    with KnowledgeGraph(settings) as knowledge_graph:
        knowledge_graph.database.write("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS")
        knowledge_graph.add(source, documents)
        yield knowledge_graph
