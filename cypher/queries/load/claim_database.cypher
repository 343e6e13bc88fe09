MERGE (checkpoint:AsergraphLedger {only: true})
WITH checkpoint WHERE $force OR coalesce(checkpoint.ledger, $ledger_id) = $ledger_id
SET checkpoint:Asergraph, checkpoint.ledger = $ledger_id, checkpoint.format = $format, checkpoint.position = $position,
  checkpoint.loading = true, checkpoint.stats = null
RETURN checkpoint.ledger
