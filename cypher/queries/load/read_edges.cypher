// Follows match_edges.
WITH row, edge, [key IN keys(edge) WHERE key IN $share_keys] AS keys
RETURN row.head AS head, type(edge) AS type, row.tail AS tail, edge.weight AS weight, keys,
  [key IN keys | edge[key]] AS shares, edge.tally AS tally, edge.evidence AS evidence,
  edge.citation_count AS citation_count
