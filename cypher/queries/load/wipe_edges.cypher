// Follows match_all_edges.
WHERE owned
CALL (edge) { DELETE edge } IN TRANSACTIONS OF 10000 ROWS
