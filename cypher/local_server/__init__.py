"""The Neo4j server that runs on a data directory when `neo4j_uri` is not set."""
