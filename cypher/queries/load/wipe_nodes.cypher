// Opens a subquery for retire_or_delete. The caller closes it with in_transactions.
MATCH (node:Asergraph) WHERE NOT node:AsergraphLedger
CALL (node) {
