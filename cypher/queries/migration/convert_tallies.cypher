// Format 1 stored an edge's tally as three positional weights. Format 2 stores the nonzero ones as sorted key=value pairs.
MATCH (:Eventuality&Asergraph)-[edge]->(:Eventuality&Asergraph)
WHERE edge.tally =~ '[0-9.]+ [0-9.]+ [0-9.]+'
CALL (edge) {
  WITH edge, split(edge.tally, ' ') AS weights
  SET edge.tally = trim(reduce(tally = '',
    pair IN [['weight_bootstrap', weights[1]], ['weight_connective', weights[0]], ['weight_import', weights[2]]] |
    CASE pair[1] WHEN '0' THEN tally ELSE tally + ' ' + pair[0] + '=' + pair[1] END))
} IN TRANSACTIONS OF 10000 ROWS
