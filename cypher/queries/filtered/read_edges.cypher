// Sums the confidences, in millionths, of each edge's citations of the selected documents, by citation code.
UNWIND $node_ids AS node_id
MATCH (node:Eventuality {id: node_id}) USING INDEX SEEK node:Eventuality(id)
MATCH (node)-[edge:<<types>>]<<arrow>>() WHERE ($is_outgoing OR endNode(edge) = node) AND edge.evidence IS NOT NULL
WITH edge, edge.citation_count IS NOT NULL AS truncated, COLLECT {
  UNWIND edge.evidence AS citation
  WITH split(citation, ' ') AS fields
  MATCH (passage:Passage {id: fields[2]}) USING INDEX SEEK passage:Passage(id)
  WITH fields, passage.document_key AS document_key WHERE {{is_selected}}
  WITH fields[0] AS code, sum(toInteger(round(toFloat(fields[1]) * 1e6))) AS amount
  RETURN [code, amount]
} AS amounts
WHERE truncated OR amounts <> []
RETURN startNode(edge).id, type(edge), endNode(edge).id, truncated, amounts
