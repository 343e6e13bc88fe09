MATCH (checkpoint:AsergraphLedger)
RETURN checkpoint.ledger AS ledger_id, checkpoint.position AS position, checkpoint.format AS format,
  coalesce(checkpoint.loading, false) AS loading, CASE WHEN $with_stats THEN checkpoint.stats END AS stats
