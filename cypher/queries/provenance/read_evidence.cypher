MATCH (head:Eventuality {id: $head}), (tail:Eventuality {id: $tail})
WITH head, tail SKIP 0
MATCH (head)-[edge:<<type>>]->(tail) WHERE edge.evidence IS NOT NULL
WITH edge.citation_count AS citation_count, CASE WHEN $conditions = [] THEN edge.evidence ELSE [] END + COLLECT {
  UNWIND CASE WHEN $conditions <> [] THEN edge.evidence END AS citation
  MATCH (passage:Passage {id: split(citation, ' ')[2]}) USING INDEX SEEK passage:Passage(id)
  WITH citation, passage.document_key AS document_key WHERE {{is_selected}}
  RETURN citation ORDER BY citation DESC
} AS evidence
RETURN coalesce(citation_count, size(evidence)) AS total, citation_count IS NOT NULL AS truncated, COLLECT {
  UNWIND evidence[$offset..$offset + $limit] AS citation
  WITH split(citation, ' ') AS fields
  MATCH (passage:Passage {id: fields[2]}) USING INDEX SEEK passage:Passage(id) WHERE passage:Asergraph
  OPTIONAL MATCH (document:CorpusDocument {id: passage.document_key}) USING INDEX SEEK document:CorpusDocument(id)
  RETURN passage {.text, .source, .document, .start, metadata: document.metadata, fields: fields}
} AS page
