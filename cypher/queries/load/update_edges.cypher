// Follows match_edges.
SET edge += row.properties
