MATCH (checkpoint:AsergraphLedger {ledger: $ledger_id})
DELETE checkpoint
