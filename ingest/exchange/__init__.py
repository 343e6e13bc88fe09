"""Imports and exports graphs: TSV, Parquet, ASER's databases, and the files of Neo4j's offline importer."""
