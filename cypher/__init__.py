"""The graph: every query as a .cypher file, one Graph class, and the local Neo4j."""
