UNWIND $ids AS id
MATCH (concept:Concept:Asergraph {id: id})
USING INDEX SEEK concept:Concept(id)
RETURN concept {.id, .text, .size, .frequency}
