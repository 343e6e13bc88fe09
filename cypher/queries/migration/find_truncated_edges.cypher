// Format 1 stored no citation count. An edge's list may be truncated if it is full, or if it is shorter than the
// weight that came from text, since each citation adds at most 1 to the weight.
MATCH (head:Eventuality) USING INDEX SEEK head:Eventuality(id) WHERE head.id STARTS WITH $prefix
MATCH (head)-[edge:<<types>>]->(tail:Eventuality)
WITH head, edge, tail, size(coalesce(edge.evidence, [])) AS listed_count
WHERE listed_count >= $max_citations OR listed_count < edge.weight - coalesce(edge.weight_import, 0) - 1e-6
RETURN head.id AS head, type(edge) AS type, tail.id AS tail
