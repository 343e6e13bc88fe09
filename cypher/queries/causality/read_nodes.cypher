UNWIND $ids AS id
MATCH (node:Eventuality {id: id}) USING INDEX SEEK node:Eventuality(id)
RETURN collect([id, node.text, node.name, node.pattern, node.negated, node.structure]) AS nodes
