MATCH (alias:Alias {id: $alias}) USING INDEX SEEK alias:Alias(id)
WHERE alias:Asergraph AND NOT EXISTS { MATCH (node:Eventuality {id: $shadowing_id}) USING INDEX SEEK node:Eventuality(id) }
RETURN DISTINCT alias.eventuality AS id ORDER BY id
