// Follows match_all_edges.
WHERE NOT owned
RETURN type(edge) LIMIT 1
