// Yields a `node` for each of $rows. A format 1 predicate has no id, which it needs in case it is retired.
UNWIND $rows AS row
MATCH (node:<<label>>:Asergraph {text: row.text})
USING INDEX SEEK node:<<label>>(text)
SET node.id = row.id
