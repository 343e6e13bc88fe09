// Follows match_edges.
DELETE edge
