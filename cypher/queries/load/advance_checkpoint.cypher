// Commits in the transaction of a batch, so the checkpoint's position always identifies the batches that were applied.
MATCH (checkpoint:AsergraphLedger {ledger: $ledger_id})
SET checkpoint.only = true
WITH checkpoint WHERE checkpoint.position = $old_position
SET checkpoint.position = $new_position, checkpoint.stats = coalesce($stats, checkpoint.stats)
RETURN checkpoint.position
