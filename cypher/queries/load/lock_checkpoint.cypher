// The write lock waits for any transaction that a killed process left in the middle of its commit.
MATCH (checkpoint:AsergraphLedger)
SET checkpoint.only = true
RETURN checkpoint.ledger AS ledger_id, checkpoint.position AS position, checkpoint.format AS format,
  coalesce(checkpoint.loading, false) AS loading
